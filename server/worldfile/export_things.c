#include "server/worldfile/export_things.h"

#include "common/ic10/housing.h"
#include "common/things/logic.h"

#include <math.h>

static void put_standing(Export *export, const ThingType *type, Coord at, Face face, int build_state,
                         Collection *item) {
    collection_put(item, "at", value_of_coord(at, &export->arena));
    if (type->stands == STANDS_ON_FACE) collection_put_text(item, "face", face_names[face]);
    if (build_state != type->finished_state)
        collection_put_number(item, "build_state", build_state < 0 ? -1 : build_state);
}

static void write_plain_structures(Export *export, const Block *block, Mount mount) {
    static const Face faces[MOUNT_COUNT] = {FACE_PLUS_X, FACE_PLUS_Y, FACE_PLUS_Z};
    FOR_EACH_BIT (slot, block->occupied[mount]) {
        const Structure structure = block->structures[mount][slot];
        if (structure & STRUCTURE_IS_THING) continue;
        const ThingType *type = export->world->types.rows[structure_kind(structure)];
        Collection item = map_in(&export->arena), none = map_in(&export->arena);
        collection_put_text(&item, "type", type->name);
        put_standing(export, type, block_coord(block, slot), faces[mount], structure_build_state(structure), &item);
        export_item(export, &item, &none);
    }
}

static const char *cable_name(const World *world, uint32_t cable) {
    return cable == NO_ID ? "none" : world->cables.items[cable].name;
}

static void put_wiring(Export *export, const Thing *thing, Collection *item) {
    const World *world = export->world;
    if (!type_is_device(thing->type)) return;
    if (thing->power_is_apart || thing->more_data[0] != NO_ID) {
        Collection data = list_in(&export->arena);
        for (int port = 0; port < MAX_DATA_PORTS; port++)
            if (!port || thing_data_cable(thing, port) != NO_ID)
                collection_add(&data, value_of_text(cable_name(world, thing_data_cable(thing, port))));
        collection_put_text(item, "power", cable_name(world, thing_power_cable(thing)));
        collection_put(item, "data", data.value);
    } else if (thing->cable != 0) {
        collection_put_text(item, "cable", cable_name(world, thing->cable));
    }
    if (thing->power_output != NO_ID) collection_put_text(item, "power_output", cable_name(world, thing->power_output));
}

static void put_connections(Export *export, const Thing *thing, Collection *item) {
    const World *world = export->world;
    const ThingType *type = thing->type;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        if (thing->pipes[port] == NO_ID) continue;
        const bool is_waste = port == PORT_OUTPUT2 && type->needs_prefab && thing->prefab_info->flags & PREFAB_WASTE;
        collection_put_text(item, is_waste ? "waste" : type->ports[port].name,
                            world->pipes.items[thing->pipes[port]].name);
    }
    if (thing->rocket != NO_ID) collection_put_text(item, "rocket", world->rockets.items[thing->rocket].name);
    put_wiring(export, thing, item);
}

static void put_fitting(Export *export, const Fitting *fitting, Collection *item) {
    Collection offset = list_in(&export->arena);
    for (size_t axis = 0; axis < COUNT_OF(fitting->offset_cm); axis++)
        collection_add(&offset, value_of_number(fitting->offset_cm[axis] / 100.0));
    if (fitting->offset_cm[0] || fitting->offset_cm[1] || fitting->offset_cm[2])
        collection_put(item, "offset", offset.value);
    for (Face forward = 0; fitting->orientation && forward < (Face)FACE_COUNT; forward++) {
        for (Face up = 0; up < (Face)FACE_COUNT; up++) {
            if (forward / 2 == up / 2 || orientation_of(forward, up) != fitting->orientation) continue;
            collection_put_text(item, "forward", face_names[forward]);
            collection_put_text(item, "up", face_names[up]);
        }
    }
}

static bool is_plain_number(const Member *member) {
    return !member->hooks && (member->storage == STORED_AS_BOOL || member->storage == STORED_AS_INT32 ||
                              member->storage == STORED_AS_DOUBLE);
}

