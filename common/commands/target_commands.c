#include "common/commands/target_commands.h"

#include "common/ic10/housing.h"
#include "common/questions/inspect.h"
#include "common/thermo/breaking.h"
#include "common/thermo/fire.h"
#include "common/things/holding_keys.h"
#include "common/things/logic.h"
#include "common/things/power.h"
#include "common/things/pressing.h"
#include "common/things/reagents.h"
#include "common/things/slots.h"
#include "common/things/spawn.h"
#include "common/things/structure.h"
#include "common/things/target.h"
#include "common/world/empty_blocks.h"

#include <math.h>
#include <string.h>

static bool refuse(const World *world, Target target, const char *action, Error *error) {
    return failure(error, ERROR_BAD_REQUEST, "a %s cannot be %s", target_kind_word(world, target), action);
}

static bool set_reagent(World *world, Target target, Field field, double amount, Error *error) {
    ReagentMode mode = REAGENT_CONTENTS;
    if (!reagent_mode_of_field(field, &mode, error)) return false;
    if (amount < 0) return failure(error, ERROR_BAD_REQUEST, "%s cannot be negative", field_table[field].name);
    Thing *thing = thing_at(&world->things, target.index);
    holdings_put_reagent(&thing->holdings, (int32_t)target.part, mode, amount);
    thing_changed(world, thing);
    return true;
}

bool target_set(World *world, Target target, Field field, double value, Error *error) {
    if (!check_authority(world, error)) return false;
    if (!isfinite(value))
        return failure(error, ERROR_BAD_REQUEST, "%s must be a finite number", field_table[field].name);
    if (target.kind == TARGET_CABLE && field == FIELD_Supply) {
        if (value < 0) return failure(error, ERROR_BAD_REQUEST, "Supply cannot be negative");
        power_set_supply(world, target.index, value);
        return true;
    }
    if (target.kind == TARGET_REAGENT) return set_reagent(world, target, field, value, error);
    if (target.kind == TARGET_SLOT)
        return slot_set(world, thing_at(&world->things, target.index), target.part, field, value, error);
    if (target.kind == TARGET_ROCKET && field == FIELD_State) {
        if (value != trunc(value) || value < ROCKET_ON_LAUNCH_MOUNT || value > ROCKET_LANDING)
            return failure(error, ERROR_BAD_REQUEST,
                           "State is OnLaunchMount (1), Launching (2), InSpace (3) or Landing (4)");
        world->rockets.items[target.index].state = (RocketState)value;
        mark_changed(&world->changes, CHANGED_ROCKET, target.index);
        return true;
    }
    Thing plain;
    Thing *thing = target_thing(world, target, &plain);
    if (thing && thing_set(world, thing, field, value)) return true;
    return target_get(world, target, field, &value, error) &&
           failure(error, ERROR_BAD_REQUEST, "a %s's %s is read-only", target_kind_word(world, target),
                   field_table[field].name);
}

bool target_press(World *world, Target target, Error *error) {
    if (!check_authority(world, error)) return false;
    Thing plain;
    Thing *thing = target_thing(world, target, &plain);
    if (!thing || !thing->type->press) return refuse(world, target, "pressed", error);
    thing_press(world, thing);
    return true;
}

static void inject_at(World *world, Place place, const GasSpec *spec) {
    const Gas gas = crew_module_at(world, place) ? gas_from_spec(spec, CELL_VOLUME_L, &world->planet)
                                                 : gas_for_place(world, spec, place);
    transfer_inject(world, end_of_place(world, place), &gas);
}

// Whether the cell has an atmosphere, or can be given one.
static bool check_cell(World *world, Coord at, Error *error) {
    if (!can_contain_atmos(&world->grid, at))
        return failure(error, ERROR_BAD_REQUEST, "cell/%d/%d/%d cannot contain atmosphere", at.x, at.y, at.z);
    const Place found = grid_find(&world->grid, at);
    const bool is_new =
        place_atmosphere(&world->grid, found) == NO_ID && !(found != NO_ID && crew_module_at(world, found));
    return !is_new || (cells_check_limit(world, 1, NULL, error) && blocks_check_limit(world, 1, NULL, error));
}

