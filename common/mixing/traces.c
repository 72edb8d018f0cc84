// Trace clean-up, which is why a pumped chamber reaches exactly 0.
#include "common/mixing/mixing.h"
#include "common/mixing/turns.h"

#define EMPTY_NETWORK_MOLES 0.001

SpeciesSet traces_among(const Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set) {
    SpeciesSet traces = 0;
    FOR_EACH_BIT (species, species_set & atmosphere_species(atmospheres, id)) {
        const double moles = atmosphere_moles(atmospheres, id, (Species)species);
        if (moles > 0 && moles < TRACE_MOLES) traces |= 1U << species;
    }
    return traces;
}

bool discard_traces(World *world, End end) {
    const SpeciesSet traces = traces_among(&world->atmospheres, end.atmosphere, ALL_SPECIES);
    if (traces) transfer_species_outside(world, end, HOLDER_DISCARDED, traces, 1, VIA_NOTHING);
    return traces;
}

static void clean_up_vessel(World *world, End end) {
    const bool plain = !(world->atmospheres.traits[end.atmosphere] & (ATMOSPHERE_RARE | ATMOSPHERE_WET));
    if (!plain || !world->kernel->find_trace(world->atmospheres.common, &end.atmosphere, 1)) discard_traces(world, end);
}

void clean_up_networks(World *world) {
    for (uint32_t i = 0; i < world->unclean_pipes.count; i++) {
        const uint32_t pipe = world->unclean_pipes.items[i];
        const End end = end_of_pipe(world, pipe);
        if (end.atmosphere != NO_ID) {
            clean_up_vessel(world, end);
            const double moles = atmosphere_total_moles(&world->atmospheres, end.atmosphere);
            if (moles > 0 && moles < EMPTY_NETWORK_MOLES)
                transfer_outside(world, end, HOLDER_DISCARDED, MATTER_ALL, 1, VIA_NOTHING);
        }
        world->pipes.items[pipe].needs_clean_up = false;
    }
    world->unclean_pipes.count = 0;
    for (uint32_t i = 0; i < world->things.unclean.count; i++) {
        Thing *tank = thing_at(&world->things, world->things.unclean.items[i]);
        if (tank->needs_clean_up) clean_up_vessel(world, thing_end(world, tank));
        tank->needs_clean_up = false;
    }
    world->things.unclean.count = 0;
}
