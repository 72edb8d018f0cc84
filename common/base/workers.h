// How common/ uses threads that it does not own. A program hands a world its Workers, or none.
#pragma once

#include <stdint.h>

enum { MAX_THREADS = 64 };

typedef void Job(void *context, uint32_t index);

typedef struct {
    unsigned thread_count; // counting the caller's
    // Calls `job` for each index below `job_count`, in any order and on at most `threads` threads, and returns when
    // all are done. Each thread starts on a run of neighbouring indexes.
    void (*run)(Job *job, void *context, uint32_t job_count, unsigned threads);
} Workers;

// How many threads are worth using, if each needs `least_share` of the work to repay waking it. `workers` may be NULL.
static inline unsigned workers_threads_for(const Workers *workers, uint64_t work, uint64_t least_share) {
    if (!workers || work < 2 * least_share) return 1;
    return work / least_share < workers->thread_count ? (unsigned)(work / least_share) : workers->thread_count;
}

// On one thread the jobs run in order, and `workers` may be NULL.
static inline void workers_run(const Workers *workers, unsigned threads, Job *job, void *context, uint32_t job_count) {
    if (threads > 1) {
        workers->run(job, context, job_count, threads);
        return;
    }
    for (uint32_t index = 0; index < job_count; index++) job(context, index);
}
