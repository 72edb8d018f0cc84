// The records of the world as a whole, and of its networks and rockets.
#include "common/state/members.h"
#include "common/state/records.h"
#include "common/world/names.h"

// The name is not hashed: a world is the same world under another file name.
bool put_world(RecordWriter *writer, uint32_t index) {
    (void)index;
    put_members(writer->out, &world_members, writer->world);
    writer->hashed_end = writer->out->count;
    put_text(writer->out, writer->world->name);
    return true;
}

void take_world(Restorer *restorer) {
    World *world = restorer->world = world_create(ROLE_AUTHORITY, &(WorldSpec){0});
    thing_allocate(&world->things); // see restorer_find_thing
    take_members(&restorer->in, &world_members, world);
    free(world->name);
    world->name = take_text(&restorer->in, MAX_NAME_BYTES);
    for (int liquid = GAS_COUNT; liquid < SPECIES_COUNT; liquid++)
        reader_require(&restorer->in, world->planet.moles[liquid] == 0, "the planet holds liquid");
    atmosphere_write(&world->atmospheres, world->planet_atmosphere, &world->planet);
}

bool take_index(ByteReader *in, uint32_t expected) {
    return reader_require(in, take_whole(in, MAX_CELLS) == expected, "a record is missing or repeated");
}

bool put_pipe(RecordWriter *writer, uint32_t index) {
    const PipeNetwork *pipe = &writer->world->pipes.items[index];
    put_whole(writer->out, index);
    put_members(writer->out, &pipe_members, pipe);
    put_contents(writer->out, &writer->world->atmospheres, pipe->atmosphere);
    return true;
}

void take_pipe(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = world->pipes.count;
    take_index(&restorer->in, index);
    list_push(&world->pipes, (PipeNetwork){0});
    PipeNetwork *pipe = &world->pipes.items[index];
    take_members(&restorer->in, &pipe_members, pipe);
    if (!restorer_check_name(restorer, pipe->name)) return;
    name_add(world, NAMED_PIPE, index);
    pipe->atmosphere = world_create_atmosphere(world, pipe->declared_volume_l + pipe->piece_volume_l, false);
    take_contents(&restorer->in, &world->atmospheres, pipe->atmosphere);
}

bool put_cable(RecordWriter *writer, uint32_t index) {
    put_whole(writer->out, index);
    put_members(writer->out, &cable_members, &writer->world->cables.items[index]);
    return true;
}

void take_cable(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = restorer->cable_count++;
    take_index(&restorer->in, index);
    if (index) {
        list_push(&world->cables, (CableNetwork){0});
    } else {
        // Every world starts with the first.
        name_remove(world, world->cables.items[0].name);
        free(world->cables.items[0].name);
    }
    take_members(&restorer->in, &cable_members, &world->cables.items[index]);
    if (restorer_check_name(restorer, world->cables.items[index].name)) name_add(world, NAMED_CABLE, index);
}

bool put_rocket(RecordWriter *writer, uint32_t index) {
    put_whole(writer->out, index);
    put_members(writer->out, &rocket_members, &writer->world->rockets.items[index]);
    return true;
}

void take_rocket(Restorer *restorer) {
    World *world = restorer->world;
    const uint32_t index = world->rockets.count;
    take_index(&restorer->in, index);
    list_push(&world->rockets, (Rocket){0});
    take_members(&restorer->in, &rocket_members, &world->rockets.items[index]);
    if (restorer_check_name(restorer, world->rockets.items[index].name)) name_add(world, NAMED_ROCKET, index);
}
