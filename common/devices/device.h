// What the definitions of devices share.
#pragma once

#include "common/things/idling.h"
#include "common/things/logic.h"
#include "common/things/pressing.h"
#include "common/things/readings.h"

enum { LAST_COLOR = 11, LAST_DISPLAY_MODE = 16 };

// Begins the ThingType of a device, and then names its struct and the table of its members.
#define DEVICE(type_name, prefab_name) .name = (type_name), .prefab = (prefab_name), .registers = true
#define STATE(Struct, table) .state_size = sizeof(Struct), .members = (table)

// What a generator offers.
#define POWER_GENERATION_FIELD READ_ONLY_FIELD(PowerGeneration, Thing, offer_w, .is_common = true)

// A field that takes any value, even the NaN and infinities that a chip can write.
#define ANY_VALUE_FIELD(Name, Struct, member) WRITABLE_FIELD(Name, Struct, member, -INFINITY, INFINITY)

static inline void write_nothing(World *world, Thing *thing, Field field, double value) {
    (void)world;
    (void)thing;
    (void)field;
    (void)value;
}

// A computed field that the game lets a script write, and then sets again by itself.
#define OVERRULED_FIELD(Name, reader)                                                                                  \
    COMPUTED_FIELD(Name, reader, .write = write_nothing, .access = WRITE_REAL, .least = -INFINITY, .most = INFINITY)
