// One run of atmosctl: which server it talks to, and how it ends.
#pragma once

#include "client/atmos.h"
#include "common/base/value.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "proto/state_folder.h"

#include <uv.h>

typedef struct {
    const char *address, *state_folder; // one or the other, once session_find_server has run
    const char *token_file;
    bool json, admin;
    Value history_options;
    char *const *invited; // a name and a role
    Text link;            // to the viewer
    const char *pressed;
    Text press_obstacle;
    Text found_folder;
    char token[TOKEN_BYTES]; // from `token_file`
    uv_loop_t *loop;
    AtmosClient *client;
    ExitStatus status;
} Session;

// With neither an address nor a folder, finds the one server that runs under the default folder; or says why not.
ExitStatus session_find_server(Session *session);

// Fills in where `options` connects to. False, with the cause shown, if the address is malformed.
bool session_connect(Session *session, AtmosOptions options);

ExitStatus session_run(Session *session); // until session_end
void session_end(Session *session, ExitStatus status);
void session_fail(Session *session, const AtmosError *error); // shows it, and ends

// Shows an error in input that never reached the server, and gives STATUS_BAD_INPUT.
ExitStatus session_refuse(const Session *session, const char *file, const Error *error);
