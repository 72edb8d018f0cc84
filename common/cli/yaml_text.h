// Where libyaml and the files that people have do not meet.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

#include <yaml.h>

// Words a failed parser's error, with its position in `bytes`.
void explain_yaml_error(const yaml_parser_t *parser, const char *bytes, size_t length, Error *error);

// JSON writes a character past U+FFFF as two \u escapes, which libyaml refuses.
bool yaml_met_surrogate(const yaml_parser_t *parser);
void join_surrogate_pairs(Text *text); // into YAML's \U escapes; whatever follows a string keeps its column
