// A thing's fields come from up to five tables of members, searched in order: its type's own; those of all that draw
// power; those of structures, or of what can burst; those of the pool's members; and its readings. Whatever else its
// prefab has in the game is only held.
#include "common/things/logic.h"

#include "common/things/power.h"
#include "common/things/prefab_fields.h"
#include "common/things/readings.h"
#include "common/things/structure.h"

static double read_common(const World *world, const Thing *thing, Field field) {
    (void)world;
    switch (field) {
    case FIELD_CanAirPass: return can_air_pass(thing);
    case FIELD_BuildState: return thing->build_state;
    case FIELD_Burst: return thing_is_burst(thing);
    default: return (double)thing->reference_id;
    }
}

static const Member power_fields[] = {
    ON_FIELD,
    LOCK_FIELD,
    READ_ONLY_FIELD(Power, Thing, powered, .is_common = true),
    READ_ONLY_FIELD(RequiredPower, Thing, draw_w, .is_common = true),
    READ_ONLY_FIELD(Error, Thing, error, .is_common = true),
    {0},
};

static const Member structure_fields[] = {
    COMPUTED_FIELD(CanAirPass, read_common),
    COMPUTED_FIELD(BuildState, read_common, .access = WRITE_WHOLE, .least = LEAST_BUILD_STATE,
                   .most = MOST_BUILD_STATE),
    READ_ONLY_FIELD(Health, Thing, health, .is_common = true),
    {0},
};

static const Member bursting_fields[] = {
    READ_ONLY_FIELD(Health, Thing, health, .is_common = true),
    COMPUTED_FIELD(Burst, read_common),
    {0},
};

static const Member identity_fields[] = {
    READ_ONLY_FIELD(PrefabHash, Thing, prefab_hash, .is_common = true),
    READ_ONLY_FIELD(NameHash, Thing, name_hash, .is_common = true),
    COMPUTED_FIELD(ReferenceId, read_common),
    {0},
};

static const Member any_reading = {.name = "reading", .read = thing_take_reading};

enum { FIELD_TABLES = 4 };

static void field_tables(const ThingType *type, const Member *tables[FIELD_TABLES]) {
    tables[0] = type->members;
    tables[1] = type_draws_power(type) ? power_fields : NULL;
    tables[2] = type_is_structure(type) ? structure_fields : NULL;
    if (type_can_burst(type)) tables[2] = bursting_fields;
    tables[3] = type->registers ? identity_fields : NULL;
}

const Member *type_find_field(const ThingType *type, Field field) {
    if (field == FIELD_None) return NULL;
    if (type_offers_reading(type, field)) return &any_reading;
    const Member *tables[FIELD_TABLES];
    field_tables(type, tables);
    for (int i = 0; i < FIELD_TABLES; i++)
        FOR_EACH_MEMBER (member, tables[i])
            if (member->field == field) return member;
    return NULL;
}

// A type that lists its things' fields itself takes none from their prefabs.
static bool takes_prefab_fields(const ThingType *type) { return type_is_device(type) && !type->list_held_fields; }

static const Member *find_with_prefab(const ThingType *type, const PrefabInfo *prefab, Field field) {
    if (type->needs_prefab && !prefab_has_field(prefab, field)) return NULL;
    const Member *member = type_find_field(type, field);
    return member || !takes_prefab_fields(type) ? member : prefab_field_rule(prefab, field);
}

static const Member *find_field(const Thing *thing, Field field) {
    const Member *held = thing->type->find_held_field ? thing->type->find_held_field(thing, field) : NULL;
    return held ? held : find_with_prefab(thing->type, thing->prefab_info, field);
}

static double read_member(const World *world, const Thing *thing, const Member *member, Field field) {
    return member->read ? member->read(world, thing, field) : member_number(thing, member);
}

bool thing_read(const World *world, const Thing *thing, Field field, double *value) {
    const Member *member = find_field(thing, field);
    if (member) *value = read_member(world, thing, member, field);
    return member != NULL;
}

static bool may_be_never_set(const Member *member) { return member->access == READ_ONLY && member->write; }

bool thing_read_may_give_notice(const Thing *thing, Field field) {
    const Member *member = find_field(thing, field);
    return member && may_be_never_set(member);
}

bool thing_read_for_chip(World *world, const Thing *thing, Field field, double *value) {
    const Member *member = find_field(thing, field);
    if (!member) return false;
    *value = read_member(world, thing, member, field);
    if (*value == 0 && may_be_never_set(member)) notice_if_never_set(world, thing, member, field);
    return true;
}

bool thing_can_write(const Thing *thing, Field field) {
    const Member *member = find_field(thing, field);
    return member && member->access != READ_ONLY;
}

bool thing_can_set(const Thing *thing, Field field) {
    const Member *member = find_field(thing, field);
    return member && (member->access != READ_ONLY || is_held_for_prefab(member));
}

// A bit for each ending whose readings it has.
static unsigned endings_of(const Thing *thing) {
    const ThingType *type = thing->type;
    unsigned endings = thing->prefab_info && takes_prefab_fields(type) ? thing->prefab_info->readings : 0;
    for (int ending = 0; ending < PIPE_PORT_COUNT && !type->needs_prefab; ending++)
        endings |= (unsigned)type->readings[ending].is_offered << ending;
    return endings;
}

