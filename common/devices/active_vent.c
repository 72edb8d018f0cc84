// Pumps gas between its cell and its pipe network, until either reaches its limit.
#include "common/devices/active_vent.h"

#include "common/devices/pipe_device.h"
#include "common/devices/vent_limits.h"
#include "common/things/write_notices.h"

#include <float.h>

#define MOST_KPA_PER_TICK 10.0

static void reset_limits(Thing *vent) {
    active_vent_of(vent)->pressure_external = vent_default_limit(active_vent_of(vent)->mode, FIELD_PressureExternal);
    active_vent_of(vent)->pressure_internal = vent_default_limit(active_vent_of(vent)->mode, FIELD_PressureInternal);
}

static void spawned(World *world, Thing *vent, const ThingSpec *spec) {
    (void)spec;
    vent_look_for_crew_module(world, vent);
    reset_limits(vent);
}

static void written(World *world, Thing *vent, Field field, double before) {
    if (field == FIELD_PressureExternal || field == FIELD_PressureInternal)
        vent_limit_written(world, vent, field, before);
    if (field == FIELD_Mode) vent_mode_written(world, vent, active_vent_of(vent)->mode != before);
    if (field == FIELD_Mode && active_vent_of(vent)->mode != before) reset_limits(vent);
    if (field == FIELD_Setting && !world->things.being_spawned && write_notice_is_new(world, "setting_ignored", vent))
        write_notice_add(world, "setting_ignored", vent, field,
                         "an active vent ignores Setting; write PressureExternal");
}

static double mean_temperature_k(const World *world, const Side *a, const Side *b) {
    const double a_moles = atmosphere_total_moles(&world->atmospheres, a->end.atmosphere);
    const double b_moles = atmosphere_total_moles(&world->atmospheres, b->end.atmosphere);
    return a_moles + b_moles > 0 ? (a_moles * a->temperature_k + b_moles * b->temperature_k) / (a_moles + b_moles) : 0;
}

static void tick(World *world, Thing *vent) {
    if (!thing_runs_or_idles(world, vent)) return;
    const bool counts_ticks = vent_limits_used(world, vent);
    Side pipe, cell;
    if (!side_of_port(world, vent, PORT_OWN, &pipe) || !side_of_end(world, vent_working_end(world, vent), &cell))
        return;
    const double mean_k = mean_temperature_k(world, &pipe, &cell);
    const double cell_excess_kpa = cell.pressure_kpa - active_vent_of(vent)->pressure_external;
    const double pipe_excess_kpa = pipe.pressure_kpa - active_vent_of(vent)->pressure_internal;
    bool moved;
    if (active_vent_of(vent)->mode == VENT_OUTWARD) {
        const double moles = fmin(moles_for(fmin(MOST_KPA_PER_TICK, -cell_excess_kpa), cell.gas_l, mean_k),
                                  moles_for(pipe_excess_kpa, pipe.gas_l, pipe.temperature_k));
        moved = transfer_moles(world, pipe.end, cell.end, MATTER_ALL, moles, thing_via(vent));
    } else {
        const double moles = fmin(moles_for(fmin(MOST_KPA_PER_TICK, cell_excess_kpa), cell.gas_l, mean_k),
                                  moles_for(-pipe_excess_kpa, pipe.gas_l, mean_k));
        moved = transfer_moles(world, cell.end, pipe.end, MATTER_GAS, moles, thing_via(vent));
    }
    if (!moved && !counts_ticks) thing_try_idling(world, vent, pipe.end, cell.end);
}

static void release(Thing *vent) { free(active_vent_of(vent)->limit_history); }

static bool ignores_rewrite(const Thing *vent, Field field) {
    (void)vent;
    return field == FIELD_On || field == FIELD_Lock;
}

static const MemberHooks history_hooks = {.release = release};

static const Member members[] = {
    VENT_MEMBERS,
    WRITABLE_FIELD(Mode, ActiveVent, mode, VENT_OUTWARD, VENT_INWARD),
    WRITABLE_FIELD(Open, ActiveVent, open, 0, 1),
    ANY_VALUE_FIELD(Setting, ActiveVent, setting),
    WRITABLE_FIELD(PressureExternal, ActiveVent, pressure_external, 0, DBL_MAX),
    WRITABLE_FIELD(PressureInternal, ActiveVent, pressure_internal, 0, DBL_MAX),
    HOOKED_MEMBER("limit_history", history_hooks),
    {0},
};

const ThingType active_vent_type = {
    DEVICE("active_vent", "StructureActiveVent"),
    STATE(ActiveVent, members),
    .traits = TRAIT(VENT) | TRAIT(IGNORES_SETTING),
    .draw_w = 100,
    .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT, POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(OUTPUT, OWN)},
    .spawned = spawned,
    .tick = tick,
    .written = written,
    .ignores_rewrite = ignores_rewrite,
};
