// Handing a client's command to the store, within its sender's share, and only once for a key.
#pragma once

#include "server/serve/methods.h"

typedef struct {
    uint64_t id; // of the request
    const Command *command;
    const Value *arguments; // checked, as is the sender's role
    const char *key;        // NULL unless it came by `once`
} Submission;

Handling submit_command(Connection *connection, const Submission *submission);
