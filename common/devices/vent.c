#include "common/devices/vent.h"

#include "common/devices/arm_dock.h"
#include "common/things/rocket.h"

bool type_is_cabin(const ThingType *type) { return type->traits & TRAIT(CABIN); }

void vent_look_for_crew_module(World *world, Thing *vent) {
    const Thing *module = crew_module_at(world, thing_place(world, vent));
    if (!module) return;
    vent_of(vent)->crew_module = thing_ref(module);
    thing_changed(world, vent);
}

static const Thing *cached_crew_module(World *world, Thing *vent) {
    if (!vent_of(vent)->crew_module.serial) return NULL;
    const Thing *module = thing_of(&world->things, vent_of(vent)->crew_module);
    if (module && coord_equal(thing_coord(world, module), thing_coord(world, vent))) return module;
    vent_of(vent)->crew_module = (ThingRef){0};
    thing_changed(world, vent);
    return NULL;
}

// The common case, in which none of the exceptions below can apply. Such a cell need not be cloned either, as
// cloning an indoor cell within a tick changes nothing.
static bool is_plainly_indoors(const World *world, const Thing *vent, Place place) {
    const Block *block = place_block(&world->grid, place);
    return !vent_of(vent)->crew_module.serial && !vent_of(vent)->arm_dock.serial &&
           block_clear_cells(block) & block->indoors & block->present & place_bit(place);
}

End vent_working_end(World *world, Thing *vent) {
    const End stopped = {NO_ID, HOLDER_DISCARDED};
    // In flight, the rocket has already cleared the vent's place, so this registers it at the cell where it now is.
    const Place place = vent->place != NO_ID ? vent->place : thing_place(world, vent);
    if (is_plainly_indoors(world, vent, place))
        return (End){place_atmosphere(&world->grid, place), holder_of_place(&world->grid, place)};
    if (!place_can_contain_atmos(&world->grid, place)) return stopped;
    const Thing *module = cached_crew_module(world, vent);
    if (!module && !(vent->rocket != NO_ID && rocket_is_in_flight(&world->rockets.items[vent->rocket]))) {
        vent_look_for_crew_module(world, vent);
        module = thing_of(&world->things, vent_of(vent)->crew_module);
    }
    const Thing *dock = thing_of(&world->things, vent_of(vent)->arm_dock);
    if (dock && arm_dock_is_down(dock)) return stopped;
    return module ? thing_end(world, module) : end_of_cell(world, clone_global_atmosphere(world, place, NULL));
}
