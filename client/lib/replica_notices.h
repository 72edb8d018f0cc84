// The notices of a replica's last frame.
#pragma once

#include "client/atmos.h"
#include "common/base/memory.h"
#include "proto/rpc_value.h"

typedef struct {
    LIST(AtmosNotice) list;
    Arena texts;
} ReplicaNotices;

// Replaces them with those of a frame's `notices`, which may be NULL. Items that are no notices are skipped.
void replica_notices_read(ReplicaNotices *notices, const msgpack_object *object);
void replica_notices_free(ReplicaNotices *notices);
