// Checking a script's text without running it.
#pragma once

#include "common/ic10/findings.h"
#include "common/world/thing_type.h"

// Takes the bytes as they were saved, with any byte-order mark and line ends. True if the script loads.
bool script_check(const TypeTable *types, const char *bytes, size_t length, ScriptReport *report);
