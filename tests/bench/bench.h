// Measuring and reporting. Each figure is a median, taken in the same run as its baseline.
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum { SAMPLES = 5 };

#define BENCH(name, summary) void bench_##name(void);
#include "tests/bench/benches.def"
#undef BENCH

double cpu_seconds(void); // of this process
double wall_seconds(void);
double median(double *samples, size_t count);

// Runs a program, named by path or on PATH, and reads the one number that it prints.
double number_printed_by(const char *const *arguments);

bool is_installed(const char *program); // on PATH

// Each save in that subfolder of $ATMOS_SAVES, which is "" or ends in a slash. None if the variable is not set.
void for_each_save(const char *subfolder, void (*visit)(const char *path, const char *name));

typedef struct {
    const char *what, *unit;
    double figure;
    const char *baseline_name; // NULL for a figure that stands alone
    double baseline;
    double most; // the target: of figure over baseline if there is a baseline, else of the figure; 0 for none
} Result;

// Prints one row of a Markdown table.
void report(Result result);
void report_rate(Result result);  // where more is better, so that the target is a least
void report_speed(Result result); // of two times: the ratio is baseline over figure, and the target is a least

// Ends the program unless `ok`, because a benchmark that did not do its work has no figure.
void insist(bool ok, const Error *error, const char *what);
