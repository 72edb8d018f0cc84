// Finding, in a script's text, the calls that lose the way back.
#pragma once

#include "common/ic10/program.h"

// Adds the warning `ra_lost` for each `jal` in a subroutine that then reaches `j ra` without restoring ra.
void warn_of_lost_returns(Program *program);
