// The methods that are not commands. Commands have their own table, and all need ACCESS_ADMIN.
#pragma once

#include <stdint.h>

typedef enum { ACCESS_ANYONE, ACCESS_OBSERVER, ACCESS_ADMIN } Access; // each includes those before it

// Constant, name, who may call it, its one parameter (or NULL), whether that may be left out, and help.
#define RPC_METHODS(X)                                                                                                 \
    X(HELLO, hello, ANYONE, NULL, 0, "show the protocol's and the server's version, and the methods")                  \
    X(AUTH, auth, ANYONE, "token", 0, "become an observer or an admin")                                                \
    X(STATUS, status, OBSERVER, NULL, 0, "show the tick, the world's size and hash, and the clients")                  \
    X(GET, get, OBSERVER, "path", 0, "read one field, as in hab.Pressure")                                             \
    X(INSPECT, inspect, OBSERVER, "target", 0, "read every field of a target")                                         \
    X(DESCRIBE, describe, OBSERVER, "target", 0, "show what a target is, how it is connected and what can be written") \
    X(WHY, why, OBSERVER, "room", 0, "show where a room's gas went in the last tick")                                  \
    X(CHECK_SCRIPT, check_script, OBSERVER, "source", 0, "show a script's error and warnings, without loading it")     \
    X(SCRIPT_WORDS, script_words, OBSERVER, NULL, 0, "list IC10's instructions, fields and constants")                 \
    X(SUBSCRIBE, subscribe, OBSERVER, "options", 1, "receive a snapshot, and then deltas")                             \
    X(UNSUBSCRIBE, unsubscribe, OBSERVER, NULL, 0, "stop receiving deltas")                                            \
    X(PAUSE, pause, ADMIN, NULL, 0, "stop ticking")                                                                    \
    X(RESUME, resume, ADMIN, NULL, 0, "tick again")                                                                    \
    X(RATE, rate, ADMIN, "hz", 0, "set the ticks a second")                                                            \
    X(SAVE, save, ADMIN, NULL, 0, "write a checkpoint")                                                                \
    X(STEP, step, ADMIN, "n", 1, "run n ticks at once, by default 1")

typedef enum {
#define X(constant, name, access, parameter, optional, help) METHOD_##constant,
    RPC_METHODS(X)
#undef X
        METHOD_COUNT
} Method;

typedef struct {
    const char *name;
    Access access;
    const char *parameter; // NULL if it takes none
    uint8_t least_params, most_params;
    const char *help;
} MethodInfo;

extern const MethodInfo method_table[METHOD_COUNT];

Method method_find(const char *name); // METHOD_COUNT if there is none
const char *access_word(Access access);
