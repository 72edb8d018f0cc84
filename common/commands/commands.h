// The one table of commands, which serves events, the protocol, atmosctl and the journal.
#pragma once

#include "common/base/value.h"
#include "common/commands/access.h"
#include "common/world/world.h"

typedef enum {
    PARAMETER_TEXT,   // a target or a path
    PARAMETER_WORD,   // one of a few, such as a rule's name
    PARAMETER_NUMBER, // or a string: "0.5", "20 C", "Down"
    PARAMETER_DATA,   // a gas or a thing, as in the world file
    PARAMETER_SOURCE, // IC10 text
} ParameterKind;

typedef struct {
    const char *name;
    ParameterKind kind;
} Parameter;

enum { MAX_PARAMETERS = 3 };

typedef struct {
    const char *name; // what is stored must name a command by this, not by its row
    Access access;    // the least role that may ever send it; command_access has the last word
    const char *help;
    uint32_t parameter_count;
    Parameter parameters[MAX_PARAMETERS];
    bool (*run)(World *world, const Value *arguments, Error *error); // with no world, it only checks
    uint32_t optional_count; // the last parameters, which `run` gets as nil if they are left out
} Command;

enum { COMMAND_COUNT = 11 };
extern const Command command_table[COMMAND_COUNT];

const Command *command_find(const char *name, Error *error); // NULL, with the nearest name in the error

// The least role that may send it with these arguments, which need not have been checked.
Access command_access(const Command *command, const Value *arguments);

// `arguments` is a VALUE_LIST. Checks all that can be checked without a world.
bool command_check(const Command *command, const Value *arguments, Error *error);

// Checks and applies. A command that fails changes nothing, and fails the same way when it is replayed.
bool command_apply(World *world, const Command *command, const Value *arguments, Error *error);
