#include "server/serve/feed.h"

#include "proto/packing.h"
#include "proto/rpc.h"
#include "server/serve/answers.h"

enum { KEPT_BYTES = 128 << 10 }; // at least, and at most twice that and one deed

static void forget_cached(Feed *feed) {
    frame_release(feed->cached);
    feed->cached = NULL;
}

static void drop_older_half(Feed *feed) {
    uint32_t *starts = feed->starts.items;
    uint32_t count = 0;
    while (count + 1 < feed->starts.count && feed->packed.count - starts[count + 1] >= KEPT_BYTES) count++;
    const uint32_t bytes = starts[count];
    feed->dropped += count;
    feed->starts.count -= count;
    for (uint32_t i = 0; i < feed->starts.count; i++) starts[i] = starts[i + count] - bytes;
    feed->packed.count -= bytes;
    memmove(feed->packed.items, feed->packed.items + bytes, feed->packed.count);
}

void feed_add(Feed *feed, const Deed *deed) {
    if (!feed->followers) return;
    forget_cached(feed);
    list_push(&feed->starts, feed->packed.count);
    msgpack_packer packer = packer_into(&feed->packed);
    deed_pack(&packer, deed);
    if (feed->packed.count > 2 * KEPT_BYTES) drop_older_half(feed);
}

static Frame *write_notification(const Feed *feed, uint64_t from) {
    const uint64_t missed = from <= feed->dropped ? feed->dropped + 1 - from : 0;
    const uint32_t first = (uint32_t)(from + missed - feed->dropped - 1);
    Text head = {0};
    msgpack_packer packer = packer_into(&head);
    rpc_pack_notification(&packer, "commands", 1);
    msgpack_pack_map(&packer, 2);
    pack_whole_member(&packer, "missed", missed);
    pack_text(&packer, "commands");
    msgpack_pack_array(&packer, feed->starts.count - first);

    const uint32_t start = feed->starts.items[first];
    Frame *frame = frame_create((size_t)head.count + feed->packed.count - start);
    memcpy(frame_bytes(frame), head.items, head.count);
    memcpy(frame_bytes(frame) + head.count, feed->packed.items + start, feed->packed.count - start);
    list_free(&head);
    return frame;
}

Frame *feed_since(Feed *feed, uint64_t from) {
    assert(from > 0 && from <= feed_next_number(feed));
    if (from == feed_next_number(feed)) return NULL;
    if (feed->cached_from != from) forget_cached(feed);
    if (!feed->cached) feed->cached = write_notification(feed, from);
    feed->cached_from = from;
    return feed->cached;
}

void feed_free(Feed *feed) {
    forget_cached(feed);
    list_free(&feed->packed);
    list_free(&feed->starts);
}
