// A length of pipe, which only adds volume to its network.
#include "common/world/thing.h"

const ThingType pipe_type = {
    .name = "pipe",
    .prefab = "StructurePipeStraight",
    .traits = TRAIT(PIPE),
    .registers = true,
    .ports = {PIECE_PORT(10)},
};
