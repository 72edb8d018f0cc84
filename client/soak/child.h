// The soak's own server: the atmosd that lies beside this program, in a temporary folder, on loopback.
#pragma once

#include "proto/state_folder.h"

#include <limits.h>
#include <sys/types.h>

// Bound for the whole soak, and never listened on, so that no other program can take it while the server is down.
typedef struct {
    int socket;
    uint16_t number;
    char address[sizeof "127.0.0.1:65535"];
} HeldPort;

typedef struct {
    const char *world;
    double rate_hz;
    uint32_t clients; // that it must be able to take

    Text program, folder, log_path;
    HeldPort rpc, http;
    pid_t pid;       // 0 while it is not running
    int wait_status; // of the last that ended
} Child;

// Set the first three members before. child_remove undoes it, even after a failure.
bool child_prepare(Child *child, Error *error);
void child_remove(Child *child);

bool child_start(Child *child, Error *error); // also after it has ended; it dies with this process
bool child_is_listening(const Child *child);
bool child_has_ended(Child *child);
void child_kill(Child *child); // SIGKILL, and waits for it

// Such as "exited with status 1". Good until the next call.
const char *child_ending(const Child *child);

uint64_t child_resident_bytes(const Child *child); // 0 if unknown
void child_print_log(const Child *child);          // its last lines, on stderr
