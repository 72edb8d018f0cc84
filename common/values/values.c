#include "common/values/values.h"

#include "common/base/bounds.h"
#include "common/base/text.h"
#include "common/values/quantities.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { QUOTED_BYTES = 64 };

bool error_locate(Error *error, const Value *value) {
    if (!error) return false;
    const Value *member = error->key ? value_member(value, error->key) : NULL;
    error->line = (member ? member : value)->line;
    error->column = (member ? member : value)->column;
    return false;
}

static void describe(const Value *value, Text *text) {
    switch (value->kind) {
    case VALUE_NIL: text_printf(text, "empty"); break;
    case VALUE_BOOL: text_printf(text, "%s", value->boolean ? "true" : "false"); break;
    case VALUE_NUMBER: text_printf(text, "%.15g", value->number); break;
    case VALUE_STRING:
        text_printf(text, "\"%.*s%s\"",
                    (int)utf8_valid_length(value->string, value->count < QUOTED_BYTES ? value->count : QUOTED_BYTES),
                    value->string, value->count > QUOTED_BYTES ? "..." : "");
        break;
    case VALUE_LIST: text_printf(text, "a list of %u", value->count); break;
    case VALUE_MAP: text_printf(text, "a map"); break;
    }
}

void error_wrong_value(Error *error, const Value *value, const char *what, const char *wanted) {
    Text found = {0};
    describe(value, &found);
    error_set(error, ERROR_BAD_REQUEST, NULL, "%s must be %s, not %s", what, wanted, found.items);
    error_locate(error, value);
    list_free(&found);
}

Value value_of_text(const char *text) {
    return (Value){.kind = VALUE_STRING, .count = (uint32_t)strlen(text), .string = text};
}

Value value_copy(const Value *value, Arena *arena) {
    Value copy = *value;
    if (value->kind == VALUE_STRING) copy.string = arena_copy_string(arena, value->string, value->count);
    if (value->kind != VALUE_LIST && value->kind != VALUE_MAP) return copy;
    const size_t count = value->kind == VALUE_MAP ? 2 * (size_t)value->count : value->count;
    Value *items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = value_copy(&value->items[i], arena);
    copy.items = items;
    return copy;
}

bool value_is_word(const Value *value, const char *word) {
    return value->kind == VALUE_STRING && strcasecmp(value->string, word) == 0;
}

const Value *value_member(const Value *map, const char *key) {
    if (map->kind != VALUE_MAP) return NULL;
    for (size_t i = 0; i < map->count; i++)
        if (strcmp(map->items[2 * i].string, key) == 0) return &map->items[2 * i + 1];
    return NULL;
}

bool key_find(const Value *key, const char *what, const char *const *keys, size_t count, size_t *index, Error *error) {
    const char *typed = key->string;
    for (*index = 0; *index < count; ++*index)
        if (keys[*index][0] == typed[0] && strcmp(keys[*index], typed) == 0) return true;

    Nearest nearest = {.typed = typed};
    for (size_t i = 0; i < count; i++) nearest_offer(&nearest, keys[i]);
    Text hint = {0};
    if (typed[0] >= '0' && typed[0] <= '9') {
        text_printf(&hint, "; a comma ends a value, so write numbers as 1500.5");
    } else if (strchr(typed, ':')) {
        text_printf(&hint, "; put a space after the colon");
    } else if (nearest.best) {
        text_printf(&hint, "%s", nearest_hint(&nearest));
    } else {
        for (size_t i = 0; i < count; i++) text_printf(&hint, "%s%s", i ? ", " : "; its keys are ", keys[i]);
    }
    error_set(error, ERROR_BAD_REQUEST, NULL, "unknown key \"%.*s\" in %s%s",
              (int)utf8_valid_length(typed, strnlen(typed, QUOTED_BYTES)), typed, what, hint.items);
    list_free(&hint);
    error_locate(error, key);
    return false;
}

bool read_keys(const Value *map, const char *what, const char *const *keys, size_t count, const Value **found,
               Error *error) {
    if (map->kind != VALUE_MAP) return wrong_value(error, map, what, "a map of keys and values");
    for (size_t i = 0; i < count; i++) found[i] = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        size_t index;
        if (!key_find(key, what, keys, count, &index, error)) return false;
        if (found[index]) return repeated_key(error, key);
        found[index] = key + 1;
    }
    return true;
}

bool scan_boolean(const char *text, bool *boolean) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if ((text[0] | ' ') != words[i][0] || strcasecmp(text, words[i]) != 0) continue;
        *boolean = i % 2;
        return true;
    }
    return false;
}

// NaN for anything but a number with no unit.
static double plain_number(const Value *value) {
    if (value->kind == VALUE_NUMBER) return value->number;
    double number;
    const char *rest = value->kind == VALUE_STRING ? scan_number(value->string, &number) : NULL;
    return rest && !*rest ? number : NAN;
}

bool read_whole(const Value *value, const char *what, int64_t least, int64_t most, int64_t *whole, Error *error) {
    if (!value) return true;
    const double number = plain_number(value);
    if (number >= (double)least && number <= (double)most && number == (double)(int64_t)number) {
        *whole = (int64_t)number;
        return true;
    }
    Text wanted = {0};
    text_printf(&wanted, "a whole number from %" PRId64 " to %" PRId64, least, most);
    error_wrong_value(error, value, what, wanted.items);
    list_free(&wanted);
    return false;
}

bool read_boolean(const Value *value, const char *what, bool *boolean, Error *error) {
    if (!value || (value->kind == VALUE_STRING && scan_boolean(value->string, boolean))) return true;
    const double number = value->kind == VALUE_BOOL ? value->boolean : plain_number(value);
    if (number != 0 && number != 1) return wrong_value(error, value, what, "true or false");
    *boolean = number == 1;
    return true;
}

bool read_text(const Value *value, const char *what, size_t most_bytes, const char **text, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_STRING) return wrong_value(error, value, what, "text");
    if (value->count > most_bytes)
        return failure_at(error, value, ERROR_LIMIT, "%s is longer than the limit of %zu bytes", what, most_bytes);
    *text = value->string;
    return true;
}

bool name_is_valid(const char *name) {
    size_t length = 0;
    for (; name[length]; length++) {
        const char c = name[length];
        if (!((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-'))
            return false;
    }
    return length && length <= MAX_NAME_BYTES;
}

bool read_name(const Value *value, const char *what, const char **name, Error *error) {
    if (value && (value->kind != VALUE_STRING || (value->count <= MAX_NAME_BYTES && !name_is_valid(value->string))))
        return wrong_value(error, value, what, "a name, of letters, digits, _ and -");
    return read_text(value, what, MAX_NAME_BYTES, name, error);
}

bool read_coord(const Value *value, const char *what, Coord *at, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_LIST || value->count != 3) return wrong_value(error, value, what, "a cell, as [x, y, z]");
    int64_t axes[3];
    for (size_t i = 0; i < 3; i++) {
        if (read_whole(&value->items[i], "a coordinate", -MAX_COORDINATE, MAX_COORDINATE, &axes[i], error)) continue;
        const double number = plain_number(&value->items[i]);
        if (error && isfinite(number) && fabs(number) > MAX_COORDINATE) error->code = ERROR_LIMIT;
        return false;
    }
    *at = (Coord){(int32_t)axes[0], (int32_t)axes[1], (int32_t)axes[2]};
    return true;
}
