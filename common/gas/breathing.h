// Whether people can live in some air.
#pragma once

#include "common/gas/gas.h"

#define LEAST_BREATHABLE_OXYGEN_KPA 16.0
#define MOST_BREATHABLE_TOXIN_KPA 1.0 // of methane and pollutant together

// For a sample of a cell or of a whole room. It goes by partial pressures alone, and not by temperature.
bool air_is_breathable(const Sample *air);
