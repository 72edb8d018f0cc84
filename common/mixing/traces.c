#include "common/mixing/traces.h"

#include "common/mixing/work.h"

#define EMPTY_NETWORK_MOLES 0.001

static SpeciesSet traces_among(const Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set) {
    SpeciesSet traces = 0;
    FOR_EACH_BIT (species, species_set & atmosphere_species(atmospheres, id)) {
        const double moles = atmosphere_moles(atmospheres, id, (Species)species);
        if (moles > 0 && moles < TRACE_MOLES) traces |= 1U << species;
    }
    return traces;
}

static bool discard_traces(World *world, End end) {
    const SpeciesSet traces = traces_among(&world->atmospheres, end.atmosphere, ALL_SPECIES);
    if (traces) transfer_species_outside(world, end, HOLDER_DISCARDED, traces, 1, VIA_NOTHING);
    return traces;
}

static void discard_traces_in_lines(World *world, const Line *lines, CellSpan cells) {
    for (uint32_t i = 0; i < cells.count; i++) {
        i += world->kernel->find_trace(lines, cells.ids + i, cells.count - i);
        if (i < cells.count) discard_traces(world, end_of_cell(world, cells.ids[i]));
    }
}

void discard_traces_of_cells(World *world, CellSpan cells, uint8_t traits) {
    cells_prepare(world, cells, traits);
    discard_traces_in_lines(world, world->atmospheres.common, cells);
    if (traits & ATMOSPHERE_RARE) discard_traces_in_lines(world, world->atmospheres.rare, cells);
    for (uint32_t i = 0; traits & ATMOSPHERE_WET && i < cells.count; i++)
        if (traces_among(&world->atmospheres, cells.ids[i], ALL_LIQUIDS))
            discard_traces(world, end_of_cell(world, cells.ids[i]));
}

bool discard_traces_of_vessel(World *world, End end) {
    const bool plain = !(world->atmospheres.traits[end.atmosphere] & (ATMOSPHERE_RARE | ATMOSPHERE_WET));
    if (plain && world->kernel->find_trace(world->atmospheres.common, &end.atmosphere, 1) == 1) return false;
    return discard_traces(world, end);
}

bool discard_traces_of_network(World *world, End end) {
    const bool had_traces = discard_traces_of_vessel(world, end);
    const double moles = atmosphere_total_moles(&world->atmospheres, end.atmosphere);
    if (moles == 0 || moles >= EMPTY_NETWORK_MOLES) return had_traces;
    transfer_outside(world, end, HOLDER_DISCARDED, MATTER_ALL, 1, VIA_NOTHING);
    return true;
}
