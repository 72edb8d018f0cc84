#include "common/build/build.h"

#include "common/alarms/room_alarms.h"
#include "common/devices/catalogue.h"
#include "common/things/enlist.h"
#include "common/things/power.h"
#include "common/things/spawn.h"
#include "common/world/empty_blocks.h"
#include "common/world/gathering.h"
#include "common/world/indoors.h"
#include "common/world/names.h"

#include <math.h>
#include <string.h>

typedef struct {
    Coord least, most;
} Box;

static int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

static bool box_between(Coord from, Coord to, Box *box, Error *error) {
    *box = (Box){{lesser(from.x, to.x), lesser(from.y, to.y), lesser(from.z, to.z)},
                 {greater(from.x, to.x), greater(from.y, to.y), greater(from.z, to.z)}};
    return coord_check(from, "from", error) && coord_check(to, "to", error);
}

// In cells, or with a shift of 2, in blocks.
static uint64_t box_size(Box box, int shift) {
    return (uint64_t)((box.most.x >> shift) - (box.least.x >> shift) + 1) *
           (uint64_t)((box.most.y >> shift) - (box.least.y >> shift) + 1) *
           (uint64_t)((box.most.z >> shift) - (box.least.z >> shift) + 1);
}

// `bits` repeated for each of a block's four layers along one axis that lies between `least` and `most`.
static uint64_t repeat_within(uint64_t bits, unsigned stride, int32_t origin, int32_t least, int32_t most) {
    uint64_t repeated = 0;
    for (int32_t i = 0; i < BLOCK_SIDE; i++)
        if (origin + i >= least && origin + i <= most) repeated |= bits << (unsigned)i * stride;
    return repeated;
}

bool build_solid(Builder *builder, Coord from, Coord to, Error *error) {
    World *world = builder->world;
    Box box;
    if (!box_between(from, to, &box, error)) return false;
    // Overlapping boxes count each time, which bounds the work as well as the memory.
    builder->solid_block_count += box_size(box, 2);
    if (builder->solid_block_count > MAX_BLOCKS)
        return failure_at_key(error, ERROR_LIMIT, "to",
                              "solids can reach into at most %d blocks of 4 x 4 x 4 cells, counting each solid's own",
                              MAX_BLOCKS);
    const Coord first = block_origin(box.least);
    for (int32_t z = first.z; z <= box.most.z; z += BLOCK_SIDE)
        for (int32_t y = first.y; y <= box.most.y; y += BLOCK_SIDE)
            for (int32_t x = first.x; x <= box.most.x; x += BLOCK_SIDE) {
                const uint64_t row = repeat_within(1, 1, x, box.least.x, box.most.x);
                const uint64_t layer = repeat_within(row, 4, y, box.least.y, box.most.y);
                const Place place = grid_make(&world->grid, (Coord){x, y, z});
                place_block(&world->grid, place)->solid |= repeat_within(layer, 16, z, box.least.z, box.most.z);
            }
    return true;
}

static bool add_room_cell(World *world, Room *room, Coord at, const char *key, Error *error) {
    const uint32_t index = (uint32_t)(room - world->rooms.items);
    const Place place = grid_make(&world->grid, at);
    Block *block = place_block(&world->grid, place);
    const uint32_t owner = block->rooms[place_slot(place)];
    if (owner == index) return true;
    if (owner != NO_ID)
        return failure_at_key(error, ERROR_BAD_REQUEST, key, "room \"%s\" overlaps room \"%s\" at [%d, %d, %d]",
                              room->name, world->rooms.items[owner].name, at.x, at.y, at.z);
    block->rooms[place_slot(place)] = index;
    block->in_room |= place_bit(place);
    room->places[room->count++] = place;
    return blocks_check_limit(world, 0, key, error);
}

static bool add_room_cells(World *world, Room *room, const RoomSpec *spec, Box box, Error *error) {
    for (uint32_t i = 0; spec->cells && i < spec->cell_count; i++)
        if (!coord_check(spec->cells[i], "cells", error) || !add_room_cell(world, room, spec->cells[i], "cells", error))
            return false;
    // A plane of x at a time, as large zones are swept.
    for (int32_t x = box.least.x; !spec->cells && x <= box.most.x; x++)
        for (int32_t y = box.least.y; y <= box.most.y; y++)
            for (int32_t z = box.least.z; z <= box.most.z; z++)
                if (!add_room_cell(world, room, (Coord){x, y, z}, "from", error)) return false;
    return true;
}

static void fill_room(World *world, const Room *room, const GasSpec *spec) {
    AtmosphereId model = NO_ID;
    for (uint32_t i = 0; i < room->count; i++) {
        if (!place_can_contain_atmos(&world->grid, room->places[i])) continue;
        const AtmosphereId id = cell_create(world, room->places[i]);
        if (model != NO_ID && world->cells[model].flags == world->cells[id].flags) {
            atmosphere_copy_gases(&world->atmospheres, id, model, 1);
            continue;
        }
        const Gas gas = gas_for_place(world, spec, room->places[i]);
        atmosphere_write(&world->atmospheres, id, &gas);
        model = world->atmospheres.traits[id] & ATMOSPHERE_WET ? NO_ID : id;
    }
}

