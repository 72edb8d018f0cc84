#include "tests/bench/bench.h"

#include "common/base/text.h"

#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double wall_seconds(void) { return (double)uv_hrtime() / 1e9; }

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[count / 2];
}

double number_printed_by(const char *const *arguments) {
    int ends[2], status = 1;
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    insist(!pipe(ends) && !posix_spawn_file_actions_init(&actions), NULL, "making a pipe");
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    insist(!posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ), NULL, arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char printed[64] = "";
    insist(read(ends[0], printed, sizeof printed - 1) > 0 && waitpid(child, &status, 0) == child && !status, NULL,
           arguments[0]);
    close(ends[0]);
    return strtod(printed, NULL);
}

bool is_installed(const char *program) {
    return number_printed_by((const char *[]){"sh", "-c", "command -v \"$0\" | wc -l", program, NULL}) > 0;
}

void for_each_save(const char *subfolder, void (*visit)(const char *path, const char *name)) {
    const char *folder = getenv("ATMOS_SAVES");
    if (!folder) return;
    Text pattern = {0};
    text_printf(&pattern, "%s/%s*.xml*", folder, subfolder);
    glob_t saves = {0};
    glob(pattern.items, 0, NULL, &saves);
    for (size_t i = 0; i < saves.gl_pathc; i++) visit(saves.gl_pathv[i], strrchr(saves.gl_pathv[i], '/') + 1);
    globfree(&saves);
    list_free(&pattern);
}

static void print_figure(double figure, const char *unit) {
    printf(figure >= 1000 ? "%.0f %s" : "%.3g %s", figure, unit);
}

static double judged_figure(Result result) {
    return result.baseline_name ? result.figure / result.baseline : result.figure;
}

static void print_row(Result result, double judged, const char *ratio_words, bool is_rate) {
    printf("| %s | ", result.what);
    print_figure(result.figure, result.unit);
    printf(" | ");
    if (result.baseline_name) {
        printf("%s, ", result.baseline_name);
        print_figure(result.baseline, result.unit);
        printf(" | %.2f%s | ", judged, ratio_words);
    } else {
        printf("| | ");
    }
    const bool met = is_rate ? judged >= result.most : judged <= result.most;
    if (result.most > 0) printf("%s%g: %s ", is_rate ? "at least " : "", result.most, met ? "met" : "missed");
    puts("|");
    fflush(stdout);
}

void report(Result result) { print_row(result, judged_figure(result), "", false); }
void report_rate(Result result) { print_row(result, judged_figure(result), "", true); }
void report_speed(Result result) { print_row(result, 1 / judged_figure(result), " times as fast", true); }

void insist(bool ok, const Error *error, const char *what) {
    if (ok) return;
    fprintf(stderr, "atmos-bench: %s failed%s%s\n", what, error ? ": " : "", error ? error->message : "");
    exit(EXIT_FAILURE);
}
