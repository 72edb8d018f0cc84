// One whole msgpack-rpc message, shared by every connection that sends it. It is used from one thread.
#pragma once

#include "common/base/memory.h"

#include <assert.h>

typedef struct {
    uint32_t references, size;
    uint8_t bytes[];
} Frame;

static inline uint8_t *frame_bytes(Frame *frame) { return frame->bytes; }

// With one reference, and its bytes not yet written.
static inline Frame *frame_create(size_t size) {
    assert(size <= UINT32_MAX);
    Frame *frame = reallocate(NULL, sizeof *frame + size, 1);
    *frame = (Frame){.references = 1, .size = (uint32_t)size};
    return frame;
}

static inline Frame *frame_retain(Frame *frame) {
    frame->references++;
    return frame;
}

static inline void frame_release(Frame *frame) {
    if (!frame) return;
    assert(frame->references > 0);
    frame->references--;
    if (!frame->references) free(frame);
}
