// The options --why and --of, which `atmosd run` and `atmosd replay` share.
#pragma once

#include "common/cli/options.h"
#include "common/questions/why.h"

#define WHY_OPTION                                                                                                     \
    { "why", "[TARGET]", "explain the last tick: of a room, network or thing, or of the whole base", 0 }
#define OF_OPTION                                                                                                      \
    { "of", "heat|SPECIES", "with why: follow heat or one species, and not all moles", 0 }

typedef struct {
    const char *target; // NULL if nothing is asked, and empty for the whole base
    const char *of;
} WhyQuestion;

// `row` is that of WHY_OPTION, which OF_OPTION follows. Ends the process after bad usage.
WhyQuestion why_from_options(const Arguments *arguments, size_t row);

// Both allow for nothing being asked: the first is then true, and the second false.
bool why_question_check(WhyQuestion question, const World *world, Error *error);
bool why_question_answer(WhyQuestion question, World *world, Arena *arena, Why *why);
