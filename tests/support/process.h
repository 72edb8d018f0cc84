// Running the real programs. A child never outlives its test, and anything that goes wrong here fails the test.
// Returned text lives until the test ends, and needs no freeing.
#pragma once

#include "tests/support/files.h"

#include <check.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <sys/types.h>

#define ATMOSD ATMOS_BIN_DIR "/atmosd"
#define ATMOSCTL ATMOS_BIN_DIR "/atmosctl"
#define ATMOS_SOAK ATMOS_BIN_DIR "/atmos-soak"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    pid_t pid;                       // 0 once it has ended
    int status;                      // then its exit status, or 128 plus the signal that ended it
    const char *out_path, *err_path; // what it has written so far
} Process;

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

// The first argument is a path, or a name on PATH. `input` is its whole standard input, and may be NULL.
Process process_start(const char *const *arguments, const char *input);
bool process_is_running(Process *process);
void process_signal(const Process *process, int signal_number);
void process_freeze(const Process *process); // SIGSTOP, and waits until it has taken effect
Outcome process_wait(Process *process);
Outcome process_stop(Process *process, int signal_number); // signals, then waits

// Waits until its standard output or error holds `text`. Fails if it ends first.
void process_wait_for_text(Process *process, const char *text);

// run_program(ATMOSD, "check", path)
#define run_program(...) run_with_input(ARGUMENTS(__VA_ARGS__), NULL)
Outcome run_with_input(const char *const *arguments, const char *input);

void sleep_ms(unsigned milliseconds);

// The first JSON value in `text`. Release it with json_decref.
json_t *parse_json(const char *text);

// libcheck refuses long messages, so these quote only the start.
#define assert_status(outcome, wanted)                                                                                 \
    do {                                                                                                               \
        const Outcome found_ = (outcome);                                                                              \
        ck_assert_msg(found_.status == (wanted), "exit status %d, not %d\n%.1000s%.2000s", found_.status, wanted,      \
                      found_.out, found_.err);                                                                         \
    } while (0)

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        const char *text_ = (text), *part_ = (part);                                                                   \
        ck_assert_msg(strstr(text_, part_), "no \"%s\" in:\n%.3000s", part_, text_);                                   \
    } while (0)
