// Building, checking and safely showing text.
#pragma once

#include "common/base/memory.h"

#include <stdbool.h>

// `items` ends in a NUL, which `count` leaves out, once anything has been appended. Release it with list_free.
typedef LIST(char) Text;

void text_append(Text *text, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);

// Appends users' text for a terminal or a log: control characters and stray bytes become \xNN, and
// characters that reorder or hide text, such as U+202E, become \uNNNN.
void text_append_printable(Text *text, const char *untrusted);

// The length of the longest start of `bytes` that is valid UTF-8.
size_t utf8_valid_length(const char *bytes, size_t length);

// Finds the known word nearest to a misspelt one: set `typed`, offer each candidate, then read `best`,
// which stays NULL if none is close.
typedef struct {
    const char *typed, *best;
    size_t distance;
    char hint[112];
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
const char *nearest_hint(Nearest *nearest); // `; did you mean "word"?`, or empty
