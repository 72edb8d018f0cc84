// Every time in the server is in nanoseconds of uv_hrtime().
#pragma once

#include <stdint.h>
#include <uv.h>

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

// The longest that one job keeps the loop before it gives way to ticks and to other clients.
#define SLICE MILLISECOND

static inline double seconds_of(uint64_t span) { return (double)span / (double)SECOND; }
static inline uint64_t span_of(double seconds) { return (uint64_t)(seconds * (double)SECOND); }
static inline uint64_t earlier_of(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t later_of(uint64_t a, uint64_t b) { return a > b ? a : b; }
