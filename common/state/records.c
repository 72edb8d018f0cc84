#include "common/state/records.h"

#include "common/state/book_records.h"
#include "common/state/grid_records.h"
#include "common/state/notice_records.h"
#include "common/state/thing_records.h"
#include "common/state/world_records.h"

#include <xxhash.h>

static const struct {
    bool (*put)(RecordWriter *writer, uint32_t index);
    void (*take)(Restorer *restorer);
} kinds[] = {
    [RECORD_WORLD] = {put_world, take_world},
    [RECORD_GEOMETRY] = {put_geometry, take_geometry},
    [RECORD_CELLS] = {put_cells, take_cells},
    [RECORD_ROOM] = {put_room, take_room},
    [RECORD_INDOORS_SEEDS] = {put_indoors_seeds, take_indoors_seeds},
    [RECORD_PIPE] = {put_pipe, take_pipe},
    [RECORD_CABLE] = {put_cable, take_cable},
    [RECORD_ROCKET] = {put_rocket, take_rocket},
    [RECORD_THING] = {put_thing, take_thing},
    [RECORD_BOOKS] = {put_books, take_books},
    [RECORD_FLOWS] = {put_flows, take_flows},
    [RECORD_LAST_TICK_FLOWS] = {put_last_tick_flows, take_last_tick_flows},
    [RECORD_NOTICES] = {put_notices, take_notices},
    [RECORD_END] = {NULL, NULL},
};

static uint32_t flow_records(const FlowList *flows) {
    return (flows->count + FLOWS_IN_A_RECORD - 1) / FLOWS_IN_A_RECORD;
}

uint32_t record_count(const World *world, RecordKind kind) {
    switch (kind) {
    case RECORD_GEOMETRY:
    case RECORD_CELLS: return world->grid.blocks.count;
    case RECORD_ROOM: return world->rooms.count;
    case RECORD_PIPE: return world->pipes.count;
    case RECORD_CABLE: return world->cables.count;
    case RECORD_ROCKET: return world->rockets.count;
    case RECORD_THING: return world->things.slots;
    case RECORD_FLOWS: return flow_records(&world->books.flows);
    case RECORD_LAST_TICK_FLOWS: return flow_records(&world->books.last_tick_flows);
    default: return 1;
    }
}

uint64_t put_record(RecordWriter *writer, RecordKind kind, uint32_t index) {
    Bytes *out = writer->out;
    const uint32_t before = out->count;
    const OpenValue record = member_begin(out, kind, LONG_VALUE);
    writer->hashed_end = 0;
    if (kinds[kind].put && !kinds[kind].put(writer, index)) {
        out->count = before;
        return 0;
    }
    const uint32_t hashed_end = writer->hashed_end ? writer->hashed_end : out->count;
    // Its length is left out of the hash, as that counts what is not hashed too.
    const uint64_t hash = kind < RECORD_BOOKS ? XXH3_64bits(out->items + record.start, hashed_end - record.start) : 0;
    value_end(out, record);
    return hash * (2 * kind + 1);
}

void take_record(Restorer *restorer, ByteReader *part) {
    const uint64_t number = take_whole(part, UINT32_MAX);
    const ByteReader record = take_blob(part);
    ByteReader *in = &restorer->in;
    if (!reader_require(in, !part->problem, part->problem) ||
        !reader_require(in, number <= RECORD_END, "a record is of a kind that this release does not know"))
        return;
    const RecordKind kind = (RecordKind)number;
    const bool in_order = restorer->world ? kind > RECORD_WORLD && kind >= restorer->kind : kind == RECORD_WORLD;
    if (!reader_require(in, in_order && restorer->kind != RECORD_END, "a record is out of order")) return;
    restorer->kind = kind == RECORD_ROOM ? RECORD_CELLS : kind;
    restorer_begin_record(restorer, record);
    if (kinds[kind].take && !in->problem) kinds[kind].take(restorer);
    restorer_end_record(restorer);
}
