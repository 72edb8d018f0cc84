// Whether a person could live in some air without a suit: gas/breathing.h, and a bearable temperature.
#pragma once

#include "common/gas/atmosphere.h"

#define LEAST_BEARABLE_K 263.15
#define MOST_BEARABLE_K 323.15

typedef struct {
    double oxygen_kpa, methane_kpa, pollutant_kpa, temperature_k;
} Air;

typedef enum { AIR_FINE, AIR_LACKS_OXYGEN, AIR_TOXIC, AIR_TOO_HOT, AIR_TOO_COLD } AirFault;

static inline double celsius_of(double temperature_k) { return temperature_k - 273.15; }

Air air_of_sample(const Sample *sample);
Air air_of_atmosphere(const Atmospheres *atmospheres, AtmosphereId id);

AirFault air_fault(Air air); // a fault of its gases goes before one of its temperature
bool air_is_fine(Air air);
bool air_has_fine_gases(Air air);
bool air_is_good(Air air); // these two ask for a margin
bool air_has_good_gases(Air air);
