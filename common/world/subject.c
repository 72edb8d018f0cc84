#include "common/world/subject.h"

#include "common/world/world.h"

Subject subject_of_place(const World *world, Place place) {
    const Holder around = holder_of_place(&world->grid, place);
    if (holder_kind(around) == HOLDER_ROOM) return subject_of(SUBJECT_ROOM, holder_index(around));
    return (Subject){.kind = around == HOLDER_INDOORS ? SUBJECT_INDOORS : SUBJECT_OUTDOORS,
                     .at = place_coord(&world->grid, place)};
}

Subject subject_of_end(const World *world, End end) {
    const uint32_t index = holder_index(end.holder);
    switch (holder_kind(end.holder)) {
    case HOLDER_ROOM: return subject_of(SUBJECT_ROOM, index);
    case HOLDER_PIPE: return subject_of(SUBJECT_PIPE, index);
    case HOLDER_THING: return subject_of_thing(thing_at(&world->things, index));
    default: return subject_of_place(world, world->cells[end.atmosphere].place);
    }
}

Thing *subject_thing(const World *world, Subject subject) {
    return thing_of(&world->things, (ThingRef){subject.index, subject.serial});
}

char *subject_target(const World *world, Subject subject) {
    Text text = {0};
    switch (subject.kind) {
    case SUBJECT_WORLD: return copy_string("world");
    case SUBJECT_ROOM: return copy_string(world->rooms.items[subject.index].name);
    case SUBJECT_PIPE: return copy_string(world->pipes.items[subject.index].name);
    case SUBJECT_CABLE: return copy_string(world->cables.items[subject.index].name);
    case SUBJECT_THING: thing_append_target(world, thing_at(&world->things, subject.index), &text); break;
    default: text_printf(&text, "cell/%d/%d/%d", subject.at.x, subject.at.y, subject.at.z); break;
    }
    return text.items;
}
