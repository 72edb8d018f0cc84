// The record of a thing: its members, any atmosphere of its own, and what its type keeps beside them.
#include "common/state/device_records.h"
#include "common/state/members.h"
#include "common/things/spawn.h"
#include "common/world/names.h"

bool put_thing(RecordWriter *writer, uint32_t index) {
    const World *world = writer->world;
    const Thing *thing = thing_at(&world->things, index);
    if (!thing->serial) return false;
    put_members(writer->out, &thing_members, thing);
    put_whole(writer->out, thing->mount != NO_ID);
    if (thing->atmosphere != NO_ID) {
        put_double(writer->out, world->atmospheres.volumes[thing->atmosphere].total_l);
        put_contents(writer->out, &world->atmospheres, thing->atmosphere);
    }
    put_device_state(writer, thing);
    return true;
}

static bool is_among(uint32_t id, uint32_t count) { return id == NO_ID || id < count; }

static bool suits_its_type(const World *world, const Thing *thing) {
    const ThingType *type = thing_type(thing);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (!is_among(thing->pipes[port], world->pipes.count)) return false;
    return is_among(thing->cable, type->is_device ? world->cables.count : 0) &&
           is_among(thing->rocket, type->keys & KEY_ROCKET ? world->rockets.count : 0) &&
           thing->build_state <= type->finished_state && (thing->pool_slot != NO_ID) == type->registers &&
           (thing->reference_id || !type->registers);
}

static bool is_new(const Restorer *restorer, const Thing *thing) {
    const Things *things = &restorer->world->things;
    return thing->serial <= things->last_serial && id_map_get(&restorer->by_serial, thing->serial) == NO_ID &&
           !thing_by_reference_id(things, thing->reference_id) && things->count <= 2 * MAX_THINGS;
}

// The geometry, which came first, must have it there.
static void take_mount(Restorer *restorer, Thing *thing) {
    World *world = restorer->world;
    const ThingType *type = thing_type(thing);
    if (!take_whole(&restorer->in, type->stands != STANDS_ANYWHERE)) {
        reader_require(&restorer->in, type->stands == STANDS_ANYWHERE || thing->kind == THING_CREW_MODULE,
                       "a structure has no mount");
        return;
    }
    const MountId mount = type->stands == STANDS_ON_FACE ? mount_make_face(&world->grid, thing->at, thing->face)
                                                         : mount_id(thing_place(world, thing), MOUNT_CENTRE);
    const uint8_t expected = structure_byte(thing->kind, thing->build_state) | STRUCTURE_IS_THING;
    if (!reader_require(&restorer->in,
                        structure_at(&world->grid, mount) == expected && !thing_in_mount(&world->things, mount),
                        "a thing is not in its mount"))
        return;
    thing->mount = mount;
    restorer->mounted_things--;
}

static void take_atmosphere(Restorer *restorer, Thing *thing) {
    const double volume_l = take_double(&restorer->in);
    if (!reader_require(&restorer->in, volume_l > 0 && volume_l <= MAX_VOLUME_L, "a volume is out of range")) return;
    thing->atmosphere = world_create_atmosphere(restorer->world, volume_l, false);
    take_contents(&restorer->in, &restorer->world->atmospheres, thing->atmosphere);
}

void take_thing(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    Thing *thing = thing_allocate(&world->things);
    take_members(in, &thing_members, thing);
    if (in->problem || !reader_require(in, suits_its_type(world, thing), "a thing does not suit its type") ||
        !reader_require(in, is_new(restorer, thing), "a thing is repeated") ||
        (thing->name && !restorer_check_name(restorer, thing->name)))
        return;
    take_mount(restorer, thing);
    if (thing_type(thing)->own_volume_l > 0) take_atmosphere(restorer, thing);
    take_device_state(restorer, thing);
    if (in->problem) return;
    id_map_put(&restorer->by_serial, thing->serial, thing->index);
    thing_enlist(world, thing);
}

// The first slot is kept empty while restoring.
ThingRef restorer_find_thing(const Restorer *restorer, uint32_t serial) {
    const uint32_t index = id_map_get(&restorer->by_serial, serial);
    return (ThingRef){index == NO_ID ? 0 : index, serial};
}

static void join_pool(Restorer *restorer, const Thing *thing) {
    IdList *members = &restorer->world->pool.members;
    if (reader_require(&restorer->in, thing->pool_slot < members->count && !members->items[thing->pool_slot],
                       "the pool is not dense"))
        members->items[thing->pool_slot] = pool_item(thing);
}

void restorer_link_things(Restorer *restorer) {
    Things *things = &restorer->world->things;
    for (uint32_t index = 1; index < things->slots; index++)
        if (thing_type(thing_at(things, index))->registers) list_push(&restorer->world->pool.members, 0);
    for (uint32_t index = 1; index < things->slots; index++) {
        Thing *thing = thing_at(things, index);
        if (thing_type(thing)->registers) join_pool(restorer, thing);
        link_device_state(restorer, thing);
        thing->partner = restorer_find_thing(restorer, thing->partner.serial);
        thing->crew_module = restorer_find_thing(restorer, thing->crew_module.serial);
        const Thing *module = thing_of(things, thing->crew_module);
        reader_require(&restorer->in, !module || module->kind == THING_CREW_MODULE, "a vent's crew module is not one");
    }
    thing_free(things, thing_at(things, 0));
}
