#include "common/state/world_records.h"

#include "common/build/create.h"
#include "common/state/contents.h"
#include "common/state/plain_members.h"
#include "common/things/reference_ids.h"
#include "common/world/names.h"

static void put_retired_ids(Bytes *out, const Things *things) {
    if (!things->retired_ids.count && !things->newly_retired_ids.count) return;
    ReferenceIdList retired = retired_ids_merged(things);
    const OpenValue items = member_begin(out, TAG_ITEMS, SHORT_VALUE);
    for (uint32_t i = 0; i < retired.count; i++) put_whole(out, (uint64_t)retired.items[i]);
    value_end(out, items);
    list_free(&retired);
}

static void take_retired_ids(Restorer *restorer, Things *things) {
    ByteReader *in = &restorer->in;
    restorer_open(restorer, TAG_ITEMS);
    uint64_t most = MAX_REFERENCE_ID;
    while (in->at != in->end) {
        const int64_t id = (int64_t)take_whole(in, most);
        if (!reader_require(in, id > things->last_reference_id, "a retired id has been passed")) return;
        list_push(&things->retired_ids, id);
        most = (uint64_t)id - 1;
    }
}

static void put_knots(Bytes *out, const RadiationCurve *curve) {
    if (!curve->is_custom) return;
    const OpenValue knots = member_begin(out, TAG_KNOTS, SHORT_VALUE);
    for (uint32_t i = 0; i < curve->count; i++) {
        put_double(out, curve->knots[i].excess_k);
        put_double(out, curve->knots[i].rate);
    }
    value_end(out, knots);
}

static void take_knots(Restorer *restorer, RadiationCurve *curve) {
    ByteReader *in = &restorer->in;
    if (!restorer_open(restorer, TAG_KNOTS)) return;
    *curve = (RadiationCurve){.is_custom = true};
    do {
        const double excess_k = take_double(in);
        const double rate = take_double(in);
        if (!reader_require(in, radiation_curve_add(curve, excess_k, rate), "a knot is out of range")) return;
    } while (in->at != in->end);
}

// The name is not hashed: a world is the same world under another file name.
bool put_world(RecordWriter *writer, uint32_t index) {
    (void)index;
    put_plain_members(writer->out, &world_members, writer->world);
    put_retired_ids(writer->out, &writer->world->things);
    put_knots(writer->out, &writer->world->radiation);
    writer->hashed_end = writer->out->count;
    put_text_member(writer->out, TAG_NAME, writer->world->name);
    return true;
}

void take_world(Restorer *restorer) {
    World *world = world_create(ROLE_AUTHORITY, &(WorldSpec){0});
    restorer->world = world;
    thing_allocate(&world->things); // see restorer_find_thing
    take_plain_members(restorer, &world_members, world);
    take_retired_ids(restorer, &world->things);
    take_knots(restorer, &world->radiation);
    free(world->name);
    restorer_open(restorer, TAG_NAME);
    world->name = restorer_take_text(restorer, MAX_NAME_BYTES);
    for (int liquid = GAS_COUNT; liquid < SPECIES_COUNT; liquid++)
        reader_require(&restorer->in, world->planet.moles[liquid] == 0, "the planet holds liquid");
    atmosphere_write(&world->atmospheres, world->planet_atmosphere, &world->planet);
    sky_set_time(world, world->tick);
}

bool put_pipe(RecordWriter *writer, uint32_t index) {
    const PipeNetwork *pipe = &writer->world->pipes.items[index];
    put_whole_member(writer->out, TAG_INDEX, index);
    put_plain_members(writer->out, &pipe_members, pipe);
    put_contents_member(writer->out, &writer->world->atmospheres, pipe->atmosphere);
    return true;
}

void take_pipe(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = world->pipes.count;
    restorer_check_index(restorer, index);
    list_push(&world->pipes, (PipeNetwork){0});
    PipeNetwork *pipe = &world->pipes.items[index];
    take_plain_members(restorer, &pipe_members, pipe);
    if (!restorer_check_name(restorer, pipe->name)) return;
    name_add(world, NAMED_PIPE, index);
    pipe->atmosphere = world_create_atmosphere(world, pipe->declared_volume_l + pipe->piece_volume_l, false);
    take_contents_member(restorer, pipe->atmosphere);
}

bool put_cable(RecordWriter *writer, uint32_t index) {
    put_whole_member(writer->out, TAG_INDEX, index);
    put_plain_members(writer->out, &cable_members, &writer->world->cables.items[index]);
    return true;
}

void take_cable(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = restorer->cable_count;
    restorer->cable_count++;
    restorer_check_index(restorer, index);
    if (index) {
        list_push(&world->cables, (CableNetwork){0});
    } else {
        // Every world starts with the first.
        name_remove(world, world->cables.items[0].name);
        free(world->cables.items[0].name);
    }
    take_plain_members(restorer, &cable_members, &world->cables.items[index]);
    if (restorer_check_name(restorer, world->cables.items[index].name)) name_add(world, NAMED_CABLE, index);
}

bool put_rocket(RecordWriter *writer, uint32_t index) {
    put_whole_member(writer->out, TAG_INDEX, index);
    put_plain_members(writer->out, &rocket_members, &writer->world->rockets.items[index]);
    return true;
}

void take_rocket(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = world->rockets.count;
    restorer_check_index(restorer, index);
    list_push(&world->rockets, (Rocket){0});
    take_plain_members(restorer, &rocket_members, &world->rockets.items[index]);
    if (restorer_check_name(restorer, world->rockets.items[index].name)) name_add(world, NAMED_ROCKET, index);
}
