// The `things` of the world file. What a type takes and starts with comes from the thing table.
#include "common/things/logic.h"
#include "server/import/write_world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SETTING_DIGITS = 16 }; // a memory may hold a hash, an id or packed bits

typedef enum {
    GROUP_DOORS,
    GROUP_VENTS,
    GROUP_DEVICES,
    GROUP_HOUSINGS,
    GROUP_PANELS,
    GROUP_FRAMES,
    THING_GROUP_COUNT
} ThingGroup;

static const char *const group_titles[THING_GROUP_COUNT] = {"Doors", "Passive vents",     "Devices",
                                                            "Chips", "Walls and windows", "Frames"};

static ThingGroup group_of(const Piece *piece) {
    const ThingType *type = type_of(piece);
    if (type->stands == STANDS_ON_FACE) return type_is_device(type) ? GROUP_DOORS : GROUP_PANELS;
    if (type->stands == STANDS_IN_CENTRE) return GROUP_FRAMES;
    return type->ports[PORT_OWN].volume_l > 0       ? GROUP_VENTS
           : type_of(piece)->pin_count == PIN_COUNT ? GROUP_HOUSINGS
                                                    : GROUP_DEVICES;
}

// The game saves a Setting for every device with a pipe, whether or not it has a use for one.
static bool is_worth_writing(const Piece *piece, const Member *member, double value) {
    const bool is_default = value == 0 && member->initial == 0;
    switch (member->field) {
    case FIELD_On: return !piece->is_switched_off;
    case FIELD_PressureExternal:
    case FIELD_PressureInternal: return true;
    case FIELD_Open: return !is_default || piece_has_trait(piece, TRAIT(DOOR));
    case FIELD_Mode: return !is_default || piece_has_trait(piece, TRAIT(VENT));
    case FIELD_Activate: return false;
    case FIELD_Setting: return !is_default && !piece_has_trait(piece, TRAIT(DOOR) | TRAIT(IGNORES_SETTING));
    default: return !is_default;
    }
}

static void write_field(Field field, double value, unsigned *count, Text *out) {
    // Unquoted, On is `true` to tools that read YAML 1.1.
    const char *quote = field == FIELD_On ? "\"" : "";
    text_printf(out, "%s%s%s%s: ", (*count)++ ? ", " : ", logic: {", quote, field_table[field].name, quote);
    write_number(value, SETTING_DIGITS, out);
}

// A generic furnace or tray goes on reading what it held when the game was saved.
static double frozen_reading(const Base *base, const Piece *generic, Field field) {
    const uint32_t atmosphere = base->origins[generic->origin].atmosphere;
    if (atmosphere == NO_ID || field_table[field].port != PORT_OWN) return 0;
    const SavedAtmosphere *saved = &base->save.atmospheres.items[atmosphere];
    const Gas gases = gases_of(base, atmosphere);
    Sample sample = {.gas = saved->gas, .total_moles = gas_total_moles(&saved->gas)};
    if (sample.total_moles > 0) sample.temperature_k = kept_temperature_k(saved);
    sample.pressure_kpa = gas_total_moles(&gases) * GAS_CONSTANT * sample.temperature_k / CELL_VOLUME_L;
    return sample_reading(&sample, (Reading)field_table[field].reading);
}

static void write_logic(const Base *base, const Piece *piece, Text *out) {
    const SavedThing *saved = saved_of(base, piece);
    unsigned count = 0;
    for (Field field = 1; piece->fields && field < (Field)LOGIC_TYPE_COUNT; field++) {
        const bool is_identity = field == FIELD_PrefabHash || field == FIELD_NameHash || field == FIELD_ReferenceId;
        if (!field_set_has(piece->fields, field) || is_identity) continue;
        double value;
        write_field(field, saved_value(saved, field, &value) ? value : frozen_reading(base, piece, field), &count, out);
    }
    if (piece->is_switched_off) write_field(FIELD_On, 0, &count, out);
    for (unsigned i = 0; !piece->fields && i < saved->value_count; i++) {
        const FieldValue value = saved->values[i];
        const Member *rule = type_find_field(type_of(piece), value.field);
        if (rule && rule->access != READ_ONLY && is_worth_writing(piece, rule, value.value))
            write_field(value.field, value.value, &count, out);
    }
    if (count) text_printf(out, "}");
}

static void write_plumbing(const Base *base, const Piece *piece, Text *out) {
    const ThingType *type = type_of(piece);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (piece->networks[port] != NO_ID)
            text_printf(out, ", %s: %s", type->ports[port].name, base->networks.items[piece->networks[port]].name);
    if (piece->volume_l && piece->volume_l != (int)type->ports[PORT_OWN].volume_l)
        text_printf(out, ", volume: %d", piece->volume_l);
    const char *separator = ", filters: [";
    FOR_EACH_BIT (species, piece->filters) {
        text_printf(out, "%s%s", separator, species_table[species].name);
        separator = ", ";
    }
    if (piece->filters) text_printf(out, "]");
    const uint32_t atmosphere =
        type_has_port(type_of(piece), PORT_VESSEL) ? base->origins[piece->origin].atmosphere : NO_ID;
    if (atmosphere == NO_ID) return;
    if (type->ports[PORT_VESSEL].is_resizable) {
        text_printf(out, ", volume: ");
        write_number(kept_volume_l(&base->save.atmospheres.items[atmosphere]), AMOUNT_DIGITS, out);
    }
    write_gas(base, atmosphere, out);
}

