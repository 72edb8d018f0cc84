// Requests for `history`. A search may read the whole journal, so it runs on a thread of libuv's pool, with a
// connection of its own to the database. Only one runs at a time, which leaves threads for the store.
#pragma once

#include "server/serve/connection.h"

typedef struct Search Search;

// All zeros is empty.
typedef struct {
    LIST(Search *) waiting; // in the order of asking
    Search *running;
} Searches;

// Takes a ticket, unless it fails.
bool searches_add(Connection *connection, uint64_t id, const Value *options, Error *error);

void searches_cancel(Connection *connection); // it is closing; does nothing if it has no search
void searches_stop(Server *server);           // refuses those that wait, and cuts the running one short
