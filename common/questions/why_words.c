#include "common/questions/why_words.h"

#include "common/devices/catalogue.h"
#include "common/things/structure.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 9 };
#define FREEZING_K 273.15

void append_spaced(Text *text, const char *name) {
    for (const char *c = name; *c; c++) text_append(text, *c == '_' ? " " : c, 1);
}

void append_figure(Text *text, double number) {
    int decimals = 0;
    for (double size = fabs(number); size > 0 && size < 99.95 && decimals < MOST_DECIMALS; decimals++) size *= 10;
    text_printf(text, "%.*f", decimals, number);
}

void append_rate(Text *text, double per_s, const char *unit) {
    int decimals = 0;
    for (double size = fabs(per_s); size > 0 && size < 9.995 && decimals < MOST_DECIMALS; decimals++) size *= 10;
    text_printf(text, "%.*f %s/s", decimals, fabs(per_s), unit);
}

void append_temperature(Text *text, double temperature_k) {
    text_printf(text, "%.1f K (%.1f °C)", temperature_k, temperature_k - FREEZING_K);
}

void append_duration(Text *text, double seconds) {
    if (seconds < 100)
        text_printf(text, "%.0f s", ceil(seconds));
    else if (seconds < 6000)
        text_printf(text, "%.0f min", seconds / 60);
    else
        text_printf(text, "%.*f h", seconds < 36000, seconds / 3600);
}

static const char *cause_phrase(Cause cause) {
    switch (cause) {
    case CAUSE_PHASE: return "evaporation and condensation";
    case CAUSE_FIRE: return "fire";
    case CAUSE_RADIATED: return "radiation";
    case CAUSE_ICE: return "freezing and melting";
    case CAUSE_SUN: return "the sun";
    default: return cause_names[cause];
    }
}

// A stand-in goes by its prefab.
static void append_type(const Thing *thing, Text *phrase) {
    static const char prefix[] = "Structure";
    if (!thing->type->needs_prefab || !thing->prefab) {
        append_spaced(phrase, thing->type->name);
        return;
    }
    const bool has_prefix = strncmp(thing->prefab, prefix, strlen(prefix)) == 0;
    text_append_printable(phrase, thing->prefab + (has_prefix ? strlen(prefix) : 0));
}

void describe_thing(const World *world, const Thing *thing, Text *target, Text *phrase) {
    const uint32_t start = target->count;
    thing_append_target(world, thing, target);
    if (!phrase) return;
    append_type(thing, phrase);
    if (thing->name) {
        text_printf(phrase, " \"%s\"", thing->name);
        return;
    }
    if (thing->label) {
        text_printf(phrase, " \"");
        text_append_printable(phrase, thing->label);
        text_printf(phrase, "\"");
    }
    const Coord at = thing_coord(world, thing);
    if (thing->reference_id)
        text_printf(phrase, " %s at [%d, %d, %d]", target->items + start, at.x, at.y, at.z);
    else
        text_printf(phrase, " at %s", target->items + start);
}

void describe_holder(const World *world, Holder described, Text *target, Text *phrase) {
    static const char *const words[] = {[HOLDER_OUTDOORS] = "outdoors",
                                        [HOLDER_INDOORS] = "indoors",
                                        [HOLDER_INJECTED] = "injected",
                                        [HOLDER_DISCARDED] = "discarded"};
    const uint32_t index = holder_index(described);
    HolderKind kind = holder_kind(described);
    if (kind == HOLDER_THING && index < world->things.slots && thing_at(&world->things, index)->atmosphere != NO_ID) {
        describe_thing(world, thing_at(&world->things, index), target, phrase);
    } else if (kind == HOLDER_ROOM || kind == HOLDER_PIPE) {
        const char *name = kind == HOLDER_ROOM ? world->rooms.items[index].name : world->pipes.items[index].name;
        text_printf(target, "%s", name);
        if (phrase) text_printf(phrase, "%s \"%s\"", kind == HOLDER_ROOM ? "room" : "pipe", name);
    } else if (kind == HOLDER_CAUSE) {
        text_printf(target, "%s", cause_names[index]);
        if (phrase) text_printf(phrase, "%s", cause_phrase((Cause)index));
    } else {
        if (kind == HOLDER_THING) kind = HOLDER_DISCARDED; // it has been removed, with all that it held
        text_printf(target, "%s", words[kind]);
        if (phrase) text_printf(phrase, "%s", kind == HOLDER_INDOORS ? "indoors, in no named room" : words[kind]);
    }
}

static void describe_structure(const World *world, const Thing *thing, Text *target, Text *phrase) {
    const bool explains_itself = thing->type->explain_seal != NULL;
    if (!explains_itself && can_air_pass(thing))
        text_printf(phrase, thing_is_finished(thing) ? "open " : "unfinished ");
    describe_thing(world, thing, target, phrase);
    if (explains_itself)
        text_printf(phrase, " (%s)", thing->type->explain_seal(thing));
    else if (!can_air_pass(thing) && thing->type->stands == STANDS_ON_FACE)
        text_printf(phrase, " (shut now)");
}

static void describe_mount(const World *world, Holder room, MountId mount, Text *target, Text *phrase) {
    const Thing *standing = thing_in_mount(&world->things, mount);
    Thing thing = standing ? *standing : plain_structure(world, mount);
    if (mount_of(mount) != MOUNT_CENTRE) {
        // Name the face as it is seen from inside the room.
        thing.at = place_coord(&world->grid, mount_place(mount));
        thing.face = (uint8_t)(mount_of(mount) * 2);
        if (holder_of_place(&world->grid, mount_place(mount)) != room)
            thing.at = coord_step(thing.at, (Face)thing.face++);
    }
    if (thing.kind != THING_NONE && phrase) {
        describe_structure(world, &thing, target, phrase);
        return;
    }
    const uint32_t start = target->count;
    const bool on_face = mount_of(mount) != MOUNT_CENTRE;
    if (!thing.type) thing.type = on_face ? &wall_type : &frame_type; // only to word its target
    thing_append_target(world, &thing, target);
    if (!phrase) return;
    text_printf(phrase, "%s at %s", on_face ? "missing wall" : "freed cell", target->items + start);
}

void describe_via(const World *world, Holder room, Via via, Text *target, Text *phrase) {
    const Thing *thing = thing_of(&world->things, (ThingRef){via.index, via.serial});
    if (thing)
        describe_thing(world, thing, target, phrase);
    else if (via.serial && phrase)
        text_printf(phrase, "a thing that has been removed");
    else if (!via.serial && via.index != NO_ID)
        describe_mount(world, room, via.index, target, phrase);
}
