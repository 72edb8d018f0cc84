#include "common/cli/json.h"

#include "common/cli/terminal.h"
#include "common/questions/why_value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

json_t *json_of_number(double number) {
    if (isnan(number)) return json_string("NaN");
    if (isinf(number)) return json_string(number > 0 ? "Infinity" : "-Infinity");
    return number == trunc(number) && fabs(number) <= 0x1p53 ? json_integer((json_int_t)number) : json_real(number);
}

json_t *json_of_text(const char *text) {
    json_t *json = json_string(text);
    if (json) return json;
    Text escaped = {0};
    text_append_printable(&escaped, text);
    json = json_string(escaped.items);
    list_free(&escaped);
    return json;
}

json_t *json_of_value(const Value *value) {
    switch (value->kind) {
    case VALUE_NIL: return json_null();
    case VALUE_BOOL: return json_boolean(value->boolean);
    case VALUE_NUMBER: return json_of_number(value->number);
    case VALUE_STRING: return json_of_text(value->string);
    case VALUE_LIST:
    case VALUE_MAP: break;
    }
    json_t *json = value->kind == VALUE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == VALUE_LIST)
            json_array_append_new(json, json_of_value(&value->items[i]));
        else
            json_object_set_new(json, value->items[2 * i].string, json_of_value(&value->items[2 * i + 1]));
    }
    return json;
}

json_t *json_of_hash(uint64_t hash) { return json_sprintf("%016" PRIx64, hash); }

static json_t *json_of_tree(const Value *value) {
    switch (value->kind) {
    case VALUE_NIL: return json_null();
    case VALUE_BOOL: return json_boolean(value->boolean);
    case VALUE_NUMBER: return json_of_number(value->number);
    case VALUE_STRING: return json_of_text(value->string);
    default: break;
    }
    json_t *json = value->kind == VALUE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == VALUE_LIST)
            json_array_append_new(json, json_of_tree(&value->items[i]));
        else
            json_object_set_new(json, value->items[2 * i].string, json_of_tree(&value->items[2 * i + 1]));
    }
    return json;
}

json_t *json_of_why(const Why *why) {
    Arena arena = {0};
    const Value value = why_value(why, &arena);
    json_t *json = json_of_tree(&value);
    arena_free(&arena);
    return json;
}

json_t *json_of_notice(const Notice *notice) {
    json_t *json = json_pack("{ss so sI sI ss}", "code", notice->code, "text", json_of_text(notice->text), "tick",
                             (json_int_t)notice->tick, "id", (json_int_t)notice->id, "target", notice->target);
    if (notice->state == NOTICE_ONE_OFF) return json;
    json_object_set_new(json, "state", json_string(notice_state_word(notice->state)));
    json_object_set_new(json, "alarm", json_integer((json_int_t)notice->alarm_id));
    return json;
}

json_t *json_of_error(const char *file, const Error *error) {
    json_t *json = json_pack("{ssso}", "code", error_code_word(error->code), "message", json_of_text(error->message));
    if (file) json_object_set_new(json, "file", json_of_text(file));
    if (error->line) json_object_set_new(json, "line", json_integer(error->line));
    if (error->column) json_object_set_new(json, "column", json_integer(error->column));
    return json;
}

json_t *json_of_bad_file(const char *file, const Error *error) {
    return json_pack("{sosbso}", "file", json_of_text(file), "ok", false, "error", json_of_error(file, error));
}

int digits_to_read_back(double number) {
    char text[32];
    int least = DBL_DIG;
    for (; least < DBL_DECIMAL_DIG; least++) {
        snprintf(text, sizeof text, "%.*g", least, number);
        if (strtod(text, NULL) == number) break;
    }
    return least;
}

static bool has_short_numbers(json_t *json) {
    if (json_is_real(json)) return digits_to_read_back(json_real_value(json)) == DBL_DIG;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!has_short_numbers(json_array_get(json, i))) return false;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (!has_short_numbers(json_object_iter_value(at))) return false;
    return true;
}

void print_json(json_t *json) {
    // Jansson has one precision for a whole document, and at its default 293.15 is 293.14999999999998.
    const size_t precision = has_short_numbers(json) ? JSON_REAL_PRECISION(DBL_DIG) : 0;
    progress_clear();
    // Only ASCII, because JSON would let the control characters above it through to a terminal.
    json_dumpf(json, stdout, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII | precision);
    putchar('\n');
    json_decref(json);
}
