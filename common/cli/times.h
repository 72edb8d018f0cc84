// Moments as people type them.
#pragma once

#include <stdbool.h>
#include <time.h>

#define TIME_EXAMPLES "03:00, \"2027-01-31 03:00:00\", or 10min for that long ago"

// A local time, [YYYY-MM-DD ]HH:MM[:SS], or a span before now in s, min, h or d.
bool time_of_text(const char *text, time_t *moment);

// A span in s, min, h or d, such as 90s, "2 hours" or 1h30m.
bool seconds_of_text(const char *text, double *seconds);
