// Showing what a server answered.
#pragma once

#include "client/atmos.h"
#include "common/base/text.h"

#include <jansson.h>

json_t *json_of_result(const AtmosValue *result);

// For people: a map has a line for each key, and a number has the fewest digits that read back exactly.
void print_result(const AtmosValue *result);
void print_text_lines(const char *indent, const char *text);