static void wall_room(World *world, const Room *room) {
    const Structure wall = structure_pack(world->types, THING_WALL, wall_type.finished_state, false);
    for (uint32_t i = 0; i < room->count; i++) {
        const Place place = room->places[i];
        for (Face face = 0; face < (Face)FACE_COUNT; face++) {
            const Place next = place_step(&world->grid, place, face);
            if (next == NO_ID || holder_of_place(&world->grid, next) != holder_of_place(&world->grid, place))
                geometry_put(world, via_face(&world->grid, place, face).index, wall, true);
        }
    }
}

bool build_room(Builder *builder, const RoomSpec *spec, Error *error) {
    World *world = builder->world;
    Box box = {0};
    if (!name_check_free(world, spec->name, error) || !gas_spec_check(&spec->gas, CELL_VOLUME_L, error)) return false;
    if (!spec->cells && !box_between(spec->from, spec->to, &box, error)) return false;
    const uint64_t size = spec->cells ? spec->cell_count : box_size(box, 0);
    const char *key = spec->cells ? "cells" : "to";
    if (!cells_check_limit(world, world->room_cell_count - world->cell_count + size, key, error)) return false;
    list_push(&world->rooms, (Room){.name = copy_string(spec->name), .places = reallocate(NULL, size, sizeof(Place))});
    list_push(&builder->room_gas_follows_volume, spec->gas.kind != GAS_BY_MOLES);
    name_add(world, NAMED_ROOM, world->rooms.count - 1);
    Room *room = &world->rooms.items[world->rooms.count - 1];
    if (!add_room_cells(world, room, spec, box, error)) return false;
    world->room_cell_count += room->count;
    fill_room(world, room, &spec->gas);
    if (spec->walls) wall_room(world, room);
    return blocks_check_limit(world, 0, key, error);
}

bool build_cell(Builder *builder, Coord at, double volume_l, const GasSpec *gas, Error *error) {
    World *world = builder->world;
    if (!coord_check(at, "at", error) || (gas && !gas_spec_check(gas, volume_l, error))) return false;
    if (!can_contain_atmos(&world->grid, at))
        return failure_at_key(error, ERROR_BAD_REQUEST, "at", "the cell at [%d, %d, %d] is solid", at.x, at.y, at.z);
    Atmospheres *atmospheres = &world->atmospheres;
    const Place place = grid_make(&world->grid, at);
    AtmosphereId id = place_atmosphere(&world->grid, place);
    grid_set_cell_volume(&world->grid, place, volume_l);
    if (id == NO_ID && gas) {
        if (!cells_check_limit(world, 1, "at", error)) return false;
        id = cell_create(world, place);
    }
    if (id == NO_ID) return blocks_check_limit(world, 0, "at", error);
    const Holder owner = holder_of_place(&world->grid, place);
    if (gas) {
        const Gas contents = gas_for_place(world, gas, place);
        atmosphere_write(atmospheres, id, &contents);
    } else if (holder_kind(owner) == HOLDER_ROOM && builder->room_gas_follows_volume.items[holder_index(owner)]) {
        atmosphere_copy_gases(atmospheres, id, id, volume_l / atmospheres->volumes[id].total_l);
    }
    atmosphere_set_volume(atmospheres, id, volume_l);
    return blocks_check_limit(world, 0, "at", error);
}

static bool check_network(const World *world, const char *name, uint32_t count, const char *plural, Error *error) {
    if (count >= MAX_NETWORKS) return failure(error, ERROR_LIMIT, "a world holds at most %d %s", MAX_NETWORKS, plural);
    return name_check_free(world, name, error);
}

bool build_pipe_network(Builder *builder, const char *name, double volume_l, const GasSpec *gas, Error *error) {
    World *world = builder->world;
    if (!check_network(world, name, world->pipes.count, "pipe networks", error)) return false;
    PipeNetwork network = {.declared_volume_l = volume_l};
    if (gas && gas->kind != GAS_VACUUM) {
        if (!gas_spec_check(gas, volume_l, error)) return false;
        list_push(&builder->first_gases, (FirstGas){world->pipes.count, *gas});
    }
    network.name = copy_string(name);
    network.atmosphere = world_create_atmosphere(world, volume_l, false);
    list_push(&world->pipes, network);
    name_add(world, NAMED_PIPE, world->pipes.count - 1);
    return true;
}

void build_mark_for_liquid(Builder *builder) {
    World *world = builder->world;
    world->pipes.items[world->pipes.count - 1].is_for_liquid = true;
}

