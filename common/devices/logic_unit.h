// What logic units share. Each acts once a tick while it runs, and keeps its result in Setting.
#pragma once

#include "common/devices/device.h"

// The start of every unit's struct.
typedef struct {
    double setting;
} LogicUnit;

bool logic_values_are_equal(double a, double b);

// NULL if it is gone, or shares no data network with the unit.
Thing *logic_unit_reach(const World *world, const Thing *unit, ThingRef other);

// False if the device cannot be reached, or lacks the field.
bool logic_unit_read(const World *world, const Thing *unit, ThingRef device, Field field, double *value);

// The two ends of a unit's act. One that fails has Error, and keeps its Setting.
void logic_unit_succeed(World *world, Thing *unit, double setting);
void logic_unit_fail(World *world, Thing *unit);

double logic_unit_read_setting(const World *world, const Thing *unit, Field field);

// A key that takes any number, or nan, inf or -inf.
extern const MemberHooks any_number_hooks;
#define ANY_NUMBER_KEY(key, Struct, member, ...)                                                                       \
    KEY_MEMBER(key, Struct, member, .least = -INFINITY, .most = INFINITY, .hooks = &any_number_hooks, __VA_ARGS__)

#define LOGIC_UNIT_MEMBERS                                                                                             \
    COMPUTED_FIELD(Setting, logic_unit_read_setting), ANY_NUMBER_KEY("setting", LogicUnit, setting)

// Begins the ThingType of a unit.
#define LOGIC_UNIT(type_name, prefab_name)                                                                             \
    DEVICE(type_name, prefab_name), .traits = TRAIT(LOGIC), .draw_w = 10, .starts_on = true,                           \
                                    .ports = {POWER_AND_DATA_PORTS}
