// Every move has three parts: the arithmetic, which is in gas/; marking both ends, which wakes whatever sleeps on them
// and tells the readers of changes; and booking.
#include "common/world/transfer.h"

#include "common/base/maths.h"
#include "common/gas/mix.h"
#include "common/world/waiting_heat.h"
#include "common/world/watchers.h"
#include "common/world/world.h"

#define ROUNDING_SHARE 1e-14

End end_of_cell(const World *world, AtmosphereId cell) {
    if (cell == NO_ID) return (End){NO_ID, HOLDER_DISCARDED};
    const Place place = world->cells[cell].place;
    // A room counts the crew module that fills a cell, and not what lies hidden behind it.
    const bool hidden = place_block(&world->grid, place)->airtight[MOUNT_CENTRE] & place_bit(place);
    return (End){cell, hidden ? HOLDER_OUTDOORS : holder_of_place(&world->grid, place)};
}

End end_of_place(World *world, Place place) {
    const Block *block = place_block(&world->grid, place);
    if (block->present & block_clear_cells(block) & place_bit(place)) { // the usual case, with nothing to clone
        const AtmosphereId cell = block->atmospheres[place_slot(place)];
        cell_touch(world, cell);
        return (End){cell, holder_of_place(&world->grid, place)};
    }
    if (!place_can_contain_atmos(&world->grid, place)) return (End){NO_ID, HOLDER_DISCARDED};
    const Thing *module = crew_module_at(world, place);
    return module ? thing_end(world, module) : end_of_cell(world, clone_global_atmosphere(world, place, NULL));
}

// These two are kept out of line, so that marking a network or a cell once more needs no stack frame.
static __attribute__((noinline)) void list_changed_network(World *world, uint32_t pipe) {
    PipeNetwork *network = &world->pipes.items[pipe];
    network->needs_clean_up = true;
    list_push(&world->unclean_pipes, pipe);
    if (network->watchers.count) wake_watchers(&world->things, &network->watchers);
}

static __attribute__((noinline)) void mark_vessel(World *world, AtmosphereId vessel) {
    Thing *owner = thing_at(&world->things, world->cells[vessel].owner);
    thing_atmosphere_changed(world, owner);
    if (owner->mount != NO_ID) place_mark(world, mount_place(owner->mount));
}

static inline void mark_end(World *world, End end) {
    if (holder_kind(end.holder) == HOLDER_PIPE) {
        const uint32_t pipe = holder_index(end.holder);
        mark_changed(&world->changes, CHANGED_PIPE, pipe);
        sleepers_wake_network(&world->sleepers, pipe);
        if (!world->pipes.items[pipe].needs_clean_up) list_changed_network(world, pipe);
    } else if (world->cells[end.atmosphere].place != NO_ID) {
        cell_changed(world, end.atmosphere);
    } else {
        mark_vessel(world, end.atmosphere);
    }
}

void end_changed(World *world, End end) { mark_end(world, end); }

static bool can_exchange(End a, End b) {
    return a.atmosphere != NO_ID && b.atmosphere != NO_ID && a.atmosphere != b.atmosphere;
}

bool transfer_mix(World *world, End a, End b, MatterState state, Via via) {
    assert(state != MATTER_LIQUID);
    Moved moved;
    if (!can_exchange(a, b) || !atmosphere_mix(&world->atmospheres, a.atmosphere, b.atmosphere, state, &moved))
        return false;
    mark_end(world, a);
    mark_end(world, b);
    book_move(&world->books, &world->atmospheres, a.holder, b.holder, via, &moved);
    return true;
}

static SpeciesSet species_of(MatterState state) {
    return state == MATTER_GAS ? ALL_GASES : state == MATTER_LIQUID ? ALL_LIQUIDS : ALL_SPECIES;
}

// Empty, with nothing changed, when there is nothing to take.
static SpeciesSet take(World *world, End from, SpeciesSet species, double fraction, Gas *taken) {
    if (from.atmosphere == NO_ID || !(fraction > 0)) return 0;
    return atmosphere_take(&world->atmospheres, from.atmosphere, species, fraction < 1 ? fraction : 1, taken);
}

bool transfer_species(World *world, End from, End to, SpeciesSet species, double fraction, Via via) {
    Gas taken;
    const SpeciesSet found = can_exchange(from, to) ? take(world, from, species, fraction, &taken) : 0;
    if (!found) return false;
    atmosphere_add_species(&world->atmospheres, to.atmosphere, found, &taken);
    mark_end(world, from);
    mark_end(world, to);
    book_gas(&world->books, from.holder, to.holder, via, found, &taken, 1);
    return true;
}

