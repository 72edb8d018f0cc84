// The table of atmospheres: every cell, pipe network, tank and crew module of one world.
//
// It is laid out for the mixing loop. An atmosphere is one cache line: its gases' total moles, heat capacity and
// energy, then the first five gases that this world has met. The other eight gases and the liquids have lines of
// their own, which are written, and so take memory, only for atmospheres that hold them.
#pragma once

#include "common/base/id_map.h"
#include "common/base/memory.h"
#include "common/gas/gas.h"

typedef uint32_t AtmosphereId; // NO_ID for none

enum { LANE_MOLES, LANE_HEAT_CAPACITY, LANE_ENERGY, FIRST_GAS_LANE, LINE_LANES = 8 };

typedef struct {
    _Alignas(64) double lane[LINE_LANES];
} Line;

// Two lanes at once, which every processor has, for comparisons that compilers leave scalar.
typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t PairMask __attribute__((vector_size(16)));
static inline Pair pair_at(const double *lanes) { return *(const Pair *)lanes; }

static inline Line line_scaled(const Line *line, double factor) {
    Line scaled;
#pragma GCC unroll 8
    for (int i = 0; i < LINE_LANES; i++) scaled.lane[i] = line->lane[i] * factor;
    return scaled;
}

static inline void line_add_scaled(Line *restrict into, const Line *restrict added, double factor) {
#pragma GCC unroll 8
    for (int i = 0; i < LINE_LANES; i++) into->lane[i] += added->lane[i] * factor;
}

typedef union {
    struct {
        double moles[LIQUID_COUNT];
        double energy_j; // always at the temperature of the gases
    };
    double amounts[LIQUID_COUNT + 1];
} Liquids;

// Kept beside the liquids, which are read far more often than they change.
typedef struct {
    double moles, heat_capacity;
    double litres, occupied_l; // before and after swelling
    SpeciesSet species;        // those that are present
} LiquidSums;

typedef struct {
    double total_l, gas_l;
} Volume;

enum {
    ATMOSPHERE_RARE = 1,    // its rare line is in use, though it may be all zeros
    ATMOSPHERE_WET = 2,     // its liquids are in use, and not all zeros
    ATMOSPHERE_IN_CELL = 4, // liquids swell in it
    ATMOSPHERE_SMALL = 8,   // it holds less than a full cell
    ATMOSPHERE_PLACEHOLDER = 16,
    // The two flags of fire. Unlike the traits above, they are state: saved and hashed.
    ATMOSPHERE_SPARKED = 32,
    ATMOSPHERE_BURNING = 64,
    ATMOSPHERE_ALIGHT = ATMOSPHERE_SPARKED | ATMOSPHERE_BURNING,
    ATMOSPHERE_HEAT_WAITS = 128, // the anchor of a zone with waiting heat: see world/waiting_heat.h
};

typedef struct {
    Line *common, *rare;
    Liquids *liquids;
    LiquidSums *liquid_sums;
    Volume *volumes;
    uint8_t *traits;
    uint32_t count, capacity;
    IdList unused;
    // Lanes go to gases as they first appear. No result depends on that order, so it is never saved.
    SpeciesSet known_gases;
    SpeciesSet common_gases;    // those of them that have a lane in the common line
    uint8_t lane_of[GAS_COUNT]; // from LINE_LANES up, a lane of the rare line
} Atmospheres;

typedef enum { MATTER_GAS, MATTER_LIQUID, MATTER_ALL } MatterState;

void atmospheres_free(Atmospheres *atmospheres);
AtmosphereId atmosphere_create(Atmospheres *atmospheres, double volume_l, bool in_cell); // empty
void atmosphere_destroy(Atmospheres *atmospheres, AtmosphereId id);
void atmosphere_set_volume(Atmospheres *atmospheres, AtmosphereId id, double volume_l);

bool atmosphere_is_submerged(const Atmospheres *atmospheres, AtmosphereId id, double height_m);

static inline LiquidSums atmosphere_liquids(const Atmospheres *atmospheres, AtmosphereId id) {
    return atmospheres->traits[id] & ATMOSPHERE_WET ? atmospheres->liquid_sums[id] : (LiquidSums){0};
}

static inline double atmosphere_liquid_l(const Atmospheres *atmospheres, AtmosphereId id) { // before swelling
    return atmosphere_liquids(atmospheres, id).litres;
}

