// Walls, windows and frames. Each stops air once it is finished.
#include "common/devices/device.h"

typedef struct {
    bool always_block_air; // the game's flag, which changes nothing for a structure that cannot be opened
} Panel;

static const Member members[] = {KEY_MEMBER("always_block_air", Panel, always_block_air), {0}};

#define PANEL(type_name, prefab_name, where, state, limit_kpa, its_traits)                                             \
    {                                                                                                                  \
        .name = (type_name), .prefab = (prefab_name), .stands = (where), .finished_state = (state),                    \
        .max_pressure_kpa = (limit_kpa), .traits = (its_traits), STATE(Panel, members)                                 \
    }

const ThingType wall_type = PANEL("wall", "StructureWallIron", STANDS_ON_FACE, 1, 200, TRAIT(WALL));
const ThingType window_type =
    PANEL("window", "StructureCompositeWindow", STANDS_ON_FACE, 2, 200, TRAIT(WALL) | TRAIT(TRANSPARENT));
const ThingType frame_type = PANEL("frame", "StructureFrame", STANDS_IN_CENTRE, 2, 0, TRAIT(FRAME));
