// msgpack to Value and back.
#pragma once

#include "common/base/arena.h"
#include "common/base/error.h"
#include "common/base/value.h"

#include <msgpack.h>

void pack_text(msgpack_packer *packer, const char *text); // nil for NULL
void pack_bool(msgpack_packer *packer, bool boolean);

// Whole numbers go as integers, the rest as doubles: each reads back with the same bits.
void pack_value(msgpack_packer *packer, const Value *value);

// Copies into `arena`. Some stock clients send text as bin, so both become strings. Text that is not UTF-8 or holds
// a NUL, a key that is not text, and ext are refused. NaN and infinities pass, for the value's reader to judge.
bool value_of_object(const msgpack_object *object, Arena *arena, Value *value, Error *error);

// The same for bytes that hold exactly one msgpack value. They need not be trusted.
bool value_unpack(const void *bytes, size_t length, Arena *arena, Value *value, Error *error);

bool number_of_object(const msgpack_object *object, double *number); // false if it is none
bool object_is_text(const msgpack_object *object, const char *text);
const msgpack_object *object_member(const msgpack_object *map, const char *key); // NULL if absent, or not a map
