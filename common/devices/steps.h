// The steps that machines are made of, named as in docs/machines.md. Pooling gases, or everything, is transfer_mix.
// Each does nothing if an end is absent, and returns whether anything moved.
#pragma once

#include "common/world/world.h"

// Two ends, and the thing that joins them.
typedef struct {
    World *world;
    End from, to;
    Via via;
} Passage;

// Either port may be PORT_VESSEL.
Passage passage_of(World *world, const Thing *machine, Port from, Port to);

static inline Passage passage_reversed(Passage way) { return (Passage){way.world, way.to, way.from, way.via}; }

// Which side a regulator brings to its setting: it fills its output, or drains its input.
typedef enum { HOLDS_OUTPUT, HOLDS_INPUT } Regulation;

// What levelling would move, for ends that are both present. Never negative.
double gas_to_level_moles(const Passage *way, double most_kpa);
double liquid_to_level_l(const Passage *way);

bool move_liquid(const Passage *way, double litres); // as far as it is there, whether or not it fits
bool move_moles(const Passage *way, MatterState state, double moles);
bool move_litres(const Passage *way, MatterState state, double litres); // that part of the first end's volume

bool level_gas(const Passage *way);
bool level_gas_by(const Passage *way, double most_kpa); // as if the pressures differed by no more
bool level_liquid(const Passage *way);
bool level_liquid_and_gas(const Passage *way);

bool pool_liquids(const Passage *way); // shares each liquid by volume, either way, and moves no gas

bool drain(const Passage *way, double litres); // as far as it fits
bool drain_half(const Passage *way);           // up to 10 L

bool regulate_gas(const Passage *way, Regulation regulation, double setting_kpa);
bool regulate_liquid(const Passage *way, Regulation regulation, double setting_percent); // moves no gas

// The joules that bring two bodies to one temperature; negative if the first is the colder.
static inline double levelling_heat_j(double gap_k, double first_j_per_k, double second_j_per_k) {
    return gap_k * first_j_per_k * second_j_per_k / (first_j_per_k + second_j_per_k);
}

// Heat goes either way. With a conductance of INFINITY, both ends take one temperature.
bool exchange(const Passage *way, double j_per_k);
