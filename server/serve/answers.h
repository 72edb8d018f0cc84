// The larger results, as msgpack.
#pragma once

#include "common/things/target.h"
#include "proto/rpc_value.h"

// Each packs a key and its value.
void pack_text_member(msgpack_packer *packer, const char *key, const char *text);
void pack_whole_member(msgpack_packer *packer, const char *key, uint64_t whole);
void pack_real_member(msgpack_packer *packer, const char *key, double real);
void pack_bool_member(msgpack_packer *packer, const char *key, bool value);
void pack_with_reals(msgpack_packer *packer, const Value *value); // whole numbers too are floats

void pack_inspection(msgpack_packer *packer, World *world, Target target);
void pack_alarms(msgpack_packer *packer, const Alarms *alarms);
