// The bytes of a Document. Each value is a tag, the lines since the value before, its column, and then:
//   a string: its length, its bytes and a NUL      a list or map: its count, in four bytes; its items follow
//   an alias: the index of its anchor              nil: nothing
// Numbers are the varints of bytes.h, unless said otherwise.
#pragma once

#include "common/base/bytes.h"
#include "common/cli/document.h"

enum { TAG_ALIAS = VALUE_MAP + 1 }; // the other tags are ValueKinds
enum { LONGEST_HEADER_BYTES = 1 + 3 * WHOLE32_MAX_BYTES };
