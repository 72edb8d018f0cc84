// The caller deals the jobs into one share for each thread, calls the helpers and starts on its own share. Whoever
// finishes a share goes on to what is left of the others. So the caller never waits for a helper that has not begun,
// which matters on a busy machine, and a thread meets the same cells in each tick, which are still in its cache.
//
// A helper's state is all that passes between it and the caller:
//
//   ASLEEP or IDLE -> CALLED   the caller has jobs, and posts `wake` if the helper was asleep
//   CALLED -> WORKING          the helper begins; or CALLED -> IDLE, if the caller did all the jobs first
//   WORKING -> AWAITED         the caller has run out of jobs, and sleeps on `done`
//   WORKING or AWAITED -> IDLE the helper has finished, and posts `done` if it was awaited
//   IDLE -> ASLEEP             no call came
#include "server/threads/thread_pool.h"

#include <assert.h>
#include <stdatomic.h>
#include <uv.h>

// About what it costs to wake a sleeping thread, so that watching never wastes more than it can save.
enum { WATCH_NS = 50000, CACHE_LINE = 64 };

typedef enum { IDLE, ASLEEP, CALLED, WORKING, AWAITED } HelperState;

typedef struct {
    _Alignas(CACHE_LINE) _Atomic HelperState state;
    uv_sem_t wake, done;
    uv_thread_t thread;
} Helper;

typedef struct {
    _Alignas(CACHE_LINE) atomic_uint next;
    uint32_t end;
} Share;

static void run(Job *job, void *context, uint32_t job_count, unsigned threads);

static Workers workers = {1, run};

// Thread 0 is the caller, so helpers[0] is unused.
static struct {
    Helper helpers[MAX_THREADS];
    Share shares[MAX_THREADS];
    Job *job;
    void *context;
    unsigned share_count, helper_count;
    atomic_bool is_busy, is_resting;
} pool;

static void take_jobs(unsigned thread) {
    for (unsigned i = 0; i < pool.share_count; i++) {
        Share *share = &pool.shares[(thread + i) % pool.share_count];
        for (;;) {
            const uint32_t index = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed);
            if (index >= share->end) break;
            pool.job(pool.context, index);
        }
    }
}

static bool change_state(Helper *helper, HelperState from, HelperState to) {
    return atomic_compare_exchange_strong(&helper->state, &from, to);
}

static void watch_while(const Helper *helper, HelperState state) {
    const uint64_t until = uv_hrtime() + WATCH_NS;
    while (helper->state == state && !pool.is_resting && uv_hrtime() < until) continue;
}

static void help(void *argument) {
    Helper *helper = argument;
    for (;;) {
        watch_while(helper, IDLE);
        if (change_state(helper, IDLE, ASLEEP)) uv_sem_wait(&helper->wake);
        if (!change_state(helper, CALLED, WORKING)) continue;
        take_jobs((unsigned)(helper - pool.helpers));
        if (atomic_exchange(&helper->state, IDLE) == AWAITED) uv_sem_post(&helper->done);
    }
}

// Returns how many threads there are to use, which is fewer than wanted if the system refuses one.
static unsigned start_helpers(unsigned threads) {
    while (pool.helper_count + 1 < threads) {
        Helper *helper = &pool.helpers[pool.helper_count + 1];
        if (uv_sem_init(&helper->wake, 0) || uv_sem_init(&helper->done, 0) ||
            uv_thread_create(&helper->thread, help, helper))
            return pool.helper_count + 1;
        pool.helper_count++;
    }
    return threads;
}

static void wait_for(Helper *helper) {
    if (change_state(helper, CALLED, IDLE)) return;
    watch_while(helper, WORKING);
    if (change_state(helper, WORKING, AWAITED)) uv_sem_wait(&helper->done);
}

static void run(Job *job, void *context, uint32_t job_count, unsigned threads) {
    assert(threads <= workers.thread_count);
    if (atomic_exchange(&pool.is_busy, true)) {
        workers_run(NULL, 1, job, context, job_count);
        return;
    }
    const unsigned count = start_helpers(threads < job_count ? threads : job_count);
    pool.is_resting = false;
    pool.job = job;
    pool.context = context;
    pool.share_count = count;
    for (unsigned i = 0; i < count; i++) {
        atomic_store_explicit(&pool.shares[i].next, (uint32_t)((uint64_t)job_count * i / count), memory_order_relaxed);
        pool.shares[i].end = (uint32_t)((uint64_t)job_count * (i + 1) / count);
    }
    for (unsigned i = 1; i < count; i++)
        if (atomic_exchange(&pool.helpers[i].state, CALLED) == ASLEEP) uv_sem_post(&pool.helpers[i].wake);
    take_jobs(0);
    for (unsigned i = 1; i < count; i++) wait_for(&pool.helpers[i]);
    pool.is_busy = false;
}

void thread_pool_set_size(unsigned thread_count) {
    if (!thread_count) thread_count = uv_available_parallelism();
    workers.thread_count = thread_count < MAX_THREADS ? thread_count : MAX_THREADS;
}

void thread_pool_take_option(const Arguments *arguments, size_t option) {
    thread_pool_set_size((unsigned)option_whole(arguments, option, 0, 1, MAX_THREADS));
}

const Workers *thread_pool(void) { return &workers; }

void thread_pool_rest(void) { atomic_store_explicit(&pool.is_resting, true, memory_order_relaxed); }
