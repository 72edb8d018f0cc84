#include "server/storage/pace.h"

#include <stdbool.h>

enum {
    ROOM_FOR_A_COPY_MS = 400, // a tick that is further off than this is not waited for
    LEAST_INTERVAL_MS = 200,  // no copy would fit between closer ticks
    PATIENCE_MS = 50,         // with a tick that is late
};

void pace_note_tick(Pace *pace, uint64_t now_ms) {
    pace->interval_ms = pace->last_tick_ms ? now_ms - pace->last_tick_ms : 0;
    pace->last_tick_ms = now_ms;
    if (pace->copy_ms) pace->copy_ms = now_ms;
}

uint64_t pace_plan_copy(Pace *pace, uint64_t now_ms) {
    if (pace->copy_ms) return pace->copy_ms;
    const uint64_t tick_ms = pace->last_tick_ms + pace->interval_ms;
    const bool is_near = now_ms + ROOM_FOR_A_COPY_MS > tick_ms && now_ms < tick_ms + PATIENCE_MS;
    pace->copy_ms = is_near && pace->interval_ms >= LEAST_INTERVAL_MS ? tick_ms + PATIENCE_MS : now_ms;
    return pace->copy_ms;
}

void pace_note_copy(Pace *pace) { pace->copy_ms = 0; }
