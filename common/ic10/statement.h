// The general path: running any Statement in any state of the chip.
#pragma once

#include "common/ic10/execution.h"

// Runs the chip's line and moves it on, or sets its fault. False if that ends the execution.
bool run_statement(Execution *execution);
