// Finding and reading targets.
#include "common/world/target.h"

#include "common/things/logic.h"
#include "common/things/structure.h"
#include "common/world/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Reads a whole number and steps past it, and past the slash that follows unless the text ends.
static bool read_whole(const char **text, long long *number) {
    if (!isdigit((unsigned char)(*text)[**text == '-'])) return false;
    char *end = NULL;
    *number = strtoll(*text, &end, 10);
    *text = end + (*end == '/' && end[1]);
    return !*end || *text != end;
}

static bool read_coord(const char **text, Coord *at) {
    int32_t *parts[] = {&at->x, &at->y, &at->z};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        long long number = 0;
        if (!read_whole(text, &number)) return false;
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
} Written;

static bool parse_target(const char *text, Written *written, Error *error) {
    const char *slash = strchr(text, '/'), *rest = slash ? slash + 1 : "";
    *written = (Written){.kind = WRITTEN_NAME};
    if (name_is_valid(text)) return true;
    if (!strncasecmp(text, "thing/", 6) && read_whole(&rest, &written->id) && !*rest) {
        written->kind = WRITTEN_ID;
        return true;
    }
    const bool is_face = !strncasecmp(text, "face/", 5);
    if ((is_face || !strncasecmp(text, "cell/", 5)) && read_coord(&rest, &written->at)) {
        written->kind = is_face ? WRITTEN_FACE : WRITTEN_CELL;
        while (is_face && written->face < (Face)FACE_COUNT && strcasecmp(rest, face_names[written->face]) != 0)
            written->face++;
        if (is_face ? written->face < (Face)FACE_COUNT : !*rest) return coord_check(written->at, NULL, error);
    }
    return failure(error, ERROR_BAD_REQUEST,
                   "\"%.80s\" is not a target: write a name, cell/X/Y/Z, face/X/Y/Z/+x or thing/ID", text);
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

static bool find_in_seat(const World *world, SeatId seat, Target *target) {
    const uint8_t structure = structure_at(&world->grid, seat);
    const Thing *thing = structure & STRUCTURE_IS_THING ? thing_in_seat(&world->things, seat) : NULL;
    if (structure)
        *target = thing ? (Target){.kind = TARGET_THING, .index = thing->index}
                        : (Target){.kind = TARGET_PLAIN_STRUCTURE, .index = seat};
    return structure;
}

bool target_find(const World *world, const char *text, Target *target, Error *error) {
    Written written;
    if (!parse_target(text, &written, error)) return false;
    *target = (Target){.kind = TARGET_CELL, .at = written.at};
    if (written.kind == WRITTEN_CELL) return true;
    if (written.kind == WRITTEN_NAME) return find_by_name(world, text, target, error);
    if (written.kind == WRITTEN_FACE)
        return find_in_seat(world, seat_of_face(&world->grid, written.at, written.face), target) ||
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
        if (place == NO_ID || !find_in_seat(world, seat_id(place, SEAT_CENTRE), &target)) return NULL;
    }
    if (target.kind == TARGET_THING) return thing_at(&world->things, target.index);
    if (target.kind != TARGET_PLAIN_STRUCTURE) return NULL;
    *plain = plain_structure(world, target.index);
    return plain;
}

const char *target_kind_word(const World *world, Target target) {
    static const char *const words[] = {
        [TARGET_ROOM] = "room",     [TARGET_PIPE] = "pipe network", [TARGET_CABLE] = "cable network",
        [TARGET_ROCKET] = "rocket", [TARGET_CELL] = "cell",         [TARGET_WORLD] = "world"};
    Thing plain;
    const Thing *thing = target.kind == TARGET_CELL ? NULL : target_thing(world, target, &plain);
    return thing ? thing_type(thing)->name : words[target.kind];
}

static bool has_sample(Target target) {
    return target.kind == TARGET_ROOM || target.kind == TARGET_PIPE || target.kind == TARGET_CELL;
}

static const Sample *sample_of(World *world, Target target, Sample *spare) {
    if (target.kind == TARGET_ROOM) return room_sample(world, target.index);
    if (target.kind == TARGET_CELL)
        sample_global_atmosphere(world, target.at, spare);
    else
        atmosphere_sample(&world->atmospheres, world->pipes.items[target.index].atmosphere, spare);
    return spare;
}

static bool is_sample_field(Field field) {
    const FieldInfo *info = &field_table[field];
    return field == FIELD_Volume ||
           (info->reading != READING_NONE && info->reading != READING_COMBUSTION && info->port == PORT_OWN);
}

static double sample_field(const Sample *sample, Field field) {
    return field == FIELD_Volume ? sample->volume_l : sample_reading(sample, (Reading)field_table[field].reading);
}

// The fields of targets that are neither things nor atmospheres.
static uint32_t own_fields(const World *world, Target target, FieldValue values[3]) {
    if (target.kind == TARGET_CABLE) {
        values[0] = (FieldValue){FIELD_Supply, world->cables.items[target.index].supply_w};
        values[1] = (FieldValue){FIELD_Demand, world->cables.items[target.index].demand_w};
        return 2;
    }
    if (target.kind == TARGET_ROCKET) {
        values[0] = (FieldValue){FIELD_State, world->rockets.items[target.index].state};
        values[1] = (FieldValue){FIELD_Altitude, world->rockets.items[target.index].altitude};
        return 2;
    }
    if (target.kind != TARGET_WORLD) return 0;
    values[0] = (FieldValue){FIELD_Tick, (double)world->tick};
    values[1] = (FieldValue){FIELD_Cells, world->cell_count};
    values[2] = (FieldValue){FIELD_Pool, world->pool.members.count};
    return 3;
}

bool target_get(World *world, Target target, Field field, double *value, Error *error) {
    if (has_sample(target) && is_sample_field(field)) {
        Sample spare;
        *value = sample_field(sample_of(world, target, &spare), field);
        return true;
    }
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    if (thing && thing_read(world, thing, field, value)) return true;
    FieldValue own[3];
    for (uint32_t i = 0, count = own_fields(world, target, own); i < count; i++) {
        *value = own[i].value;
        if (own[i].field == field) return true;
    }
    return failure(error, ERROR_NOT_FOUND, "a %s has no field %s", target_kind_word(world, target),
                   field_table[field].name);
}

bool world_get(World *world, const char *path, double *value, Error *error) {
    Target target;
    Field field = FIELD_None;
    return path_find(world, path, &target, &field, error) && target_get(world, target, field, value, error);
}

static uint32_t inspect_sample(const Sample *sample, FieldValue values[FIELD_COUNT]) {
    static const Field totals[] = {FIELD_Pressure, FIELD_Temperature, FIELD_TotalMoles, FIELD_Volume,
                                   FIELD_VolumeOfLiquid};
    uint32_t count = 0;
    for (; count < COUNT_OF(totals); count++)
        values[count] = (FieldValue){totals[count], sample_field(sample, totals[count])};
    for (int species = 0; species < SPECIES_COUNT; species++)
        values[count++] = (FieldValue){field_of_reading((Reading)(READING_RATIO + species), PORT_OWN),
                                       sample_reading(sample, (Reading)(READING_RATIO + species))};
    return count;
}

uint32_t target_inspect(World *world, Target target, FieldValue values[FIELD_COUNT]) {
    Sample spare;
    uint32_t count = has_sample(target) ? inspect_sample(sample_of(world, target, &spare), values)
                                        : own_fields(world, target, values);
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    if (!thing || (target.kind == TARGET_CELL && thing->kind == THING_CREW_MODULE)) return count;
    return count + thing_inspect(world, thing, values + count);
}
