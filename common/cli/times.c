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

static bool time_of_span(const char *text, time_t now, time_t *moment) {
    static const struct {
        const char *word;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    char *end = NULL;
    const double count = strtod(text, &end);
    for (size_t i = 0; end != text && i < COUNT_OF(units); i++) {
        const double seconds = count * units[i].seconds;
        if (strcasecmp(end + strspn(end, " "), units[i].word) != 0 || !(seconds >= 0 && seconds <= (double)now))
            continue;
        *moment = now - (time_t)seconds;
        return true;
    }
    return false;
}

bool time_of_text(const char *text, time_t *moment) {
    const time_t now = time(NULL);
    return time_of_clock(text, now, moment) || time_of_span(text, now, moment);
}
