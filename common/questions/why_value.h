// An answer as the protocol and --json give it.
#pragma once

#include "common/questions/why.h"
#include "common/values/values.h"

Value why_value(const Why *why, Arena *arena); // it borrows the answer's texts
