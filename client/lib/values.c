#include "client/lib/values.h"

#include "common/values/values.h"

#include <string.h>

AtmosValue atmos_number(double number) { return (AtmosValue){.kind = ATMOS_NUMBER, .number = number}; }
AtmosValue atmos_string(const char *string) { return (AtmosValue){.kind = ATMOS_STRING, .string = string}; }

const AtmosValue *atmos_member(const AtmosValue *map, const char *key) {
    for (size_t i = 0; map && map->kind == ATMOS_MAP && i < map->count; i++)
        if (map->items[2 * i].kind == ATMOS_STRING && !strcmp(map->items[2 * i].string, key))
            return &map->items[2 * i + 1];
    return NULL;
}

AtmosValue public_value(const Value *value, Arena *arena) {
    if (value->kind == VALUE_NIL) return (AtmosValue){.kind = ATMOS_NIL};
    if (value->kind == VALUE_BOOL) return (AtmosValue){.kind = ATMOS_BOOL, .truth = value->boolean};
    if (value->kind == VALUE_NUMBER) return atmos_number(value->number);
    if (value->kind == VALUE_STRING) return atmos_string(value->string);
    const size_t count = (size_t)value->count << (value->kind == VALUE_MAP);
    AtmosValue *items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = public_value(&value->items[i], arena);
    return (AtmosValue){value->kind == VALUE_MAP ? ATMOS_MAP : ATMOS_LIST, value->count, .items = items};
}

Value private_value(const AtmosValue *value, Arena *arena) {
    switch (value->kind) {
    case ATMOS_BOOL: return (Value){.kind = VALUE_BOOL, .boolean = value->truth};
    case ATMOS_NUMBER: return (Value){.kind = VALUE_NUMBER, .number = value->number};
    case ATMOS_STRING: return value_of_text(value->string);
    case ATMOS_LIST:
    case ATMOS_MAP: break;
    default: return (Value){.kind = VALUE_NIL};
    }
    const bool is_map = value->kind == ATMOS_MAP;
    Value *items = arena_allocate(arena, sizeof *items * value->count << is_map);
    for (size_t i = 0; i < (size_t)value->count << is_map; i++) items[i] = private_value(&value->items[i], arena);
    return (Value){.kind = is_map ? VALUE_MAP : VALUE_LIST, .count = value->count, .items = items};
}

AtmosValue public_value_of_json(const json_t *json, Arena *arena) {
    if (json_is_null(json)) return (AtmosValue){.kind = ATMOS_NIL};
    if (json_is_boolean(json)) return (AtmosValue){.kind = ATMOS_BOOL, .truth = json_is_true(json)};
    if (json_is_number(json)) return atmos_number(json_number_value(json));
    if (json_is_string(json)) return atmos_string(json_string_value(json));
    const size_t length = json_array_size(json), pairs = json_object_size(json);
    AtmosValue *items = arena_allocate(arena, (length + 2 * pairs) * sizeof *items), *next = items;
    for (size_t i = 0; i < length; i++) *next++ = public_value_of_json(json_array_get(json, i), arena);
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)json, key, member) {
        *next++ = atmos_string(key);
        *next++ = public_value_of_json(member, arena);
    }
    return (AtmosValue){json_is_object(json) ? ATMOS_MAP : ATMOS_LIST, (uint32_t)(length + pairs), .items = items};
}
