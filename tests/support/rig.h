// Worlds from YAML text, and a standard rig for trying scripts.
#pragma once

#include "tests/support/files.h"
#include "tests/support/scene.h"

// Its events and expectations are dropped.
World *world_of(const char *yaml);

// The housing `ic` (id 1, labelled "Main") runs `script`, in which ; ends a line. Its pins:
//   d0 `cell`, a memory that holds 5 (id 10)        d3 `far`, a memory on another cable network (id 30)
//   d1 `sensor`, in air                             d4 `bare`, a housing with no chip
//   d2 `peer`, a housing that counts in r0 (id 20)  d5 empty
// Also on its network: memories `second` (7, id 11) and `third` (-3, id 12), both labelled "Two words", the blast door
// `door`, the force field `field` and the active vent `vent`.
World *rig_with(const char *script);

char *with_newlines(const char *script); // for each ;
Thing *thing_named(World *world, const char *name);

uint32_t count_notices(const World *world, const char *code);  // NULL counts them all
const char *notice_text(const World *world, const char *code); // of the first; fails the test if there is none
