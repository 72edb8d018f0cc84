// The server's log, on stderr. It is bounded, and never waits for its reader.
#pragma once

#include <stdint.h>

typedef enum { LOG_LEVEL_INFO, LOG_LEVEL_NOTICE, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR } LogLevel;

// All zeros is ready.
typedef struct {
    uint64_t paid_until;
    uint64_t dropped, dropped_reported;
} Log;

// Control characters in the result are escaped, so it may quote users' text.
__attribute__((format(printf, 3, 4))) void log_line(Log *log, LogLevel level, const char *format, ...);
