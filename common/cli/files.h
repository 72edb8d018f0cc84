#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

// Reads a whole file or pipe into `contents`, which starts empty and is left empty by a failure.
// More than `limit` bytes is ERROR_LIMIT. The message gives the cause and leaves the path to the caller.
bool read_file(const char *path, size_t limit, Text *contents, Error *error);
