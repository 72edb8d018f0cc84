#include "server/serve/guards.h"

#include "server/serve/clock.h"

#include <inttypes.h>
#include <stdio.h>

#define QUIET_SPAN (5 * SECOND)

const char *const guard_names[GUARD_COUNT] = {
#define X(constant, name) #name,
    GUARDS(X)
#undef X
};

void guard_trip(Guards *guards, Guard guard, const Peer *peer, const char *why) {
    const uint64_t now = uv_hrtime(), unlogged = guards->of[guard].trips - guards->of[guard].trips_logged;
    guards->of[guard].trips++;
    if (now < guards->of[guard].quiet_until) return;
    guards->of[guard].quiet_until = now + QUIET_SPAN;
    guards->of[guard].trips_logged = guards->of[guard].trips;
    char others[64] = "";
    if (unlogged) snprintf(others, sizeof others, " (and %" PRIu64 " more since the last such line)", unlogged);
    log_line(guards->log, LOG_LEVEL_WARNING, "%s: %s: %s%s", guard_names[guard], peer_name(peer).text, why, others);
}
