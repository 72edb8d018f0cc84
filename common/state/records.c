#include "common/state/records.h"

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
    const uint32_t start = out->count;
    writer->hashed_end = 0;
    put_whole(out, kind);
    if (kinds[kind].put && !kinds[kind].put(writer, index)) out->count = start;
    if (out->count == start || kind >= RECORD_BOOKS) return 0;
    return XXH3_64bits(out->items + start, (writer->hashed_end ? writer->hashed_end : out->count) - start);
}

void take_record(Restorer *restorer) {
    const RecordKind kind = (RecordKind)take_whole(&restorer->in, RECORD_END);
    const bool in_order = restorer->world ? kind > RECORD_WORLD && kind >= restorer->kind : kind == RECORD_WORLD;
    if (!reader_require(&restorer->in, in_order && restorer->kind != RECORD_END, "a record is out of order")) return;
    restorer->kind = kind == RECORD_ROOM ? RECORD_CELLS : kind;
    if (kinds[kind].take) kinds[kind].take(restorer);
}
