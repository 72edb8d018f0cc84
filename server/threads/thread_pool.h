// The process's threads for ticking large worlds. None is started until a world has work for it.
#pragma once

#include "common/base/workers.h"
#include "common/cli/options.h"

#define THREADS_HELP "threads for a large world; results never depend on it (the cores available)"
#define THREADS_OPTION                                                                                                 \
    { "threads", "N", THREADS_HELP, 0 }

// Call these while no world is ticking. The size counts the thread that ticks, and 0 means the cores available.
void thread_pool_set_size(unsigned thread_count);
void thread_pool_take_option(const Arguments *arguments, size_t option);

// For World.workers. Any thread may use it: while it is busy with one caller's jobs, another does its own alone.
const Workers *thread_pool(void);

// After a run of jobs the threads watch for the next for a few microseconds. This sends them to sleep at once.
void thread_pool_rest(void);
