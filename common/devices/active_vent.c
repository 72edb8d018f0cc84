// Active and powered vents pump gas between their cell and their pipe network, until either reaches its limit.
#include "common/devices/active_vent.h"

#include "common/devices/machine.h"
#include "common/devices/reach.h"
#include "common/devices/vent_limits.h"
#include "common/ic10/housing.h"
#include "common/thermo/exchange.h"
#include "common/things/write_notices.h"

#include <float.h>

typedef struct {
    double kpa_per_tick;
    bool limits_pipe, serves_cells_in_reach;
} VentFigures;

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

// How far a cell is from the limit, in the direction in which the vent works.
static double wanted_kpa(const ActiveVent *state, double cell_kpa) {
    return state->mode == VENT_OUTWARD ? state->pressure_external - cell_kpa : cell_kpa - state->pressure_external;
}

// Changes a cell's pressure by up to `*left_kpa`, from which it takes what the cell wanted. Returns whether gas moved.
static bool serve(World *world, const Thing *vent, End cell_end, double *left_kpa) {
    const ActiveVent *state = active_vent_of(vent);
    const VentFigures *figures = vent->type->figures;
    Side pipe, cell;
    if (!side_of_port(world, vent, PORT_OWN, &pipe) || !side_of_end(world, cell_end, &cell)) return false;
    const double kpa = fmin(*left_kpa, wanted_kpa(state, cell.pressure_kpa));
    if (kpa <= 0) return false;
    *left_kpa -= kpa;
    const double mean_k = mean_temperature_k(world, pipe.end, cell.end);
    const double pipe_excess_kpa = pipe.pressure_kpa - state->pressure_internal;
    double moles = moles_for(kpa, cell.gas_l, mean_k);
    if (state->mode == VENT_OUTWARD) {
        if (figures->limits_pipe) moles = fmin(moles, moles_for(pipe_excess_kpa, pipe.gas_l, pipe.temperature_k));
        return transfer_moles(world, pipe.end, cell.end, MATTER_ALL, moles, thing_via(vent));
    }
    if (figures->limits_pipe) moles = fmin(moles, moles_for(-pipe_excess_kpa, pipe.gas_l, mean_k));
    return transfer_moles(world, cell.end, pipe.end, MATTER_GAS, moles, thing_via(vent));
}

static bool serve_cells_in_reach(World *world, Thing *vent, double left_kpa) {
    const ActiveVent *state = active_vent_of(vent);
    const AtmosphereId pipe = port_end(world, vent, PORT_OWN).atmosphere;
    Reach reach;
    reach_begin(&reach, &world->grid, thing_place(world, vent), false);
    reach_next(&reach); // its own cell, which it has served
    bool moved = false;
    for (Place place = reach_next(&reach); place != NO_ID && left_kpa > 0; place = reach_next(&reach)) {
        if (state->mode == VENT_OUTWARD && atmosphere_total_moles(&world->atmospheres, pipe) == 0) break;
        // Looking first spares cloning an outdoor cell that needs nothing.
        const AtmosphereId around = atmosphere_around(world, place);
        if (around != NO_ID && wanted_kpa(state, atmosphere_pressure_kpa(&world->atmospheres, around)) > 0)
            moved |= serve(world, vent, end_of_place(world, place), &left_kpa);
    }
    return moved;
}

static void tick(World *world, Thing *vent) {
    if (!thing_runs_or_idles(world, vent)) return;
    const VentFigures *figures = vent->type->figures;
    const bool counts_ticks = vent_limits_used(world, vent);
    if (!machine_check_error(world, vent, machine_has_networks(vent))) return;
    const End cell = vent_working_end(world, vent);
    if (cell.atmosphere == NO_ID) return;
    double left_kpa = figures->kpa_per_tick;
    bool moved = serve(world, vent, cell, &left_kpa);
    if (figures->serves_cells_in_reach) moved |= serve_cells_in_reach(world, vent, left_kpa);
    if (!moved && !counts_ticks) thing_try_idling(world, vent, port_end(world, vent, PORT_OWN), cell);
}

static void release(Thing *vent) { free(active_vent_of(vent)->limit_history); }

static bool ignores_rewrite(const Thing *vent, Field field) {
    (void)vent;
    return field == FIELD_On || field == FIELD_Lock;
}

static const MemberHooks history_hooks = {.release = release};

#define PUMPING_VENT_MEMBERS VENT_MEMBERS, WRITABLE_FIELD(Mode, ActiveVent, mode, VENT_OUTWARD, VENT_INWARD)

static const Member active_members[] = {
    PUMPING_VENT_MEMBERS,
    WRITABLE_FIELD(Open, ActiveVent, open, 0, 1),
    ANY_VALUE_FIELD(Setting, ActiveVent, setting),
    WRITABLE_FIELD(PressureExternal, ActiveVent, pressure_external, 0, DBL_MAX),
    WRITABLE_FIELD(PressureInternal, ActiveVent, pressure_internal, 0, DBL_MAX),
    HOOKED_MEMBER("limit_history", history_hooks),
    {0},
};

static const Member powered_members[] = {
    PUMPING_VENT_MEMBERS,
    WRITABLE_FIELD(PressureExternal, ActiveVent, pressure_external, 0, DBL_MAX),
    HOOKED_MEMBER("limit_history", history_hooks),
    {0},
};

// clang-format off
#define PUMPING_VENT(type_name, prefab_name, members, watts, ...)                                                      \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(ActiveVent, members), .traits = TRAIT(VENT) | TRAIT(IGNORES_SETTING),   \
        .draw_w = (watts), .figures = &(const VentFigures){__VA_ARGS__}, .readings = {READINGS_OF(OUTPUT, OWN)},       \
        .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT, POWER_AND_DATA_PORTS}, .spawned = spawned, .tick = tick,          \
        .written = written, .ignores_rewrite = ignores_rewrite,                                                        \
        .limit = "its cell has reached PressureExternal, or its pipe is empty or at PressureInternal"}

PUMPING_VENT(active_vent, "StructureActiveVent", active_members, 100, .kpa_per_tick = 10, .limits_pipe = true);
PUMPING_VENT(powered_vent, "StructurePoweredVent", powered_members, 250, .kpa_per_tick = 20);
PUMPING_VENT(large_powered_vent, "StructurePoweredVentLarge", powered_members, 500, .kpa_per_tick = 40,
             .serves_cells_in_reach = true);
// clang-format on
