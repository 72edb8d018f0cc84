#include "common/things/logic.h"

#include "common/devices/generic.h"
#include "common/things/power.h"
#include "common/things/structure.h"

#define PRESSURE_STEPS_PER_KPA 1e9

static const FieldRule identity_fields[] = {
    {.field = FIELD_PrefabHash}, {.field = FIELD_NameHash}, {.field = FIELD_ReferenceId}, {0}};
static const FieldRule power_fields[] = {{FIELD_On, WRITE_WHOLE, 0, 1}, {FIELD_Lock, WRITE_WHOLE, 0, 1},
                                         {.field = FIELD_Power},        {.field = FIELD_RequiredPower},
                                         {.field = FIELD_Error},        {0}};
static const FieldRule structure_fields[] = {
    {.field = FIELD_CanAirPass}, {FIELD_BuildState, WRITE_WHOLE, -1, 2}, {.field = FIELD_Health}, {0}};
static const FieldRule a_reading = {.access = READ_ONLY};

enum { RULE_LISTS = 4 };

static void rule_lists(const ThingType *type, const FieldRule *lists[RULE_LISTS]) {
    lists[0] = type->fields;
    lists[1] = type->draws_power ? power_fields : NULL;
    lists[2] = type_is_structure(type) ? structure_fields : NULL;
    lists[3] = type->registers ? identity_fields : NULL;
}

static bool offers_reading(const ThingType *type, Field field) {
    return field_table[field].reading != READING_NONE && type->reading_ports >> field_table[field].port & 1;
}

const FieldRule *thing_field_rule(const ThingType *type, Field field) {
    if (offers_reading(type, field)) return &a_reading;
    const FieldRule *lists[RULE_LISTS];
    rule_lists(type, lists);
    for (int i = 0; i < RULE_LISTS; i++)
        for (const FieldRule *rule = lists[i]; rule && rule->field; rule++)
            if (rule->field == field) return rule;
    return NULL;
}

static const FieldRule *rule_of(const Thing *thing, Field field) {
    const FieldRule *held = thing->kind == THING_GENERIC ? generic_rule(thing, field) : NULL;
    return held ? held : thing_field_rule(thing_type(thing), field);
}

bool thing_can_write(const Thing *thing, Field field) {
    const FieldRule *rule = rule_of(thing, field);
    return rule && rule->access != READ_ONLY;
}

uint32_t thing_fields(const Thing *thing, Field fields[FIELD_COUNT]) {
    const ThingType *type = thing_type(thing);
    const FieldRule *lists[RULE_LISTS];
    rule_lists(type, lists);
    uint32_t count = 0;
    const LogicWrite *held = thing->kind == THING_GENERIC ? generic_fields(thing, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) fields[i] = held[i].field;
    for (int i = 0; i < RULE_LISTS; i++)
        for (const FieldRule *rule = lists[i]; rule && rule->field; rule++)
            if (thing_field_rule(type, rule->field) == rule) fields[count++] = rule->field;
    if (!type->reading_ports) return count;
// The table is spelt out, so that only its readings are left to test.
#define FIELD(name, number, reading, port)                                                                             \
    fields[count] = FIELD_##name;                                                                                      \
    count += (uint32_t)((reading) != READING_NONE) & type->reading_ports >> (port);
#include "common/fields/fields.def"
#undef FIELD
    return count;
}

// A thing with a `pipe` reads that, whichever port the field names. One with no network at all reads its cell.
static AtmosphereId atmosphere_at_port(const World *world, const Thing *thing, Port port) {
    if (thing->atmosphere != NO_ID) return thing->atmosphere;
    if (thing_type(thing)->keys & KEY_PIPE) return end_of_pipe(world, thing->pipes[PORT_OWN]).atmosphere;
    if (port != PORT_OWN) return end_of_pipe(world, thing->pipes[port]).atmosphere;
    return sampled_atmosphere(world, thing_coord(world, thing));
}

// What a thing last looked at, so that reading all of its fields samples each port once.
typedef struct {
    int port; // -1 before the first
    AtmosphereId id;
    bool has_sample;
    Sample sample;
} Gauge;

static double read_gauge(const World *world, const Thing *thing, Field field, Gauge *gauge) {
    if (gauge->port != (int)field_table[field].port) {
        gauge->port = (int)field_table[field].port;
        gauge->id = atmosphere_at_port(world, thing, (Port)gauge->port);
        gauge->has_sample = false;
    }
    const AtmosphereId id = gauge->id;
    if (id == NO_ID) return 0;
    const Atmospheres *atmospheres = &world->atmospheres;
    switch (field_table[field].reading) {
    case READING_PRESSURE: // rounded, so that a script that waits for exactly a vent's limit sees it
        return nearbyint(atmosphere_pressure_kpa(atmospheres, id) * PRESSURE_STEPS_PER_KPA) / PRESSURE_STEPS_PER_KPA;
    case READING_TEMPERATURE: return atmosphere_temperature_k(atmospheres, id);
    default:
        if (!gauge->has_sample && id == world->planet_atmosphere)
            sample_global_atmosphere(world, thing_coord(world, thing), &gauge->sample);
        else if (!gauge->has_sample)
            atmosphere_sample(atmospheres, id, &gauge->sample);
        gauge->has_sample = true;
        return sample_reading(&gauge->sample, (Reading)field_table[field].reading);
    }
}

