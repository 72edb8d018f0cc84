// The instructions that reach every device of one prefab on the housing's cable network.
#pragma once

#include "common/ic10/execution.h"

Fault use_batch(Execution *execution, const Statement *statement, const Arguments *arguments);
