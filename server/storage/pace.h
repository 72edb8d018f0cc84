// When to begin copying a world that is too large to tick meanwhile. The copy holds no tick back if it fits between
// two, so one that is wanted shortly before a tick waits for it. The next tick is foretold from the last two, so a
// pause or a new rate costs at most one such wait.
#pragma once

#include <stdint.h>

// All zeros is the start.
typedef struct {
    uint64_t last_tick_ms, interval_ms;
    uint64_t copy_ms; // when the copy that is wanted may begin; 0 while none is
} Pace;

void pace_note_tick(Pace *pace, uint64_t now_ms); // as it begins

// When a copy that is wanted now may begin. The answer stands until pace_note_copy, but a tick brings it forward.
uint64_t pace_plan_copy(Pace *pace, uint64_t now_ms);
void pace_note_copy(Pace *pace);