static double take_reading(const World *world, const Thing *thing, Field field) {
    Gauge gauge;
    gauge.port = -1;
    return read_gauge(world, thing, field, &gauge);
}

static double read_member(const World *world, const Thing *thing, Field field) {
    switch (field) {
    case FIELD_On: return thing->on;
    case FIELD_Open: return thing->open;
    case FIELD_Lock: return thing->lock;
    case FIELD_Activate: return thing->activate;
    case FIELD_Mode:
    case FIELD_ArmState: return thing->mode;
    case FIELD_Color: return thing->color;
    case FIELD_Setting: return thing->setting;
    case FIELD_PressureExternal: return thing->pressure_external;
    case FIELD_PressureInternal: return thing->pressure_internal;
    case FIELD_BuildState: return thing->build_state;
    case FIELD_Power: return thing->powered;
    case FIELD_RequiredPower: return thing->draw_w;
    case FIELD_Error: return thing->error;
    case FIELD_Idle: return 1;
    case FIELD_Maximum: return thing_field_rule(thing_type(thing), FIELD_Setting)->most;
    case FIELD_Ratio: return thing->setting / thing_field_rule(thing_type(thing), FIELD_Setting)->most;
    case FIELD_CanAirPass: return can_air_pass(thing);
    case FIELD_Health: return thing->health;
    case FIELD_PrefabHash: return thing->prefab_hash;
    case FIELD_NameHash: return thing->name_hash;
    case FIELD_ReferenceId: return (double)thing->reference_id;
    case FIELD_Volume: {
        const AtmosphereId id = atmosphere_at_port(world, thing, PORT_OWN);
        return id == NO_ID ? 0 : world->atmospheres.volumes[id].total_l;
    }
    default: return field_table[field].reading == READING_NONE ? 0 : take_reading(world, thing, field);
    }
}

bool thing_read(const World *world, const Thing *thing, Field field, double *value) {
    const ThingType *type = thing_type(thing);
    if (!rule_of(thing, field)) return false;
    if (!type->read || !type->read(world, thing, field, value)) *value = read_member(world, thing, field);
    return true;
}

uint32_t thing_inspect(const World *world, const Thing *thing, FieldValue *values) {
    const ThingType *type = thing_type(thing);
    Field fields[FIELD_COUNT];
    Gauge gauge;
    gauge.port = -1;
    const uint32_t count = thing_fields(thing, fields);
    for (uint32_t i = 0; i < count; i++) {
        const Field field = values[i].field = fields[i];
        if (type->read && type->read(world, thing, field, &values[i].value)) continue;
        values[i].value = field_table[field].reading == READING_NONE ? read_member(world, thing, field)
                                                                     : read_gauge(world, thing, field, &gauge);
    }
    return count;
}

static void write_member(Thing *thing, Field field, double value) {
    switch (field) {
    case FIELD_On: thing->on = value != 0; break;
    case FIELD_Open: thing->open = value != 0; break;
    case FIELD_Lock: thing->lock = value != 0; break;
    case FIELD_Activate: thing->activate = value != 0; break;
    case FIELD_Mode:
    case FIELD_ArmState: thing->mode = (int32_t)value; break;
    case FIELD_Color: thing->color = (int32_t)value; break;
    case FIELD_Setting: thing->setting = value; break;
    case FIELD_PressureExternal: thing->pressure_external = value; break;
    case FIELD_PressureInternal: thing->pressure_internal = value; break;
    case FIELD_BuildState: thing->build_state = (int8_t)fmin(value, thing_type(thing)->finished_state); break;
    default: break;
    }
}

// A chip can write NaN. Only a field with no lower limit keeps it.
static double fit(const FieldRule *rule, double value) {
    if (value < rule->least || (isnan(value) && isfinite(rule->least))) value = rule->least;
    if (value > rule->most) value = rule->most;
    return rule->access == WRITE_WHOLE ? trunc(value) : value;
}

bool thing_write(World *world, Thing *thing, Field field, double value) {
    const ThingType *type = thing_type(thing);
    const FieldRule *rule = rule_of(thing, field);
    if (!rule || rule->access == READ_ONLY) return false;
    value = fit(rule, value);
    if (type->write && type->write(world, thing, field, value)) {
        world->things.edits[thing->kind]++;
        thing_changed(world, thing);
        return true;
    }
    const bool is_control = field == FIELD_On || field == FIELD_Open || field == FIELD_Lock || field == FIELD_Mode;
    if (is_control && !thing_is_finished(thing)) return true;
    const double before = read_member(world, thing, field);
    if (is_same_number(before, value) &&
        (!type->written || (type->ignores_rewrite && type->ignores_rewrite(thing, field))))
        return true;
    world->things.edits[thing->kind]++;
    write_member(thing, field, value);
    if (type->written) type->written(world, thing, field, before);
    if (type->is_device) power_update(world, thing);
    structure_refresh(world, thing);
    thing_changed(world, thing);
    return true;
}

bool type_check_write(const ThingType *type, Field field, Error *error) {
    const FieldRule *rule = thing_field_rule(type, field);
    if (!rule && type == &generic_type && field != FIELD_None && field < LOGIC_TYPE_COUNT) return true;
    if (!rule)
        return failure_at_key(error, ERROR_NOT_FOUND, "logic", "a %s has no field %s", type->name,
                              field_table[field].name);
    if (rule->access != READ_ONLY) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "logic", "a %s's %s is read-only", type->name,
                          field_table[field].name);
}
