// A sealed atmosphere that fills one cell.
#include "common/things/structure.h"

static void book_into_room(World *world, const Thing *module, double sign) {
    book_flow(&world->books, holder(HOLDER_THING, module->index), thing_end(world, module).holder, VIA_NOTHING,
              sign * atmosphere_total_moles(&world->atmospheres, module->atmosphere));
}

void crew_module_mount(World *world, Thing *module) {
    const MountId mount = mount_id(thing_place(world, module), MOUNT_CENTRE);
    if (structure_at(&world->grid, mount)) return;
    module->mount = mount;
    id_map_put(&world->things.by_mount, mount, module->index);
    structure_refresh(world, module);
    book_into_room(world, module, 1);
}

void crew_module_unmount(World *world, Thing *module) {
    if (module->mount == NO_ID) return;
    book_into_room(world, module, -1);
    structure_clear(world, module->mount);
    id_map_remove(&world->things.by_mount, module->mount);
    module->mount = NO_ID;
}

const ThingType crew_module_type = {
    .name = "crew_module",
    .prefab = "StructureCrewModule",
    .stands = STANDS_IN_CENTRE,
    .keys = KEY_GAS | KEY_ROCKET,
    .own_volume_l = CELL_VOLUME_L,
    .fields = (const FieldRule[]){{.field = FIELD_Volume}, {0}},
    .reading_ports = 1 << PORT_OWN,
};
