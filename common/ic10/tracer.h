// Running a chip a line at a time, and telling what each line read and wrote.
#pragma once

#include "common/ic10/execution.h"
#include "common/ic10/traced_line.h"

// Runs until `budget` lines are spent or the chip ends its execution, with the same result as the quick path.
void tracer_run_lines(Execution *execution, int budget, ChipWatch *watch);
