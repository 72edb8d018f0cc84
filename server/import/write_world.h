#pragma once

#include "server/import/base.h"

// Appends the base as a world file, with one line for each cell, network and thing.
void write_world(const Base *base, Text *out);

// What write_world is made of.
void write_things(const Base *base, Text *out);
void write_gas(const Base *base, uint32_t atmosphere, Text *out); // ", gas: ...", or nothing if it keeps none
void write_coord(Coord at, Text *out);
void write_number(double number, int digits, Text *out);
void write_quoted(const char *text, Text *out);

enum { AMOUNT_DIGITS = 10 }; // the game's own sums are good to about 7