bool transfer_fraction(World *world, End from, End to, MatterState state, double fraction, Via via) {
    return transfer_species(world, from, to, species_of(state), fraction, via);
}

bool transfer_moles(World *world, End from, End to, MatterState state, double moles, Via via) {
    if (!can_exchange(from, to) || !(moles > 0)) return false;
    const double gas = atmosphere_gas_moles(&world->atmospheres, from.atmosphere);
    const double all = state == MATTER_GAS ? gas : atmosphere_total_moles(&world->atmospheres, from.atmosphere);
    const double fraction = moles / (state == MATTER_LIQUID ? all - gas : all);
    // Draining to 0 kPa asks for everything, give or take a rounding. A speck left behind would keep its temperature.
    return transfer_fraction(world, from, to, state, fraction > 1 - ROUNDING_SHARE ? 1 : fraction, via);
}

void transfer_inject(World *world, End to, const Gas *gas) {
    if (to.atmosphere == NO_ID) return;
    const SpeciesSet species = gas_species(gas);
    atmosphere_add_species(&world->atmospheres, to.atmosphere, species, gas);
    end_changed(world, to);
    book_outside(&world->books, to.holder, HOLDER_INJECTED, VIA_NOTHING, species, gas, -1);
}

static bool can_be_heated(const World *world, End end) {
    return end.atmosphere != NO_ID && atmosphere_total_moles(&world->atmospheres, end.atmosphere) > LEAST_HEATED_MOLES;
}

// Returns what was added, which is less of a loss if the energy reached 0.
static double add_heat(World *world, End to, double energy_j) {
    if (try_to_share_heat(world, to.atmosphere, energy_j)) return energy_j;
    const double added_j = atmosphere_heat(&world->atmospheres, to.atmosphere, energy_j);
    mark_end(world, to);
    return added_j;
}

double transfer_heat_between(World *world, End from, End to, double energy_j, Via via) {
    if (energy_j == 0 || !can_exchange(from, to) || !can_be_heated(world, from) || !can_be_heated(world, to)) return 0;
    Gas moved;
    moved.energy_j = maths_clamp(energy_j, -atmosphere_energy_j(&world->atmospheres, to.atmosphere),
                                 atmosphere_energy_j(&world->atmospheres, from.atmosphere));
    add_heat(world, from, -moved.energy_j);
    add_heat(world, to, moved.energy_j);
    book_gas(&world->books, from.holder, to.holder, via, 0, &moved, 1);
    return moved.energy_j;
}

double transfer_heat_by(World *world, End to, Cause cause, double energy_j, Via via) {
    if (energy_j == 0 || !can_be_heated(world, to)) return 0;
    Gas added;
    added.energy_j = add_heat(world, to, energy_j);
    book_outside(&world->books, to.holder, holder_of_cause(cause), via, 0, &added, -1);
    return added.energy_j;
}

void transfer_heat_to_zone(World *world, Zone *zone, Cause cause, double energy_j) {
    assert(zone_shares_heat(world, zone));
    if (energy_j == 0) return;
    Gas added;
    added.energy_j = energy_j;
    zone_add_waiting_heat(world, zone, energy_j);
    book_outside(&world->books, end_of_cell(world, zone->anchor).holder, holder_of_cause(cause), VIA_NOTHING, 0, &added,
                 -1);
}

void transfer_change_by(World *world, End end, Cause cause, SpeciesSet species, Gas *change, Via via) {
    if (end.atmosphere == NO_ID) return;
    atmosphere_change(&world->atmospheres, end.atmosphere, species, change);
    mark_end(world, end);
    book_outside(&world->books, end.holder, holder_of_cause(cause), via, species, change, -1);
}

void transfer_species_outside(World *world, End from, Holder outside, SpeciesSet species, double fraction, Via via) {
    Gas taken;
    const SpeciesSet found = take(world, from, species, fraction, &taken);
    if (!found) return;
    end_changed(world, from);
    book_outside(&world->books, from.holder, outside, via, found, &taken, 1);
}

void transfer_outside(World *world, End from, Holder outside, MatterState state, double fraction, Via via) {
    transfer_species_outside(world, from, outside, species_of(state), fraction, via);
}
