#include "common/thermo/ice.h"

#include "common/base/maths.h"

#define NOTICED_MOLES 1.0
#define LEAST_MELTING_KPA 1.0
#define LEAST_MELTING_MOLES 0.1
#define MELTS_ABOVE_FREEZING_K 1.0
#define MELTED_ABOVE_FREEZING_K 0.1

static void tell_of_ice(World *world, Place place, Species species) {
    const Holder around = holder_of_place(&world->grid, place);
    if (ice_moles_at(world, place) < NOTICED_MOLES || !notice_is_new(world, "ice", around)) return;
    const Coord at = place_coord(&world->grid, place);
    Text room = {0};
    if (holder_kind(around) == HOLDER_ROOM)
        text_printf(&room, ", in room \"%s\"", world->rooms.items[holder_index(around)].name);
    notice_add(world, "ice", subject_of_place(world, place), "%s is freezing into ice at cell/%d/%d/%d%s",
               species_table[species].name, at.x, at.y, at.z, room.count ? room.items : "");
    list_free(&room);
}

void ice_freeze_into(World *world, End from, SpeciesSet species_set, Place place, Via via) {
    if (from.atmosphere == NO_ID) return;
    FOR_EACH_BIT (species, species_set) {
        const double moles = atmosphere_moles(&world->atmospheres, from.atmosphere, (Species)species);
        if (moles == 0) continue;
        ice_add(world, place, (Species)species, moles);
        tell_of_ice(world, place, (Species)species);
    }
    transfer_species_outside(world, from, holder_of_cause(CAUSE_ICE), species_set, 1, via);
}

void ice_freeze_cell(World *world, AtmosphereId cell, SpeciesSet frozen) {
    const Place place = world->cells[cell].place;
    const bool indoors = place_block(&world->grid, place)->indoors & place_bit(place);
    FOR_EACH_BIT (species, indoors ? 0 : frozen)
        if (atmosphere_moles(&world->atmospheres, cell, (Species)species) < ICE_STACK_MOLES) frozen &= ~(1U << species);
    ice_freeze_into(world, end_of_cell(world, cell), frozen, place, VIA_NOTHING);
}

// Ice that a frame or a crew module covers waits until the cell is free again.
static SpeciesSet melting_species(const World *world, const IceStore *store) {
    if (!(block_clear_cells(place_block(&world->grid, store->place)) & place_bit(store->place))) return 0;
    const Atmospheres *atmospheres = &world->atmospheres;
    double factor = 0;
    const AtmosphereId id = sampled_at_place(world, store->place, place_coord(&world->grid, store->place).y, &factor);
    if (atmosphere_pressure_kpa(atmospheres, id) <= LEAST_MELTING_KPA ||
        atmosphere_total_moles(atmospheres, id) * factor <= LEAST_MELTING_MOLES)
        return 0;
    const double k = atmosphere_temperature_k(atmospheres, id);
    SpeciesSet melting = 0;
    FOR_EACH_BIT (species, store->species)
        if (k > world->phases.of[species].freezing_k + MELTS_ABOVE_FREEZING_K) melting |= 1U << species;
    return melting;
}

static void melt(World *world, IceStore *store, SpeciesSet melting) {
    Gas melted;
    melted.energy_j = 0;
    FOR_EACH_BIT (species, melting) {
        const double moles = maths_min(store->moles[species], ICE_STACK_MOLES);
        const double k = world->phases.of[species].freezing_k + MELTED_ABOVE_FREEZING_K;
        melted.moles[species] = moles;
        melted.energy_j += moles * species_table[species].heat_capacity * k;
        store->moles[species] -= moles;
        if (store->moles[species] == 0) store->species &= ~(1U << species);
    }
    transfer_change_by(world, end_of_place(world, store->place), CAUSE_ICE, melting, &melted, VIA_NOTHING);
}

// Returns whether the store must be looked at in the next tick too.
static bool visit_store(World *world, IceStore *store) {
    const SpeciesSet melting = melting_species(world, store);
    if (melting) melt(world, store, melting);
    if (!store->species) {
        ice_store_remove(world, store);
        return false;
    }
    const AtmosphereId cell = place_atmosphere(&world->grid, store->place);
    Zone *zone = cell == NO_ID ? NULL : sleeping_zone_of(&world->zones, cell);
    if (!zone) return true;
    store->is_awake = false;
    list_push(&zone->sleeping_ice, store->place);
    return false;
}

void melt_ice(World *world) {
    if (!world->rules.phase_change) return;
    IdList *awake = &world->ice.awake;
    uint32_t kept = 0;
    // The list grows if melting wakes a zone with more ice in it.
    for (uint32_t i = 0; i < awake->count; i++) {
        const Place place = awake->items[i];
        IceStore *store = ice_store_at(world, place);
        assert(store && store->is_awake);
        if (visit_store(world, store)) awake->items[kept++] = place;
    }
    awake->count = kept;
}
