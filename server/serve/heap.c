#include "server/serve/heap.h"

#include "server/serve/clock.h"

#include <malloc.h>
#include <uv.h>

enum { TRIM_REST_FACTOR = 500 }; // trimming blocks the loop, so it gets at most 0.2% of the time

void heap_share(void) { mallopt(M_ARENA_MAX, 1); }

uint64_t heap_trim(void) {
    const uint64_t began = uv_hrtime();
    malloc_trim(0);
    const uint64_t ended = uv_hrtime();
    return ended + later_of(SECOND, TRIM_REST_FACTOR * (ended - began));
}