bool build_cable_network(Builder *builder, const CableSpec *spec, Error *error) {
    World *world = builder->world;
    const bool is_mains = !strcmp(spec->name, "mains") && !builder->mains_declared;
    if (!strcmp(spec->name, "none"))
        return failure_at_key(error, ERROR_BAD_REQUEST, "name",
                              "a cable network cannot be called \"none\", which means no cable");
    if (is_mains) {
        builder->mains_declared = true;
    } else {
        if (!check_network(world, spec->name, world->cables.count, "cable networks", error)) return false;
        cable_network_add(world, spec->name, 0);
    }
    CableNetwork *cable = &world->cables.items[is_mains ? 0 : world->cables.count - 1];
    cable->supply_w = spec->supply_w;
    cable->rating_w = spec->rating_w;
    cable->fuse_w = spec->fuse_w;
    cable->fault = (uint8_t)spec->fault;
    return true;
}

bool build_rocket(Builder *builder, const char *name, RocketState state, int32_t speed, Error *error) {
    World *world = builder->world;
    if (!check_network(world, name, world->rockets.count, "rockets", error)) return false;
    if (speed < 1 || speed > MAX_COORDINATE)
        return failure_at_key(error, ERROR_LIMIT, "speed", "a rocket's speed is 1 to %d cells a tick", MAX_COORDINATE);
    list_push(&world->rockets, (Rocket){.name = copy_string(name), .state = state, .speed = speed});
    name_add(world, NAMED_ROCKET, world->rockets.count - 1);
    return true;
}

void build_raise_rocket(Builder *builder, int32_t altitude) {
    World *world = builder->world;
    world->rockets.items[world->rockets.count - 1].altitude = altitude;
}

static bool was_given(const Builder *builder, MountId mount) {
    return mount / 64 < builder->given_mounts.count && builder->given_mounts.items[mount / 64] >> mount % 64 & 1;
}

bool build_thing(Builder *builder, const ThingSpec *spec, ThingRef *built, Error *error) {
    World *world = builder->world;
    if (spec->type->stands != STANDS_ON_FACE) return world_spawn(world, spec, built, error);
    // Whatever stands on a face that no thing has been given is a room's own wall, which gives way.
    ThingSpec placed = *spec;
    placed.replaces_wall = !was_given(builder, mount_of_face(&world->grid, spec->at, spec->face));
    if (!world_spawn(world, &placed, built, error)) return false;
    const MountId mount = mount_of_face(&world->grid, spec->at, spec->face);
    while (builder->given_mounts.count <= mount / 64) list_push(&builder->given_mounts, 0);
    builder->given_mounts.items[mount / 64] |= 1ULL << mount % 64;
    return true;
}

static bool fill_network(World *world, const FirstGas *first, Error *error) {
    const PipeNetwork *network = &world->pipes.items[first->pipe];
    const double volume_l = world->atmospheres.volumes[network->atmosphere].total_l;
    if (!gas_spec_check(&first->gas, volume_l, error)) return false;
    const Gas gas = gas_from_spec(&first->gas, volume_l, &world->planet);
    if (volume_l == 0 && gas_total_moles(&gas) > 0)
        return failure(error, ERROR_BAD_REQUEST,
                       "pipe network \"%s\" has gas but no volume: give it a volume, a pipe or a vent", network->name);
    atmosphere_write(&world->atmospheres, network->atmosphere, &gas);
    return true;
}

static bool fill_networks(Builder *builder, Error *error) {
    builder->refused_pipe = NO_ID;
    for (uint32_t i = 0; i < builder->first_gases.count; i++) {
        if (fill_network(builder->world, &builder->first_gases.items[i], error)) continue;
        builder->refused_pipe = builder->first_gases.items[i].pipe;
        return false;
    }
    return true;
}

void world_finish_restoring(World *world) {
    assert(world->loading);
    things_sort(world);
    world->loading = false;
    if (!run_simulation(world)) return;
    world_wake_all(world);
    power_rebuild(world);
    zones_rebuild(world);
    for (uint32_t room = 0; room < world->rooms.count; room++) alarms_room_regathered(world, room);
}

bool build_finish(Builder *builder, Error *error) {
    World *world = builder->world;
    things_number(world);
    if (!fill_networks(builder, error)) return false;
    if (run_simulation(world) && !indoors_survey(world))
        return failure(error, ERROR_LIMIT, "with the spaces that it encloses, the world has more than %d cells",
                       MAX_CELLS);
    world_finish_restoring(world);
    if (!run_simulation(world)) return true;
    power_start(world);
    books_open(world);
    rooms_remember_air(world);
    return true;
}

void builder_free(Builder *builder) {
    list_free(&builder->room_gas_follows_volume);
    list_free(&builder->first_gases);
    list_free(&builder->given_mounts);
    *builder = (Builder){0};
}
