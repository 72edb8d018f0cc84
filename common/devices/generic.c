#include "common/devices/generic.h"

#include "common/devices/device.h"

typedef LIST(LogicWrite) Held;

static LogicWrite *find_held(const Thing *generic, Field field) {
    const Held *held = generic->extra;
    for (uint32_t i = 0; i < held->count; i++)
        if (held->items[i].field == field) return &held->items[i];
    return NULL;
}

const LogicWrite *generic_fields(const Thing *generic, uint32_t *count) {
    const Held *held = generic->extra;
    *count = held->count;
    return held->items;
}

const FieldRule *generic_rule(const Thing *generic, Field field) {
    static const FieldRule a_switch = {FIELD_None, WRITE_WHOLE, 0, 1}, a_number = FIELD_OF_ANY_VALUE(FIELD_None);
    if (!find_held(generic, field)) return NULL;
    return field == FIELD_On || field == FIELD_Open || field == FIELD_Lock ? &a_switch : &a_number;
}

static void hold(Thing *generic, const LogicWrite *fields, uint32_t count) {
    Held *held = generic->extra = allocate_zeroed(1, sizeof(Held));
    for (uint32_t i = 0; i < count; i++)
        if (!find_held(generic, fields[i].field)) list_push(held, fields[i]);
}

bool generic_restore(Thing *generic, const LogicWrite *fields, uint32_t count, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const Field field = fields[i].field;
        if ((unsigned)field >= LOGIC_TYPE_COUNT || !field_table[field].name ||
            !type_check_write(&generic_type, field, NULL))
            return failure(error, ERROR_STORAGE, "a generic device cannot hold field %u", (unsigned)field);
    }
    hold(generic, fields, count);
    return true;
}

static void spawned(World *world, Thing *generic, const ThingSpec *spec) {
    (void)world;
    hold(generic, spec->logic, spec->logic_count);
}

static void release(Thing *generic) {
    Held *held = generic->extra;
    if (held) list_free(held);
    free(held);
}

static bool read_field(const World *world, const Thing *generic, Field field, double *value) {
    (void)world;
    const LogicWrite *held = find_held(generic, field);
    if (held) *value = held->value;
    return held;
}

static bool write_field(World *world, Thing *generic, Field field, double value) {
    (void)world;
    LogicWrite *held = find_held(generic, field);
    if (held) held->value = value;
    return held;
}

const ThingType generic_type = {
    DEVICE("generic", "Generic", 0), .spawned = spawned, .release = release, .read = read_field, .write = write_field,
};
