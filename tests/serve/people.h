// A world and its users, for the tests of several people at once.
#pragma once

#include "tests/support/wire.h"

// `tank` counts the moles that were injected, so a command that is applied twice shows.
static inline const char *shared_world(void) {
    return write_temp_file("shared.yaml", "pipes: [{name: tank, volume: 100000}]\n"
                                          "cables: [{name: mains, supply: 5000}]\n"
                                          "things:\n"
                                          "  - {name: hatch, type: door, at: [0, 0, 1], face: -x}\n"
                                          "  - {name: chip, type: ic_housing, at: [3, 0, 0], source: yield}\n");
}

#define ONE_MOLE "[\"tank\", {\"moles\": {\"nitrogen\": 1}}]"

static inline const char *add_user(Served *served, const char *name, const char *role) {
    Wire admin = wire_open_as_admin(served, OVER_TCP);
    const char *token = text_of(wire_call(&admin, "add_user", formatted("[\"%s\", \"%s\"]", name, role)));
    wire_close(&admin);
    return token;
}

static inline Wire sign_in(Served *served, WireTransport transport, const char *token) {
    Wire wire = wire_open(served, transport);
    wire_call(&wire, "auth", formatted("[\"%s\"]", token));
    return wire;
}

static inline double moles_injected(Wire *wire) { return number_of(wire_call(wire, "get", "[\"tank.TotalMoles\"]")); }

static inline void kill_and_restart(Served *served, const char *const *arguments) {
    process_stop(&served->process, SIGKILL);
    *served = serve_in_folder(served->state_folder, arguments);
}
