#include "common/things/own_keys.h"

#include "common/things/target.h"
#include "common/world/names.h"

bool read_thing_reference(const KeyReading *reading, const Member *member, const Value *value, const char *what,
                          const char *complaint, ThingRef *found) {
    const World *world = reading->world;
    Error *error = reading->error;
    const char *name = NULL;
    *found = (ThingRef){0};
    if (!read_text(value, what, MAX_NAME_BYTES, &name, error)) return false;
    if (!world || !name) return true;

    const ThingSpec *spec = reading->spec;
    const ThingType *type = spec->type;
    const char *kind_word = type->name;
    if (spec->name && strcmp(name, spec->name) == 0) {
        if (reading->thing) *found = thing_ref(reading->thing);
    } else {
        Target target;
        if (name_is_valid(name) && name_find(world, NAMED_THING, name, member->name, error) == NO_ID) return false;
        if (!target_find(world, name, &target, error))
            return failure_at_key(error, ERROR_NOT_FOUND, member->name, "%s: nothing is at \"%.80s\"", what, name);
        const Thing *thing = target.kind == TARGET_THING ? thing_at(&world->things, target.index) : NULL;
        type = thing ? thing->type : NULL;
        kind_word = target_kind_word(world, target);
        if (thing) *found = thing_ref(thing);
    }
    if (type && (!member->accepts || member->accepts(type))) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, member->name, "%s: \"%s\" is a %s, %s", what, name, kind_word,
                          complaint);
}

bool read_thing_references(const KeyReading *reading, const Member *member, const Value *value) {
    const bool is_list = value->kind == VALUE_LIST;
    const size_t count = is_list ? value->count : 1;
    if (count > (size_t)member->most)
        return failure_at(reading->error, value, ERROR_BAD_REQUEST, "%s lists at most %d", member->name,
                          (int)member->most);
    uint32_t room = 0;
    ThingRef *references = reading->thing ? member_references(reading->thing, member, &room) : NULL;
    for (size_t i = 0; i < count; i++) {
        const Value *item = is_list ? &value->items[i] : value;
        ThingRef found;
        if (item->kind == VALUE_NIL) continue;
        if (!read_thing_reference(reading, member, item, member->name, "which cannot be used here", &found))
            return false;
        if (i < room) references[i] = found;
    }
    return true;
}

static bool read_species_set(const Value *value, const char *what, SpeciesSet *species_set, Error *error) {
    const bool is_list = value->kind == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? value->count : 1); i++) {
        const Value *item = is_list ? &value->items[i] : value;
        Species species;
        if (item->kind != VALUE_STRING) return wrong_value(error, item, what, "a species, such as oxygen");
        if (!species_find(item->string, &species, error)) return error_locate(error, item);
        *species_set |= 1U << species;
    }
    return true;
}

static bool read_number(const Member *member, const Value *value, double *number, Error *error) {
    bool boolean = false;
    int64_t whole = 0;
    SpeciesSet species_set = 0;
    switch (member->storage) {
    case STORED_AS_BOOL:
        if (!read_boolean(value, member->name, &boolean, error)) return false;
        *number = boolean;
        return true;
    case STORED_AS_INT32:
        if (!read_whole(value, member->name, (int64_t)member->least, (int64_t)member->most, &whole, error))
            return false;
        *number = (double)whole;
        return true;
    case STORED_AS_SPECIES_SET:
        if (!read_species_set(value, member->name, &species_set, error)) return false;
        *number = species_set;
        return true;
    default:
        assert(member->storage == STORED_AS_DOUBLE);
        return read_quantity(value, member->name, (Unit)member->unit, member->least, member->most, number, error);
    }
}

static bool read_key(const KeyReading *reading, const Member *member, const Value *value) {
    if (member->hooks && member->hooks->read_key) return member->hooks->read_key(reading, member, value);
    if (member->storage == STORED_AS_THING_REF) {
        ThingRef found;
        if (!read_thing_reference(reading, member, value, member->name, "which cannot be used here", &found))
            return false;
        if (reading->thing) *(ThingRef *)member_address(reading->thing, member) = found;
        return true;
    }
    double number = 0;
    if (!read_number(member, value, &number, reading->error)) return false;
    if (reading->thing) member_set_number(reading->thing, member, number);
    return true;
}

static bool names_things(const Member *member) {
    return member->storage == STORED_AS_THING_REF || (member->hooks && member->hooks->references);
}

// In the order of the type's table, so that the order of keys in a file never matters.
bool own_keys_read(const KeyReading *reading, KeySelection selection) {
    if (!reading->spec->key_count) return true;
    FOR_EACH_MEMBER (member, reading->spec->type->members) {
        if (!member->is_key || !(selection & (names_things(member) ? KEYS_NAMING_THINGS : KEYS_WITH_VALUES))) continue;
        const Value *value = thing_spec_key(reading->spec, member->name);
        if (value && !read_key(reading, member, value)) return false;
    }
    return true;
}

bool thing_spec_names_things(const ThingSpec *spec) {
    for (uint32_t i = 0; i < spec->key_count; i++)
        if (names_things(type_find_member(spec->type, spec->keys[i].name))) return true;
    return false;
}
