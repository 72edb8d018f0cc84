// The reader of state format 1, which release 0.1.0 wrote.
#pragma once

#include "common/base/bytes.h"

// Appends the records of one part, rewritten in format 2. Returns NULL, or what is wrong with the part.
// It checks only as much as it needs to find each record's end: the readers of format 2 check the rest.
const char *format_1_translate(ByteReader part, Bytes *out);
