#include "common/gas/atmosphere.h"

#include <string.h>

#define LEAST_GAS_VOLUME_IN_CELL_L 10.0
#define LEAST_GAS_VOLUME_L 0.1
#define SUBMERGING_LIQUID_L 0.3
#define CELL_HEIGHT_M 2.0

void atmospheres_free(Atmospheres *store) {
    free_aligned(store->common);
    free_aligned(store->rare);
    free(store->liquids);
    free(store->liquid_sums);
    free(store->volumes);
    free(store->traits);
    list_free(&store->unused);
}

static void grow_liquids(Atmospheres *store) {
    store->liquids = reallocate(store->liquids, store->capacity, sizeof(Liquids));
    store->liquid_sums = reallocate(store->liquid_sums, store->capacity, sizeof(LiquidSums));
}

static void grow(Atmospheres *store) {
    const size_t kept = store->count * sizeof(Line);
    store->capacity += store->capacity / 2 + 4;
    store->common = reallocate_aligned(store->common, kept, store->capacity * sizeof(Line));
    if (store->rare) store->rare = reallocate_aligned(store->rare, kept, store->capacity * sizeof(Line));
    if (store->liquids) grow_liquids(store);
    store->volumes = reallocate(store->volumes, store->capacity, sizeof(Volume));
    store->traits = reallocate(store->traits, store->capacity, 1);
}

AtmosphereId atmosphere_create(Atmospheres *store, double volume_l, bool in_cell) {
    if (!store->unused.count && store->count == store->capacity) grow(store);
    const AtmosphereId id = store->unused.count ? store->unused.items[--store->unused.count] : store->count++;
    store->common[id] = (Line){0};
    store->traits[id] = in_cell ? ATMOSPHERE_IN_CELL : 0;
    atmosphere_set_volume(store, id, volume_l);
    return id;
}

void atmosphere_destroy(Atmospheres *store, AtmosphereId id) { list_push(&store->unused, id); }

static void update_gas_volume(Atmospheres *store, AtmosphereId id) {
    const double least = store->traits[id] & ATMOSPHERE_IN_CELL ? LEAST_GAS_VOLUME_IN_CELL_L : LEAST_GAS_VOLUME_L;
    const double left = store->volumes[id].total_l - atmosphere_occupied_l(store, id);
    store->volumes[id].gas_l = left > least ? left : least;
}

// `added` holds any liquids that have come since they were last summed.
static void sum_liquids(Atmospheres *store, AtmosphereId id, SpeciesSet added) {
    if (!(store->traits[id] & ATMOSPHERE_WET)) return;
    LiquidSums sums = {0};
    double swelling_moles = 0;
    FOR_EACH_BIT (species, store->liquid_sums[id].species | (added & ALL_LIQUIDS)) {
        const double moles = store->liquids[id].moles[species - GAS_COUNT];
        if (moles == 0) continue;
        sums.species |= 1U << species;
        sums.moles += moles;
        sums.heat_capacity += moles * species_table[species].heat_capacity;
        sums.litres += moles * species_table[species].litres_per_mol;
        swelling_moles += moles * species_table[species].swelling;
    }
    const bool swells = store->traits[id] & ATMOSPHERE_IN_CELL && sums.species;
    sums.occupied_l = swells ? sums.litres * (swelling_moles / sums.moles) : sums.litres;
    store->liquid_sums[id] = sums;
    if (!sums.species) store->traits[id] &= (uint8_t)~ATMOSPHERE_WET;
    update_gas_volume(store, id);
}

void atmosphere_set_volume(Atmospheres *store, AtmosphereId id, double volume_l) {
    store->volumes[id].total_l = volume_l;
    store->traits[id] &= (uint8_t)~ATMOSPHERE_SMALL;
    if (volume_l < CELL_VOLUME_L) store->traits[id] |= ATMOSPHERE_SMALL;
    update_gas_volume(store, id);
}

void atmosphere_settle_liquids(Atmospheres *store, AtmosphereId id) {
    sum_liquids(store, id, ALL_LIQUIDS);
    atmosphere_level_temperature(store, id);
}

bool atmosphere_is_submerged(const Atmospheres *store, AtmosphereId id, double height_m) {
    const LiquidSums sums = atmosphere_liquids(store, id);
    return sums.litres > SUBMERGING_LIQUID_L &&
           height_m <= CELL_HEIGHT_M * sums.occupied_l / store->volumes[id].total_l;
}

