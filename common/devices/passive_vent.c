// Opens a pipe network to the cell that it stands in. It has no settings, no power and no direction.
#include "common/devices/arm_dock.h"
#include "common/devices/device.h"
#include "common/devices/vent.h"

static void spawned(World *world, Thing *vent, const ThingSpec *spec) {
    (void)spec;
    vent_look_for_crew_module(world, vent);
    // As in the game, it has just registered as a pipe and now does so as itself. The pool refuses.
    dense_pool_add(&world->pool, pool_item(vent), &vent->pool_slot);
}

static void tick(World *world, Thing *vent) {
    const End working = vent_working_end(world, vent);
    if (working.atmosphere == NO_ID) return;
    const bool submerged = world->atmospheres.traits[working.atmosphere] & ATMOSPHERE_WET &&
                           atmosphere_is_submerged(&world->atmospheres, working.atmosphere, vent_of(vent)->height_m);
    const End pipe = end_of_pipe(world, vent->pipes[PORT_OWN]);
    if (transfer_mix(world, pipe, working, submerged ? MATTER_ALL : MATTER_GAS, thing_via(vent))) return;
    if (!vent_of(vent)->arm_dock.serial) thing_try_idling(world, vent, pipe, working);
}

static const Member members[] = {
    VENT_MEMBERS,
    SAVED_MEMBER("arm_dock", Vent, arm_dock, .accepts = type_is_arm_dock),
    {0},
};

const ThingType passive_vent_type = {
    .name = "passive_vent",
    .prefab = "StructurePassiveVent",
    .traits = TRAIT(VENT),
    .registers = true,
    .thermal = PIECE_FACTORS(0.0107),
    STATE(Vent, members),
    .ports = {PIECE_PORT(100, .is_resizable = true), CELL_PORT},
    .spawned = spawned,
    .limit = "its pipe and its cell already hold the same, or its cell is blocked",
    .tick = tick,
};