static bool check_room(const World *world, const Room *room, Error *error) {
    uint64_t missing = 0;
    for (uint32_t i = 0; i < room->count; i++) missing += place_atmosphere(&world->grid, room->places[i]) == NO_ID;
    return !missing || cells_check_limit(world, missing, NULL, error);
}

// Absent unless the target is a network or has a vessel.
static End end_of_target(const World *world, Target target) {
    if (target.kind == TARGET_PIPE) return end_of_pipe(world, target.index);
    if (target.kind == TARGET_THING) return thing_end(world, thing_at(&world->things, target.index));
    return (End){NO_ID, HOLDER_DISCARDED};
}

static bool inject_cell(World *world, Coord at, const GasSpec *spec, Error *error) {
    if (!check_cell(world, at, error)) return false;
    inject_at(world, grid_make(&world->grid, at), spec);
    return true;
}

// A whole cell below space, so that every such place gets the same gas.
static bool is_usual_place(const Grid *grid, Place place) {
    return block_cell_volume_l(place_block(grid, place), place_slot(place)) == CELL_VOLUME_L &&
           place_coord(grid, place).y < SPACE_HEIGHT;
}

static bool inject_room(World *world, const Room *room, const GasSpec *spec, Error *error) {
    if (!check_room(world, room, error)) return false;
    const Gas usual = gas_from_spec(spec, CELL_VOLUME_L, &world->planet);
    for (uint32_t i = 0; i < room->count; i++) {
        if (is_usual_place(&world->grid, room->places[i]))
            transfer_inject(world, end_of_place(world, room->places[i]), &usual);
        else
            inject_at(world, room->places[i], spec);
    }
    return true;
}

bool target_inject(World *world, Target target, const GasSpec *spec, Error *error) {
    if (!check_authority(world, error)) return false;
    if (target.kind == TARGET_CELL || target.kind == TARGET_ROOM) {
        if (!gas_spec_check(spec, CELL_VOLUME_L, error)) return false;
        return target.kind == TARGET_CELL ? inject_cell(world, target.at, spec, error)
                                          : inject_room(world, &world->rooms.items[target.index], spec, error);
    }
    const End end = end_of_target(world, target);
    if (end.atmosphere == NO_ID)
        return refuse(world, target, target.kind == TARGET_PIPE ? "given gas while its volume is 0" : "given gas",
                      error);
    const double volume_l = world->atmospheres.volumes[end.atmosphere].total_l;
    if (!gas_spec_check(spec, volume_l, error)) return false;
    const Gas gas = gas_from_spec(spec, volume_l, &world->planet);
    transfer_inject(world, end, &gas);
    return true;
}

static void spark_at(World *world, Place place) {
    if (world->rules.fire) spark(world, end_of_place(world, place));
}

bool target_spark(World *world, Target target, Error *error) {
    if (!check_authority(world, error)) return false;
    if (target.kind == TARGET_CELL) {
        if (!check_cell(world, target.at, error)) return false;
        spark_at(world, grid_make(&world->grid, target.at));
    } else if (target.kind == TARGET_ROOM) {
        const Room *room = &world->rooms.items[target.index];
        if (!check_room(world, room, error)) return false;
        for (uint32_t i = 0; i < room->count; i++) spark_at(world, room->places[i]);
    } else {
        const End end = end_of_target(world, target);
        if (end.atmosphere == NO_ID)
            return refuse(world, target, target.kind == TARGET_PIPE ? "sparked while its volume is 0" : "sparked",
                          error);
        spark(world, end);
    }
    return true;
}

static void remove_thing(World *world, Thing *thing) {
    if (thing->serial)
        thing_remove(world, thing);
    else
        structure_clear(world, thing->mount);
}