void atmosphere_read(const Atmospheres *store, AtmosphereId id, Gas *gas) {
    *gas = (Gas){.energy_j = store->common[id].lane[LANE_ENERGY]};
    FOR_EACH_BIT (species, atmosphere_species(store, id))
        gas->moles[species] = atmosphere_moles(store, id, (Species)species);
    if (store->traits[id] & ATMOSPHERE_WET) gas->energy_j += store->liquids[id].energy_j;
}

void atmosphere_sample(const Atmospheres *store, AtmosphereId id, Sample *sample) {
    atmosphere_read(store, id, &sample->gas);
    sample->pressure_kpa = atmosphere_pressure_kpa(store, id);
    sample->temperature_k = atmosphere_temperature_k(store, id);
    sample->total_moles = atmosphere_total_moles(store, id);
    sample->volume_l = store->volumes[id].total_l;
    sample->gas_volume_l = store->volumes[id].gas_l;
    sample->liquid_l = atmosphere_liquid_l(store, id);
}

void atmosphere_use_rare_line(Atmospheres *store, AtmosphereId id) {
    if (store->traits[id] & ATMOSPHERE_RARE) return;
    if (!store->rare) store->rare = reallocate_aligned(NULL, 0, store->capacity * sizeof(Line));
    store->rare[id] = (Line){0};
    store->traits[id] |= ATMOSPHERE_RARE;
}

void atmosphere_use_liquids(Atmospheres *store, AtmosphereId id) {
    if (store->traits[id] & ATMOSPHERE_WET) return;
    if (!store->liquids) grow_liquids(store);
    store->liquids[id] = (Liquids){0};
    store->liquid_sums[id] = (LiquidSums){0};
    store->traits[id] |= ATMOSPHERE_WET;
}

// Where an atmosphere keeps a species, making room for it if need be.
static inline double *amount_of(Atmospheres *store, AtmosphereId id, uint64_t species) {
    if (species >= GAS_COUNT) {
        if (!(store->traits[id] & ATMOSPHERE_WET)) atmosphere_use_liquids(store, id);
        return &store->liquids[id].moles[species - GAS_COUNT];
    }
    if (!store->lane_of[species]) {
        store->lane_of[species] = (uint8_t)(FIRST_GAS_LANE + __builtin_popcount(store->known_gases));
        store->known_gases |= 1U << species;
    }
    const unsigned lane = store->lane_of[species];
    if (lane < LINE_LANES) return &store->common[id].lane[lane];
    atmosphere_use_rare_line(store, id);
    return &store->rare[id].lane[lane - LINE_LANES];
}

static void add_moles(Atmospheres *store, AtmosphereId id, SpeciesSet species_set, const double moles[SPECIES_COUNT]) {
    FOR_EACH_BIT (species, species_set)
        if (moles[species] > 0) *amount_of(store, id, species) += moles[species];
    if (species_set & ALL_LIQUIDS) sum_liquids(store, id, species_set);
}

static void sum_gases(Atmospheres *store, AtmosphereId id) {
    double moles = 0, heat_capacity = 0;
    static const Line no_rare_gases;
    const Line *const lines[] = {&store->common[id],
                                 store->traits[id] & ATMOSPHERE_RARE ? &store->rare[id] : &no_rare_gases};
    FOR_EACH_BIT (gas, store->known_gases) {
        const double amount = lines[store->lane_of[gas] / LINE_LANES]->lane[store->lane_of[gas] % LINE_LANES];
        moles += amount;
        heat_capacity += amount * species_table[gas].heat_capacity;
    }
    store->common[id].lane[LANE_MOLES] = moles;
    store->common[id].lane[LANE_HEAT_CAPACITY] = heat_capacity;
}

void atmosphere_add_energy(Atmospheres *store, AtmosphereId id, double energy_j) {
    store->common[id].lane[LANE_ENERGY] += energy_j;
    atmosphere_level_temperature(store, id);
}

void atmosphere_add_species(Atmospheres *store, AtmosphereId id, SpeciesSet species_set, const Gas *gas) {
    add_moles(store, id, species_set, gas->moles);
    sum_gases(store, id);
    atmosphere_add_energy(store, id, gas->energy_j);
}

