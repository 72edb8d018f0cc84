#include "common/gas/atmosphere.h"

#include "common/base/maths.h"

#include <assert.h>
#include <string.h>

#define LEAST_GAS_VOLUME_IN_CELL_L 10.0
#define LEAST_GAS_VOLUME_L 0.1
#define SUBMERGING_LIQUID_L 0.3
#define CELL_HEIGHT_M 2.0
#define SQUEEZED_LIQUID_KPA 10.0
#define OVERFULL_KPA 1013250.0
#define CONTACT_PER_LIQUID_SHARE 1000.0

void atmospheres_free(Atmospheres *atmospheres) {
    free_aligned(atmospheres->common);
    free_aligned(atmospheres->rare);
    free(atmospheres->liquids);
    free(atmospheres->liquid_sums);
    free(atmospheres->volumes);
    free(atmospheres->traits);
    list_free(&atmospheres->unused);
}

static void grow_liquids(Atmospheres *atmospheres) {
    atmospheres->liquids = reallocate(atmospheres->liquids, atmospheres->capacity, sizeof(Liquids));
    atmospheres->liquid_sums = reallocate(atmospheres->liquid_sums, atmospheres->capacity, sizeof(LiquidSums));
}

static void grow(Atmospheres *atmospheres) {
    const size_t kept = atmospheres->count * sizeof(Line);
    atmospheres->capacity += atmospheres->capacity / 2 + 4;
    atmospheres->common = reallocate_aligned(atmospheres->common, kept, atmospheres->capacity * sizeof(Line));
    if (atmospheres->rare)
        atmospheres->rare = reallocate_aligned(atmospheres->rare, kept, atmospheres->capacity * sizeof(Line));
    if (atmospheres->liquids) grow_liquids(atmospheres);
    atmospheres->volumes = reallocate(atmospheres->volumes, atmospheres->capacity, sizeof(Volume));
    atmospheres->traits = reallocate(atmospheres->traits, atmospheres->capacity, 1);
}

AtmosphereId atmosphere_create(Atmospheres *atmospheres, double volume_l, bool in_cell) {
    if (!atmospheres->unused.count && atmospheres->count == atmospheres->capacity) grow(atmospheres);
    AtmosphereId id = atmospheres->count;
    if (atmospheres->unused.count) {
        atmospheres->unused.count--;
        id = atmospheres->unused.items[atmospheres->unused.count];
    } else {
        atmospheres->count++;
    }
    atmospheres->common[id] = (Line){0};
    atmospheres->traits[id] = in_cell ? ATMOSPHERE_IN_CELL : 0;
    atmosphere_set_volume(atmospheres, id, volume_l);
    return id;
}

void atmosphere_destroy(Atmospheres *atmospheres, AtmosphereId id) {
    assert(id < atmospheres->count);
    atmospheres->traits[id] = 0;
    list_push(&atmospheres->unused, id);
}

static void update_gas_volume(Atmospheres *atmospheres, AtmosphereId id) {
    const double least = atmospheres->traits[id] & ATMOSPHERE_IN_CELL ? LEAST_GAS_VOLUME_IN_CELL_L : LEAST_GAS_VOLUME_L;
    const double left = atmospheres->volumes[id].total_l - atmosphere_occupied_l(atmospheres, id);
    atmospheres->volumes[id].gas_l = left > least ? left : least;
}

// `added` holds any liquids that have come since they were last summed.
static void sum_liquids(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet added) {
    if (!(atmospheres->traits[id] & ATMOSPHERE_WET)) return;
    LiquidSums sums = {0};
    double swelling_moles = 0;
    FOR_EACH_BIT (species, atmospheres->liquid_sums[id].species | (added & ALL_LIQUIDS)) {
        const double moles = atmospheres->liquids[id].moles[species - GAS_COUNT];
        if (moles == 0) continue;
        sums.species |= 1U << species;
        sums.moles += moles;
        sums.heat_capacity += moles * species_table[species].heat_capacity;
        sums.litres += moles * species_table[species].litres_per_mol;
        swelling_moles += moles * species_table[species].swelling;
    }
    const bool swells = atmospheres->traits[id] & ATMOSPHERE_IN_CELL && sums.species;
    sums.occupied_l = swells ? sums.litres * (swelling_moles / sums.moles) : sums.litres;
    atmospheres->liquid_sums[id] = sums;
    if (!sums.species) atmospheres->traits[id] &= (uint8_t)~ATMOSPHERE_WET;
    update_gas_volume(atmospheres, id);
}

