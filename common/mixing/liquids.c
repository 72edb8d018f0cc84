#include "common/mixing/liquids.h"

#include "common/base/maths.h"

// Flows under this share of a cell do not happen, so that a pool comes to rest.
#define LEAST_FLOW 1e-10
// A cell may level with four neighbours, so each gets under a quarter of the difference and none can overshoot.
#define LEVELLING_RATE 0.2

typedef struct {
    double filled_l, volume_l;
} Level;

static Level level_at(const World *world, Place place) {
    const AtmosphereId id = place_atmosphere(&world->grid, place);
    if (id == NO_ID) return (Level){0, CELL_VOLUME_L};
    return (Level){atmosphere_occupied_l(&world->atmospheres, id), world->atmospheres.volumes[id].total_l};
}

// Sets the litres for each face through which any leave. Returns the litres that the cell holds, or 0 if nothing flows.
static double plan_flows(const World *world, AtmosphereId id, double litres[FACE_COUNT]) {
    if (!(world->atmospheres.traits[id] & ATMOSPHERE_WET)) return 0;
    const Cell *cell = &world->cells[id];
    const Level own = level_at(world, cell->place);
    static const Face order[FACE_COUNT] = {FACE_MINUS_Y, FACE_PLUS_X,  FACE_MINUS_X,
                                           FACE_PLUS_Z,  FACE_MINUS_Z, FACE_PLUS_Y};
    double left = own.filled_l, height = left / own.volume_l;
    for (int i = 0; i < FACE_COUNT; i++) {
        const Face face = order[i];
        if (!(cell->open_faces >> face & 1)) continue;
        const Level other = level_at(world, place_step(&world->grid, cell->place, face));
        double flow =
            LEVELLING_RATE * (height - other.filled_l / other.volume_l) * maths_min(own.volume_l, other.volume_l);
        if (face == FACE_MINUS_Y) flow = maths_min(left, other.volume_l - other.filled_l);
        if (face == FACE_PLUS_Y) flow = left - own.volume_l;
        if (!(flow > LEAST_FLOW * own.volume_l)) continue;
        litres[face] = flow;
        left -= flow;
        if (face == FACE_MINUS_Y) height = left / own.volume_l;
    }
    return left < own.filled_l ? own.filled_l : 0;
}

bool liquid_is_at_rest(World *world, AtmosphereId id) {
    double litres[FACE_COUNT] = {0};
    return plan_flows(world, id, litres) == 0;
}

void liquid_turn(World *world, AtmosphereId id) {
    double litres[FACE_COUNT] = {0}, left = plan_flows(world, id, litres);
    const Place place = world->cells[id].place;
    for (Face face = 0; left > 0 && face < (Face)FACE_COUNT; face++) {
        if (litres[face] == 0) continue;
        const End from = end_of_cell(world, id);
        const End to = end_of_cell(world, place_atmosphere(&world->grid, place_step(&world->grid, place, face)));
        const Via via = via_face(&world->grid, place, face);
        if (to.atmosphere == NO_ID)
            transfer_outside(world, from, HOLDER_OUTDOORS, MATTER_LIQUID, litres[face] / left, via);
        else
            transfer_fraction(world, from, to, MATTER_LIQUID, litres[face] / left, via);
        left -= litres[face];
    }
}
