#include "common/things/target.h"

#include "common/prefabs/reagent_info.h"
#include "common/things/logic.h"
#include "common/things/reagents.h"
#include "common/things/slots.h"
#include "common/things/structure.h"
#include "common/world/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Reads a whole number and steps past it, and past the slash that follows unless the text ends.
static bool scan_whole(const char **text, long long *number) {
    if (!isdigit((unsigned char)(*text)[**text == '-'])) return false;
    char *end = NULL;
    *number = strtoll(*text, &end, 10);
    *text = end + (*end == '/' && end[1]);
    return !*end || *text != end;
}

static bool scan_coord(const char **text, Coord *at) {
    int32_t *parts[] = {&at->x, &at->y, &at->z};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        long long number = 0;
        if (!scan_whole(text, &number)) return false;
        *parts[i] = number > INT32_MAX || number < INT32_MIN ? INT32_MAX : (int32_t)number;
    }
    return true;
}

// A target as written, before the world is asked about it.
typedef struct {
    enum { WRITTEN_NAME, WRITTEN_ID, WRITTEN_CELL, WRITTEN_FACE } kind;
    Coord at;
    Face face;
    long long id;
    char whole[TARGET_TEXT_BYTES]; // the text before any part
    bool has_part;
    Target part;
} Written;

static bool parse_whole(const char *text, Written *written, Error *error) {
    const char *slash = strchr(text, '/'), *rest = slash ? slash + 1 : "";
    if (name_is_valid(text)) return true;
    if (!strncasecmp(text, "thing/", 6) && scan_whole(&rest, &written->id) && !*rest) {
        written->kind = WRITTEN_ID;
        return true;
    }
    const bool is_face = !strncasecmp(text, "face/", 5);
    if ((is_face || !strncasecmp(text, "cell/", 5)) && scan_coord(&rest, &written->at)) {
        written->kind = is_face ? WRITTEN_FACE : WRITTEN_CELL;
        while (is_face && written->face < (Face)FACE_COUNT && strcasecmp(rest, face_names[written->face]) != 0)
            written->face++;
        if (is_face ? written->face < (Face)FACE_COUNT : !*rest) return coord_check(written->at, NULL, error);
    }
    if (!slash && strchr(text, ' '))
        return failure(error, ERROR_BAD_REQUEST,
                       "\"%.80s\" is not a target: a name has no spaces, and an import makes it from the label, in "
                       "lower case with hyphens",
                       text);
    return failure(error, ERROR_BAD_REQUEST,
                   "\"%.80s\" is not a target: write a name, cell/X/Y/Z, face/X/Y/Z/+x or thing/ID", text);
}

static bool parse_slot(const char *text, Target *part, Error *error) {
    long long slot = 0;
    if (!scan_whole(&text, &slot) || *text || slot < 0 || slot > UINT8_MAX)
        return failure(error, ERROR_BAD_REQUEST, "a slot is named by its number, as in filter/slot/0");
    *part = (Target){.kind = TARGET_SLOT, .part = (uint32_t)slot};
    return true;
}

static bool parse_reagent(const char *text, Target *part, Error *error) {
    const ReagentInfo *reagent = NULL;
    if (!reagent_find(text, &reagent, error)) return false;
    *part = (Target){.kind = TARGET_REAGENT, .part = (uint32_t)game_hash(reagent->name)};
    return true;
}

static bool parse_target(const char *text, Written *written, Error *error) {
    *written = (Written){.kind = WRITTEN_NAME};
    const char *slash = strchr(text, '/');
    const char *slot = slash ? strcasestr(slash, "/slot/") : NULL;
    const char *part = slash && !slot ? strcasestr(slash, "/reagent/") : slot;
    if (!part || part - text >= TARGET_TEXT_BYTES) return parse_whole(text, written, error);
    memcpy(written->whole, text, (size_t)(part - text));
    written->has_part = true;
    const char *rest = strchr(part + 1, '/') + 1;
    return parse_whole(written->whole, written, error) &&
           (slot ? parse_slot : parse_reagent)(rest, &written->part, error);
}

static bool find_by_name(const World *world, const char *name, Target *target, Error *error) {
    NamedKind kind = NAMED_ROOM;
    if (name_lookup(world, name, &kind, &target->index)) {
        static const TargetKind kinds[] = {[NAMED_ROOM] = TARGET_ROOM,
                                           [NAMED_PIPE] = TARGET_PIPE,
                                           [NAMED_CABLE] = TARGET_CABLE,
                                           [NAMED_ROCKET] = TARGET_ROCKET,
                                           [NAMED_THING] = TARGET_THING};
        target->kind = kinds[kind];
        return true;
    }
    target->kind = TARGET_WORLD;
    if (!strcasecmp(name, "world")) return true;
    if (!error) return false;
    Nearest nearest = {.typed = name};
    nearest_offer(&nearest, "world");
    for (kind = NAMED_ROOM; kind <= NAMED_THING; kind++) names_offer(world, kind, &nearest);
    return failure(error, ERROR_NOT_FOUND, "nothing is named \"%s\"%s", name, nearest_hint(&nearest));
}

