#include "proto/rpc_value.h"

#include "common/base/text.h"
#include "proto/rpc_scan.h"

#include <math.h>
#include <string.h>

static void pack_string(msgpack_packer *packer, const char *bytes, size_t length) {
    msgpack_pack_str(packer, length);
    msgpack_pack_str_body(packer, bytes, length);
}

void pack_text(msgpack_packer *packer, const char *text) {
    if (text)
        pack_string(packer, text, strlen(text));
    else
        msgpack_pack_nil(packer);
}

void pack_bool(msgpack_packer *packer, bool boolean) { (boolean ? msgpack_pack_true : msgpack_pack_false)(packer); }

static void pack_number(msgpack_packer *packer, double number) {
    if (fabs(number) <= 0x1p53 && number == trunc(number) && (number != 0 || !signbit(number)))
        msgpack_pack_int64(packer, (int64_t)number);
    else
        msgpack_pack_double(packer, number);
}

void pack_value(msgpack_packer *packer, const Value *value) {
    switch (value->kind) {
    case VALUE_NIL: msgpack_pack_nil(packer); break;
    case VALUE_BOOL: pack_bool(packer, value->boolean); break;
    case VALUE_NUMBER: pack_number(packer, value->number); break;
    case VALUE_STRING: pack_string(packer, value->string, value->count); break;
    case VALUE_LIST:
        msgpack_pack_array(packer, value->count);
        for (size_t i = 0; i < value->count; i++) pack_value(packer, &value->items[i]);
        break;
    case VALUE_MAP:
        msgpack_pack_map(packer, value->count);
        for (size_t i = 0; i < (size_t)value->count * 2; i++) pack_value(packer, &value->items[i]);
        break;
    }
}

static bool is_str_or_bin(const msgpack_object *object) {
    return object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN;
}

static bool string_of_object(const msgpack_object *object, Arena *arena, Value *value, Error *error) {
    const msgpack_object_str text = object->via.str; // bin has the same layout
    if (text.size && memchr(text.ptr, '\0', text.size)) return failure(error, ERROR_BAD_REQUEST, "text holds a NUL");
    if (utf8_valid_length(text.ptr, text.size) != text.size)
        return failure(error, ERROR_BAD_REQUEST, "text is not valid UTF-8");
    *value = (Value){.kind = VALUE_STRING, .count = text.size, .string = arena_copy_string(arena, text.ptr, text.size)};
    return true;
}

static bool list_of_object(const msgpack_object_array *array, Arena *arena, Value *value, Error *error) {
    Value *items = arena_allocate(arena, array->size * sizeof *items);
    for (size_t i = 0; i < array->size; i++)
        if (!value_of_object(&array->ptr[i], arena, &items[i], error)) return false;
    *value = (Value){.kind = VALUE_LIST, .count = array->size, .items = items};
    return true;
}

static bool map_of_object(const msgpack_object_map *map, Arena *arena, Value *value, Error *error) {
    Value *items = arena_allocate(arena, sizeof *items * 2 * map->size);
    for (size_t i = 0; i < map->size; i++) {
        if (!is_str_or_bin(&map->ptr[i].key)) return failure(error, ERROR_BAD_REQUEST, "a map's keys must be text");
        if (!string_of_object(&map->ptr[i].key, arena, &items[2 * i], error) ||
            !value_of_object(&map->ptr[i].val, arena, &items[2 * i + 1], error))
            return false;
    }
    *value = (Value){.kind = VALUE_MAP, .count = map->size, .items = items};
    return true;
}

bool number_of_object(const msgpack_object *object, double *number) {
    switch (object->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER: *number = (double)object->via.u64; return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: *number = (double)object->via.i64; return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: *number = object->via.f64; return true;
    default: return false;
    }
}

bool value_of_object(const msgpack_object *object, Arena *arena, Value *value, Error *error) {
    *value = (Value){.kind = VALUE_NUMBER};
    if (number_of_object(object, &value->number)) return true;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL: *value = (Value){.kind = VALUE_NIL}; return true;
    case MSGPACK_OBJECT_BOOLEAN: *value = (Value){.kind = VALUE_BOOL, .boolean = object->via.boolean}; return true;
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN: return string_of_object(object, arena, value, error);
    case MSGPACK_OBJECT_ARRAY: return list_of_object(&object->via.array, arena, value, error);
    case MSGPACK_OBJECT_MAP: return map_of_object(&object->via.map, arena, value, error);
    default: return failure(error, ERROR_BAD_REQUEST, "msgpack's extension types have no meaning here");
    }
}

bool value_unpack(const void *bytes, size_t length, Arena *arena, Value *value, Error *error) {
    // An element takes at least a byte, so the length bounds what the headers may claim.
    const uint32_t most = length < UINT32_MAX ? (uint32_t)length : UINT32_MAX;
    Scanner scanner = {0};
    size_t scanned = 0;
    if (scan_message(&scanner, &(ScanLimits){most, most, SCAN_MAX_DEPTH}, bytes, length, &scanned, NULL) !=
            SCAN_COMPLETE ||
        scanned != length)
        return failure(error, ERROR_BAD_REQUEST, "the bytes are not one whole msgpack value");
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const bool read = msgpack_unpack_next(&unpacked, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS
                          ? value_of_object(&unpacked.data, arena, value, error)
                          : failure(error, ERROR_LIMIT, "the value is too large to unpack");
    msgpack_unpacked_destroy(&unpacked);
    return read;
}

bool object_is_text(const msgpack_object *object, const char *text) {
    const size_t length = strlen(text);
    return is_str_or_bin(object) && object->via.str.size == length &&
           (!length || !memcmp(object->via.str.ptr, text, length));
}

const msgpack_object *object_member(const msgpack_object *map, const char *key) {
    if (map->type != MSGPACK_OBJECT_MAP) return NULL;
    for (uint32_t i = 0; i < map->via.map.size; i++)
        if (object_is_text(&map->via.map.ptr[i].key, key)) return &map->via.map.ptr[i].val;
    return NULL;
}
