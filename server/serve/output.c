// Frames are queued by reference, and released as the transport reports bytes sent. For --max-output, a frame that
// could not be sent at once is counted in Backlogs, once however many connections hold it.
#include "server/serve/output.h"

#include <string.h>

enum { IDLE_CAPACITY = 16, ALLOCATOR_OVERHEAD = 16 };

static void count_holder(Backlogs *backlogs, const Frame *frame, bool holds) {
    const uint32_t found = id_map_get(&backlogs->holders, (uintptr_t)frame), before = found == NO_ID ? 0 : found;
    const uint32_t after = holds ? before + 1 : before - 1;
    const size_t frame_memory = sizeof *frame + frame->size + ALLOCATOR_OVERHEAD;
    const size_t memory = sizeof(Queued) + (before && after ? 0 : frame_memory);
    backlogs->bytes = holds ? backlogs->bytes + memory : backlogs->bytes - memory;
    if (after)
        id_map_put(&backlogs->holders, (uintptr_t)frame, after);
    else
        id_map_remove(&backlogs->holders, (uintptr_t)frame);
}

size_t output_peek(const Output *output, struct iovec *pieces, size_t most) {
    size_t count = 0;
    for (uint32_t skipped = output->sent; count < most && output->first + count < output->queue.count; skipped = 0) {
        Frame *frame = output->queue.items[output->first + count].frame;
        pieces[count] = (struct iovec){frame_bytes(frame) + skipped, frame->size - skipped};
        count++;
    }
    return count;
}

static void drop_first(Output *output, Backlogs *backlogs) {
    const Queued item = output->queue.items[output->first];
    if (output->first < output->backlog_end) count_holder(backlogs, item.frame, false);
    output->first++;
    output->bytes[item.kind] -= item.frame->size;
    frame_release(item.frame);
}

void output_consume(Output *output, Backlogs *backlogs, size_t bytes) {
    bytes += output->sent;
    while (!output_is_empty(output) && bytes >= output->queue.items[output->first].frame->size) {
        bytes -= output->queue.items[output->first].frame->size;
        drop_first(output, backlogs);
    }
    output->sent = (uint32_t)bytes;

    // Closing the gap only when it is the larger half keeps the cost of each item constant.
    const uint32_t left = output->queue.count - output->first;
    if (left >= output->first) return;
    if (left) memmove(output->queue.items, output->queue.items + output->first, left * sizeof(Queued));
    output->backlog_end = output->backlog_end > output->first ? output->backlog_end - output->first : 0;
    output->queue.count = left;
    output->first = 0;
    if (!left && output->queue.capacity > IDLE_CAPACITY) list_free(&output->queue);
}

void output_count_as_backlog(Output *output, Backlogs *backlogs) {
    if (output->backlog_end < output->first) output->backlog_end = output->first;
    for (; output->backlog_end < output->queue.count; output->backlog_end++)
        count_holder(backlogs, output->queue.items[output->backlog_end].frame, true);
}

void output_free(Output *output, Backlogs *backlogs) {
    while (!output_is_empty(output)) drop_first(output, backlogs);
    list_free(&output->queue);
    *output = (Output){0};
}