static uint32_t list_readings(unsigned endings, Field *fields) {
    if (!endings) return 0;
    uint32_t count = 0;
// The table is spelt out, so that the compiler drops every row that is not a reading.
#define FIELD(name, number, reading, port)                                                                             \
    fields[count] = FIELD_##name;                                                                                      \
    count += (uint32_t)((reading) != READING_NONE) & endings >> (port);
#include "common/fields/fields.def"
#undef FIELD
    return count;
}

typedef struct {
    Field *fields;
    uint32_t count;
    unsigned endings; // of the readings, which are listed last
    uint64_t listed[FIELD_COUNT / 64 + 1];
} FieldList;

// A type's own row hides a common one, and both hide the prefab's.
static void list_once(FieldList *list, Field field) {
    const uint64_t bit = 1ULL << field % 64;
    const FieldInfo *info = &field_table[field];
    if (list->listed[field / 64] & bit || (info->reading != READING_NONE && list->endings >> info->port & 1)) return;
    list->listed[field / 64] |= bit;
    list->fields[list->count++] = field;
}

static void list_each(FieldList *list, const uint16_t *fields) {
    for (; fields && *fields; fields++) list_once(list, (Field)*fields);
}

uint32_t thing_fields(const Thing *thing, Field fields[FIELD_COUNT]) {
    const ThingType *type = thing->type;
    const PrefabInfo *prefab = thing->prefab_info;
    const Member *tables[FIELD_TABLES];
    field_tables(type, tables);
    FieldList list = {fields, 0, endings_of(thing), {1U << FIELD_None}};
    if (type->list_held_fields) list.count = type->list_held_fields(thing, fields);
    for (int i = 0; i < FIELD_TABLES; i++)
        FOR_EACH_MEMBER (member, tables[i])
            if (!type->needs_prefab || prefab_has_field(prefab, (Field)member->field))
                list_once(&list, (Field)member->field);
    if (prefab && takes_prefab_fields(type)) {
        static const uint16_t of_powered[] = {FIELD_Power, FIELD_RequiredPower, FIELD_None};
        if (prefab->flags & PREFAB_POWERED) list_each(&list, of_powered);
        list_each(&list, prefab->writable);
        list_each(&list, prefab->read_only);
    }
    return list.count + list_readings(list.endings, fields + list.count);
}

uint32_t thing_inspect(const World *world, const Thing *thing, FieldValue *values) {
    Field fields[FIELD_COUNT];
    Gauge gauge;
    gauge_reset(&gauge);
    const uint32_t count = thing_fields(thing, fields);
    for (uint32_t i = 0; i < count; i++) {
        const Field field = fields[i];
        const Member *member = find_field(thing, field);
        values[i].field = field;
        values[i].value =
            member == &any_reading ? gauge_read(world, thing, field, &gauge) : read_member(world, thing, member, field);
    }
    return count;
}

// A chip can write NaN. Only a field with no lower limit keeps it.
static double fit(const Member *member, double value) {
    if (value < member->least || (isnan(value) && isfinite(member->least))) value = member->least;
    if (value > member->most) value = member->most;
    return member->access == WRITE_WHOLE ? trunc(value) : value;
}

static bool is_control(Field field) {
    return field == FIELD_On || field == FIELD_Open || field == FIELD_Lock || field == FIELD_Mode;
}

static bool rewrite_does_nothing(const Thing *thing, Field field) {
    const ThingType *type = thing->type;
    return !type->written || (type->ignores_rewrite && type->ignores_rewrite(thing, field));
}

bool thing_write(World *world, Thing *thing, Field field, double value) {
    assert(world->loading || run_simulation(world));
    const ThingType *type = thing->type;
    const Member *member = find_field(thing, field);
    if (!member || member->access == READ_ONLY) return false;
    value = fit(member, value);
    if (member->write) {
        member->write(world, thing, field, value);
        thing_changed(world, thing);
        return true;
    }
    if (is_control(field) && !thing_is_finished(thing)) return true;
    const double before = read_member(world, thing, member, field);
    if (is_same_number(before, value) && rewrite_does_nothing(thing, field)) return true;
    if (field == FIELD_BuildState)
        thing->build_state = (int8_t)fmin(value, type->finished_state);
    else
        member_set_number(thing, member, value);
    if (type->written) type->written(world, thing, field, before);
    if (type_is_device(type)) power_update(world, thing);
    structure_refresh(world, thing);
    thing_changed(world, thing);
    return true;
}

bool thing_set(World *world, Thing *thing, Field field, double value) {
    if (thing_write(world, thing, field, value)) return true;
    if (!thing_can_set(thing, field)) return false;
    holdings_put_field(&thing->holdings, field, value);
    thing_changed(world, thing);
    return true;
}

bool type_check_set(const ThingType *type, const PrefabInfo *prefab, Field field, Error *error) {
    const Member *member = find_with_prefab(type, prefab, field);
    const char *what = type->needs_prefab ? prefab->name : type->name;
    if (!member && type->list_held_fields && field != FIELD_None && field < LOGIC_TYPE_COUNT) return true;
    if (!member)
        return failure_at_key(error, ERROR_NOT_FOUND, "logic", "a %s has no field %s", what, field_table[field].name);
    if (member->access != READ_ONLY || is_held_for_prefab(member)) return true;
    if (type->needs_prefab && (member == &any_reading || field == FIELD_Error)) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "logic", "a %s's %s is read-only", what, field_table[field].name);
}
