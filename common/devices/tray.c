// Hydroponics trays. The plant in slot 0 breathes the cell's air and drinks the tray's water. It never grows or dies.
#include "common/devices/machine.h"
#include "common/devices/reaction.h"
#include "common/thermo/exchange.h"
#include "common/things/slots.h"

#include <string.h>

#define TRAY_L 100
#define LEAST_SHARE 0.001 // of its gas in the air, for a plant to breathe at all
#define AMPLE_SHARE 0.01  // and to breathe fully
#define LEAST_LIQUID_MOLES 1.0

typedef struct {
    const char *prefab;
    Species takes, gives;
    double breath_moles, drink_moles;
} Plant;

static const Plant *plant_of(const Item *item) {
    static const Plant usual = {NULL, SPECIES_CARBON_DIOXIDE, SPECIES_OXYGEN, 0.0012, 0.00006};
    static const Plant unusual[] = {
        {"ItemFern", SPECIES_CARBON_DIOXIDE, SPECIES_OXYGEN, 0.0024, 0.00006},
        {"ItemFilterFern", SPECIES_CARBON_DIOXIDE, SPECIES_OXYGEN, 0.0085, 0.00006},
        {"ItemRice", SPECIES_CARBON_DIOXIDE, SPECIES_OXYGEN, 0.0012, 0.00012},
        {"ItemMushroom", SPECIES_OXYGEN, SPECIES_CARBON_DIOXIDE, 0.0012, 0.00006},
    };
    for (size_t i = 0; i < COUNT_OF(unusual); i++)
        if (strcmp(item->prefab, unusual[i].prefab) == 0) return &unusual[i];
    return &usual;
}

static bool breathe(World *world, Thing *tray, const Plant *plant, AtmosphereId around) {
    const double there = around == NO_ID ? 0 : atmosphere_moles(&world->atmospheres, around, plant->takes);
    if (there == 0) return false;
    const double share = there / atmosphere_total_moles(&world->atmospheres, around);
    const double effort = fmin(1, (share - LEAST_SHARE) / (AMPLE_SHARE - LEAST_SHARE));
    if (effort <= 0) return false;
    const End cell = end_of_place(world, thing_place(world, tray));
    const double moles =
        fmin(effort * plant->breath_moles, atmosphere_moles(&world->atmospheres, cell.atmosphere, plant->takes));
    const double cell_k = atmosphere_temperature_k(&world->atmospheres, cell.atmosphere);
    Reaction reaction;
    reaction_begin(&reaction);
    reaction_add(&reaction, plant->takes, -moles, cell_k);
    reaction_add(&reaction, plant->gives, moles, cell_k);
    reaction_apply(&reaction, world, cell, CAUSE_PLANTS, tray);
    return true;
}

static bool drink(World *world, const Thing *tray, const Plant *plant, End water) {
    const Atmospheres *atmospheres = &world->atmospheres;
    if (water.atmosphere == NO_ID || atmosphere_liquids(atmospheres, water.atmosphere).moles < LEAST_LIQUID_MOLES)
        return false;
    const double moles = fmin(plant->drink_moles, atmosphere_moles(atmospheres, water.atmosphere, SPECIES_WATER));
    if (moles == 0) return false;
    Reaction reaction;
    reaction_begin(&reaction);
    reaction_add(&reaction, SPECIES_WATER, -moles, atmosphere_temperature_k(atmospheres, water.atmosphere));
    reaction_apply(&reaction, world, water, CAUSE_PLANTS, tray);
    return true;
}

// Returns whether the plant did anything.
static bool tend(World *world, Thing *tray, End water, AtmosphereId around) {
    const Plant *plant = plant_of(slot_item(tray, 0));
    const bool breathed = breathe(world, tray, plant, around);
    return drink(world, tray, plant, water) || breathed;
}

static void tick_piece(World *world, Thing *tray) {
    const bool leaks = piece_leaks(world, tray);
    if (!slot_item(tray, 0)) {
        if (!leaks) idle_pool_slot(&world->things, tray->pool_slot);
        return;
    }
    const End water = port_end(world, tray, PORT_OWN);
    const AtmosphereId around = atmosphere_around(world, thing_place(world, tray));
    if (!tend(world, tray, water, around) && !leaks && around != NO_ID)
        thing_try_idling(world, tray, water, (End){around, HOLDER_INDOORS});
}

// Its plant drinks from a network, so that `why` names that, and from the vessel only if there is none.
static void tick_vessel(World *world, Thing *tray) {
    const End own = thing_end(world, tray);
    const End input = port_end(world, tray, PORT_INPUT), output = port_end(world, tray, PORT_OUTPUT);
    bool moved = transfer_mix(world, own, input, MATTER_ALL, thing_via(tray));
    if (output.atmosphere != input.atmosphere) moved |= transfer_mix(world, own, output, MATTER_ALL, thing_via(tray));
    if (slot_item(tray, 0)) {
        const End pipe = input.atmosphere != NO_ID ? input : output;
        tend(world, tray, pipe.atmosphere != NO_ID ? pipe : own, atmosphere_around(world, thing_place(world, tray)));
    } else if (!moved) {
        machine_try_idling(world, tray);
    }
}

#define TRAY_LIMIT "it holds no plant, or its plant has neither water nor the gas that it breathes"

const ThingType hydroponics_tray_type = {
    DEVICE("hydroponics_tray", "StructureHydroponicsTray"),
    .traits = TRAIT(LIVING),
    .thermal = PIECE_FACTORS(0.0139),
    .ports = {PIECE_PORT(TRAY_L), CELL_PORT},
    .limit = TRAY_LIMIT,
    .tick = tick_piece,
};

const ThingType hydroponics_tray_data_type = {
    DEVICE("hydroponics_tray_data", "StructureHydroponicsTrayData"),
    .traits = TRAIT(LIVING),
    .thermal = {0.146, 0.146, 0.146},
    .ports = {INPUT_AND_OUTPUT_PORTS, VESSEL_PORT(TRAY_L), CELL_PORT, DATA_PORT},
    .readings = {READINGS_OF(OWN, VESSEL)},
    .ports_are_optional = true,
    .limit = TRAY_LIMIT,
    .tick = tick_vessel,
};
