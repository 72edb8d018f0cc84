// A length of pipe, which only adds volume to its network.
#include "common/world/thing.h"

const ThingType pipe_type = {
    .name = "pipe",
    .prefab = "StructurePipeStraight",
    .keys = KEY_PIPE | KEY_ROCKET,
    .registers = true,
    .piece_volume_l = 10,
};
