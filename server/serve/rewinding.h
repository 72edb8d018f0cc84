// The method `rewind`, and moving the server over to the world that it makes.
#pragma once

#include "server/serve/server.h"

// `to` is a tick, a span of game time such as "10min", "undo", or "undo" and a rewind's number.
bool rewinding_read_target(const Server *server, const Value *to, RewindTarget *target, Error *error);

void rewinding_start(Server *server, const char *user, RewindTarget target, Ticket *ticket);

void rewinding_take_world(Server *server); // for the store's `world_replaced`
