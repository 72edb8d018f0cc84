#include "common/state/book_records.h"

#include "common/state/contents.h"
#include "common/state/grid_records.h"
#include "common/state/plain_members.h"

bool put_books(RecordWriter *writer, uint32_t index) {
    (void)index;
    put_plain_members(writer->out, &books_members, &writer->world->books);
    return true;
}

void take_books(Restorer *restorer) { take_plain_members(restorer, &books_members, &restorer->world->books); }

static void put_holder(const RecordWriter *writer, Holder which) {
    const HolderKind kind = holder_kind(which);
    const uint32_t index = holder_index(which);
    put_whole(writer->out,
              (uint64_t)(kind == HOLDER_THING ? thing_at(&writer->world->things, index)->serial : index) << 3 | kind);
}

static Holder take_holder(Restorer *restorer) {
    const World *world = restorer->world;
    const uint64_t packed = take_whole(&restorer->in, (uint64_t)UINT32_MAX << 3 | 7);
    const HolderKind kind = holder_kind((Holder)packed);
    const uint32_t index = (uint32_t)(packed >> 3);
    if (kind == HOLDER_THING) return holder(kind, restorer_find_thing(restorer, index).index);
    if (kind == HOLDER_CAUSE && index < CAUSE_COUNT) return holder(kind, index);
    const uint32_t count = kind == HOLDER_ROOM ? world->rooms.count : kind == HOLDER_PIPE ? world->pipes.count : 1;
    reader_require(&restorer->in, kind < HOLDER_THING && index < count, "a flow has an unknown end");
    return holder(kind, index);
}

// A Mount and its cell, or one of these.
enum { VIA_NONE = MOUNT_COUNT, VIA_THING };

static void put_via(const RecordWriter *writer, Via via) {
    put_whole(writer->out, via.serial ? VIA_THING : via.index == NO_ID ? VIA_NONE : mount_of(via.index));
    if (via.serial)
        put_whole(writer->out, via.serial);
    else if (via.index != NO_ID)
        put_coord(writer->out, place_coord(&writer->world->grid, mount_place(via.index)));
}

static Via take_via(Restorer *restorer) {
    const uint64_t kind = take_whole(&restorer->in, VIA_THING);
    if (kind == VIA_NONE) return VIA_NOTHING;
    if (kind != VIA_THING) return (Via){mount_id(take_place(restorer), (Mount)kind), 0};
    const ThingRef thing = restorer_find_thing(restorer, (uint32_t)take_whole(&restorer->in, UINT32_MAX));
    return thing.serial ? (Via){thing.index, thing.serial} : VIA_NOTHING;
}

static bool put_some_flows(const RecordWriter *writer, const FlowList *flows, uint32_t index) {
    const uint32_t first = index * FLOWS_IN_A_RECORD, left = flows->count - first;
    const uint32_t count = left < FLOWS_IN_A_RECORD ? left : FLOWS_IN_A_RECORD;
    const OpenValue items = member_begin(writer->out, TAG_ITEMS, LONG_VALUE);
    for (const Flow *flow = flows->items + first; flow < flows->items + first + count; flow++) {
        put_holder(writer, flow->from);
        put_holder(writer, flow->to);
        put_via(writer, flow->via);
        put_double(writer->out, flow->moles);
    }
    value_end(writer->out, items);
    const OpenValue carried = member_begin(writer->out, TAG_CARRIED, LONG_VALUE);
    for (const Flow *flow = flows->items + first; flow < flows->items + first + count; flow++) {
        Gas gas;
        flow_read(flows, flow, &gas);
        put_amounts(writer->out, gas_species(&gas), gas.moles);
        put_double(writer->out, gas.energy_j);
    }
    value_end(writer->out, carried);
    return true;
}

// Format 1 kept only the total of each flow.
static void take_carried(Restorer *restorer, FlowList *flows, uint32_t first) {
    if (!restorer_open(restorer, TAG_CARRIED)) return;
    for (Flow *flow = flows->items + first; flow < flows->items + flows->count; flow++) {
        double moles[SPECIES_COUNT];
        flow->species = take_amounts(&restorer->in, moles);
        flow->energy_j = take_amount(&restorer->in);
        flow->first_amount = flows->amounts.count;
        FOR_EACH_BIT (species, flow->species) list_push(&flows->amounts, moles[species]);
    }
}

static void take_some_flows(Restorer *restorer, FlowList *flows) {
    const uint32_t first = flows->count;
    restorer_open(restorer, TAG_ITEMS);
    while (restorer->in.at != restorer->in.end) {
        Flow flow = {0};
        flow.from = take_holder(restorer);
        flow.to = take_holder(restorer);
        flow.via = take_via(restorer);
        flow.moles = take_amount(&restorer->in);
        flows_push(flows, flow);
    }
    if (flows->count > first) take_carried(restorer, flows, first);
}

bool put_flows(RecordWriter *writer, uint32_t index) {
    return put_some_flows(writer, &writer->world->books.flows, index);
}
void take_flows(Restorer *restorer) { take_some_flows(restorer, &restorer->world->books.flows); }

bool put_last_tick_flows(RecordWriter *writer, uint32_t index) {
    return put_some_flows(writer, &writer->world->books.last_tick_flows, index);
}

void take_last_tick_flows(Restorer *restorer) { take_some_flows(restorer, &restorer->world->books.last_tick_flows); }
