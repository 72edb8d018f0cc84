// Reads a question, and hands it to the file for its kind of target.
#include "common/questions/why.h"

#include "common/questions/why_base.h"
#include "common/questions/why_device.h"
#include "common/questions/why_holder.h"
#include "common/things/target.h"

#include <string.h>

static bool find_target(const World *world, const char *text, Target *target, Error *error) {
    if (!target_find(world, text, target, error)) return false;
    if (target->kind == TARGET_CELL) {
        const Place place = grid_find(&world->grid, target->at);
        const Holder around = place == NO_ID ? HOLDER_OUTDOORS : holder_of_place(&world->grid, place);
        if (holder_kind(around) != HOLDER_ROOM) return failure(error, ERROR_BAD_REQUEST, "%.80s is in no room", text);
        *target = (Target){.kind = TARGET_ROOM, .index = holder_index(around)};
    }
    if (target->kind != TARGET_ROCKET && target->kind != TARGET_SLOT && target->kind != TARGET_REAGENT) return true;
    return failure(error, ERROR_BAD_REQUEST, "%.80s is a %s; ask about a room, a network or a thing", text,
                   target_kind_word(world, *target));
}

static const char *or_world(const char *target) { return target && *target ? target : "world"; }

bool why_check(const World *world, const char *target, const char *of, Error *error) {
    Target found;
    Measure measure;
    return find_target(world, or_world(target), &found, error) && measure_find(of, &measure, error);
}

// A machine with a vessel has both a state and routes.
static void explain_thing(Answer *answer, Target target) {
    World *world = answer->world;
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    const bool has_vessel = target.kind == TARGET_THING && thing->atmosphere != NO_ID;
    const bool only_holds = has_vessel && thing->type->traits & (TRAIT(TANK) | TRAIT(CABIN) | TRAIT(CONNECTOR));
    if (!only_holds) why_device(answer, thing);
    if (!has_vessel) return;
    if (!only_holds) text_printf(&answer->text, "\n");
    const Why device = *answer->why;
    why_holder(answer, thing_end(world, thing).holder);
    if (only_holds) return;
    answer->why->kind = device.kind;
    if (strcmp(device.state, "running") != 0 && strcmp(device.state, "passive") != 0) answer->why->cause = device.cause;
}

bool world_why_of(World *world, const char *target, const char *of, Arena *arena, Why *why, Error *error) {
    target = or_world(target);
    Target found;
    Answer answer = {.world = world, .arena = arena, .why = why};
    if (!find_target(world, target, &found, error) || !measure_find(of, &answer.measure, error)) return false;
    *why = (Why){.target = arena_copy_string(arena, target, strlen(target)),
                 .of = measure_name(answer.measure),
                 .is_stale = world->tick && (world->books.has_commands || world->books.flows.count)};
    switch (found.kind) {
    case TARGET_WORLD: why_base(&answer); break;
    case TARGET_ROOM: why_holder(&answer, holder(HOLDER_ROOM, found.index)); break;
    case TARGET_PIPE: why_holder(&answer, holder(HOLDER_PIPE, found.index)); break;
    case TARGET_CABLE: why_cable(&answer, &world->cables.items[found.index]); break;
    default: explain_thing(&answer, found); break;
    }
    if (why->is_stale)
        text_printf(&answer.text, "\n  no tick has run since the last command, so its effect does not show yet");
    why->text = keep_text(arena, &answer.text);
    list_free(&answer.text);
    return true;
}
