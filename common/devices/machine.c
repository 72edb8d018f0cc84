#include "common/devices/machine.h"

#include "common/ic10/housing.h"
#include "common/thermo/leak.h"

bool machine_has_networks(const Thing *machine) {
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (machine->pipes[port] == NO_ID && type_has_port(machine->type, (Port)port)) return false;
    return true;
}

bool machine_is_sound_or_idles(World *world, Thing *machine) {
    if (machine_check_error(world, machine, machine_has_networks(machine))) return true;
    idle_pool_slot(&world->things, machine->pool_slot);
    return false;
}

bool machine_runs_or_idles(World *world, Thing *machine) {
    return thing_runs_or_idles(world, machine) && machine_is_sound_or_idles(world, machine);
}

void machine_try_idling(World *world, Thing *machine) {
    End ends[WATCHED_ENDS] = {no_end(), no_end()};
    unsigned count = 0;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        if (machine->pipes[port] == NO_ID) continue;
        const End end = port_end(world, machine, (Port)port);
        if (end.holder == ends[0].holder || end.holder == ends[1].holder) continue;
        if (count == WATCHED_ENDS) return;
        ends[count++] = end;
    }
    thing_try_idling(world, machine, ends[0], ends[1]);
}

bool piece_leaks(World *world, Thing *piece) {
    if (!thing_is_burst(piece)) return false;
    piece_leak(world, piece);
    wake_pool_slot(&world->things, piece->pool_slot);
    return true;
}

void machine_set_flag(World *world, const Thing *machine, bool *member, bool value) {
    if (*member != value) thing_changed(world, machine);
    *member = value;
}

void machine_set_number(World *world, const Thing *machine, double *member, double value) {
    if (*member != value) thing_changed(world, machine);
    *member = value;
}
