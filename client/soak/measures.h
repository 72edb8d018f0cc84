// Clocks, the spread of delivery delays, and the server's memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

double monotonic_s(void);
uint64_t wall_clock_us(void);

// Buckets 2% wide, from a microsecond to several minutes.
enum { DELAY_BUCKETS = 1024 };
typedef struct {
    uint64_t counts[DELAY_BUCKETS], total;
} Delays;

void delays_add(Delays *delays, uint64_t delay_us);
double delays_quantile_ms(const Delays *delays, double share); // NaN if there are none

// A restart would hide a leak, so the server is killed only early in a run. Then one process warms up, and lives on.
#define KILLS_END_SHARE 0.25
#define WARM_UP_END_SHARE 0.5
#define MEMORY_WINDOW_SHARE 0.1 // each figure is the mean over this much of the run
#define MEMORY_GROWTH_ALLOWED 0.05
enum { MEMORY_JUDGED_FROM_S = 600 }; // a shorter run is still warming up when it ends

typedef struct {
    double sum;
    uint32_t count;
} Mean;

typedef struct {
    Mean after_warm_up, at_end;
} Memory;

void memory_add(Memory *memory, double share_of_run, uint64_t resident_bytes);
double mean_of(Mean mean);                  // NaN if it is empty
double memory_growth(const Memory *memory); // as a share; NaN unless both were measured
