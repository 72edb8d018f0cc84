#include "common/things/structure.h"

#include "common/things/enlist.h"
#include "common/world/indoors.h"

bool can_air_pass(const Thing *thing) {
    return thing->type->can_air_pass ? thing->type->can_air_pass(thing) : structure_can_air_pass(thing);
}

Thing plain_structure(const World *world, MountId mount) {
    const Structure structure = structure_at(&world->grid, mount);
    Thing thing = thing_blank(NO_ID);
    if (structure) thing_take_type(world, &thing, structure_kind(structure));
    thing.build_state = (int8_t)structure_build_state(structure);
    thing.at = place_coord(&world->grid, mount_place(mount));
    thing.face = mount_of(mount) == MOUNT_CENTRE ? 0 : (uint8_t)(mount_of(mount) * 2);
    thing.mount = mount;
    thing.health = FULL_HEALTH;
    return thing;
}

Thing *structure_promote(World *world, MountId mount) {
    Thing *thing = thing_allocate(&world->things);
    const uint32_t index = thing->index;
    *thing = plain_structure(world, mount);
    thing->index = index;
    world->things.last_serial++;
    thing->serial = world->things.last_serial;
    thing_enlist(world, thing);
    structure_refresh(world, thing);
    return thing;
}

// A room counts a cell with no atmosphere as planet, so its total changes when such a cell is filled or freed.
static void book_sample(World *world, Place place, double sign) {
    const Holder room = holder_of_place(&world->grid, place);
    if (holder_kind(room) != HOLDER_ROOM || !place_can_contain_atmos(&world->grid, place)) return;
    Sample sample;
    sample_global_atmosphere(world, place_coord(&world->grid, place), &sample);
    book_gas(&world->books, HOLDER_OUTDOORS, room, (Via){mount_id(place, MOUNT_CENTRE), 0}, gas_species(&sample.gas),
             &sample.gas, sign);
}

static void vacate(World *world, Place place) {
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    if (!world->loading && cell == NO_ID) book_sample(world, place, -1);
    if (cell == NO_ID) return;
    const unsigned open = world->loading ? 0 : open_faces(&world->grid, place);
    int parts = __builtin_popcount(open);
    FOR_EACH_BIT (face, open) {
        const End neighbour = end_of_place(world, grid_make_step(&world->grid, place, (Face)face));
        transfer_fraction(world, end_of_cell(world, cell), neighbour, MATTER_ALL, 1.0 / parts,
                          via_face(&world->grid, place, (Face)face));
        parts--;
    }
    transfer_outside(world, end_of_cell(world, cell), HOLDER_DISCARDED, MATTER_ALL, 1,
                     (Via){mount_id(place, MOUNT_CENTRE), 0});
    cell_destroy(world, cell);
}

static void refill(World *world, Place place) {
    // Filling it from the planet would let a frame, built and taken down, bring gas into a sealed room.
    if (place_atmosphere(&world->grid, place) == NO_ID && indoors_encloses_freed(world, place))
        cell_create(world, place);
    else
        book_sample(world, place, 1);
}

static void put(World *world, MountId mount, Structure structure, bool airtight) {
    const Place place = mount_place(mount);
    const bool was_airtight = place_block(&world->grid, place)->airtight[mount_of(mount)] & place_bit(place);
    const bool moves_gas = mount_of(mount) == MOUNT_CENTRE && airtight != was_airtight && run_simulation(world);
    if (moves_gas && airtight) vacate(world, place);
    geometry_put(world, mount, structure, airtight);
    if (moves_gas && !airtight && !world->loading) refill(world, place);
}

void structure_refresh(World *world, const Thing *thing) {
    if (thing->mount == NO_ID) return;
    const Structure structure = structure_pack(world->types, thing->kind, thing->build_state, thing->serial != 0);
    put(world, thing->mount, structure, !can_air_pass(thing));
}

void structure_clear(World *world, MountId mount) { put(world, mount, 0, false); }

static void book_into_room(World *world, const Thing *module, double sign) {
    Gas gas;
    atmosphere_read(&world->atmospheres, module->atmosphere, &gas);
    book_gas(&world->books, holder(HOLDER_THING, module->index), thing_end(world, module).holder, VIA_NOTHING,
             gas_species(&gas), &gas, sign);
}

void cabin_mount(World *world, Thing *module) {
    const MountId mount = mount_id(thing_place(world, module), MOUNT_CENTRE);
    if (structure_at(&world->grid, mount)) return;
    module->mount = mount;
    id_map_put(&world->things.by_mount, mount, module->index);
    structure_refresh(world, module);
    book_into_room(world, module, 1);
}

void cabin_unmount(World *world, Thing *module) {
    if (module->mount == NO_ID) return;
    book_into_room(world, module, -1);
    structure_clear(world, module->mount);
    id_map_remove(&world->things.by_mount, module->mount);
    module->mount = NO_ID;
}
