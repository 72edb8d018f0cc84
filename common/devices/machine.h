// What machines on pipe networks share: when they run, when they have Error, and when they may idle.
#pragma once

#include "common/devices/pipe_device.h"

enum { MACHINE_IDLE, MACHINE_ACTIVE }; // the Mode of one that holds a chip

#define LEAST_WORKING_KPA 6.3 // heaters and coolers need more than this

static inline End port_end(const World *world, const Thing *machine, Port port) {
    return end_of_pipe(world, machine->pipes[port]);
}

static inline End no_end(void) { return (End){NO_ID, HOLDER_DISCARDED}; }

bool machine_has_networks(const Thing *machine); // one at each of its pipe ports

// Both begin a tick. A machine that lacks a network, or whose chip has failed, gets Error and is made idle. The second
// also makes one idle that is not running.
bool machine_is_sound_or_idles(World *world, Thing *machine);
bool machine_runs_or_idles(World *world, Thing *machine);

// After a tick that changed nothing, and read nothing but the machine and its networks. One with more than two
// networks keeps ticking.
void machine_try_idling(World *world, Thing *machine);

// For a piece of pipe that has other work too. A burst one leaks, and must then not be made idle.
bool piece_leaks(World *world, Thing *piece);

// Sets a member, and marks the machine if that changes it.
void machine_set_flag(World *world, const Thing *machine, bool *member, bool value);
void machine_set_number(World *world, const Thing *machine, double *member, double value);
