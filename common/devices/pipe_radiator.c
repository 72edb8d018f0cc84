// Fins on a pipe, which exchange heat between its network and the cell that they reach into.
#include "common/devices/device.h"
#include "common/thermo/exchange.h"

static Place place_of_fins(World *world, Thing *radiator) {
    const Coord at = thing_coord(world, radiator), fins = fitting_cell_above(&radiator->fitting, at);
    return coord_equal(at, fins) ? thing_place(world, radiator) : grid_make(&world->grid, fins);
}

static void tick(World *world, Thing *radiator) {
    const End pipe = end_of_pipe(world, radiator->pipes[PORT_OWN]);
    if (!world->rules.heat || !holds_enough_to_heat(world, pipe)) {
        thing_try_idling(world, radiator, pipe, end_of_cell(world, NO_ID));
        return;
    }
    const Place place = place_of_fins(world, radiator);
    const AtmosphereId around = atmosphere_around(world, place);
    const ThermalFactors factors = thing_thermal_factors(world, radiator);
    if (around == NO_ID || anything_exchanged(exchange_heat(world, radiator, factors, pipe, place))) return;
    // What it radiates follows the planet's temperature, which wakes no idle thing.
    if (!sky_moves(&world->sky)) thing_try_idling(world, radiator, pipe, (End){around, HOLDER_INDOORS});
}

#define PIPE_RADIATOR(type_name, prefab_name, ...)                                                                     \
    {                                                                                                                  \
        DEVICE(type_name, prefab_name), .traits = TRAIT(RADIATOR), .mounts_on_pipe = true, .thermal = {__VA_ARGS__},   \
                                        .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT}, .tick = tick                     \
    }

const ThingType pipe_radiator_type = PIPE_RADIATOR("pipe_radiator", "StructurePipeRadiator", 1.05, 0.79, 0);
const ThingType liquid_pipe_radiator_type =
    PIPE_RADIATOR("liquid_pipe_radiator", "StructureLiquidPipeRadiator", 1.02, 0.763, 0);
const ThingType flat_pipe_radiator_type =
    PIPE_RADIATOR("flat_pipe_radiator", "StructurePipeRadiatorFlat", 0.231, 3.46, 0);
