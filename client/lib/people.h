// The notifications that tell of other people.
#pragma once

#include "client/atmos.h"
#include "proto/rpc.h"

// Returns false if the message is of another kind. `listener` is read afresh before each callback, which may clear it.
bool people_hear(const AtmosPeopleListener *listener, const RpcMessage *message);