static inline double atmosphere_occupied_l(const Atmospheres *atmospheres, AtmosphereId id) { // what its liquid fills
    return atmosphere_liquids(atmospheres, id).occupied_l;
}

static inline double atmosphere_gas_moles(const Atmospheres *atmospheres, AtmosphereId id) {
    return atmospheres->common[id].lane[LANE_MOLES];
}

static inline double atmosphere_total_moles(const Atmospheres *atmospheres, AtmosphereId id) {
    return atmosphere_gas_moles(atmospheres, id) + atmosphere_liquids(atmospheres, id).moles;
}

static inline double atmosphere_temperature_k(const Atmospheres *atmospheres, AtmosphereId id) {
    const double *lane = atmospheres->common[id].lane;
    if (lane[LANE_HEAT_CAPACITY] > 0) return lane[LANE_ENERGY] / lane[LANE_HEAT_CAPACITY];
    const double heat_capacity = atmosphere_liquids(atmospheres, id).heat_capacity;
    return heat_capacity > 0 ? atmospheres->liquids[id].energy_j / heat_capacity : 0;
}

static inline double atmosphere_pressure_kpa(const Atmospheres *atmospheres, AtmosphereId id) {
    const double *lane = atmospheres->common[id].lane;
    if (!(lane[LANE_HEAT_CAPACITY] > 0)) return 0;
    return lane[LANE_MOLES] * GAS_CONSTANT * (lane[LANE_ENERGY] / lane[LANE_HEAT_CAPACITY]) /
           atmospheres->volumes[id].gas_l;
}

static inline double atmosphere_heat_capacity(const Atmospheres *atmospheres, AtmosphereId id) { // J/K, with liquids
    return atmospheres->common[id].lane[LANE_HEAT_CAPACITY] + atmosphere_liquids(atmospheres, id).heat_capacity;
}

static inline double atmosphere_energy_j(const Atmospheres *atmospheres, AtmosphereId id) { // with liquids
    const double gases_j = atmospheres->common[id].lane[LANE_ENERGY];
    return atmospheres->traits[id] & ATMOSPHERE_WET ? gases_j + atmospheres->liquids[id].energy_j : gases_j;
}

// x in docs/rules.md: the share of the volume that liquid fills. It can pass 1.
static inline double atmosphere_liquid_share(const Atmospheres *atmospheres, AtmosphereId id) {
    if (!(atmospheres->traits[id] & ATMOSPHERE_WET)) return 0;
    return atmospheres->liquid_sums[id].occupied_l / atmospheres->volumes[id].total_l;
}

// P* in docs/rules.md, which gauges read and walls feel: the gas's pressure, or more in a network or tank that is all
// but full of liquid.
double atmosphere_felt_pressure_kpa(const Atmospheres *atmospheres, AtmosphereId id);

// h in docs/rules.md: how well the contents give and take heat, from 0 in a vacuum to 1.
double atmosphere_heat_contact(const Atmospheres *atmospheres, AtmosphereId id);

// The species that may be present: some of them can still read 0.
static inline SpeciesSet atmosphere_species(const Atmospheres *atmospheres, AtmosphereId id) {
    return atmospheres->known_gases | atmosphere_liquids(atmospheres, id).species;
}

static inline double atmosphere_moles(const Atmospheres *atmospheres, AtmosphereId id, Species species) {
    if ((int)species >= GAS_COUNT)
        return atmospheres->traits[id] & ATMOSPHERE_WET ? atmospheres->liquids[id].moles[species - GAS_COUNT] : 0;
    const unsigned lane = atmospheres->lane_of[species];
    if (lane < LINE_LANES) return lane ? atmospheres->common[id].lane[lane] : 0;
    return atmospheres->traits[id] & ATMOSPHERE_RARE ? atmospheres->rare[id].lane[lane - LINE_LANES] : 0;
}

void atmosphere_read(const Atmospheres *atmospheres, AtmosphereId id, Gas *gas);
void atmosphere_sample(const Atmospheres *atmospheres, AtmosphereId id, Sample *sample);

