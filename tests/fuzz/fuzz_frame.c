// What a server sends, given to a replica.
//
// A wrong hash would stop nearly every mutation at the door. So each message goes in twice over: as it is, and
// marked as a part of a snapshot, whose contents are taken unchecked and can then be read and mirrored.
#include "client/lib/replica.h"
#include "proto/packing.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void on_notice(void *length, const char *code, const char *text) {
    *(size_t *)length += strlen(code) + strlen(text);
}

static void read_everything(AtmosReplica *replica) {
    const AtmosEntry *entry;
    for (uint32_t cursor = 0; (entry = atmos_replica_next(replica, &cursor));) {
        fuzz_require(atmos_replica_find(replica, entry->name) == entry);
        for (uint32_t i = 0; i < entry->field_count; i++)
            fuzz_require(atmos_replica_get(replica, entry->name, entry->fields[i].name, &(double){0}));
    }
    for (uint32_t cursor = 0; (entry = atmos_replica_next_changed(replica, &cursor));)
        fuzz_require(entry->gone == !atmos_replica_find(replica, entry->name));

    const Grid *grid = &replica_world(replica)->grid;
    for (uint32_t index = 0; index < grid->blocks.count; index++) {
        const Block *block = grid->blocks.items[index];
        const Coord at = block_coord(block, index % BLOCK_CELLS);
        const AtmosCoord where = {at.x, at.y, at.z};
        AtmosSample sample;
        fuzz_require(atmos_replica_cell(replica, where, &sample) == (block->present >> index % BLOCK_CELLS & 1));
        atmos_sample_global_atmosphere(replica, where, &sample);
        fuzz_require(!atmos_clone_global_atmosphere(replica, where, NULL));
    }
}

static void apply_as_part(AtmosReplica *replica, const msgpack_object *frame) {
    static const char *const keys[] = {"state", "index", "blocks"};
    static const char head[] = "\xA3seq\x01\xA4tick\x01\xA4more\xC3";
    Pairs pairs = {.count = 3};
    text_append(&pairs.bytes, head, strlen(head));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!object_member(frame, keys[i])) continue;
        msgpack_packer packer = pairs_add(&pairs, keys[i]);
        msgpack_pack_object(&packer, *object_member(frame, keys[i]));
    }
    Text part = {0};
    msgpack_packer packer = packer_into(&part);
    rpc_pack_notification(&packer, "snapshot", 1);
    pack_pairs(&packer, &pairs);
    atmos_replica_apply(replica, part.items, part.count, NULL);
    list_free(&part);
    list_free(&pairs.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t notice_bytes = 0;
    AtmosReplica *checked = atmos_replica_create(&(AtmosListener){&notice_bytes, NULL, on_notice});
    AtmosReplica *unchecked = atmos_replica_create(NULL);
    const bool applied = atmos_replica_apply(checked, data, size, NULL);
    const AtmosFrame *frame = atmos_replica_frame(checked);
    fuzz_require(applied || (!frame && atmos_replica_hash(checked) == 0));
    fuzz_require(!frame || frame->hash == atmos_replica_hash(checked));
    read_everything(checked);

    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    const char *bytes = (const char *)data;
    RpcMessage message;
    for (size_t length = 0;
         scan_message(&(Scanner){0}, &server_message_limits, bytes, size, &length, NULL) == SCAN_COMPLETE &&
         rpc_unpack(bytes, length, zone, &message, NULL);
         bytes += length, size -= length) {
        if (message.params.type != MSGPACK_OBJECT_ARRAY || !message.params.via.array.size) continue;
        apply_as_part(unchecked, &message.params.via.array.ptr[0]);
        read_everything(unchecked);
    }
    msgpack_zone_free(zone);
    atmos_replica_destroy(checked);
    atmos_replica_destroy(unchecked);
    return 0;
}
