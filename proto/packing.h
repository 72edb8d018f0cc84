// Packing msgpack into a Text.
#pragma once

#include "common/base/text.h"
#include "proto/rpc_value.h"

static inline int append_packed(void *text, const char *bytes, size_t size) {
    text_append(text, bytes, size);
    return 0;
}

static inline msgpack_packer packer_into(Text *text) { return (msgpack_packer){text, append_packed}; }

static inline void pack_double(msgpack_packer *packer, double number) {
    pack_value(packer, &(Value){.kind = VALUE_NUMBER, .number = number});
}

static inline void pack_bin(msgpack_packer *packer, const Text *bytes) {
    msgpack_pack_bin(packer, bytes->count);
    msgpack_pack_bin_body(packer, bytes->items, bytes->count);
}

// The pairs of a map whose size is not known beforehand. All zeros is empty.
typedef struct {
    Text bytes;
    uint32_t count;
} Pairs;

// The caller packs the value with what this returns.
static inline msgpack_packer pairs_add(Pairs *pairs, const char *key) {
    msgpack_packer packer = packer_into(&pairs->bytes);
    pack_text(&packer, key);
    pairs->count++;
    return packer;
}

static inline void pairs_append(Pairs *pairs, const Pairs *more) {
    text_append(&pairs->bytes, more->bytes.items, more->bytes.count);
    pairs->count += more->count;
}

static inline void pairs_clear(Pairs *pairs) { pairs->count = pairs->bytes.count = 0; }

static inline void pack_pairs(msgpack_packer *packer, const Pairs *pairs) {
    msgpack_pack_map(packer, pairs->count);
    packer->callback(packer->data, pairs->bytes.items, pairs->bytes.count);
}

// Adds `members` as a map, and frees them.
static inline void pairs_add_map(Pairs *pairs, const char *key, Pairs *members) {
    msgpack_packer packer = pairs_add(pairs, key);
    pack_pairs(&packer, members);
    list_free(&members->bytes);
}
