// What the project's own programs may do with a replica, beyond client/atmos.h.
#pragma once

#include "client/atmos.h"
#include "common/world/world.h"
#include "proto/rpc.h"

// Its World, in ROLE_CLIENT, brought up to date: frames are mirrored into it only when it is asked for.
// Good until the next frame.
World *replica_world(AtmosReplica *replica);

// Does nothing for a message that is not a frame. `size` is the message's, on the wire.
bool replica_apply_message(AtmosReplica *replica, const RpcMessage *message, size_t size, AtmosError *error);

// The connection is gone: what it holds stays readable if it is whole, and only a snapshot may follow.
void replica_interrupt(AtmosReplica *replica);
