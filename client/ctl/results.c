#include "client/ctl/results.h"

#include "client/lib/values.h"
#include "common/cli/json.h"
#include "common/cli/terminal.h"

#include <string.h>

json_t *json_of_result(const AtmosValue *result) {
    Arena arena = {0};
    const Value value = private_value(result, &arena);
    json_t *json = json_of_value(&value);
    arena_free(&arena);
    return json;
}

static void append_value(Text *line, const AtmosValue *value) {
    const bool is_map = value->kind == ATMOS_MAP, is_list = value->kind == ATMOS_LIST;
    if (value->kind == ATMOS_NIL || ((is_map || is_list) && !value->count)) text_printf(line, "none");
    if (value->kind == ATMOS_BOOL) text_printf(line, value->truth ? "true" : "false");
    if (value->kind == ATMOS_NUMBER) text_printf(line, "%.*g", digits_to_read_back(value->number), value->number);
    if (value->kind == ATMOS_STRING) text_printf(line, "%s", value->string);
    for (size_t i = 0; (is_map || is_list) && i < value->count; i++) {
        if (i) text_printf(line, ", ");
        if (is_map) text_printf(line, "%s: ", value->items[2 * i].string);
        append_value(line, &value->items[is_map ? 2 * i + 1 : i]);
    }
}

void print_text_lines(const char *indent, const char *text) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        print_line(stdout, STYLE_PLAIN, "%s%.*s", indent, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_row(const char *key, int key_width, const AtmosValue *value) {
    if (key_width && value->kind == ATMOS_STRING && strchr(value->string, '\n')) {
        print_line(stdout, STYLE_PLAIN, "%s", key);
        print_text_lines("    ", value->string);
        return;
    }
    Text line = {0};
    append_value(&line, value);
    print_line(stdout, STYLE_PLAIN, "%-*s%s", key_width, key, line.items);
    list_free(&line);
}

void print_result(const AtmosValue *result) {
    if (result->kind == ATMOS_BOOL && result->truth) {
        puts("ok");
    } else if (result->kind == ATMOS_LIST && result->count && result->items[0].kind == ATMOS_MAP) {
        for (uint32_t i = 0; i < result->count; i++) print_row("", 0, &result->items[i]);
    } else if (result->kind != ATMOS_MAP) {
        print_row("", 0, result);
    } else {
        size_t widest = 0;
        for (size_t i = 0; i < result->count; i++)
            if (strlen(result->items[2 * i].string) > widest) widest = strlen(result->items[2 * i].string);
        for (size_t i = 0; i < result->count; i++)
            print_row(result->items[2 * i].string, (int)widest + 2, &result->items[2 * i + 1]);
    }
}
