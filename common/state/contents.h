// The bytes of an atmosphere: the set of species present, the gases' three carried totals, each amount, and any
// liquids' energy. The writer is inline, as it runs for every cell of a save.
#pragma once

#include "common/state/restorer.h"

enum { MOST_CONTENTS_BYTES = sizeof(SpeciesSet) + (SPECIES_COUNT + 4) * sizeof(double) };

// The gases that the common line holds, in the order of the species table. Most atmospheres have nothing else.
typedef struct {
    unsigned count;
    uint8_t lanes[LINE_LANES], species[LINE_LANES];
} CommonGases;

static inline CommonGases common_gases(const Atmospheres *atmospheres) {
    CommonGases gases = {0};
    FOR_EACH_BIT (species, atmospheres->known_gases) {
        if (atmospheres->lane_of[species] >= LINE_LANES) continue;
        gases.lanes[gases.count] = atmospheres->lane_of[species];
        gases.species[gases.count++] = (uint8_t)species;
    }
    return gases;
}

static inline uint8_t *write_amount(uint8_t *at, double moles, uint64_t species, SpeciesSet *present) {
    if (moles == 0) return at;
    *present |= 1U << species;
    return write_double(at, moles);
}

__attribute__((always_inline)) static inline uint8_t *write_contents(uint8_t *start, const Atmospheres *atmospheres,
                                                                     const CommonGases *common, AtmosphereId id) {
    const double *lane = atmospheres->common[id].lane;
    uint8_t *at = start + sizeof(SpeciesSet);
    for (int total = 0; total < FIRST_GAS_LANE; total++) at = write_double(at, lane[total] + 0.0); // never -0
    SpeciesSet present = 0;
    if (atmospheres->traits[id] & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) {
        FOR_EACH_BIT (species, atmosphere_species(atmospheres, id)) {
            at = write_amount(at, atmosphere_moles(atmospheres, id, (Species)species), species, &present);
        }
        if (present & ALL_LIQUIDS) at = write_double(at, atmospheres->liquids[id].energy_j + 0.0);
    } else {
        for (unsigned i = 0; i < common->count; i++)
            at = write_amount(at, lane[common->lanes[i]], common->species[i], &present);
    }
    present = htole32(present);
    memcpy(start, &present, sizeof present);
    return at;
}

void put_contents_member(Bytes *out, const Atmospheres *atmospheres, AtmosphereId id);
void take_contents_member(Restorer *restorer, AtmosphereId id);

// An atmosphere's flags of fire, as they are stored.
enum { STORED_SPARKED = 1, STORED_BURNING = 2, STORED_FIRE = 3 };
_Static_assert(ATMOSPHERE_BURNING == STORED_BURNING * ATMOSPHERE_SPARKED, "the flags are stored by a division");
static inline unsigned stored_fire(uint8_t traits) { return traits / ATMOSPHERE_SPARKED & STORED_FIRE; }
static inline uint8_t traits_of_stored_fire(uint64_t stored) {
    return (uint8_t)((stored & STORED_FIRE) * ATMOSPHERE_SPARKED);
}

// A set of species, then the amount of each. Taking leaves the other amounts alone.
void put_amounts(Bytes *out, SpeciesSet species_set, const double moles[SPECIES_COUNT]);
SpeciesSet take_amounts(ByteReader *in, double moles[SPECIES_COUNT]);

void take_exact_contents(ByteReader *in, ExactContents *contents);
double take_amount(ByteReader *in); // finite