static void put_members(Export *export, const Thing *thing, Collection *item) {
    const ThingType *type = thing->type;
    Collection logic = map_in(&export->arena);
    if (type_draws_power(type) && thing->on != type->starts_on &&
        type_check_set(type, thing->prefab_info, FIELD_On, NULL))
        collection_put_number(&logic, "On", thing->on);
    FOR_EACH_MEMBER (member, type->members) {
        if (!is_plain_number(member) || (member->field == FIELD_On && type_draws_power(type))) continue;
        const double number = member_number(thing, member);
        // Zones are made as the file loads, so whether air passes must be right by then, whatever a door's default.
        const bool decides_air = type->can_air_pass && member->field == FIELD_Open;
        if ((number == member->initial && !decides_air) || !isfinite(number)) continue;
        if (member->is_key && member->storage == STORED_AS_BOOL)
            collection_put(item, member->name, value_of_boolean(number != 0));
        else if (member->is_key && number >= member->least && number <= member->most)
            collection_put_number(item, member->name, number);
        else if (member->field != FIELD_None && type_check_set(type, thing->prefab_info, (Field)member->field, NULL))
            collection_put_number(&logic, member->name, number);
    }
    collection_put_filled(item, "logic", &logic);
}

static void write_thing(Export *export, const Thing *thing, uint32_t built_index) {
    const ThingType *type = thing->type;
    Collection item = map_in(&export->arena), saved = export_saved(export, RECORD_THING, thing->index, built_index);
    collection_put_text(&item, "name", saved_thing_name(thing, &export->arena));
    if (!type->needs_prefab) collection_put_text(&item, "type", type->name);
    collection_put_text(&item, "prefab", thing->prefab);
    if (thing->reference_id) collection_put_number(&item, "id", (double)thing->reference_id);
    collection_put_text(&item, "label", thing->label);
    put_standing(export, type, thing->at, (Face)thing->face, thing->build_state, &item);
    if (type->stands == STANDS_ANYWHERE) put_fitting(export, &thing->fitting, &item);
    put_connections(export, thing, &item);
    if (thing->stated_volume_l && type->ports[PORT_OWN].is_resizable)
        collection_put_number(&item, "volume", thing->stated_volume_l);
    if (thing->atmosphere != NO_ID) {
        if (type->ports[PORT_VESSEL].is_resizable)
            collection_put_number(&item, "volume", export->world->atmospheres.volumes[thing->atmosphere].total_l);
        export_contents(export, thing->atmosphere, &item, &saved);
    }
    // A wall with nothing but damage to tell it apart would otherwise be built with no Thing.
    if (type_can_be_plain(type) && thing->health > 0 && thing->health != FULL_HEALTH)
        collection_put_number(&item, "health", thing->health);
    if (type_can_be_plain(type) && thing->fitting.max_pressure_kpa >= 1)
        collection_put_number(&item, "max_pressure", thing->fitting.max_pressure_kpa);
    put_members(export, thing, &item);
    if (type_holds_chip(type)) collection_put_text(&item, "source", housing_source(thing));
    export_item(export, &item, &saved);
}

static int compare_serials(const void *first, const void *second) {
    const Thing *const *a = first, *const *b = second;
    return (*a)->serial < (*b)->serial ? -1 : 1;
}

typedef LIST(const Thing *) ThingsInOrder;

static ThingsInOrder in_order_of_spawning(const World *world) {
    ThingsInOrder things = {0};
    for (uint32_t index = 0; world && index < world->things.slots; index++)
        if (thing_at(&world->things, index)->serial) list_push(&things, thing_at(&world->things, index));
    if (things.count) qsort((void *)things.items, things.count, sizeof(const Thing *), compare_serials);
    return things;
}

static bool is_counterpart(const Thing *thing, const Thing *built) {
    return thing->kind == built->kind && coord_equal(thing->at, built->at) && thing->face == built->face;
}

void export_things(Export *export) {
    yaml_write_section(&export->yaml, "things");
    ThingsInOrder things = in_order_of_spawning(export->world), built = in_order_of_spawning(export->built);
    uint32_t next = 0;
    for (uint32_t i = 0; i < things.count; i++) {
        // One that nothing tells apart any more has been built as a plain structure, and has no counterpart.
        const bool has_counterpart = next < built.count && is_counterpart(things.items[i], built.items[next]);
        write_thing(export, things.items[i], has_counterpart ? built.items[next]->index : NO_ID);
        next += has_counterpart;
    }
    list_free(&things);
    list_free(&built);
    const Grid *grid = &export->world->grid;
    for (uint32_t index = 0; index < grid->blocks.count; index++)
        for (Mount mount = 0; mount < MOUNT_COUNT; mount++)
            write_plain_structures(export, grid->blocks.items[index], mount);
}
