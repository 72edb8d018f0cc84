// The alarm `chip_spinning`.
//
// Many sound scripts never yield, so running 128 lines in every tick is no sign of trouble. A chip spins if no path
// from its present line leads to a `yield`, a `sleep` or the script's end, and either none changes a device or one
// goes round through `j ra` with nothing to change `ra`. A jump that cannot be foreseen counts as a way out.
#pragma once

#include "common/ic10/chip.h"

enum { SPIN_CHECK_TICKS = 16 };

void chip_check_spinning(World *world, const Thing *housing); // after its lines of every SPIN_CHECK_TICKS'th tick