void atmosphere_set_volume(Atmospheres *atmospheres, AtmosphereId id, double volume_l) {
    atmospheres->volumes[id].total_l = volume_l;
    atmospheres->traits[id] &= (uint8_t)~ATMOSPHERE_SMALL;
    if (volume_l < CELL_VOLUME_L) atmospheres->traits[id] |= ATMOSPHERE_SMALL;
    update_gas_volume(atmospheres, id);
}

void atmosphere_update_liquids(Atmospheres *atmospheres, AtmosphereId id) {
    sum_liquids(atmospheres, id, ALL_LIQUIDS);
    atmosphere_level_temperature(atmospheres, id);
}

bool atmosphere_is_submerged(const Atmospheres *atmospheres, AtmosphereId id, double height_m) {
    const LiquidSums sums = atmosphere_liquids(atmospheres, id);
    return sums.litres > SUBMERGING_LIQUID_L &&
           height_m <= CELL_HEIGHT_M * sums.occupied_l / atmospheres->volumes[id].total_l;
}

double atmosphere_felt_pressure_kpa(const Atmospheres *atmospheres, AtmosphereId id) {
    const double gas_kpa = atmosphere_pressure_kpa(atmospheres, id);
    if ((atmospheres->traits[id] & (ATMOSPHERE_WET | ATMOSPHERE_IN_CELL)) != ATMOSPHERE_WET) return gas_kpa;
    if (atmosphere_occupied_l(atmospheres, id) <= atmospheres->volumes[id].total_l - LEAST_GAS_VOLUME_L) return gas_kpa;
    const double share = atmosphere_liquid_share(atmospheres, id);
    return maths_max(gas_kpa, share < 1 ? SQUEEZED_LIQUID_KPA / (1 - share) - SQUEEZED_LIQUID_KPA : OVERFULL_KPA);
}

double atmosphere_heat_contact(const Atmospheres *atmospheres, AtmosphereId id) {
    const double by_pressure = atmosphere_felt_pressure_kpa(atmospheres, id) / ONE_ATMOSPHERE_KPA;
    return maths_min(1, maths_max(by_pressure, CONTACT_PER_LIQUID_SHARE * atmosphere_liquid_share(atmospheres, id)));
}

void atmosphere_read(const Atmospheres *atmospheres, AtmosphereId id, Gas *gas) {
    *gas = (Gas){.energy_j = atmospheres->common[id].lane[LANE_ENERGY]};
    FOR_EACH_BIT (species, atmosphere_species(atmospheres, id))
        gas->moles[species] = atmosphere_moles(atmospheres, id, (Species)species);
    if (atmospheres->traits[id] & ATMOSPHERE_WET) gas->energy_j += atmospheres->liquids[id].energy_j;
}

void atmosphere_sample(const Atmospheres *atmospheres, AtmosphereId id, Sample *sample) {
    atmosphere_read(atmospheres, id, &sample->gas);
    sample->pressure_kpa = atmosphere_pressure_kpa(atmospheres, id);
    sample->temperature_k = atmosphere_temperature_k(atmospheres, id);
    sample->total_moles = atmosphere_total_moles(atmospheres, id);
    sample->volume_l = atmospheres->volumes[id].total_l;
    sample->gas_volume_l = atmospheres->volumes[id].gas_l;
    sample->liquid_l = atmosphere_liquid_l(atmospheres, id);
    sample->is_alight = atmospheres->traits[id] & ATMOSPHERE_ALIGHT;
    sample->ice_moles = 0;
}

void atmosphere_use_rare_line(Atmospheres *atmospheres, AtmosphereId id) {
    if (atmospheres->traits[id] & ATMOSPHERE_RARE) return;
    if (!atmospheres->rare) atmospheres->rare = reallocate_aligned(NULL, 0, atmospheres->capacity * sizeof(Line));
    atmospheres->rare[id] = (Line){0};
    atmospheres->traits[id] |= ATMOSPHERE_RARE;
}

void atmosphere_use_liquids(Atmospheres *atmospheres, AtmosphereId id) {
    if (atmospheres->traits[id] & ATMOSPHERE_WET) return;
    if (!atmospheres->liquids) grow_liquids(atmospheres);
    atmospheres->liquids[id] = (Liquids){0};
    atmospheres->liquid_sums[id] = (LiquidSums){0};
    atmospheres->traits[id] |= ATMOSPHERE_WET;
}

