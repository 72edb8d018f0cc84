#include "proto/frame_writer.h"

#include "proto/rpc.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void pack_whole(msgpack_packer *packer, const char *key, uint64_t number) {
    pack_text(packer, key);
    msgpack_pack_uint64(packer, number);
}

static void pack_string(msgpack_packer *packer, const char *key, const char *text) {
    pack_text(packer, key);
    pack_text(packer, text);
}

static void pack_notices(msgpack_packer *packer, const Notice *notices, uint32_t count) {
    pack_text(packer, "notices");
    msgpack_pack_array(packer, count);
    for (const Notice *notice = notices; notice < notices + count; notice++) {
        const char *state = notice_state_word(notice->state);
        msgpack_pack_map(packer, state ? 7 : 5);
        pack_string(packer, "code", notice->code);
        pack_string(packer, "text", notice->text);
        pack_whole(packer, "tick", notice->tick);
        pack_whole(packer, "id", notice->id);
        pack_string(packer, "target", notice->target);
        if (!state) continue;
        pack_string(packer, "state", state);
        pack_whole(packer, "alarm", notice->alarm_id);
    }
}

static void pack_frame(msgpack_packer *packer, const FrameContents *contents) {
    static const PackedEntries no_entries;
    const PackedEntries *entries = contents->entries ? contents->entries : &no_entries;
    const bool has_index = contents->has_index && entries->index.count;
    const bool has_blocks = contents->blocks && contents->blocks->count;
    const bool has_marks = contents->marks && contents->marks->count;
    const bool has_stream = !contents->base && !contents->more;
    rpc_pack_notification(packer, contents->base ? "delta" : "snapshot", 1);
    msgpack_pack_map(packer, 3U + (contents->base > 0) + (contents->more ? 1 : 2) + 2 * contents->has_pace + has_index +
                                 has_stream + has_blocks + has_marks + (contents->notice_count > 0));
    pack_whole(packer, "seq", contents->seq);
    if (contents->base) pack_whole(packer, "base", contents->base);
    pack_whole(packer, "tick", contents->tick);
    if (contents->more) {
        pack_text(packer, "more");
        pack_bool(packer, true);
    } else {
        pack_whole(packer, "time", contents->moment->time_us);
        pack_whole(packer, "hash", contents->hash);
    }
    if (has_stream) {
        char stream[17];
        snprintf(stream, sizeof stream, "%016" PRIx64, contents->moment->stream);
        pack_text(packer, "stream");
        pack_text(packer, stream);
    }
    if (contents->has_pace) {
        pack_text(packer, "paused");
        pack_bool(packer, contents->moment->paused);
        pack_text(packer, "rate");
        pack_double(packer, contents->moment->rate_hz);
    }
    pack_text(packer, "state");
    pack_pairs(packer, &entries->state);
    if (has_index) {
        pack_text(packer, "index");
        pack_pairs(packer, &entries->index);
    }
    if (has_blocks) {
        pack_text(packer, "blocks");
        pack_bin(packer, contents->blocks);
    }
    if (has_marks) {
        pack_text(packer, "marks");
        pack_bin(packer, contents->marks);
    }
    if (contents->notice_count) pack_notices(packer, contents->notices, contents->notice_count);
}

static int count_bytes(void *size, const char *bytes, size_t more) {
    (void)bytes;
    *(size_t *)size += more;
    return 0;
}

static int copy_bytes(void *destination, const char *bytes, size_t size) {
    uint8_t **at = destination;
    if (size) *at = mempcpy(*at, bytes, size);
    return 0;
}

// Measured first, so that the large pieces are copied only once.
Frame *frame_write(const FrameContents *contents) {
    size_t size = 0;
    pack_frame(&(msgpack_packer){&size, count_bytes}, contents);
    Frame *frame = frame_create(size);
    uint8_t *at = frame_bytes(frame);
    pack_frame(&(msgpack_packer){&at, copy_bytes}, contents);
    return frame;
}
