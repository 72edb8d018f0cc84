// A medium or large radiator is a vessel with a large surface. It is pooled with its input before step 4c, which
// exchanges its heat, and with its output after it.
#include "common/devices/machine.h"

#define VESSEL_L 200

typedef struct {
    double convected_j, radiated_j;
    bool open; // only the extendable one has it as a member
} Radiator;

static bool pool_with(World *world, const Thing *radiator, Port port) {
    return transfer_mix(world, port_end(world, radiator, port), thing_end(world, radiator), MATTER_ALL,
                        thing_via(radiator));
}

static void before_mixing(World *world, Thing *radiator) { pool_with(world, radiator, PORT_INPUT); }

static void tick(World *world, Thing *radiator) {
    if (!pool_with(world, radiator, PORT_OUTPUT)) machine_try_idling(world, radiator);
}

static void exchanged(World *world, Thing *thing, double convected_j, double radiated_j) {
    Radiator *radiator = THING_STATE(Radiator, thing);
    machine_set_number(world, thing, &radiator->convected_j, convected_j);
    machine_set_number(world, thing, &radiator->radiated_j, radiated_j);
}

static ThermalFactors factors_while_open(const World *world, const Thing *thing) {
    return THING_STATE(Radiator, thing)->open ? thing_thermal_factors(world, thing) : (ThermalFactors){0};
}

#define ENERGY_FIELDS                                                                                                  \
    READ_ONLY_FIELD(EnergyConvected, Radiator, convected_j), READ_ONLY_FIELD(EnergyRadiated, Radiator, radiated_j)

static const Member fixed_members[] = {ENERGY_FIELDS, {0}};
static const Member extendable_members[] = {ENERGY_FIELDS, WRITABLE_FIELD(Open, Radiator, open, 0, 1), {0}};

// clang-format off
#define RADIATOR(type_name, prefab_name, members, ...)                                                                 \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(Radiator, members), .traits = TRAIT(RADIATOR),                          \
        .ports = {INPUT_AND_OUTPUT_PORTS, VESSEL_PORT(VESSEL_L), DATA_PORT}, .readings = {READINGS_OF(OWN, VESSEL)},   \
        .before_mixing = before_mixing, .tick = tick, .vessel_exchanged = exchanged, .ports_are_optional = true,       \
        __VA_ARGS__}

RADIATOR(medium_radiator, "StructureMediumRadiator", fixed_members, .thermal = {1.5, 30, 15});
RADIATOR(medium_convection_radiator, "StructureMediumConvectionRadiator", fixed_members, .thermal = {9.38, 3, 1.5});
RADIATOR(large_radiator, "StructurePassiveLargeRadiatorGas", fixed_members, .thermal = {7.5, 3, 1.5});
RADIATOR(extendable_radiator, "StructureLargeExtendableRadiator", extendable_members, .thermal = {0.736, 73.6, 0},
         .vessel_factors = factors_while_open);
// clang-format on
