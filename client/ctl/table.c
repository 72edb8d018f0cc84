#include "client/ctl/table.h"

#include "common/cli/terminal.h"
#include "common/fields/field.h"
#include "common/world/world.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <xxhash.h>

#define CLEAR_SCREEN "\033[2J"
#define GO_HOME "\033[H"
#define CLEAR_LINE "\033[2K"
#define CLEAR_BELOW "\033[J"

enum { NARROWEST_NAMES = 6, WIDEST_NAMES = 28, SHOWN_SPECIES = 3, HEADING_ROWS = 2 };
#define LEAST_SHOWN_CHANGE_KPA_S 0.0005

typedef struct Trend {
    double pressure_kpa, change_kpa_s;
    uint64_t tick;
} Trend;

typedef struct {
    const AtmosEntry *entry;
    double interest; // decides which rows are shown when they do not all fit
    double change_kpa_s;
} Row;

typedef enum { SECTION_ROOMS, SECTION_PIPES, SECTION_CABLES, SECTION_DOORS, SECTION_COUNT } SectionKind;

typedef struct {
    LIST(Row) rows;
    uint32_t shown;
} Section;

// One line, cut to the terminal's width. Those past its height are dropped.
__attribute__((format(printf, 3, 4))) static void put_line(Table *table, Style style, const char *format, ...) {
    if (table->rows_left <= 0) return;
    table->rows_left--;
    char raw[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    Text line = {0};
    text_append(&line, "", 0);
    text_append_printable(&line, raw);
    int size = 0;
    for (int characters = 0; line.items[size]; size++) {
        const bool starts_character = (line.items[size] & 0xC0) != 0x80;
        if (starts_character && characters >= table->columns) break;
        characters += starts_character;
    }
    printf(CLEAR_LINE "%s%.*s%s\n", style_code(stdout, style), size, line.items, style_code(stdout, STYLE_PLAIN));
    list_free(&line);
}

static void put_gap(Table *table) { put_line(table, STYLE_PLAIN, "%s", ""); }

// NaN if it lacks the field.
static double reading(const AtmosEntry *entry, Field field) {
    for (uint32_t i = 0; i < entry->field_count; i++)
        if (!strcmp(entry->fields[i].name, field_table[field].name)) return entry->fields[i].value;
    return NAN;
}

// In kPa for each second of the world's time, since the last drawing that saw another tick.
static double follow_trend(Table *table, const AtmosEntry *entry, uint64_t tick) {
    const uint64_t key = XXH3_64bits(entry->name, strlen(entry->name));
    const double pressure_kpa = reading(entry, FIELD_Pressure);
    if (id_map_get(&table->trend_by_name, key) == NO_ID) {
        id_map_put(&table->trend_by_name, key, table->trends.count);
        list_push(&table->trends, (Trend){pressure_kpa, 0, tick});
    }
    Trend *trend = &table->trends.items[id_map_get(&table->trend_by_name, key)];
    if (tick != trend->tick) {
        const double seconds = ((double)tick - (double)trend->tick) * TICK_SECONDS;
        *trend = (Trend){pressure_kpa, seconds > 0 ? (pressure_kpa - trend->pressure_kpa) / seconds : 0, tick};
    }
    return trend->change_kpa_s;
}

static bool is_short(const AtmosEntry *cable) {
    const double demand_w = reading(cable, FIELD_Demand);
    return demand_w > 0 && demand_w >= reading(cable, FIELD_PowerPotential);
}

static void sort_into_sections(Table *table, const AtmosReplica *replica, uint64_t tick, Section *sections) {
    uint32_t cursor = 0;
    for (const AtmosEntry *entry = atmos_replica_next(replica, &cursor); entry;
         entry = atmos_replica_next(replica, &cursor)) {
        const bool is_room = !strcmp(entry->kind, "room");
        if (is_room || !strcmp(entry->kind, "pipe")) {
            const double change = follow_trend(table, entry, tick);
            list_push(&sections[is_room ? SECTION_ROOMS : SECTION_PIPES].rows, (Row){entry, fabs(change), change});
        } else if (!strcmp(entry->kind, "cable")) {
            list_push(&sections[SECTION_CABLES].rows, (Row){entry, is_short(entry), 0});
        } else if (strstr(entry->type, "door") || !strcmp(entry->type, "airlock")) {
            list_push(&sections[SECTION_DOORS].rows, (Row){entry, reading(entry, FIELD_CanAirPass), 0});
        }
    }
}

// Gives each section one row at a time, so that a long one does not crowd out the others. A first row also needs its
// heading, so a short terminal drops whole sections from the end.
static void share_out_rows(Section *sections, int rows) {
    for (bool is_wanted = true; is_wanted;) {
        is_wanted = false;
        for (int kind = 0; kind < SECTION_COUNT; kind++) {
            const int cost = sections[kind].shown ? 1 : HEADING_ROWS + 1;
            if (sections[kind].shown == sections[kind].rows.count || cost > rows) continue;
            sections[kind].shown++;
            rows -= cost;
            is_wanted = true;
        }
    }
}

static int by_name(const void *a, const void *b) {
    return strverscmp(((const Row *)a)->entry->name, ((const Row *)b)->entry->name);
}

static int by_interest(const void *a, const void *b) {
    const double first = ((const Row *)a)->interest, second = ((const Row *)b)->interest;
    return first > second ? -1 : first < second ? 1 : by_name(a, b);
}

static void append_main_species(const AtmosEntry *entry, Text *text) {
    double shares[SPECIES_COUNT] = {0};
    for (int field = 0; field < FIELD_COUNT; field++)
        if (field_table[field].reading >= READING_RATIO && field_table[field].port == PORT_OWN)
            shares[field_table[field].reading - READING_RATIO] = fmax(reading(entry, (Field)field), 0);
    for (int shown = 0; shown < SHOWN_SPECIES; shown++) {
        int most = 0;
        for (int species = 1; species < SPECIES_COUNT; species++)
            if (shares[species] > shares[most]) most = species;
        if (shares[most] < 0.005) break;
        text_printf(text, "%s%s %.0f%%", shown ? ", " : "", species_table[most].name, shares[most] * 100);
        shares[most] = 0;
    }
}

static Style append_gas_row(const Row *row, Text *text) {
    const bool is_moving = fabs(row->change_kpa_s) >= LEAST_SHOWN_CHANGE_KPA_S;
    text_printf(text, "%10.3f ", reading(row->entry, FIELD_Pressure));
    text_printf(text, is_moving ? "%+9.3f" : "         ", row->change_kpa_s);
    text_printf(text, " %8.2f %10.1f  ", reading(row->entry, FIELD_Temperature), reading(row->entry, FIELD_TotalMoles));
    append_main_species(row->entry, text);
    return !is_moving ? STYLE_PLAIN : row->change_kpa_s < 0 ? STYLE_YELLOW : STYLE_GREEN;
}

static Style append_cable_row(const Row *row, Text *text) {
    text_printf(text, "%10.0f %9.0f%s", reading(row->entry, FIELD_PowerPotential), reading(row->entry, FIELD_Demand),
                is_short(row->entry) ? "  short of power" : "");
    return is_short(row->entry) ? STYLE_RED : STYLE_PLAIN;
}

static Style append_door_row(const Row *row, Text *text) {
    const AtmosEntry *door = row->entry;
    const bool is_open = reading(door, FIELD_Open) > 0, passes = reading(door, FIELD_CanAirPass) > 0;
    text_printf(text, "%-16s  %-6s  %-7s  %s%s", door->type, is_open ? "open" : "closed", passes ? "passes" : "stopped",
                reading(door, FIELD_Power) > 0 ? "yes" : "no", reading(door, FIELD_Lock) > 0 ? ", locked" : "");
    return passes && !is_open ? STYLE_RED : STYLE_PLAIN;
}

static const struct {
    const char *name, *columns;
    Style (*append_row)(const Row *row, Text *text);
} layouts[SECTION_COUNT] = {
    {"ROOM", "       kPa     kPa/s        K        mol  MIX", append_gas_row},
    {"PIPE", "       kPa     kPa/s        K        mol  MIX", append_gas_row},
    {"CABLE", "  SUPPLY W  DEMAND W", append_cable_row},
    {"DOOR", "TYPE              STATE   AIR      POWER", append_door_row},
};

static void put_section(Table *table, SectionKind kind, const Section *section, int name_width) {
    if (!section->shown) return;
    Text text = {0};
    text_printf(&text, "%-*s  %s", name_width, layouts[kind].name, layouts[kind].columns);
    if (section->shown < section->rows.count) text_printf(&text, "  (%u of %u)", section->shown, section->rows.count);
    put_gap(table);
    put_line(table, STYLE_BOLD, "%s", text.items);
    for (uint32_t i = 0; i < section->shown; i++) {
        text.count = 0;
        text_printf(&text, "%-*s  ", name_width, section->rows.items[i].entry->name);
        const Style style = layouts[kind].append_row(&section->rows.items[i], &text);
        put_line(table, style, "%s", text.items);
    }
    list_free(&text);
}

static void put_overview(Table *table, const AtmosReplica *replica, uint64_t tick) {
    Section sections[SECTION_COUNT] = {0};
    sort_into_sections(table, replica, tick, sections);
    share_out_rows(sections, table->rows_left);
    size_t name_width = NARROWEST_NAMES;
    for (Section *section = sections; section < sections + SECTION_COUNT; section++) {
        if (!section->shown) continue;
        qsort(section->rows.items, section->rows.count, sizeof(Row), by_interest);
        qsort(section->rows.items, section->shown, sizeof(Row), by_name);
        for (uint32_t i = 0; i < section->shown; i++) {
            const size_t length = strnlen(section->rows.items[i].entry->name, WIDEST_NAMES);
            if (length > name_width) name_width = length;
        }
    }
    for (int kind = 0; kind < SECTION_COUNT; kind++) {
        put_section(table, (SectionKind)kind, &sections[kind], (int)name_width);
        list_free(&sections[kind].rows);
    }
}

// Fields go side by side, as many as fit. Of a gas's 28 shares, those that are 0 are left out.
static void put_target(Table *table, const char *name, json_t *fields) {
    enum { FIELD_COLUMNS = 39 };
    put_gap(table);
    put_line(table, STYLE_BOLD, "%s%s", name, json_is_object(fields) ? "" : " is gone");
    Text line = {0};
    const char *field;
    json_t *value;
    json_object_foreach(fields, field, value) {
        const bool is_share = !strncmp(field, "Ratio", strlen("Ratio")) && field[strlen("Ratio")];
        if (is_share && json_number_value(value) == 0 && json_object_size(fields) > 1) continue;
        if (line.count && (int)line.count + FIELD_COLUMNS > table->columns) {
            put_line(table, STYLE_PLAIN, "%s", line.items);
            line.count = 0;
        }
        if (json_is_string(value))
            text_printf(&line, "  %-21s %13s  ", field, json_string_value(value));
        else
            text_printf(&line, "  %-21s %13.10g  ", field, json_number_value(value));
    }
    if (line.count) put_line(table, STYLE_PLAIN, "%s", line.items);
    list_free(&line);
}

static void put_heading(Table *table, const AtmosFrame *frame, const char *trouble) {
    if (trouble) put_line(table, STYLE_RED, "Trying again: %s", trouble);
    if (!frame) return;
    const uint64_t seconds = (uint64_t)((double)frame->tick * TICK_SECONDS);
    char pace[48] = "paused";
    if (!frame->paused) snprintf(pace, sizeof pace, "%g ticks a second", frame->rate_hz);
    put_line(table, STYLE_PLAIN, "tick %" PRIu64 "   %" PRIu64 ":%02" PRIu64 ":%02" PRIu64 " of game time   %s",
             frame->tick, seconds / 3600, seconds / 60 % 60, seconds % 60, pace);
}

void table_draw(Table *table, const AtmosReplica *replica, json_t *targets, const char *trouble) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_row) size = (struct winsize){24, 80, 0, 0};
    int notice_rows = 0;
    for (int i = 0; i < SHOWN_NOTICES; i++) notice_rows += table->notices[i] != NULL;
    notice_rows += notice_rows > 0;
    table->columns = size.ws_col;
    table->rows_left = size.ws_row - 1 - notice_rows; // the last row holds the cursor
    fputs(table->is_drawn ? GO_HOME : CLEAR_SCREEN GO_HOME, stdout);
    table->is_drawn = true;

    const AtmosFrame *frame = atmos_replica_frame(replica);
    put_heading(table, frame, trouble);
    const char *name;
    json_t *fields;
    json_object_foreach(targets, name, fields) put_target(table, name, fields);
    if (frame && !targets) put_overview(table, replica, frame->tick);
    table->rows_left = notice_rows;
    put_gap(table);
    for (int i = 0; i < SHOWN_NOTICES; i++)
        if (table->notices[i]) put_line(table, STYLE_YELLOW, "%s", table->notices[i]);
    fputs(CLEAR_BELOW, stdout);
}

void table_add_notice(Table *table, const char *text) {
    free(table->notices[0]);
    memmove(table->notices, table->notices + 1, (SHOWN_NOTICES - 1) * sizeof *table->notices);
    table->notices[SHOWN_NOTICES - 1] = copy_string(text);
}

void table_forget_notices(Table *table) {
    for (int i = 0; i < SHOWN_NOTICES; i++) table_add_notice(table, NULL);
}

void table_free(Table *table) {
    table_forget_notices(table);
    id_map_free(&table->trend_by_name);
    list_free(&table->trends);
}
