// Sparks its cell once for each time that it is switched on. It draws no power.
#include "common/devices/device.h"
#include "common/thermo/fire.h"

#define SPARK_J 500.0

static void tick(World *world, Thing *igniter) {
    if (!thing_runs_or_idles(world, igniter)) return;
    const End cell = end_of_place(world, thing_place(world, igniter));
    transfer_heat_by(world, cell, CAUSE_DEVICES, SPARK_J, thing_via(igniter));
    spark(world, cell);
    thing_write(world, igniter, FIELD_On, 0);
}

static const Member members[] = {ON_FIELD, {0}};

const ThingType igniter_type = {
    DEVICE("igniter", "StructureIgniter"),
    .traits = TRAIT(HEATER),
    .members = members,
    .ports = {CELL_PORT, DATA_PORT},
    .tick = tick,
};
