#include "common/ic10/chip_caches.h"
#include "common/things/idling.h"
#include "common/world/world.h"

#include <inttypes.h>
#include <strings.h>

const ThingType *const thing_types[THING_KIND_COUNT] = {
    NULL,
#define THING_TYPE(constant, name) &name##_type,
#include "common/devices/types.def"
#undef THING_TYPE
};

bool thing_kind_find(const char *name, ThingKind *kind, Error *error) {
    for (*kind = THING_NONE + 1; *kind < THING_KIND_COUNT; ++*kind)
        if (!strcasecmp(name, thing_types[*kind]->name)) return true;
    Nearest nearest = {.typed = name};
    for (int i = THING_NONE + 1; i < THING_KIND_COUNT; i++) nearest_offer(&nearest, thing_types[i]->name);
    return failure_at_key(error, ERROR_BAD_REQUEST, "type", "unknown type \"%.80s\"%s", name, nearest_hint(&nearest));
}

ThingSpec thing_spec_default(ThingKind kind) {
    return (ThingSpec){.kind = kind,
                       .build_state = thing_types[kind]->finished_state,
                       .fluctuates = true,
                       .volume_l = thing_types[kind]->own_volume_l + thing_types[kind]->piece_volume_l,
                       .height_m = 1};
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

void thing_append_target(const World *world, const Thing *thing, Text *text) {
    const Coord at = thing_coord(world, thing);
    if (thing->name)
        text_printf(text, "%s", thing->name);
    else if (thing->reference_id)
        text_printf(text, "thing/%" PRId64, thing->reference_id);
    else if (thing_type(thing)->stands == STANDS_ON_FACE)
        text_printf(text, "face/%d/%d/%d/%s", at.x, at.y, at.z, face_names[thing->face]);
    else
        text_printf(text, "cell/%d/%d/%d", at.x, at.y, at.z);
}

void thing_changed(World *world, const Thing *thing) {
    if (thing->serial) mark_changed(&world->changes, CHANGED_THING, thing->index);
    wake_pool_slot(&world->things, thing->pool_slot);
}

void thing_atmosphere_changed(World *world, Thing *thing) {
    thing_changed(world, thing);
    if (thing->needs_clean_up || thing->kind == THING_CREW_MODULE) return;
    thing->needs_clean_up = true;
    list_push(&world->things.unclean, thing->index);
}

Thing thing_blank(uint32_t index) {
    Thing thing = {.index = index,
                   .place = NO_ID,
                   .rocket = NO_ID,
                   .pool_slot = NO_ID,
                   .cable = NO_ID,
                   .atmosphere = NO_ID,
                   .mount = NO_ID};
    for (int port = 0; port < PIPE_PORT_COUNT; port++) thing.pipes[port] = NO_ID;
    return thing;
}

Thing *thing_allocate(Things *things) {
    if (!things->unused.count && things->slots == things->chunks.count * THINGS_PER_CHUNK)
        list_push(&things->chunks, reallocate_aligned(NULL, 0, THINGS_PER_CHUNK * sizeof(Thing)));
    const uint32_t index = things->unused.count ? things->unused.items[--things->unused.count] : things->slots++;
    things->count++;
    *thing_at(things, index) = thing_blank(index);
    return thing_at(things, index);
}

static void release(Thing *thing) {
    if (thing->kind != THING_NONE && thing_type(thing)->release) thing_type(thing)->release(thing);
    free(thing->name);
    free(thing->label);
    free(thing->prefab);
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
    chip_caches_free(things->chip_caches);
    list_free(&things->chunks);
    list_free(&things->unused);
    list_free(&things->unsettled);
    list_free(&things->with_chips_step);
    list_free(&things->with_atmosphere);
    list_free(&things->with_changing_draw);
    list_free(&things->unclean);
    list_free(&things->idle);
    id_map_free(&things->by_reference_id);
    id_map_free(&things->by_mount);
}
