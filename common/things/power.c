#include "common/things/power.h"

#include "common/things/structure.h"
#include "common/things/write_notices.h"
#include "common/world/names.h"

#include <math.h>

#define LOAD_PER_W 1e7

void cable_network_add(World *world, const char *name, double supply_w) {
    CableNetwork cable = {.name = copy_string(name), .supply_w = supply_w};
    for (size_t i = 0; i < COUNT_OF(cable.channels); i++) cable.channels[i] = NAN;
    list_push(&world->cables, cable);
    name_add(world, NAMED_CABLE, world->cables.count - 1);
}

static bool is_cut_off(const World *world, const Thing *thing) {
    return world->off_cuts_power && type_draws_power(thing->type) && !thing->on;
}

static int64_t load_of(const World *world, const Thing *thing) {
    const ThingType *type = thing->type;
    if (!type_draws_power(type) || is_cut_off(world, thing)) return 0;
    return type->draws_while_off || (thing->on && thing_is_finished(thing)) ? llrint(thing->draw_w * LOAD_PER_W) : 0;
}

static void unsettle(World *world, uint32_t cable) {
    if (!world->cables.items[cable].unsettled) list_push(&world->unsettled_cables, cable);
    world->cables.items[cable].unsettled = true;
}

static bool is_short(const CableNetwork *cable) { return cable->supply_w <= (double)cable->load / LOAD_PER_W; }

static void set_load(World *world, Thing *thing, int64_t load) {
    if (thing->cable == NO_ID || load == thing->load) return;
    CableNetwork *cable = &world->cables.items[thing->cable];
    const bool was_short = is_short(cable);
    cable->load += load - thing->load;
    if (was_short != is_short(cable)) cable->overloaded_by = was_short ? (WriteOrigin){0} : current_origin(world);
    thing->load = load;
    unsettle(world, thing->cable);
}

static bool is_due_power(const World *world, const Thing *thing) {
    return thing->cable != NO_ID && world->cables.items[thing->cable].powered && !is_cut_off(world, thing);
}

static void settle_thing(World *world, Thing *thing) {
    if (thing->powered == is_due_power(world, thing)) return;
    thing->powered = !thing->powered;
    thing_changed(world, thing);
    structure_refresh(world, thing);
}

static void account_for(World *world, Thing *thing) {
    set_load(world, thing, load_of(world, thing));
    if (thing->powered != is_due_power(world, thing)) list_push(&world->things.unsettled, thing->index);
}

void power_update(World *world, Thing *thing) {
    // Power is lost at the moment of the write, and regained only when it is next settled.
    if (is_cut_off(world, thing)) settle_thing(world, thing);
    account_for(world, thing);
    thing_changed(world, thing);
}

void power_disconnect(World *world, Thing *thing) { set_load(world, thing, 0); }

void power_set_supply(World *world, uint32_t cable, double supply_w) {
    world->cables.items[cable].supply_w = supply_w;
    mark_changed(&world->changes, CHANGED_CABLE, cable);
    unsettle(world, cable);
}

static void notice_shortage(World *world, uint32_t index) {
    static const char code[] = "short_of_power";
    const CableNetwork *cable = &world->cables.items[index];
    if (!cable->load || !notice_is_new(&world->notices, code, index)) return;
    Text since = {0};
    text_printf(&since, "%s", cable->overloaded_by.housing.serial ? " since a write by " : "");
    if (since.count) append_origin(world, cable->overloaded_by, &since);
    notice_add(&world->notices, world->tick, code,
               "cable network \"%s\" is short of power%s: its Supply of %.10g W is not above its Demand of %.10g W, so "
               "nothing on it is powered",
               cable->name, since.items, cable->supply_w, cable->demand_w);
    list_free(&since);
}

static void settle_cable(World *world, uint32_t index) {
    CableNetwork *cable = &world->cables.items[index];
    const bool was_powered = cable->powered;
    cable->unsettled = false;
    cable->demand_w = (double)cable->load / LOAD_PER_W;
    cable->powered = !is_short(cable);
    if (!cable->powered) notice_shortage(world, index);
    mark_changed(&world->changes, CHANGED_CABLE, index);
    for (uint32_t i = 0; cable->powered != was_powered && i < cable->devices.count; i++)
        settle_thing(world, thing_at(&world->things, cable->devices.items[i]));
}

void power_settle(World *world) {
    for (uint32_t i = 0; i < world->unsettled_cables.count; i++) settle_cable(world, world->unsettled_cables.items[i]);
    world->unsettled_cables.count = 0;
    // A slot that has since been freed has no cable, and so stays unpowered.
    for (uint32_t i = 0; i < world->things.unsettled.count; i++) {
        Thing *thing = thing_at(&world->things, world->things.unsettled.items[i]);
        settle_thing(world, thing);
    }
    world->things.unsettled.count = 0;
}

void power_update_draws(World *world) {
    for (uint32_t i = 0; !world->things.draws_are_current && i < world->things.with_changing_draw.count; i++) {
        Thing *thing = thing_at(&world->things, world->things.with_changing_draw.items[i]);
        thing->type->update_draw(world, thing);
    }
    world->things.draws_are_current = true;
    power_settle(world);
}

void power_rebuild(World *world) {
    world->things.unsettled.count = 0;
    for (uint32_t index = 0; index < world->cables.count; index++) {
        CableNetwork *cable = &world->cables.items[index];
        cable->load = 0;
        unsettle(world, index);
        for (uint32_t i = 0; i < cable->devices.count; i++) {
            Thing *thing = thing_at(&world->things, cable->devices.items[i]);
            thing->load = 0;
            account_for(world, thing);
        }
    }
}
