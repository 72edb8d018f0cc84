// The tables of docs/devices.md are written from the table of types. `ninja -C build device_tables` rewrites them.
#include "common/devices/by_prefab.h"
#include "common/things/logic.h"
#include "common/things/slots.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define PAGE ATMOS_SOURCE_DIR "/docs/devices.md"

// Leaves out what the page says once for all: the fields of every device, and of all that draw power.
static void append_fields(const ThingType *type, bool writable, Text *row) {
    const uint32_t start = row->count;
    FOR_EACH_MEMBER (rule, type->members) {
        if (!rule->field || (rule->access != READ_ONLY) != writable || rule->field >= LOGIC_TYPE_COUNT ||
            (rule->field == FIELD_On && type_draws_power(type)))
            continue;
        text_printf(row, "%s `%s`", row->count > start ? "," : "", field_table[rule->field].name);
        if (writable && rule->most > 1 && rule->most < 1e9 && rule->field != FIELD_LineNumber)
            text_printf(row, " (to %g)", rule->most);
    }
    static const char *const endings[PIPE_PORT_COUNT] = {"", "Input", "Input2", "Output", "Output2"};
    for (int port = 0; !writable && port < PIPE_PORT_COUNT; port++)
        if (type->readings[port].is_offered)
            text_printf(row, port ? "%s readings + `%s`" : "%s readings%s", row->count > start ? "," : "",
                        endings[port]);
    text_printf(row, " |");
}

static void append_slots(const ThingType *type, Text *row) {
    const PrefabInfo *prefab = type_prefab_info(type, NULL);
    for (uint32_t slot = 0; slot < slot_count_of(type, prefab); slot++)
        text_printf(row, "%s %s", slot ? "," : "", slot_classes[slot_class_of(type, prefab, slot)].word);
    text_printf(row, " |");
}

static void append_types(Text *table) {
    text_printf(table, "| type | prefab | W | starts `On` | slots | read and write | read only |\n");
    text_printf(table, "|---|---|---|---|---|---|---|\n");
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const ThingType *type = thing_types[kind];
        if (!type_is_device(type) || type->needs_prefab) continue;
        text_printf(table, "| `%s` | %s |", type->name, type->prefab);
        const bool varies = type->update_draw || type->draw_w == 0;
        if (type_draws_power(type)) text_printf(table, varies ? " varies" : " %g", type->draw_w);
        text_printf(table, " |%s |", type->starts_on ? " yes" : "");
        append_slots(type, table);
        append_fields(type, true, table);
        append_fields(type, false, table);
        text_printf(table, "\n");
    }
}

static void append_other_prefabs(Text *table) {
    text_printf(table, "| type | its other prefabs, without `Structure` |\n|---|---|\n");
    Text rows[THING_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < prefab_count; i++) {
        const char *name = prefab_table[i].name;
        const ThingKind kind = thing_kind_of_prefab(name);
        if (thing_types[kind]->needs_prefab || strcmp(name, thing_types[kind]->prefab) == 0) continue;
        const size_t dropped = strncmp(name, "Structure", strlen("Structure")) == 0 ? strlen("Structure") : 0;
        text_printf(&rows[kind], "%s%s", rows[kind].count ? ", " : "", name + dropped);
    }
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        if (rows[kind].count) text_printf(table, "| `%s` | %s |\n", thing_types[kind]->name, rows[kind].items);
        list_free(&rows[kind]);
    }
}

// A table runs from the line that starts with `heading` to the next blank line.
static void check_table(const char *heading, void (*append)(Text *table)) {
    const char *page = read_whole_file(PAGE, NULL);
    const char *start = strstr(page, heading);
    const char *end = start ? strstr(start, "\n\n") : NULL;
    ck_assert_msg(end, "docs/devices.md has no table that starts with %s", heading);
    Text wanted = {0};
    text_append(&wanted, page, (size_t)(start - page));
    append(&wanted);
    text_printf(&wanted, "%s", end + 1);
    if (getenv("ATMOS_REWRITE_DOCS")) {
        FILE *file = fopen(PAGE, "w");
        ck_assert(file && fputs(wanted.items, file) >= 0 && fclose(file) == 0);
    }
    ck_assert_msg(strcmp(read_whole_file(PAGE, NULL), wanted.items) == 0,
                  "docs/devices.md is out of date: run `ninja -C build device_tables`");
    list_free(&wanted);
}

START_TEST(the_manual_lists_every_device_as_it_is) {
    check_table("| type | prefab |", append_types);
    check_table("| type | its other prefabs", append_other_prefabs);
}
END_TEST

TEST_SUITE("manual", the_manual_lists_every_device_as_it_is)
