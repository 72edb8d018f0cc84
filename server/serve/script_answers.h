// What an editor of IC10 asks, as msgpack.
#pragma once

#include "common/world/world.h"

#include <msgpack.h>

void pack_script_check(msgpack_packer *packer, const World *world, const char *source);
void pack_script_words(msgpack_packer *packer);
