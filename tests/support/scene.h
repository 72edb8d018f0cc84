// Building small worlds on the C interface. Anything that is refused fails the test.
#pragma once

#include "common/commands/target_commands.h"
#include "common/questions/inspect.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/tick/tick.h"
#include "common/tick/validate.h"
#include "common/world/rooms.h"
#include "tests/support/building.h"

#include <check.h>

#define AT(x, y, z) ((Coord){x, y, z})

#define assert_accepted(call)                                                                                          \
    do {                                                                                                               \
        Error error = {0};                                                                                             \
        if (!(call)) ck_abort_msg("%s: %s", #call, error.message);                                                     \
    } while (0)

World *scene_begin(Role role, const char *planet);
void scene_room(World *world, const char *name, Coord from, Coord to, double air_kpa);
void scene_pipe(World *world, const char *name, double volume_l);
ThingSpec scene_spec(ThingKind kind, const char *name, Coord at, Face face);
void scene_spawn(World *world, ThingSpec spec);
void scene_vent(World *world, const char *name, Coord at, const char *pipe);
void scene_finish(World *world);

void scene_run(World *world, int ticks);
Target scene_target(World *world, const char *text);
double scene_get(World *world, const char *path);
void scene_set(World *world, const char *path, double value);
void scene_remove(World *world, const char *target);
void scene_inject(World *world, const char *target, Species species, double moles);
