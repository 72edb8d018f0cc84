#include "common/devices/vent_limits.h"

#include "common/things/thing_spec.h"
#include "common/things/write_notices.h"

// A careful script waits a tick between Mode and the limits, so it gets this long to write them again.
enum { SCRIPT_GRACE_TICKS = 2, EITHER_MODE = -1 };

static const Field limit_fields[] = {FIELD_PressureExternal, FIELD_PressureInternal};

typedef struct {
    // The limit in force, if somebody wrote it.
    bool is_written, is_used;
    bool follows_mode; // a script wrote Mode first, so it is meant for that mode alone
    WriteOrigin origin;
    uint64_t tick;

    // One that was reset, and is missed if the vent runs on in `missed_in_mode` without its being written again.
    bool is_lost;
    int missed_in_mode, grace_ticks;
    double lost_kpa;
    WriteOrigin lost_origin, wiper;
} Limit;

typedef struct LimitHistory {
    Limit limits[COUNT_OF(limit_fields)];
    bool script_wrote_mode;
    uint64_t ticks_at_mode_change; // plus one; 0 if no script has changed it
} History;

static History *history_of(Thing *vent) {
    if (!active_vent_of(vent)->limit_history) active_vent_of(vent)->limit_history = allocate_zeroed(1, sizeof(History));
    return active_vent_of(vent)->limit_history;
}

static double limit_kpa(const Thing *vent, Field field) {
    return field == FIELD_PressureExternal ? active_vent_of(vent)->pressure_external
                                           : active_vent_of(vent)->pressure_internal;
}

static void notice_loss(World *world, const Thing *vent, Field field, Limit *limit) {
    static const char code[] = "limit_wiped";
    limit->is_lost = false;
    const WriteOrigin wiper = limit->wiper;
    const uint64_t culprit = wiper.housing.serial ? wiper.housing.serial : vent->serial;
    if (!notice_is_new(world, code, culprit << 32 | (uint64_t)field << 24 | wiper.line)) return;
    Text text = {0};
    text_printf(&text, "Mode written to ");
    append_thing(world, vent, &text);
    text_printf(&text, " by ");
    append_origin(world, wiper, &text);
    text_printf(&text, ": the change wiped the %s of %.10g that came from ", field_table[field].name, limit->lost_kpa);
    if (wiper.housing.serial && wiper.housing.serial == limit->lost_origin.housing.serial)
        text_printf(&text, "line %u", limit->lost_origin.line);
    else
        append_origin(world, limit->lost_origin, &text);
    notice_add(world, code, subject_of_thing(vent), "%s; write limits after each change of Mode", text.items);
    list_free(&text);
}

// An airlock's console sets both limits afresh for each stroke, so nothing that it wipes is missed.
static bool is_console_writing(const World *world) {
    return world->things.acting_unit && world->things.acting_unit->type->traits & TRAIT(CONSOLE);
}

void vent_limit_written(World *world, Thing *vent, Field field, double before) {
    // A vent that states its power was caught at work, as in an import, and nobody knows who set its limits or why.
    const ThingSpec *spawning = world->things.being_spawned;
    if (is_console_writing(world) || (spawning && spawning->states_power)) return;
    History *history = history_of(vent);
    Limit *limit = &history->limits[field == FIELD_PressureInternal];
    const bool by_script = world->things.running_chip;
    limit->is_used &= limit->is_written && limit_kpa(vent, field) == before;
    limit->is_written = true;
    limit->follows_mode = by_script && history->script_wrote_mode;
    limit->origin = current_origin(world);
    limit->tick = world->tick;
    if (limit->missed_in_mode == EITHER_MODE || limit->missed_in_mode == active_vent_of(vent)->mode)
        limit->is_lost = false;

    if (by_script && history->ticks_at_mode_change == world->tick + 1 &&
        limit_kpa(vent, field) != vent_default_limit(active_vent_of(vent)->mode, field) &&
        write_notice_is_new(world, "limit_with_mode", vent))
        write_notice_add(world, "limit_with_mode", vent, field,
                         "Mode changed in the same tick. That works here, but the game may apply Mode last and wipe "
                         "the limit; yield between them");
}

static void lose(World *world, Thing *vent, Field field, Limit *limit) {
    const int old_mode = !active_vent_of(vent)->mode;
    const double kpa = limit_kpa(vent, field);
    // Written just before the change, or never used and tied to no mode: it was meant for the new one.
    const bool out_of_order = limit->follows_mode ? limit->tick == world->tick && !limit->is_used : !limit->is_used;
    if (kpa == vent_default_limit(active_vent_of(vent)->mode, field) ||
        (!out_of_order && kpa == vent_default_limit(old_mode, field)))
        return;
    limit->is_lost = true;
    limit->lost_kpa = kpa;
    limit->lost_origin = limit->origin;
    limit->wiper = current_origin(world);
    limit->missed_in_mode = limit->follows_mode ? old_mode : EITHER_MODE;
    limit->grace_ticks = world->things.running_chip ? SCRIPT_GRACE_TICKS : 0;
    if (out_of_order) notice_loss(world, vent, field, limit);
}

void vent_mode_written(World *world, Thing *vent, bool changed) {
    const bool by_script = world->things.running_chip;
    if (!by_script && !active_vent_of(vent)->limit_history) return;
    History *history = history_of(vent);
    history->script_wrote_mode = by_script;
    if (!changed) return;
    history->ticks_at_mode_change = by_script ? world->tick + 1 : 0;
    for (size_t i = 0; i < COUNT_OF(limit_fields); i++) {
        if (history->limits[i].is_written && !is_console_writing(world))
            lose(world, vent, limit_fields[i], &history->limits[i]);
        history->limits[i].is_written = false;
    }
}

bool vent_limits_used(World *world, Thing *vent) {
    bool counts_ticks = false;
    History *history = active_vent_of(vent)->limit_history;
    for (size_t i = 0; history && i < COUNT_OF(limit_fields); i++) {
        Limit *limit = &history->limits[i];
        limit->is_used = true;
        const bool missed = limit->is_lost && (limit->missed_in_mode == EITHER_MODE ||
                                               limit->missed_in_mode == active_vent_of(vent)->mode);
        if (missed && !limit->grace_ticks) notice_loss(world, vent, limit_fields[i], limit);
        limit->grace_ticks -= missed;
        counts_ticks |= missed;
    }
    return counts_ticks;
}
