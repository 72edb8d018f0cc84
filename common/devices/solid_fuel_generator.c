// Burns the fuel in its slot while it is On, whatever the load, and fouls its cell.
#include "common/devices/device.h"
#include "common/things/power.h"
#include "common/things/slots.h"

#define OFFER_W 20000.0
#define THIN_AIR_KPA 6.3
#define THIN_AIR_EXHAUST_K 273.15

enum { FUEL_SLOT, REFUEL_BELOW_TICKS = 5, MOST_BURN_TICKS = 24, MOST_SMELTED = 1000000 };

typedef struct {
    const char *prefab;
    int32_t burn_ticks;
    double carbon_dioxide_mol, pollutant_mol;
} Fuel;

static const Fuel fuels[] = {{"ItemCharcoal", 2, 3, 3}, {"ItemCoalOre", 10, 10, 3}, {"ItemSolidFuel", 20, 0, 0}};

typedef struct {
    int32_t burn_ticks;
    int32_t smelted; // this many units at the bottom of its stack give no gas
} SolidGenerator;

static SolidGenerator *state_of(const Thing *generator) { return THING_STATE(SolidGenerator, generator); }

// NULL if its slot holds nothing that burns.
static const Fuel *fuel_of(const Thing *generator) {
    const Item *stack = slot_item(generator, FUEL_SLOT);
    if (!stack || stack->values[SLOT_FIELD_Quantity] < 1) return NULL;
    for (size_t i = 0; i < COUNT_OF(fuels); i++)
        if (strcmp(stack->prefab, fuels[i].prefab) == 0) return &fuels[i];
    return NULL;
}

static void exhaust(World *world, Thing *generator, const Fuel *fuel) {
    if (fuel->carbon_dioxide_mol == 0) return;
    const End cell = end_of_place(world, thing_place(world, generator));
    if (cell.atmosphere == NO_ID) return;
    GasSpec spec = {.kind = GAS_BY_MOLES, .temperature_k = THIN_AIR_EXHAUST_K};
    if (atmosphere_pressure_kpa(&world->atmospheres, cell.atmosphere) > THIN_AIR_KPA)
        spec.temperature_k = 0.4 * atmosphere_temperature_k(&world->atmospheres, cell.atmosphere) + 163.89;
    spec.amounts[SPECIES_CARBON_DIOXIDE] = fuel->carbon_dioxide_mol;
    spec.amounts[SPECIES_POLLUTANT] = fuel->pollutant_mol;
    Gas gas = gas_from_spec(&spec, CELL_VOLUME_L, &world->planet);
    transfer_change_by(world, cell, CAUSE_DEVICES, gas_species(&gas), &gas, thing_via(generator));
}

static void burn_one(World *world, Thing *generator, const Fuel *fuel) {
    SolidGenerator *state = state_of(generator);
    double *quantity = &slot_item(generator, FUEL_SLOT)->values[SLOT_FIELD_Quantity];
    if (*quantity > state->smelted) exhaust(world, generator, fuel);
    state->burn_ticks += fuel->burn_ticks;
    *quantity -= 1;
    if (*quantity < state->smelted) state->smelted = (int32_t)*quantity;
    if (*quantity < 1) slot_empty(world, generator, FUEL_SLOT);
}

static void update_offer(World *world, Thing *generator) {
    const bool burns = thing_is_running(generator) && (state_of(generator)->burn_ticks || fuel_of(generator));
    power_set_offer(world, generator, burns ? OFFER_W : 0);
}

static void tick(World *world, Thing *generator) {
    SolidGenerator *state = state_of(generator);
    update_offer(world, generator);
    if (generator->offer_w == 0) {
        idle_pool_slot(&world->things, generator->pool_slot);
        return;
    }
    while (state->burn_ticks < REFUEL_BELOW_TICKS && fuel_of(generator)) burn_one(world, generator, fuel_of(generator));
    state->burn_ticks--;
    thing_changed(world, generator);
}

static const Member members[] = {
    ON_FIELD,
    LOCK_FIELD,
    POWER_GENERATION_FIELD,
    KEY_MEMBER("burn_ticks", SolidGenerator, burn_ticks, .most = MOST_BURN_TICKS),
    KEY_MEMBER("smelted", SolidGenerator, smelted, .most = MOST_SMELTED),
    {0},
};

const ThingType solid_fuel_generator_type = {
    DEVICE("solid_fuel_generator", "StructureSolidFuelGenerator"),
    STATE(SolidGenerator, members),
    .traits = TRAIT(GENERATOR),
    .ports = {CELL_PORT, DATA_PORT},
    .limit = "it has no fuel",
    .tick = tick,
    .update_offer = update_offer,
};
