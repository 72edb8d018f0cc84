// What --json prints. Each function that returns a value returns a new reference.
#pragma once

#include "common/base/value.h"
#include "common/questions/why.h"

#include <jansson.h>

// A whole number has no fraction. JSON lacks the rest, so they become "NaN", "Infinity" and "-Infinity".
json_t *json_of_number(double number);

json_t *json_of_text(const char *text); // bytes that are not UTF-8, as in a path, become \xNN
json_t *json_of_value(const Value *value);
json_t *json_of_hash(uint64_t hash);                            // 16 hexadecimal digits
json_t *json_of_why(const Why *why);                            // as in the protocol
json_t *json_of_notice(const Notice *notice);                   // as in a frame
json_t *json_of_error(const char *file, const Error *error);    // {code, message}, and file, line, column where known
json_t *json_of_bad_file(const char *file, const Error *error); // {file, ok: false, error}

int digits_to_read_back(double number); // the least precision of %g, from 15 up, that loses nothing

// Prints one line on stdout, and takes the reference.
void print_json(json_t *json);
