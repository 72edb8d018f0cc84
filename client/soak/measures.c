#include "client/soak/measures.h"

#include <math.h>
#include <time.h>
#include <uv.h>

#define BUCKETS_PER_E_FOLD 50.0

double monotonic_s(void) { return (double)uv_hrtime() * 1e-9; }

uint64_t wall_clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void delays_add(Delays *delays, uint64_t delay_us) {
    const double bucket = log1p((double)delay_us) * BUCKETS_PER_E_FOLD;
    delays->counts[(size_t)fmin(bucket, DELAY_BUCKETS - 1)]++;
    delays->total++;
}

double delays_quantile_ms(const Delays *delays, double share) {
    uint64_t seen = 0;
    for (unsigned bucket = 0; bucket < DELAY_BUCKETS; bucket++) {
        seen += delays->counts[bucket];
        if (seen && (double)seen >= share * (double)delays->total)
            return round(expm1((bucket + 0.5) / BUCKETS_PER_E_FOLD)) / 1000;
    }
    return NAN;
}

static void add_if_within(Mean *mean, double window_end, double share_of_run, uint64_t bytes) {
    if (share_of_run < window_end - MEMORY_WINDOW_SHARE || share_of_run > window_end) return;
    mean->sum += (double)bytes;
    mean->count++;
}

void memory_add(Memory *memory, double share_of_run, uint64_t resident_bytes) {
    add_if_within(&memory->after_warm_up, WARM_UP_END_SHARE, share_of_run, resident_bytes);
    add_if_within(&memory->at_end, 1, share_of_run, resident_bytes);
}

double mean_of(Mean mean) { return mean.count ? round(mean.sum / mean.count) : (double)NAN; }

double memory_growth(const Memory *memory) { return mean_of(memory->at_end) / mean_of(memory->after_warm_up) - 1; }
