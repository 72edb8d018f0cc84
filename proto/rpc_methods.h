// The methods that are not commands. Commands have their own table.
#pragma once

#include "common/commands/commands.h"

// Constant, name, the least role that may call it, how many parameters it needs, help, and all of its parameters.
#define RPC_METHODS(X)                                                                                                 \
    X(HELLO, hello, ANYONE, 0, "show the protocol's and the server's version, and the methods", {0})                   \
    X(AUTH, auth, ANYONE, 1, "sign in, and show the role that the token gives", {"token", PARAMETER_TEXT})             \
    X(STATUS, status, OBSERVER, 0, "show the tick, the world's size and hash, and the clients", {0})                   \
    X(GET, get, OBSERVER, 1, "read one field, as in hab.Pressure", {"path", PARAMETER_TEXT})                           \
    X(INSPECT, inspect, OBSERVER, 1, "read every field of a target", {"target", PARAMETER_TEXT})                       \
    X(DESCRIBE, describe, OBSERVER, 1, "show what a target is, how it is connected and what can be written",           \
      {"target", PARAMETER_TEXT})                                                                                      \
    X(WHY, why, OBSERVER, 0, "explain a room, network or thing; or what is changing fastest",                          \
      {"target", PARAMETER_TEXT}, {"of", PARAMETER_WORD})                                                              \
    X(ALARMS, alarms, OBSERVER, 0, "list the alarms that stand", {0})                                                  \
    X(CHECK_SCRIPT, check_script, OBSERVER, 1, "show a script's error and warnings, without loading it",               \
      {"source", PARAMETER_SOURCE})                                                                                    \
    X(SCRIPT_WORDS, script_words, OBSERVER, 0, "list IC10's instructions, fields and constants", {0})                  \
    X(SUBSCRIBE, subscribe, OBSERVER, 0, "receive a snapshot, and then deltas", {"options", PARAMETER_DATA})           \
    X(UNSUBSCRIBE, unsubscribe, OBSERVER, 0, "stop receiving deltas", {0})                                             \
    X(HISTORY, history, OBSERVER, 0, "list who sent which commands", {"options", PARAMETER_DATA})                      \
    X(WHO, who, OBSERVER, 0, "list the users who are connected", {0})                                                  \
    X(ONCE, once, PLAYER, 3, "apply a command at most once for this key", {"key", PARAMETER_TEXT},                     \
      {"method", PARAMETER_WORD}, {"parameters", PARAMETER_DATA})                                                      \
    X(ADD_USER, add_user, ADMIN, 2, "add a user, and show the token, this once", {"name", PARAMETER_TEXT},             \
      {"role", PARAMETER_WORD})                                                                                        \
    X(REMOVE_USER, remove_user, ADMIN, 1, "take a user's token away, and close the connections",                       \
      {"name", PARAMETER_TEXT})                                                                                        \
    X(KICK, kick, ADMIN, 1, "close a user's connections", {"name", PARAMETER_TEXT})                                    \
    X(USERS, users, ADMIN, 0, "list every user", {0})                                                                  \
    X(CLIENTS, clients, ADMIN, 0, "list every connection", {0})                                                        \
    X(ANNOUNCE, announce, ADMIN, 1, "send everyone a line of text", {"text", PARAMETER_TEXT})                          \
    X(PAUSE, pause, ADMIN, 0, "stop ticking", {0})                                                                     \
    X(RESUME, resume, ADMIN, 0, "tick again", {0})                                                                     \
    X(RATE, rate, ADMIN, 1, "set the ticks a second", {"hz", PARAMETER_TEXT})                                          \
    X(SAVE, save, ADMIN, 0, "write a checkpoint", {0})                                                                 \
    X(REWIND, rewind, ADMIN, 1, "go back to a tick, or by a span such as 10min; \"undo\" undoes that",                 \
      {"to", PARAMETER_TEXT})                                                                                          \
    X(STEP, step, ADMIN, 0, "run n ticks at once, by default 1", {"n", PARAMETER_TEXT})

typedef enum {
#define X(constant, ...) METHOD_##constant,
    RPC_METHODS(X)
#undef X
        METHOD_COUNT
} Method;

typedef struct {
    const char *name;
    Access access;
    uint32_t least_params;
    const char *help;
    Parameter parameters[MAX_PARAMETERS]; // those past the last have no name
} MethodInfo;

extern const MethodInfo method_table[METHOD_COUNT];

Method method_find(const char *name); // METHOD_COUNT if there is none
uint32_t method_most_params(const MethodInfo *info);
