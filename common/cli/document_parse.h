// Parsing YAML or JSON text into a Document.
#pragma once

#include "common/cli/document.h"

// A text with nothing in it has a nil root. After a failure there is nothing to free.
bool document_parse(const char *bytes, size_t length, Document *document, Error *error);

// The same, but it ends early, one item past the limit, in any list that is the value of a top-level key.
// So a caller that refuses such a list need not wait for the rest of the text.
typedef uint32_t ItemLimit(const char *top_key);
bool document_parse_within(const char *bytes, size_t length, ItemLimit *limit, Document *document, Error *error);
