// Where a room, network or vessel stood after the last tick, and how fast that tick moved it.
#pragma once

#include "common/questions/carried.h"
#include "common/world/world.h"

// The sums of a holder's flows.
typedef struct {
    Gas in_tick, since_tick;
    double moles_in_tick;
} Gains;

typedef struct {
    Gas gas, change;
    double moles, change_moles;
    double pressure_kpa, temperature_k, gas_l;
    double start_k; // before the tick; or after it, if it held nothing before
    double heat_j;  // what it gained beyond the energy of its new gas at `start_k`
    double kpa_per_s, k_per_s;
    double kpa_per_s_by_heat; // a part of `kpa_per_s`
} Trend;

// For a flow that has `which` at one end.
void gains_add(Gains *gains, const Books *books, const FlowList *flows, const Flow *flow, Holder which);

Trend trend_from_gains(World *world, Holder which, const Gains *gains);
Trend trend_of(World *world, Holder which);

double trend_change(const Trend *trend, Measure measure); // in the last tick

// The species that is changing most, if that is clearly more than all its moles are; else MEASURE_MOLES.
Measure trend_outstanding_species(const Trend *trend);
Measure trend_pressure_measure(const Trend *trend); // moles or heat, whichever moved its pressure more
