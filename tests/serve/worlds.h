// Worlds for the server's tests. Each function writes a file and returns its path.
#pragma once

#include "tests/support/files.h"

#define EACH_TRANSPORT(over) for (WireTransport over = 0; over < TRANSPORT_COUNT; over++)

// A room that drains through a pair of vents, and a cable whose Supply can be written and read back.
static inline const char *leaky_world(void) {
    return write_temp_file("leaky.yaml", "rooms: [{name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}]\n"
                                         "pipes: [{name: line, volume: 70}]\n"
                                         "cables: [{name: backup, supply: 5000}]\n"
                                         "things:\n"
                                         "  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}\n"
                                         "  - {name: outside, type: passive_vent, at: [6, 0, 1], pipe: line}\n"
                                         "  - {name: hatch, type: door, at: [0, 0, 1], face: -x, label: Side door}\n");
}

// Hundreds of rooms that all change in every tick, so that each delta is several kilobytes.
static inline const char *busy_world(void) {
    const char *rooms = "", *events = "";
    for (int i = 0; i < 200; i++) {
        rooms =
            formatted("%s  - {name: room-%d, from: [%d, 0, 0], to: [%d, 0, 0], gas: air}\n", rooms, i, 2 * i, 2 * i);
        events = formatted("%s  - {tick: 1, every: 1, inject: [room-%d, air]}\n", events, i);
    }
    return write_temp_file("busy.yaml", formatted("rooms:\n%sevents:\n%s", rooms, events));
}
