// A thread that sends `get` about every millisecond, and times each answer.
#pragma once

#include "common/base/memory.h"
#include "tests/bench/child.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

typedef struct {
    const Child *child;
    const char *path; // under 32 bytes
    bool in_cpu_time; // the server's, which a busy machine does not stretch; otherwise wall time
    atomic_bool stop;
    uv_thread_t thread;
    LIST(double) spans_ms;
} Prober;

void prober_start(Prober *prober);
double prober_stop(Prober *prober, double quantile); // gives that quantile of the waits, in ms