// These change contents and nothing else. Inside a world, use world/transfer.h, which also wakes cells and books.
void atmosphere_write(Atmospheres *atmospheres, AtmosphereId id, const Gas *gas);
void atmosphere_add(Atmospheres *atmospheres, AtmosphereId id, const Gas *gas);
void atmosphere_add_energy(Atmospheres *atmospheres, AtmosphereId id, double energy_j);
void atmosphere_copy_gases(Atmospheres *atmospheres, AtmosphereId to, AtmosphereId from,
                           double factor); // `to` ends dry
void atmosphere_use_rare_line(Atmospheres *atmospheres, AtmosphereId id);
void atmosphere_use_liquids(Atmospheres *atmospheres, AtmosphereId id); // then fill and update them

// Adds `change`, whose amounts may be negative, and levels the temperature. Only the species in the set are read.
// No amount may fall below 0. The energy stops at 0, and `change` is then corrected to what was really taken.
void atmosphere_change(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, Gas *change);

// For one that is not empty. Returns what was added, which is less of a loss if the energy reached 0.
double atmosphere_heat(Atmospheres *atmospheres, AtmosphereId id, double energy_j);

// These two touch only the species of `gas` that are in the set. Taking returns those that it found, and
// changes nothing if there are none.
SpeciesSet atmosphere_take(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, double fraction,
                           Gas *taken);
void atmosphere_add_species(Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set, const Gas *gas);

// After liquids were changed in place: brings their sums and the gas volume up to date, and levels the temperature.
void atmosphere_update_liquids(Atmospheres *atmospheres, AtmosphereId id);

// After only gases were changed in place: brings gases and liquids to one temperature.
static inline void atmosphere_level_temperature(Atmospheres *atmospheres, AtmosphereId id) {
    if (!(atmospheres->traits[id] & ATMOSPHERE_WET)) return;
    double *lane = atmospheres->common[id].lane, *liquid_energy_j = &atmospheres->liquids[id].energy_j;
    const double heat_capacity = atmospheres->liquid_sums[id].heat_capacity;
    const double temperature_k = (lane[LANE_ENERGY] + *liquid_energy_j) / (lane[LANE_HEAT_CAPACITY] + heat_capacity);
    lane[LANE_ENERGY] = temperature_k * lane[LANE_HEAT_CAPACITY];
    *liquid_energy_j = temperature_k * heat_capacity;
}

// Adds `gain` times its energy, for a `gain` from -1 up.
static inline void atmosphere_scale_energy(Atmospheres *atmospheres, AtmosphereId id, double gain) {
    double *energy_j = &atmospheres->common[id].lane[LANE_ENERGY];
    *energy_j += *energy_j * gain;
    if (atmospheres->traits[id] & ATMOSPHERE_WET)
        atmospheres->liquids[id].energy_j += atmospheres->liquids[id].energy_j * gain;
}

// Everything about an atmosphere's contents, to the bit, including the totals that are carried rather than summed.
typedef struct {
    double moles[SPECIES_COUNT];
    double gas_moles, gas_heat_capacity, gas_energy_j, liquid_energy_j;
} ExactContents;

void atmosphere_restore(Atmospheres *atmospheres, AtmosphereId id, const ExactContents *contents);

// A running sum of atmospheres, kept in the table's own layout. All zeros is empty.
typedef struct {
    Line common, rare;
    Liquids liquids;
} Tally;

// What moved from one atmosphere to another. Most moves fill in only the common line, so the rest is never cleared.
typedef struct {
    Tally amounts; // its LANE_MOLES counts liquids too
    uint8_t parts; // ATMOSPHERE_RARE and ATMOSPHERE_WET, if those parts of `amounts` are filled in
} Moved;

void tally_add_uncommon(Tally *tally, const Atmospheres *atmospheres, AtmosphereId id, double factor);

static inline void tally_add(Tally *tally, const Atmospheres *atmospheres, AtmosphereId id, double factor) {
    line_add_scaled(&tally->common, &atmospheres->common[id], factor);
    if (atmospheres->traits[id] & (ATMOSPHERE_RARE | ATMOSPHERE_WET))
        tally_add_uncommon(tally, atmospheres, id, factor);
}

// The amount of a gas that the world has met.
static inline double tally_gas_moles(const Tally *tally, const Atmospheres *atmospheres, Species gas) {
    const unsigned lane = atmospheres->lane_of[gas];
    return lane < LINE_LANES ? tally->common.lane[lane] : tally->rare.lane[lane - LINE_LANES];
}

void tally_read(const Tally *tally, const Atmospheres *atmospheres, Gas *gas);
