#include "common/world/thing.h"

#include "common/world/watchers.h"
#include "common/world/world.h"

#include <inttypes.h>

ThingRef *member_references(const Thing *thing, const Member *member, uint32_t *count) {
    if (member->hooks && member->hooks->references) return member->hooks->references(thing, count);
    *count = member->storage == STORED_AS_THING_REF;
    return *count ? member_address(thing, member) : NULL;
}

static Thing *thing_or_null(const Things *things, uint32_t index) {
    return index == NO_ID ? NULL : thing_at(things, index);
}

Thing *thing_by_reference_id(const Things *things, int64_t reference_id) {
    return thing_or_null(things, id_map_get(&things->by_reference_id, (uint64_t)reference_id));
}

Thing *thing_in_mount(const Things *things, MountId mount) {
    return thing_or_null(things, id_map_get(&things->by_mount, mount));
}

Coord thing_coord(const World *world, const Thing *thing) {
    Coord at = thing->at;
    if (thing->rocket != NO_ID) at.y += world->rockets.items[thing->rocket].altitude;
    return at;
}

Place thing_place(World *world, Thing *thing) {
    if (thing->place == NO_ID) thing->place = grid_make(&world->grid, thing_coord(world, thing));
    return thing->place;
}

End thing_end(const World *world, const Thing *thing) {
    // A room counts the crew modules that stand in it.
    if (thing->mount != NO_ID && place_can_contain_atmos(&world->grid, mount_place(thing->mount))) {
        const Holder around = holder_of_place(&world->grid, mount_place(thing->mount));
        if (holder_kind(around) == HOLDER_ROOM) return (End){thing->atmosphere, around};
    }
    return (End){thing->atmosphere, holder(HOLDER_THING, thing->index)};
}

ThermalFactors thing_thermal_factors(const World *world, const Thing *thing) {
    if (thing->fitting.has_own_thermal) return thing->fitting.thermal;
    const bool has_vessel = thing->atmosphere != NO_ID;
    const double volume_l = has_vessel ? world->atmospheres.volumes[thing->atmosphere].total_l : piece_volume_l(thing);
    return type_thermal_factors(thing->type, thing->prefab ? thing->prefab_info : NULL, volume_l);
}

void thing_append_target(const World *world, const Thing *thing, Text *text) {
    const Coord at = thing_coord(world, thing);
    if (thing->name)
        text_printf(text, "%s", thing->name);
    else if (thing->reference_id)
        text_printf(text, "thing/%" PRId64, thing->reference_id);
    else if (thing->type->stands == STANDS_ON_FACE)
        text_printf(text, "face/%d/%d/%d/%s", at.x, at.y, at.z, face_names[thing->face]);
    else
        text_printf(text, "cell/%d/%d/%d", at.x, at.y, at.z);
}

void thing_changed(World *world, const Thing *thing) {
    if (thing->serial) mark_changed(&world->changes, CHANGED_THING, thing->index);
    wake_pool_slot(&world->things, thing->pool_slot);
    sleepers_wake_pool_slot(&world->sleepers, thing->pool_slot);
}

void thing_atmosphere_changed(World *world, Thing *thing) {
    thing_changed(world, thing);
    if (thing->needs_clean_up) return;
    thing->needs_clean_up = true;
    list_push(&world->things.unclean, thing->index);
}

Thing thing_blank(uint32_t index) {
    Thing thing = {.index = index,
                   .place = NO_ID,
                   .rocket = NO_ID,
                   .pool_slot = NO_ID,
                   .cable = NO_ID,
                   .more_data = {NO_ID, NO_ID},
                   .power_apart = NO_ID,
                   .power_output = NO_ID,
                   .atmosphere = NO_ID,
                   .mount = NO_ID};
    for (int port = 0; port < PIPE_PORT_COUNT; port++) thing.pipes[port] = NO_ID;
    return thing;
}

void thing_take_type(const World *world, Thing *thing, ThingKind kind) {
    assert(!thing->type && kind != THING_NONE && kind < world->types.count);
    const ThingType *type = world->types.rows[kind];
    thing->kind = (uint16_t)kind;
    thing->type = type;
    if (type->state_size > INLINE_STATE_BYTES) thing->state.address = allocate_zeroed(1, type->state_size);
    FOR_EACH_MEMBER (member, type->members) {
        if (member->initial != 0) member_set_number(thing, member, member->initial);
        if (member->hooks && member->hooks->create) member->hooks->create(thing);
    }
}

Thing *thing_allocate(Things *things) {
    if (!things->unused.count && things->slots == things->chunks.count * THINGS_PER_CHUNK)
        list_push(&things->chunks, reallocate_aligned(NULL, 0, THINGS_PER_CHUNK * sizeof(Thing)));
    const uint32_t index = things->unused.count ? things->unused.items[--things->unused.count] : things->slots++;
    assert(index < MAX_THING_SLOTS);
    things->count++;
    *thing_at(things, index) = thing_blank(index);
    return thing_at(things, index);
}

static void release(Thing *thing) {
    if (!thing->type) return;
    FOR_EACH_MEMBER (member, thing->type->members)
        if (member->hooks && member->hooks->release) member->hooks->release(thing);
    if (thing->type->state_size > INLINE_STATE_BYTES) free(thing->state.address);
    free(thing->name);
    free(thing->label);
    free(thing->prefab);
    holdings_free(thing->holdings);
}

void thing_free(Things *things, Thing *thing) {
    release(thing);
    *thing = thing_blank(thing->index);
    list_push(&things->unused, thing->index);
    things->count--;
}

void things_free(Things *things) {
    for (uint32_t i = 0; i < things->slots; i++) release(thing_at(things, i));
    for (uint32_t i = 0; i < things->chunks.count; i++) free_aligned(things->chunks.items[i]);
    list_free(&things->chunks);
    list_free(&things->unused);
    list_free(&things->retired_ids);
    list_free(&things->newly_retired_ids);
    list_free(&things->unsettled);
    list_free(&things->with_early_step.refs);
    list_free(&things->with_logic_step.refs);
    list_free(&things->with_chips_step.refs);
    list_free(&things->with_atmosphere.refs);
    list_free(&things->with_changing_draw.refs);
    list_free(&things->unclean);
    list_free(&things->broken);
    list_free(&things->idle);
    id_map_free(&things->by_reference_id);
    id_map_free(&things->by_mount);
}
