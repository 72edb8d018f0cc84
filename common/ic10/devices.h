// The instructions that reach one device.
#pragma once

#include "common/ic10/execution.h"

Fault test_device(const Execution *execution, Operation operation, const Arguments *arguments, bool *holds);
Fault use_device(Execution *execution, const Statement *statement, const Arguments *arguments);