static bool find_in_mount(const World *world, MountId mount, Target *target) {
    const Structure structure = structure_at(&world->grid, mount);
    const Thing *thing = structure & STRUCTURE_IS_THING ? thing_in_mount(&world->things, mount) : NULL;
    if (structure)
        *target = thing ? (Target){.kind = TARGET_THING, .index = thing->index}
                        : (Target){.kind = TARGET_PLAIN_STRUCTURE, .index = mount};
    return structure;
}

static bool find_part(const World *world, const Written *written, Target *target, Error *error) {
    if (!target_find(world, written->whole, target, error)) return false;
    const Thing *thing = target->kind == TARGET_THING ? thing_at(&world->things, target->index) : NULL;
    const Target part = written->part;
    if (part.kind == TARGET_SLOT && !(thing && thing_has_slot(thing, part.part)))
        return failure(error, ERROR_BAD_REQUEST, "%s has no slot %u", written->whole, part.part);
    if (part.kind == TARGET_REAGENT && !(thing && prefab_holds_reagents(thing->prefab_info)))
        return failure(error, ERROR_BAD_REQUEST, "%s holds no reagents", written->whole);
    target->kind = part.kind;
    target->part = part.part;
    return true;
}

bool target_find(const World *world, const char *text, Target *target, Error *error) {
    Written written;
    if (!parse_target(text, &written, error)) return false;
    if (written.has_part) return find_part(world, &written, target, error);
    *target = (Target){.kind = TARGET_CELL, .at = written.at};
    if (written.kind == WRITTEN_CELL) return true;
    if (written.kind == WRITTEN_NAME) return find_by_name(world, text, target, error);
    if (written.kind == WRITTEN_FACE)
        return find_in_mount(world, mount_of_face(&world->grid, written.at, written.face), target) ||
               failure(error, ERROR_NOT_FOUND, "nothing stands on %.80s", text);
    const Thing *thing = thing_by_reference_id(&world->things, written.id);
    if (!thing) return failure(error, ERROR_NOT_FOUND, "there is no %.80s", text);
    *target = (Target){.kind = TARGET_THING, .index = thing->index};
    return true;
}

bool path_split(const char *path, char target[TARGET_TEXT_BYTES], Field *field, Error *error) {
    const char *dot = strrchr(path, '.');
    if (!dot || dot - path >= TARGET_TEXT_BYTES)
        return failure(error, ERROR_BAD_REQUEST, "\"%.80s\" is not a path: write TARGET.Field, such as hab.Pressure",
                       path);
    memcpy(target, path, (size_t)(dot - path));
    target[dot - path] = '\0';
    Written written;
    return parse_target(target, &written, error) && field_find(dot + 1, field, error);
}

bool path_find(const World *world, const char *path, Target *target, Field *field, Error *error) {
    char text[TARGET_TEXT_BYTES];
    return path_split(path, text, field, error) && target_find(world, text, target, error);
}

Thing *target_thing(const World *world, Target target, Thing *plain) {
    if (target.kind == TARGET_CELL) {
        const Place place = grid_find(&world->grid, target.at);
        if (place == NO_ID || !find_in_mount(world, mount_id(place, MOUNT_CENTRE), &target)) return NULL;
    }
    if (target.kind == TARGET_THING) return thing_at(&world->things, target.index);
    if (target.kind != TARGET_PLAIN_STRUCTURE) return NULL;
    *plain = plain_structure(world, target.index);
    return plain;
}

const char *target_kind_word(const World *world, Target target) {
    static const char *const words[] = {
        [TARGET_ROOM] = "room",     [TARGET_PIPE] = "pipe network", [TARGET_CABLE] = "cable network",
        [TARGET_ROCKET] = "rocket", [TARGET_CELL] = "cell",         [TARGET_WORLD] = "world",
        [TARGET_SLOT] = "slot",     [TARGET_REAGENT] = "reagent"};
    Thing plain;
    const Thing *thing = target.kind == TARGET_CELL ? NULL : target_thing(world, target, &plain);
    if (thing && thing->type->needs_prefab) return thing->prefab;
    return thing ? thing->type->name : words[target.kind];
}

bool read_path(const Value *value, const char *what, const char **path, Field *field, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_STRING) return wrong_value(error, value, what, "TARGET.Field, such as hab.Pressure");
    char target[TARGET_TEXT_BYTES];
    if (!path_split(value->string, target, field, error)) return error_locate(error, value);
    *path = value->string;
    return true;
}
