// A digest of what a world file says, whatever its layout. Stored worlds keep it, so it must never change.
#pragma once

#include "common/base/value.h"

// Takes one more item of the file into `digest`. `key` is the section, or the key whose value it is.
uint64_t digest_add(uint64_t digest, const char *key, const Value *value);
