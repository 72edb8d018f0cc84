// Spans of time, counted as Prometheus counts them.
#pragma once

#include "common/base/memory.h"

static const uint64_t histogram_bounds[] = {10000,    100000,   500000,   1000000,   2000000,  5000000,
                                            10000000, 20000000, 50000000, 100000000, 500000000};

typedef struct {
    uint64_t counts[COUNT_OF(histogram_bounds) + 1]; // each span is in the first bucket that holds it
    uint64_t sum, longest;
} Histogram;

static inline void histogram_add(Histogram *histogram, uint64_t span) {
    size_t bucket = 0;
    while (bucket < COUNT_OF(histogram_bounds) && span > histogram_bounds[bucket]) bucket++;
    histogram->counts[bucket]++;
    histogram->sum += span;
    if (span > histogram->longest) histogram->longest = span;
}