bool target_insert(World *world, Target target, const Value *description, Error *error) {
    if (!check_authority(world, error)) return false;
    if (target.kind != TARGET_SLOT) return refuse(world, target, "given an item; name a slot, as NAME/slot/0", error);
    Thing *holder = thing_at(&world->things, target.index);
    const SlotClass slot_class = slot_class_of(holder->type, holder->prefab_info, target.part);
    Item *item = read_item(description, holder->type, slot_class, error);
    if (item) slot_insert(world, holder, target.part, item);
    return item != NULL;
}

static bool remove_item(World *world, Thing *holder, uint32_t slot, Error *error) {
    if (!slot_item(holder, slot)) return failure(error, ERROR_NOT_FOUND, "slot %u holds no item", slot);
    slot_empty(world, holder, slot);
    return true;
}

bool target_remove(World *world, Target target, Error *error) {
    if (!check_authority(world, error)) return false;
    if (target.kind == TARGET_SLOT)
        return remove_item(world, thing_at(&world->things, target.index), target.part, error);
    Thing plain;
    Thing *thing = target_thing(world, target, &plain);
    if (!thing && target.kind == TARGET_CELL)
        return failure(error, ERROR_NOT_FOUND, "no frame or crew module stands in that cell");
    if (!thing) return refuse(world, target, "removed", error);
    remove_thing(world, thing);
    return true;
}

bool target_damage(World *world, Target target, double amount, Error *error) {
    if (!check_authority(world, error)) return false;
    if (!isfinite(amount) || amount < 0) return failure(error, ERROR_BAD_REQUEST, "damage is a finite number from 0");
    Thing plain;
    Thing *thing = target_thing(world, target, &plain);
    if (thing && type_can_burst(thing->type)) {
        if (amount > 0) thing_harm(world, thing, amount, (Harm){.kind = HARM_COMMAND});
        network_pieces_changed(world, thing); // it may now be the next victim
        remove_broken_things(world);
        return true;
    }
    if (!thing || !type_is_structure(thing->type)) return refuse(world, target, "damaged", error);
    if (thing->type->indestructible || amount == 0) return true;
    if (amount >= thing->health) {
        remove_thing(world, thing);
        return true;
    }
    if (!thing->serial && world->things.count >= MAX_THINGS)
        return failure(error, ERROR_LIMIT, "a damaged structure counts as a thing, and a world holds at most %d",
                       MAX_THINGS);
    if (!thing->serial) thing = structure_promote(world, thing->mount);
    thing->health -= amount;
    thing_changed(world, thing);
    return true;
}

static Thing *find_housing(World *world, Target target, Error *error) {
    Thing *thing = target.kind == TARGET_THING ? thing_at(&world->things, target.index) : NULL;
    if (thing && type_holds_chip(thing->type)) return thing;
    refuse(world, target, "programmed; it holds no chip", error);
    return NULL;
}

bool target_repair(World *world, Target target, Error *error) {
    if (!check_authority(world, error)) return false;
    if (target.kind != TARGET_CABLE) return refuse(world, target, "repaired", error);
    power_set_fault(world, target.index, CABLE_WHOLE);
    return true;
}

bool target_program(World *world, Target target, const char *source, Error *error) {
    if (!check_authority(world, error)) return false;
    Thing *housing = find_housing(world, target, error);
    return housing && housing_program(world, housing, source, NULL, error);
}

// Many clients' decoders drop a byte-order mark, so they could never send one back.
static const char *after_byte_order_mark(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

bool target_holds_script(World *world, Target target, const char *source, Error *error) {
    const Thing *housing = find_housing(world, target, error);
    if (!housing) return false;
    const char *held = housing_source(housing);
    if (strcmp(after_byte_order_mark(held ? held : ""), after_byte_order_mark(source)) == 0) return true;
    return failure(error, ERROR_CONFLICT, "the housing holds another script than the one that this was to replace");
}
