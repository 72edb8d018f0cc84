// A real `atmosd serve` on free loopback ports, with a state folder of its own. It never outlives its test.
#pragma once

#include "proto/state_folder.h"
#include "tests/support/process.h"

typedef struct {
    Process process; // for process_signal, process_stop and its log
    const char *state_folder;
    char address[ADDRESS_BYTES]; // 127.0.0.1:PORT
    char admin_token[TOKEN_BYTES];
    uint16_t port;
} Served;

// Both return once it listens. The arguments follow `serve --state FOLDER --listen 127.0.0.1:0 --http 127.0.0.1:0`,
// where an option that is given replaces its default: serve_world(path, "--paused"), or serve_world(NULL) for the demo.
#define serve_world(...) serve_in_folder(NULL, ARGUMENTS(__VA_ARGS__))
Served serve_in_folder(const char *state_folder, const char *const *arguments); // NULL for a new folder

// Starts it without waiting, for a start that should fail.
Process serve_start(const char *state_folder, const char *const *arguments);

uint16_t served_http_port(Served *served);

// Sends SIGTERM, and fails the test unless it exits with 0.
Outcome served_stop(Served *served);

// Runs atmosctl against it, as admin: served_ctl(&served, "get", "hab.Pressure")
#define served_ctl(served, ...) run_program(ATMOSCTL, "--state", (served)->state_folder, __VA_ARGS__)
