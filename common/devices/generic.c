// The stand-in for a device that is not simulated. It holds the fields that its `logic` lists.
#include "common/devices/device.h"
#include "common/things/thing_spec.h"

typedef LIST(FieldValue) Generic;

static FieldValue *find_value(const Thing *generic, Field field) {
    const Generic *held = THING_STATE(Generic, generic);
    for (uint32_t i = 0; i < held->count; i++)
        if (held->items[i].field == field) return &held->items[i];
    return NULL;
}

static void hold(Thing *generic, FieldValue value) {
    if (!find_value(generic, value.field)) list_push(THING_STATE(Generic, generic), value);
}

static void spawned(World *world, Thing *generic, const ThingSpec *spec) {
    (void)world;
    for (uint32_t i = 0; i < spec->logic_count; i++) hold(generic, spec->logic[i]);
}

static double read_held(const World *world, const Thing *generic, Field field) {
    (void)world;
    return find_value(generic, field)->value;
}

static void write_held(World *world, Thing *generic, Field field, double value) {
    (void)world;
    find_value(generic, field)->value = value;
}

static const Member *find_held_field(const Thing *generic, Field field) {
    static const Member a_switch =
        COMPUTED_FIELD(None, read_held, .write = write_held, .access = WRITE_WHOLE, .most = 1);
    static const Member a_number = COMPUTED_FIELD(None, read_held, .write = write_held, .access = WRITE_REAL,
                                                  .least = -INFINITY, .most = INFINITY);
    if (!find_value(generic, field)) return NULL;
    return field == FIELD_On || field == FIELD_Open || field == FIELD_Lock ? &a_switch : &a_number;
}

static uint32_t list_held_fields(const Thing *generic, Field fields[FIELD_COUNT]) {
    const Generic *held = THING_STATE(Generic, generic);
    for (uint32_t i = 0; i < held->count; i++) fields[i] = held->items[i].field;
    return held->count;
}

// Each field's number, which is the game's, then its value.
static void put_held(MemberWriter *writer, const Thing *generic) {
    const Generic *held = THING_STATE(Generic, generic);
    for (uint32_t i = 0; i < held->count; i++) {
        put_whole(writer->out, held->items[i].field);
        put_double(writer->out, held->items[i].value);
    }
}

static bool take_held(MemberReader *reader, Thing *generic) {
    while (reader->in->at != reader->in->end) {
        const Field field = (Field)take_whole(reader->in, LOGIC_TYPE_COUNT - 1);
        if (!field_table[field].name || !type_check_set(generic->type, NULL, field, NULL))
            return failure(reader->error, ERROR_STORAGE, "a generic device cannot hold field %u", (unsigned)field);
        hold(generic, (FieldValue){field, take_double(reader->in)});
    }
    return true;
}

static void release(Thing *generic) { list_free(THING_STATE(Generic, generic)); }

static const MemberHooks held_hooks = {.release = release, .put = put_held, .take = take_held};
static const Member members[] = {HOOKED_MEMBER("fields", held_hooks), {0}};

const ThingType generic_type = {
    DEVICE("generic", "Generic"),
    STATE(Generic, members),
    .traits = TRAIT(STAND_IN),
    .ports = {DATA_PORT},
    .spawned = spawned,
    .list_held_fields = list_held_fields,
    .find_held_field = find_held_field,
};
