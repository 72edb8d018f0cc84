// What each request does.
#pragma once

#include "server/serve/connection.h"

typedef enum {
    HANDLED,             // its reply is queued, or a ticket is taken for it
    HANDLED_AND_YIELDS,  // and the connection is to be served frames before its next request
    WAITS_FOR_TICKETS,   // its reply would overtake earlier ones: call again once they are answered
    WAITS_FOR_CLOCK,     // call again a little later
    WAITS_FOR_SCHEDULER, // it is queued behind other clients' requests
} Handling;

Method method_of_message(const RpcMessage *message); // METHOD_COUNT if it names none in the table of methods

// `arena` is for the call's own use.
Handling method_call(Connection *connection, const RpcMessage *request, Arena *arena);
