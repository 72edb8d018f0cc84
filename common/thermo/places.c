#include "common/thermo/places.h"

const IdList *changed_vessels(World *world) {
    IdList *list = &world->things.unclean;
    uint32_t kept = 0;
    // Each flag is cleared for the while, so that a slot that was freed and used again is kept only once.
    for (uint32_t i = 0; i < list->count; i++) {
        Thing *thing = thing_at(&world->things, list->items[i]);
        if (thing->needs_clean_up) list->items[kept++] = list->items[i];
        thing->needs_clean_up = false;
    }
    list->count = kept;
    for (uint32_t i = 0; i < kept; i++) thing_at(&world->things, list->items[i])->needs_clean_up = true;
    return list;
}

void append_place_words(const World *world, End end, Text *text) {
    const uint32_t index = holder_index(end.holder);
    if (holder_kind(end.holder) == HOLDER_ROOM) {
        text_printf(text, "room \"%s\"", world->rooms.items[index].name);
    } else if (holder_kind(end.holder) == HOLDER_PIPE) {
        text_printf(text, "pipe \"%s\"", world->pipes.items[index].name);
    } else if (holder_kind(end.holder) == HOLDER_THING) {
        thing_append_target(world, thing_at(&world->things, index), text);
    } else {
        const Coord at = place_coord(&world->grid, world->cells[end.atmosphere].place);
        text_printf(text, "cell/%d/%d/%d", at.x, at.y, at.z);
    }
}
