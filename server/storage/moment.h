// Which tick a stored world had reached at a time of day.
#pragma once

#include "server/storage/database.h"

typedef struct {
    uint64_t last_tick; // of the newest timeline
    bool reaches_back;  // something was stored at or before that time
    uint32_t timeline_then;
    uint64_t tick_then;
    bool is_ambiguous; // the clock was set back past that time, so it may have come twice
} Moment;

// What cannot be read is left for a replay to report.
Moment moment_find(Database *database, int64_t unix_time);