static void write_identity(const Base *base, const Piece *piece, const char *separator, Text *out) {
    const ThingType *type = type_of(piece);
    if (piece->name && reference_id_of(base, piece))
        text_printf(out, "%sid: %" PRId64, separator, reference_id_of(base, piece));
    if (piece->label) {
        text_printf(out, "%slabel: ", separator);
        write_quoted(piece->label, out);
    }
    // Only a chip can tell prefabs apart, and it reaches only devices.
    const char *prefab = type_is_device(type) ? prefab_name_of(base, saved_of(base, piece)) : NULL;
    if (!prefab || (type->prefab && !strcmp(prefab, type->prefab))) return;
    text_printf(out, "%sprefab: ", separator);
    write_quoted(prefab, out);
}

static void write_thing(const Base *base, const Piece *piece, Text *out) {
    const ThingType *type = type_of(piece);
    text_printf(out, "  - {");
    if (piece->name) text_printf(out, "name: %s, ", piece->name);
    text_printf(out, "type: %s, at: [%d, %d, %d]", type->name, piece->at.x, piece->at.y, piece->at.z);
    if (type->stands == STANDS_ON_FACE) text_printf(out, ", face: %s", face_names[piece->face]);
    if (type->stands != STANDS_ANYWHERE && !piece->is_airtight)
        text_printf(out, ", build_state: %d", (int)fmin(saved_of(base, piece)->build_state, type->finished_state - 1));
    if (piece->always_blocks_air) text_printf(out, ", always_block_air: true");
    write_identity(base, piece, ", ", out);
    if (type->registers) {
        write_logic(base, piece, out);
        write_plumbing(base, piece, out);
    }
    text_printf(out, "}\n");
}

// A block keeps a script readable, but can hold only text that needs no escapes.
static bool fits_a_block(const char *source) {
    Text quoted = {0};
    write_quoted(source, &quoted);
    bool fits = true;
    for (const char *at = quoted.items; fits && (at = strchr(at, '\\')); at += 2)
        fits = at[1] == 'n' || at[1] == '"' || at[1] == '\\' || !strncmp(at, "\\x09", 4);
    list_free(&quoted);
    return fits;
}

static void write_source(const Piece *housing, Text *out) {
    const char *source = housing->source;
    if (!housing->source_is_refused && !fits_a_block(source)) {
        text_printf(out, "    source: ");
        write_quoted(source, out);
        text_printf(out, "\n");
        return;
    }
    if (housing->source_is_refused)
        text_printf(out, "    # This script does not load:\n");
    else
        text_printf(out, "    source: |2%s\n", source[strlen(source) - 1] == '\n' ? "" : "-");
    Text line = {0};
    for (const char *at = source; *at; at += line.count + (at[line.count] == '\n')) {
        line.count = 0;
        text_append(&line, at, strcspn(at, "\n"));
        text_printf(out, "%s", housing->source_is_refused ? "    # " : line.count ? "      " : "");
        if (housing->source_is_refused && !fits_a_block(line.items))
            write_quoted(line.items, out);
        else
            text_append(out, line.items, line.count);
        text_printf(out, "\n");
    }
    list_free(&line);
}

// One key to a line, because a script cannot be a block inside braces.
static void write_housing(const Base *base, const Piece *housing, Text *out) {
    text_printf(out, "  - name: %s\n    type: %s\n    at: ", housing->name, type_of(housing)->name);
    write_coord(housing->at, out);
    write_identity(base, housing, "\n    ", out);
    Text logic = {0};
    write_logic(base, housing, &logic);
    if (logic.count) text_printf(out, "\n    %s", logic.items + strlen(", "));
    list_free(&logic);
    unsigned pin_count = 0;
    for (int pin = 0; pin < PIN_COUNT; pin++)
        if (housing->pins[pin] != NO_ID)
            text_printf(out, "%sd%d: %s", pin_count++ ? ", " : "\n    pins: {", pin,
                        base->pieces.items[housing->pins[pin]].name);
    text_printf(out, "%s\n", pin_count ? "}" : "");
    if (housing->source) write_source(housing, out);
}

// Devices keep the save's order, in which the game registers them. Structures go level by level.
static int compare_pieces(const void *left, const void *right) {
    const Piece *a = *(const Piece *const *)left, *b = *(const Piece *const *)right;
    const ThingGroup group = group_of(a);
    if (group != group_of(b)) return group < group_of(b) ? -1 : 1;
    if (group >= GROUP_PANELS && !coord_equal(a->at, b->at)) return coord_key(a->at) < coord_key(b->at) ? -1 : 1;
    return (a > b) - (a < b);
}

void write_things(const Base *base, Text *out) {
    if (!base->pieces.count) return;
    const Piece **sorted = allocate_zeroed(base->pieces.count, sizeof(const Piece *));
    for (uint32_t i = 0; i < base->pieces.count; i++) sorted[i] = &base->pieces.items[i];
    qsort(sorted, base->pieces.count, sizeof(const Piece *), compare_pieces);
    text_printf(out, "\nthings:\n");
    for (uint32_t i = 0; i < base->pieces.count; i++) {
        const ThingGroup group = group_of(sorted[i]);
        if (!i || group != group_of(sorted[i - 1])) text_printf(out, "  # %s\n", group_titles[group]);
        (group == GROUP_HOUSINGS ? write_housing : write_thing)(base, sorted[i], out);
    }
    free(sorted);
}
