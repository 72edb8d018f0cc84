// Keeping the lines that a chip runs, for those who inspect it. A chip that is not watched pays nothing for each line.
// None of this is state: it is never saved or hashed, and changes no result.
#pragma once

#include "common/ic10/chip.h"

enum {
    WATCH_TICKS = 240,        // how long a chip stays watched after it was last asked about
    MOST_ALWAYS_WATCHED = 256 // chips and buttons; see chips_watch_if_few
};

typedef struct ChipTracer ChipTracer;

typedef struct ChipWatch {
    uint64_t first_tick, last_tick; // the values of world->tick at which a run is recorded
    uint64_t recorded_tick;
    uint32_t line_count;
    uint32_t lines[LINES_PER_TICK];
    const ChipTracer *tracer; // may be NULL
} ChipWatch;

// Records the chip's lines from the next tick on.
ChipWatch *chip_watch(const World *world, const Thing *housing);

// Watches every chip of a small world, so that the first question about one already has an answer.
void chips_watch_if_few(const World *world);

// The lines that ran in the last tick, in order. Returns NULL if the chip was not watched then.
const uint32_t *chip_last_lines(const World *world, const Thing *housing, uint32_t *count);