// Where an atmosphere keeps a species, making room for it if need be.
static inline double *amount_of(Atmospheres *atmospheres, AtmosphereId id, uint64_t species) {
    if (species >= GAS_COUNT) {
        if (!(atmospheres->traits[id] & ATMOSPHERE_WET)) atmosphere_use_liquids(atmospheres, id);
        return &atmospheres->liquids[id].moles[species - GAS_COUNT];
    }
    if (!atmospheres->lane_of[species]) {
        atmospheres->lane_of[species] = (uint8_t)(FIRST_GAS_LANE + __builtin_popcount(atmospheres->known_gases));
        atmospheres->known_gases |= 1U << species;
        if (atmospheres->lane_of[species] < LINE_LANES) atmospheres->common_gases |= 1U << species;
    }
    const unsigned lane = atmospheres->lane_of[species];
    if (lane < LINE_LANES) return &atmospheres->common[id].lane[lane];
    atmosphere_use_rare_line(atmospheres, id);
    return &atmospheres->rare[id].lane[lane - LINE_LANES];
}

static void add_moles(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set,
                      const double moles[SPECIES_COUNT]) {
    FOR_EACH_BIT (species, species_set)
        if (moles[species] > 0) *amount_of(atmospheres, id, species) += moles[species];
    if (species_set & ALL_LIQUIDS) sum_liquids(atmospheres, id, species_set);
}

static void sum_gases(Atmospheres *atmospheres, AtmosphereId id) {
    double *common = atmospheres->common[id].lane;
    const bool has_rare = atmospheres->traits[id] & ATMOSPHERE_RARE;
    const double *rare = has_rare ? atmospheres->rare[id].lane : NULL;
    double moles = 0, heat_capacity = 0;
    FOR_EACH_BIT (gas, has_rare ? atmospheres->known_gases : atmospheres->common_gases) {
        const unsigned lane = atmospheres->lane_of[gas];
        const double amount = has_rare && lane >= LINE_LANES ? rare[lane - LINE_LANES] : common[lane];
        moles += amount;
        heat_capacity += amount * species_table[gas].heat_capacity;
    }
    common[LANE_MOLES] = moles;
    common[LANE_HEAT_CAPACITY] = heat_capacity;
}

void atmosphere_add_energy(Atmospheres *atmospheres, AtmosphereId id, double energy_j) {
    atmospheres->common[id].lane[LANE_ENERGY] += energy_j;
    atmosphere_level_temperature(atmospheres, id);
}

void atmosphere_add_species(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, const Gas *gas) {
    add_moles(atmospheres, id, species_set, gas->moles);
    sum_gases(atmospheres, id);
    atmosphere_add_energy(atmospheres, id, gas->energy_j);
}

// Gives gases and liquids this much energy between them, at one temperature.
static void set_energy(Atmospheres *atmospheres, AtmosphereId id, double energy_j) {
    atmospheres->common[id].lane[LANE_ENERGY] = energy_j;
    if (atmospheres->traits[id] & ATMOSPHERE_WET) atmospheres->liquids[id].energy_j = 0;
    atmosphere_level_temperature(atmospheres, id);
}

double atmosphere_heat(Atmospheres *atmospheres, AtmosphereId id, double energy_j) {
    if (energy_j > 0) {
        sum_gases(atmospheres, id); // stored worlds go on bit for bit only with fresh totals here
        atmosphere_add_energy(atmospheres, id, energy_j);
        return energy_j;
    }
    const double before_j = atmosphere_energy_j(atmospheres, id);
    const double added_j = maths_max(energy_j, -before_j);
    set_energy(atmospheres, id, before_j + added_j);
    return added_j;
}

void atmosphere_change(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, Gas *change) {
    const double before_j = atmosphere_energy_j(atmospheres, id);
    FOR_EACH_BIT (species, species_set) {
        double *amount = amount_of(atmospheres, id, species);
        *amount += change->moles[species];
        assert(!(*amount < 0));
    }
    if (species_set & ALL_LIQUIDS) sum_liquids(atmospheres, id, species_set);
    if (species_set & ALL_GASES) sum_gases(atmospheres, id);
    const bool holds_heat = atmosphere_heat_capacity(atmospheres, id) > 0;
    if (!holds_heat || change->energy_j < -before_j) change->energy_j = -before_j;
    set_energy(atmospheres, id, before_j + change->energy_j);
}

void atmosphere_add(Atmospheres *atmospheres, AtmosphereId id, const Gas *gas) {
    atmosphere_add_species(atmospheres, id, gas_species(gas), gas);
}

