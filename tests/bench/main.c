// atmos-bench [NAME...]: runs the benchmarks named, or all of them.
#include "common/base/memory.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name, *summary;
    void (*run)(void);
} benches[] = {
#define BENCH(name, summary) {#name, summary, bench_##name},
#include "tests/bench/benches.def"
#undef BENCH
};

static size_t find_bench(const char *name) {
    size_t i = 0;
    while (i < COUNT_OF(benches) && strcmp(name, benches[i].name) != 0) i++;
    return i;
}

static void print_usage(FILE *stream) {
    fputs("Usage: atmos-bench [NAME...]\nRuns the benchmarks named, or all, and prints a Markdown table.\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(benches); i++) fprintf(stream, "  %-10s %s\n", benches[i].name, benches[i].summary);
}

// Each in a process of its own, since a child's peak memory starts from its parent's.
static void run_apart(size_t bench) {
    fflush(stdout);
    const pid_t child = fork();
    if (!child) {
        benches[bench].run();
        exit(EXIT_SUCCESS);
    }
    int status = 1;
    insist(child > 0 && waitpid(child, &status, 0) == child && !status, NULL, benches[bench].name);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (find_bench(argv[i]) < COUNT_OF(benches)) continue;
        const bool asked = !strcmp(argv[i], "--help");
        print_usage(asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    puts("| what | figure | baseline | ratio | target |\n|---|---|---|---|---|");
    for (size_t i = 0; argc == 1 && i < COUNT_OF(benches); i++) run_apart(i);
    for (int i = 1; i < argc; i++) run_apart(find_bench(argv[i]));
    return 0;
}