void atmosphere_add(Atmospheres *store, AtmosphereId id, const Gas *gas) {
    atmosphere_add_species(store, id, gas_species(gas), gas);
}

static void empty(Atmospheres *store, AtmosphereId id) {
    store->common[id] = (Line){0};
    store->traits[id] &= (uint8_t) ~(ATMOSPHERE_RARE | ATMOSPHERE_WET);
    update_gas_volume(store, id);
}

void atmosphere_write(Atmospheres *store, AtmosphereId id, const Gas *gas) {
    empty(store, id);
    atmosphere_add(store, id, gas);
}

void atmosphere_restore(Atmospheres *store, AtmosphereId id, const ExactContents *contents) {
    empty(store, id);
    add_moles(store, id, ALL_SPECIES, contents->moles);
    double *lane = store->common[id].lane;
    lane[LANE_MOLES] = contents->gas_moles;
    lane[LANE_HEAT_CAPACITY] = contents->gas_heat_capacity;
    lane[LANE_ENERGY] = contents->gas_energy_j;
    if (store->traits[id] & ATMOSPHERE_WET) store->liquids[id].energy_j = contents->liquid_energy_j;
}

void atmosphere_copy_gases(Atmospheres *store, AtmosphereId to, AtmosphereId from, double factor) {
    const Line common = line_scaled(&store->common[from], factor);
    if (store->traits[from] & ATMOSPHERE_RARE) {
        atmosphere_use_rare_line(store, to);
        store->rare[to] = line_scaled(&store->rare[from], factor);
    } else if (store->traits[to] & ATMOSPHERE_RARE) {
        store->rare[to] = (Line){0};
    }
    store->common[to] = common;
    if (!(store->traits[to] & ATMOSPHERE_WET)) return;
    store->traits[to] &= (uint8_t)~ATMOSPHERE_WET;
    update_gas_volume(store, to);
}

SpeciesSet atmosphere_take(Atmospheres *store, AtmosphereId id, SpeciesSet species_set, double fraction, Gas *taken) {
    const double temperature_k = atmosphere_temperature_k(store, id);
    double heat_capacity = 0;
    SpeciesSet found = 0;
    FOR_EACH_BIT (species, species_set & atmosphere_species(store, id)) {
        const double moles = atmosphere_moles(store, id, (Species)species);
        if (moles == 0) continue;
        found |= 1U << species;
        *amount_of(store, id, species) -= taken->moles[species] = moles * fraction;
        heat_capacity += moles * fraction * species_table[species].heat_capacity;
    }
    if (!found) return 0;
    taken->energy_j = temperature_k * heat_capacity;
    // What stays keeps its temperature. Subtracting the energy instead would leave noise when nearly all is taken.
    sum_gases(store, id);
    if (found & ALL_LIQUIDS) sum_liquids(store, id, 0);
    store->common[id].lane[LANE_ENERGY] = temperature_k * store->common[id].lane[LANE_HEAT_CAPACITY];
    if (store->traits[id] & ATMOSPHERE_WET)
        store->liquids[id].energy_j = temperature_k * store->liquid_sums[id].heat_capacity;
    atmosphere_level_temperature(store, id);
    return found;
}

void tally_add_uncommon(Tally *tally, const Atmospheres *store, AtmosphereId id, double factor) {
    if (store->traits[id] & ATMOSPHERE_RARE) line_add_scaled(&tally->rare, &store->rare[id], factor);
    if (!(store->traits[id] & ATMOSPHERE_WET)) return;
    for (int liquid = 0; liquid < LIQUID_COUNT; liquid++)
        tally->liquids.moles[liquid] += store->liquids[id].moles[liquid] * factor;
    tally->liquids.energy_j += store->liquids[id].energy_j * factor;
}

void tally_read(const Tally *tally, const Atmospheres *store, Gas *gas) {
    *gas = (Gas){.energy_j = tally->common.lane[LANE_ENERGY] + tally->liquids.energy_j};
    FOR_EACH_BIT (species, store->known_gases) {
        const unsigned lane = store->lane_of[species];
        gas->moles[species] = lane < LINE_LANES ? tally->common.lane[lane] : tally->rare.lane[lane - LINE_LANES];
    }
    memcpy(gas->moles + GAS_COUNT, tally->liquids.moles, sizeof tally->liquids.moles);
}
