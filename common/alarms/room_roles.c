#include "common/alarms/room_roles.h"

typedef struct {
    uint32_t doors;
    bool has_vent, has_console_vent, has_tray, has_person;
} Contents;

static bool is_powered_vent(const Thing *thing) {
    return thing->type->traits & TRAIT(VENT) && type_draws_power(thing->type);
}

// The entry after the last room's stands for everywhere else.
static Contents *contents_at(const World *world, Contents *rooms, Coord at) {
    const Place place = grid_find(&world->grid, at);
    const Holder around = place == NO_ID ? HOLDER_OUTDOORS : holder_of_place(&world->grid, place);
    return &rooms[holder_kind(around) == HOLDER_ROOM ? holder_index(around) : world->rooms.count];
}

static void count_door(const World *world, Contents *rooms, const Thing *door) {
    Contents *near = contents_at(world, rooms, door->at);
    Contents *far = contents_at(world, rooms, coord_step(door->at, (Face)door->face));
    if (near == far) return;
    near->doors++;
    far->doors++;
}

static void count_console(const World *world, Contents *rooms, const Thing *console) {
    uint32_t count = 0;
    const ThingRef *links = member_references(console, type_find_member(console->type, "links"), &count);
    for (uint32_t i = 0; i < count; i++) {
        const Thing *linked = thing_of(&world->things, links[i]);
        if (linked && is_powered_vent(linked)) contents_at(world, rooms, linked->at)->has_console_vent = true;
    }
}

static void count_thing(const World *world, Contents *rooms, const Thing *thing) {
    const TraitSet traits = thing->type->traits;
    if (traits & TRAIT(DOOR)) count_door(world, rooms, thing);
    if (traits & TRAIT(CONSOLE)) count_console(world, rooms, thing);
    if (is_powered_vent(thing)) contents_at(world, rooms, thing->at)->has_vent = true;
    if (!(traits & TRAIT(LIVING))) return;
    Contents *room = contents_at(world, rooms, thing->at);
    if (type_has_pipe_ports(thing->type))
        room->has_tray = true;
    else
        room->has_person = true;
}

static void update_roles(World *world) {
    if (world->alarms.roles_are_current) return;
    world->alarms.roles_are_current = true;
    Contents *rooms = allocate_zeroed(world->rooms.count + 1, sizeof *rooms);
    for (uint32_t index = 0; index < world->things.slots; index++) {
        const Thing *thing = thing_at(&world->things, index);
        if (thing->serial && thing->rocket == NO_ID) count_thing(world, rooms, thing);
    }
    for (uint32_t index = 0; index < world->rooms.count; index++) {
        Room *room = &world->rooms.items[index];
        const Contents *found = &rooms[index];
        const bool looks_like_airlock = room->count <= MOST_AIRLOCK_CELLS && found->has_vent && found->doors >= 2;
        room->watch.is_airlock = found->has_console_vent || looks_like_airlock;
        room->watch.is_greenhouse = found->has_tray && !found->has_person;
    }
    free(rooms);
}

bool room_is_airlock(World *world, uint32_t room) {
    update_roles(world);
    return world->rooms.items[room].watch.is_airlock;
}

bool room_is_greenhouse(World *world, uint32_t room) {
    update_roles(world);
    return world->rooms.items[room].watch.is_greenhouse;
}
