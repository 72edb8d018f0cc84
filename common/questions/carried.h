// What a flow or a route carries, and the measures by which `why` ranks that.
//
// Joules alone do not say why a room is hot: gas that leaves takes energy with it and cools nothing. So energy is split
// into what the gas would hold at the target's own temperature, and the rest, which is called heat here. Only heat
// changes the temperature.
#pragma once

#include "common/world/booking.h"

// The parts, after one for each species. Flows that 0.1.0 stored have only moles of no known species.
enum { PART_UNKNOWN_MOLES = SPECIES_COUNT, PART_HEAT, PART_COUNT };

typedef struct {
    double parts[PART_COUNT];
} Carried;

// A Species, or one of these.
typedef int Measure;
enum { MEASURE_MOLES = SPECIES_COUNT, MEASURE_HEAT, MEASURE_PRESSURE };

bool measure_find(const char *word, Measure *measure, Error *error); // NULL is moles
const char *measure_name(Measure measure);

// Adds `factor` times the flow, for a target at `target_k`.
void carried_add_flow(Carried *sum, const FlowList *flows, const Flow *flow, double factor, double target_k);
void carried_add(Carried *sum, const Carried *added, double factor);

// In mol or J. These do not take MEASURE_PRESSURE.
double carried_measure(const Carried *carried, Measure measure);
double flow_measure(const FlowList *flows, const Flow *flow, Measure measure, double target_k);

Gas carried_gas(const Carried *carried, double target_k);

// A network or a vessel, through which a route can go on.
static inline bool is_conduit(Holder which) {
    return holder_kind(which) == HOLDER_PIPE || holder_kind(which) == HOLDER_THING;
}

// Less than this in a tick is not worth a word.
static inline double least_worth_telling(Measure measure) { return measure == MEASURE_HEAT ? 1e-2 : 1e-6; }
