// One call of a method whose role and number of parameters have been checked. Its handler packs one result, or fails,
// or sets `answers_later`.
#pragma once

#include "server/serve/methods.h"

typedef struct {
    Server *server;
    Connection *connection;
    uint64_t id;
    const Value *argument; // the first, which the others follow; NULL if it was left out
    const char *parameter; // its name
    uint32_t argument_count;
    Arena *arena;
    msgpack_packer *result;
    bool answers_later; // set by a method that packs no result now
    Handling handling;
} Call;

static inline bool answer_true(Call *call) {
    msgpack_pack_true(call->result);
    return true;
}
