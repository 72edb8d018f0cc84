#pragma once

#include "client/soak/soak.h"

// The figures go to stdout. A failure's cause, and the command that repeats it, go to stderr too.
void report(const Soak *soak, const char *program, bool as_json);
