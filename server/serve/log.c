#include "server/serve/log.h"

#include "common/base/text.h"
#include "server/serve/clock.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BURST_LINES = 200, LINES_A_SECOND = 10, MESSAGE_BYTES = 900 };
_Static_assert(MESSAGE_BYTES * 4 + 200 <= PIPE_BUF, "a pipe that polls as writable takes a whole escaped line");

static bool write_line(const Log *log, LogLevel level, const char *message) {
    struct pollfd ready = {STDERR_FILENO, POLLOUT, 0};
    if (poll(&ready, 1, 0) != 1 || !(ready.revents & POLLOUT)) return false;

    static const char *const words[] = {"info", "notice", "warning", "error"};
    const time_t now = time(NULL);
    char stamp[32];
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    Text line = {0};
    if (log->dropped > log->dropped_reported)
        text_printf(&line, "%s warning: %" PRIu64 " lines of this log were dropped\n", stamp,
                    log->dropped - log->dropped_reported);
    text_printf(&line, "%s %s: ", stamp, words[level]);
    text_append_printable(&line, message);
    text_append(&line, "\n", 1);
    const bool written = write(STDERR_FILENO, line.items, line.count) > 0;
    list_free(&line);
    return written;
}

void log_line(Log *log, LogLevel level, const char *format, ...) {
    // Only half the burst is open to the lower levels, so that a flood of notices cannot hide a warning.
    const uint64_t now = uv_hrtime(), cost = SECOND / LINES_A_SECOND;
    const uint64_t credit = cost * (level >= LOG_LEVEL_WARNING ? BURST_LINES : BURST_LINES / 2);
    if (log->paid_until >= now + credit) {
        log->dropped++;
        return;
    }
    log->paid_until = later_of(log->paid_until, now) + cost;

    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (write_line(log, level, message))
        log->dropped_reported = log->dropped;
    else
        log->dropped++;
}
