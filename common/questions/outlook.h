// What a trend comes to if it goes on: when a pipe would burst, or the oxygen run short.
#pragma once

#include "common/questions/trend.h"

// Each appends whole lines, each after a newline, or nothing.
void append_heat_outlook(const Trend *trend, Text *text);
void append_species_outlook(Holder which, const Trend *trend, Species species, Text *text);
void append_bursting_outlook(World *world, Holder which, const Trend *trend, Text *text);
