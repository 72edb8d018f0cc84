// A world with its events, and the only two ways in which it changes. The live server and replays share them.
#pragma once

#include "common/base/bytes.h"
#include "common/commands/schedule.h"

typedef struct {
    World *world;
    Schedule schedule;
    uint32_t timeline; // how many rewinds came before it; see timeline.h
    Arena arguments;   // of the command that is being applied
} Simulation;

void simulation_free(Simulation *simulation);

// One tick, then the events of the tick that it reaches. One that is refused becomes a notice.
void simulation_tick(Simulation *simulation);

enum { USUAL_COMMAND_BYTES = 256 }; // reserved at once, which saves a buffer from growing in several steps

// A stored command is its name and its arguments in msgpack, each after its length.
void put_command(Bytes *out, const char *name, const Value *arguments);
bool take_command(ByteReader *in, Arena *arena, const Command **command, Value *arguments, Error *error);

// Applies a stored command.
bool simulation_apply(Simulation *simulation, ByteReader stored, Error *error);
