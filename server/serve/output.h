// What a connection has yet to send: references to frames, most of them shared with other connections.
#pragma once

#include "common/base/id_map.h"
#include "proto/frame.h"

#include <stdbool.h>
#include <sys/uio.h>

typedef enum { OUTPUT_REPLY, OUTPUT_SNAPSHOT, OUTPUT_DELTA, OUTPUT_KIND_COUNT } OutputKind;

typedef struct {
    Frame *frame;
    OutputKind kind;
} Queued;

// The memory that all backlogs hold, in which a shared frame counts once.
typedef struct {
    IdMap holders; // by a frame's address, how many backlogs hold it
    size_t bytes;
} Backlogs;

// All zeros is empty.
typedef struct {
    LIST(Queued) queue;
    uint32_t first;       // the items before it have gone
    uint32_t backlog_end; // the items before it are counted in Backlogs
    uint32_t sent;        // bytes of the first item
    size_t bytes[OUTPUT_KIND_COUNT];
} Output;

static inline bool output_is_empty(const Output *output) { return output->first == output->queue.count; }

static inline void output_push(Output *output, Frame *frame, OutputKind kind) { // takes a reference
    list_push(&output->queue, (Queued){frame, kind});
    output->bytes[kind] += frame->size;
}

// Points each piece at the unsent part of one message, and returns how many there are.
size_t output_peek(const Output *output, struct iovec *pieces, size_t most);
void output_consume(Output *output, Backlogs *backlogs, size_t bytes);

// For what is left after an attempt to send. What leaves at once, as nearly all does, is never counted.
void output_count_as_backlog(Output *output, Backlogs *backlogs);

void output_free(Output *output, Backlogs *backlogs);
