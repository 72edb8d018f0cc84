#include "common/devices/logic_unit.h"

#include <float.h>

#define EQUAL_WITHIN 1e-7

static LogicUnit *unit_of(const Thing *unit) { return thing_state_of_size(unit, unit->type->state_size); }

bool logic_values_are_equal(double a, double b) { return a == b || fabs(a - b) < EQUAL_WITHIN; }

Thing *logic_unit_reach(const World *world, const Thing *unit, ThingRef other) {
    Thing *thing = thing_of(&world->things, other);
    return thing && thing_reaches(unit, thing) ? thing : NULL;
}

bool logic_unit_read(const World *world, const Thing *unit, ThingRef device, Field field, double *value) {
    const Thing *thing = logic_unit_reach(world, unit, device);
    return thing && thing_read(world, thing, field, value);
}

void logic_unit_succeed(World *world, Thing *unit, double setting) {
    const double before = unit_of(unit)->setting;
    if (!unit->error && (is_same_number(before, setting) || (isnan(before) && isnan(setting)))) return;
    unit->error = false;
    unit_of(unit)->setting = isnan(setting) ? NAN : setting; // processors differ in the bits of the NaNs that they make
    thing_changed(world, unit);
}

void logic_unit_fail(World *world, Thing *unit) {
    if (unit->error) return;
    unit->error = true;
    thing_changed(world, unit);
}

double logic_unit_read_setting(const World *world, const Thing *unit, Field field) {
    (void)world;
    (void)field;
    return unit_of(unit)->setting;
}

static bool read_any_number(const KeyReading *reading, const Member *member, const Value *value) {
    double number = 0;
    if (!read_chip_number(value, member->name, &number, reading->error)) return false;
    if (reading->thing) member_set_number(reading->thing, member, number);
    return true;
}

const MemberHooks any_number_hooks = {.read_key = read_any_number};
