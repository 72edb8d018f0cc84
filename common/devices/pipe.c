// A length of pipe or an in-line tank. It adds volume and surface to its network, and leaks once it has burst.
#include "common/thermo/leak.h"

static const SizedFactors in_line_tanks[] = {
    {100, PIECE_FACTORS(0.0152)},
    {250, PIECE_FACTORS(0.025)},
    {6000, PIECE_FACTORS(0.149)},
    {50000, PIECE_FACTORS(0.849)},
    {.from_l = 0},
};

const ThingType pipe_type = {
    .name = "pipe",
    .prefab = "StructurePipeStraight",
    .traits = TRAIT(PIPE),
    .registers = true,
    .thermal = PIECE_FACTORS(0.005),
    .larger_sizes = in_line_tanks,
    .ports = {PIECE_PORT(10, .is_resizable = true)},
    .tick = piece_leak,
};
