#include "client/soak/chaos.h"

#include "client/soak/commands.h"
#include "client/soak/observers.h"
#include "client/soak/players.h"

#include <inttypes.h>
#include <math.h>

enum { VISITS_PER_S = 10, STORM_VISITORS = 200, ROUNDS_PER_STORM = 5, MOST_LAGGING_OF_A_KIND = 4 };
#define LONGEST_GAP_BETWEEN_KILLS_S 20.0
#define LONGEST_GAP_BETWEEN_REWINDS_S 10.0
enum { MOST_TICKS_REWOUND = 200 };

// Kills and visits draw on one series of random choices. Kills count down from its end, and visits up from 0.
static void plan_next_kill(Soak *soak) {
    Random random = soak_random(soak, CHOICE_CHAOS, ~soak->counts.kills);
    const double span_s = soak->plan.seconds * KILLS_END_SHARE;
    soak->chaos->next_kill_s =
        soak->ran_s + (0.2 + 0.8 * random_unit(&random)) * fmin(span_s, LONGEST_GAP_BETWEEN_KILLS_S);
    if (soak->counts.kills && soak->chaos->next_kill_s > span_s) soak->chaos->next_kill_s = INFINITY;
}

void chaos_start(Soak *soak) {
    soak->chaos = allocate_zeroed(1, sizeof *soak->chaos);
    plan_next_kill(soak);
}

void chaos_dismiss_visitors(Soak *soak) {
    struct Chaos *chaos = soak->chaos;
    for (uint32_t i = 0; i < chaos->visitors.count; i++) visitor_destroy(chaos->visitors.items[i]);
    list_free(&chaos->visitors);
}

static void kill_and_restart(Soak *soak) {
    child_kill(&soak->child);
    soak->last_kill_us = wall_clock_us();
    soak->counts.kills++;
    soak->chaos->server_is_down = true;
    soak->chaos->down_since_s = monotonic_s();
    chaos_dismiss_visitors(soak);
    Error error;
    if (!child_start(&soak->child, &error)) soak_fail(soak, "%s", error.message);
}

static void await_restart(Soak *soak) {
    if (child_is_listening(&soak->child)) {
        soak->chaos->server_is_down = false;
        commands_check_recovery(soak);
        plan_next_kill(soak);
    } else if (monotonic_s() > soak->chaos->down_since_s + PATIENCE_S) {
        soak_fail(soak, "the server was not listening %d s after a restart", PATIENCE_S);
    }
}

// Each reader that lags holds a full queue of the server's memory. If their number were random, a new peak late
// in a run would look like a leak.
static bool can_send_another(const struct Chaos *chaos, VisitorKind kind) {
    if (chaos->visitors.count == MOST_VISITORS) return false;
    if (kind != VISITOR_STALLED && kind != VISITOR_SLOW) return true;
    uint32_t present = 0;
    for (uint32_t i = 0; i < chaos->visitors.count; i++) present += visitor_kind(chaos->visitors.items[i]) == kind;
    return present < MOST_LAGGING_OF_A_KIND;
}

// The kinds come in rotation, so that even a short soak meets them all.
static void send_visitors(Soak *soak) {
    struct Chaos *chaos = soak->chaos;
    Random random = soak_random(soak, CHOICE_CHAOS, chaos->chosen);
    const VisitorKind kind = (VisitorKind)(chaos->chosen % VISITOR_KIND_COUNT);
    const bool is_storm = kind == VISITOR_JOINING && chaos->chosen / VISITOR_KIND_COUNT % ROUNDS_PER_STORM == 0;
    chaos->chosen++;
    for (unsigned left = is_storm ? STORM_VISITORS : 1; left && can_send_another(chaos, kind); left--) {
        list_push(&chaos->visitors, visitor_create(soak, kind, &random));
        chaos->visits[kind]++;
    }
}

static bool wants_rewind(const Soak *soak) {
    return !soak->counts.rewinds || (soak->phase == PHASE_RUNNING && soak->ran_s >= soak->chaos->next_rewind_s);
}

static void rewind_if_due(Soak *soak) {
    struct Chaos *chaos = soak->chaos;
    const AtmosReplica *world = observers_whole_world(soak);
    if (!world || !players_are_ready(soak)) return;
    const uint64_t tick = atmos_replica_frame(world)->tick;
    if (!chaos->earliest_tick) chaos->earliest_tick = tick + 1;
    if (!wants_rewind(soak) || commands_are_rewinding(soak) || soak->ran_s >= chaos->next_kill_s ||
        tick < chaos->earliest_tick)
        return;
    Random random = soak_random(soak, CHOICE_REWIND, soak->rewinds_sent);
    chaos->next_rewind_s =
        soak->ran_s + random_unit(&random) * fmin(soak->plan.seconds / 2, LONGEST_GAP_BETWEEN_REWINDS_S);
    const uint64_t ticks = random_below(&random, MOST_TICKS_REWOUND) % (tick - chaos->earliest_tick + 1);
    char to[32] = "[\"undo\"]";
    if (!soak->counts.rewinds || random_below(&random, 4)) snprintf(to, sizeof to, "[%" PRIu64 "]", tick - ticks);
    commands_rewind(soak, to);
}

void chaos_beat(Soak *soak) {
    struct Chaos *chaos = soak->chaos;
    if (chaos->server_is_down) {
        await_restart(soak);
        return;
    }
    for (uint32_t i = chaos->visitors.count; i-- > 0;) {
        if (visitor_beat(chaos->visitors.items[i])) continue;
        visitor_destroy(chaos->visitors.items[i]);
        chaos->visitors.count--;
        chaos->visitors.items[i] = chaos->visitors.items[chaos->visitors.count];
    }
    // A kill waits until every observer is back from the last, and until there is a command to lose.
    if (soak->ran_s >= chaos->next_kill_s && !observers_behind(soak, 0) && commands_have_left_a_mark(soak) &&
        chaos->earliest_tick) {
        kill_and_restart(soak);
        return;
    }
    if (!commands_have_left_a_mark(soak) && soak->ran_s >= chaos->next_kill_s) commands_write_mark(soak);
    rewind_if_due(soak);
    while ((double)chaos->chosen < soak->ran_s * VISITS_PER_S) send_visitors(soak);
}

bool chaos_is_over(const Soak *soak) {
    const struct Chaos *chaos = soak->chaos;
    return !chaos->server_is_down && !chaos->visitors.count && soak->counts.kills && soak->counts.rewinds &&
           !commands_are_rewinding(soak) && (double)chaos->chosen >= soak->ran_s * VISITS_PER_S;
}
