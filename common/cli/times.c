#include "common/cli/times.h"

#include "common/base/memory.h"

#include <string.h>
#include <strings.h>

static bool time_of_clock(const char *text, time_t now, time_t *moment) {
    static const char *const forms[] = {"%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M",
                                        "%Y-%m-%dT%H:%M",    "%H:%M:%S",          "%H:%M"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm local;
        localtime_r(&now, &local);
        local.tm_sec = 0;
        const char *end = strptime(text, forms[i], &local);
        if (!end || *end) continue;
        local.tm_isdst = -1;
        // With no date, it is the last time that the clock read so.
        struct tm today = local;
        if (forms[i][1] == 'H' && mktime(&today) > now) local.tm_mday--;
        *moment = mktime(&local);
        return true;
    }
    return false;
}

static double seconds_in_unit(const char *word, size_t length) {
    static const struct {
        const char *words[5];
        double seconds;
    } units[] = {{{"s", "sec", "second", "seconds"}, 1},
                 {{"m", "min", "mins", "minute", "minutes"}, 60},
                 {{"h", "hr", "hour", "hours"}, 3600},
                 {{"d", "day", "days"}, 86400}};
    for (size_t unit = 0; unit < COUNT_OF(units); unit++)
        for (size_t i = 0; i < COUNT_OF(units[unit].words); i++) {
            const char *known = units[unit].words[i];
            if (known && strlen(known) == length && strncasecmp(known, word, length) == 0) return units[unit].seconds;
        }
    return 0;
}

bool seconds_of_text(const char *text, double *seconds) {
    *seconds = 0;
    do {
        char *end = NULL;
        const double count = strtod(text, &end);
        const char *word = end + strspn(end, " ");
        const size_t length = strcspn(word, " .0123456789");
        const double unit = seconds_in_unit(word, length);
        if (end == text || !(count >= 0) || unit == 0) return false;
        *seconds += count * unit;
        text = word + length + strspn(word + length, " ");
    } while (*text);
    return true;
}

static bool time_of_span(const char *text, time_t now, time_t *moment) {
    double seconds = 0;
    if (!seconds_of_text(text, &seconds) || seconds > (double)now) return false;
    *moment = now - (time_t)seconds;
    return true;
}

bool time_of_text(const char *text, time_t *moment) {
    const time_t now = time(NULL);
    return time_of_clock(text, now, moment) || time_of_span(text, now, moment);
}
