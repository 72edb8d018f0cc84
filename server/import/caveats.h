// A guess in words, as the report and the world file both give it.
#pragma once

#include "server/import/base.h"

const char *guess_subject(const Base *base, const Guess *guess); // a thing, room or network; NULL for only a place
const char *guess_network(const Base *base, const Guess *guess); // of pipes or of cables; NULL for none

// Appends one sentence, for a guess whose weight is WEIGHT_NOTICE.
void describe_caveat(const Base *base, const Guess *guess, Text *text);
