// What programs show to people. Users' text never reaches a terminal as control characters.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW } Style;

// The sequence that starts a style; STYLE_PLAIN ends it. Empty unless `stream` is a terminal and NO_COLOR is unset.
const char *style_code(FILE *stream, Style style);

// Both escape every control character of the result, newlines too. print_line then ends the line.
__attribute__((format(printf, 3, 4))) void print_styled(FILE *stream, Style style, const char *format, ...);
__attribute__((format(printf, 3, 4))) void print_line(FILE *stream, Style style, const char *format, ...);

// "FILE:LINE:COLUMN: error: cause" on stderr, as far as the position is known. With no file, the program's name.
void print_error(const char *file, const Error *error);

// Call it first in main. If a standard stream was closed, the next file or socket would get its number: messages
// would be written into that file, and libuv aborts when it closes such a socket. Using the stream still fails.
void reserve_standard_streams(void);

// What main returns: `status`, or a failure with its cause if stdout could not be written.
int finish_output(int status);

// One line on stderr that is redrawn in place. It shows only on a terminal, and only once a job has lasted.
typedef struct {
    bool on_terminal;
    double started_s, next_s;
} Progress;

Progress progress_start(void);

// Cheap enough to call every few microseconds. A `total` of 0 leaves out the percentage and the time left.
__attribute__((format(printf, 4, 5))) void progress_show(Progress *progress, double done, double total,
                                                         const char *format, ...);

// Wipes the line, if one is showing. The print functions above do so themselves.
void progress_clear(void);
