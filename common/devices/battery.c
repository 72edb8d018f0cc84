// Station batteries. One offers all of its charge and asks for all that it lacks, with no limit on either rate.
#include "common/base/maths.h"
#include "common/devices/bridge.h"
#include "common/things/power.h"

#define THIN_AIR_KPA 6.3
#define THIN_AIR_LOSS_J 50.0
#define LEAST_LOSS_J 10.0

typedef struct {
    double charge_j;
} Battery;

static Battery *state_of(const Thing *battery) { return THING_STATE(Battery, battery); }
static double capacity_j(const Thing *battery) { return battery->type->members[0].most; }
static bool is_live(const Thing *battery) { return bridge_is_on(battery) && !bridge_is_looped(battery); }

static double offer_w(const World *world, const Thing *battery) {
    (void)world;
    return is_live(battery) ? state_of(battery)->charge_j : 0;
}

static double draw_w(const Thing *battery) {
    return is_live(battery) ? capacity_j(battery) - state_of(battery)->charge_j : 0;
}

static void receive(Thing *battery, double joules) {
    state_of(battery)->charge_j = maths_clamp(state_of(battery)->charge_j + joules, 0, capacity_j(battery));
}

static void give(Thing *battery, double joules) { receive(battery, -joules); }

static const Bridge bridge = {offer_w, draw_w, give, receive};

static void tick(World *world, Thing *battery) {
    const double charge_j = state_of(battery)->charge_j;
    if (charge_j == 0) {
        idle_pool_slot(&world->things, battery->pool_slot);
        return;
    }
    const AtmosphereId air = bridge_surroundings(world, battery);
    const bool is_thin = atmosphere_pressure_kpa(&world->atmospheres, air) <= THIN_AIR_KPA;
    const double due_j = is_thin ? THIN_AIR_LOSS_J : maths_max(LEAST_LOSS_J, bridge_cold_loss_j(world, air));
    const double lost_j = maths_min(due_j, charge_j);
    give(battery, lost_j);
    power_update(world, battery);
    if (!is_thin && world->rules.heat)
        transfer_heat_by(world, end_of_place(world, thing_place(world, battery)), CAUSE_DEVICES, lost_j,
                         thing_via(battery));
}

static double mode_of(double share) {
    static const double steps[] = {0.1, 0.25, 0.5, 0.75, FULL_SHARE};
    int mode = share > 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) mode += share >= steps[i];
    return mode;
}

static double read_field(const World *world, const Thing *battery, Field field) {
    (void)world;
    const double charge_j = state_of(battery)->charge_j;
    switch (field) {
    case FIELD_Charge: return charge_j;
    case FIELD_Maximum: return capacity_j(battery);
    case FIELD_Ratio: return charge_j / capacity_j(battery);
    case FIELD_Mode: return mode_of(charge_j / capacity_j(battery));
    case FIELD_RequiredPower: return draw_w(battery);
    default: assert(field == FIELD_Power); return charge_j > 0;
    }
}

// The first member gives the capacity.
#define BATTERY(name, prefab_name, most_j)                                                                             \
    static const Member name##_members[] = {                                                                           \
        KEY_MEMBER("charge", Battery, charge_j, .unit = UNIT_ENERGY, .most = (most_j)),                                \
        COMPUTED_FIELD(Charge, read_field),                                                                            \
        COMPUTED_FIELD(Maximum, read_field),                                                                           \
        COMPUTED_FIELD(Ratio, read_field),                                                                             \
        COMPUTED_FIELD(Mode, read_field),                                                                              \
        COMPUTED_FIELD(Power, read_field),                                                                             \
        COMPUTED_FIELD(RequiredPower, read_field),                                                                     \
        COMPUTED_FIELD(Error, bridge_read),                                                                            \
        BRIDGE_FLOW_FIELDS,                                                                                            \
        {0},                                                                                                           \
    };                                                                                                                 \
    const ThingType name##_type = {BRIDGE(#name, prefab_name, bridge), STATE(Battery, name##_members),                 \
                                   .waste_heat = WASTES_NOTHING, .tick = tick}

BATTERY(battery, "StructureBattery", 3.6e6);
BATTERY(battery_large, "StructureBatteryLarge", 9e6);
BATTERY(battery_medium, "StructureBatteryMedium", 3.6e6);
BATTERY(battery_small, "StructureBatterySmall", 1.8e6);
