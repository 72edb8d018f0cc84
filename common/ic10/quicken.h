// Choosing each line's QuickOp.
#pragma once

#include "common/ic10/program.h"

void program_quicken(Program *program);