static void empty(Atmospheres *atmospheres, AtmosphereId id) {
    atmospheres->common[id] = (Line){0};
    atmospheres->traits[id] &= (uint8_t) ~(ATMOSPHERE_RARE | ATMOSPHERE_WET);
    update_gas_volume(atmospheres, id);
}

void atmosphere_write(Atmospheres *atmospheres, AtmosphereId id, const Gas *gas) {
    empty(atmospheres, id);
    atmosphere_add(atmospheres, id, gas);
}

void atmosphere_restore(Atmospheres *atmospheres, AtmosphereId id, const ExactContents *contents) {
    empty(atmospheres, id);
    add_moles(atmospheres, id, ALL_SPECIES, contents->moles);
    double *lane = atmospheres->common[id].lane;
    lane[LANE_MOLES] = contents->gas_moles;
    lane[LANE_HEAT_CAPACITY] = contents->gas_heat_capacity;
    lane[LANE_ENERGY] = contents->gas_energy_j;
    if (atmospheres->traits[id] & ATMOSPHERE_WET) atmospheres->liquids[id].energy_j = contents->liquid_energy_j;
}

void atmosphere_copy_gases(Atmospheres *atmospheres, AtmosphereId to, AtmosphereId from, double factor) {
    const Line common = line_scaled(&atmospheres->common[from], factor);
    if (atmospheres->traits[from] & ATMOSPHERE_RARE) {
        atmosphere_use_rare_line(atmospheres, to);
        atmospheres->rare[to] = line_scaled(&atmospheres->rare[from], factor);
    } else if (atmospheres->traits[to] & ATMOSPHERE_RARE) {
        atmospheres->rare[to] = (Line){0};
    }
    atmospheres->common[to] = common;
    if (!(atmospheres->traits[to] & ATMOSPHERE_WET)) return;
    atmospheres->traits[to] &= (uint8_t)~ATMOSPHERE_WET;
    update_gas_volume(atmospheres, to);
}

SpeciesSet atmosphere_take(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, double fraction,
                           Gas *taken) {
    const double temperature_k = atmosphere_temperature_k(atmospheres, id);
    double heat_capacity = 0;
    SpeciesSet found = 0;
    FOR_EACH_BIT (species, species_set & atmosphere_species(atmospheres, id)) {
        const double moles = atmosphere_moles(atmospheres, id, (Species)species);
        if (moles == 0) continue;
        found |= 1U << species;
        taken->moles[species] = moles * fraction;
        *amount_of(atmospheres, id, species) -= taken->moles[species];
        heat_capacity += moles * fraction * species_table[species].heat_capacity;
    }
    if (!found) return 0;
    taken->energy_j = temperature_k * heat_capacity;
    // What stays keeps its temperature. Subtracting the energy instead would leave noise when nearly all is taken.
    sum_gases(atmospheres, id);
    if (found & ALL_LIQUIDS) sum_liquids(atmospheres, id, 0);
    atmospheres->common[id].lane[LANE_ENERGY] = temperature_k * atmospheres->common[id].lane[LANE_HEAT_CAPACITY];
    if (atmospheres->traits[id] & ATMOSPHERE_WET)
        atmospheres->liquids[id].energy_j = temperature_k * atmospheres->liquid_sums[id].heat_capacity;
    atmosphere_level_temperature(atmospheres, id);
    return found;
}

void tally_add_uncommon(Tally *tally, const Atmospheres *atmospheres, AtmosphereId id, double factor) {
    if (atmospheres->traits[id] & ATMOSPHERE_RARE) line_add_scaled(&tally->rare, &atmospheres->rare[id], factor);
    if (!(atmospheres->traits[id] & ATMOSPHERE_WET)) return;
    for (int liquid = 0; liquid < LIQUID_COUNT; liquid++)
        tally->liquids.moles[liquid] += atmospheres->liquids[id].moles[liquid] * factor;
    tally->liquids.energy_j += atmospheres->liquids[id].energy_j * factor;
}

void tally_read(const Tally *tally, const Atmospheres *atmospheres, Gas *gas) {
    *gas = (Gas){.energy_j = tally->common.lane[LANE_ENERGY] + tally->liquids.energy_j};
    FOR_EACH_BIT (species, atmospheres->known_gases)
        gas->moles[species] = tally_gas_moles(tally, atmospheres, (Species)species);
    memcpy(gas->moles + GAS_COUNT, tally->liquids.moles, sizeof tally->liquids.moles);
}
