// Format 1 has no tags or lengths: its layout followed from the tables of release 0.1.0. This file keeps its own copy
// of those and includes none of today's, so it stays as it is however the types change.
//
// A record is its kind, then its values. Its plain members are a word with a bit for each row of its table, then the
// values of those that are present.
#include "common/state/format_1.h"

#include "common/state/tagged.h"

enum { SPECIES = 28, GASES = 13, MOUNTS = 4, PINS = 6, MOST_ROWS = 42 };

// The members that a type had a use for, beyond those that every thing keeps.
enum {
    HEIGHT = 1 << 0,
    CREW_MODULE = 1 << 1,
    ARM_DOCK = 1 << 2,
    VENT = 1 << 3,
    FILTERS = 1 << 4,
    SETTING = 1 << 5,
    LIMITS = 1 << 6,
    MODE = 1 << 7,
    ARM_STATE = 1 << 8,
    COLOR = 1 << 9,
    OPEN = 1 << 10,
    BUTTON = 1 << 11,
    FORCE_FIELD = 1 << 12,
    BLOCKS_AIR = 1 << 13,
    // And what followed its members.
    VESSEL = 1 << 14,
    CHIP = 1 << 15,
    HELD_FIELDS = 1 << 16,
    DOOR = OPEN | MODE | SETTING | BLOCKS_AIR,
};

// By the number that a thing's record, or the low four bits of a structure's byte, gave.
static const struct {
    const char *name;
    unsigned has;
} types[] = {
    {"", 0},
    {"wall", BLOCKS_AIR},
    {"window", BLOCKS_AIR},
    {"frame", BLOCKS_AIR},
    {"door", DOOR},
    {"glass_door", DOOR},
    {"airlock", DOOR},
    {"blast_door", DOOR},
    {"force_field_door", DOOR | FORCE_FIELD},
    {"crew_module", VESSEL},
    {"arm_dock", ARM_STATE | VENT},
    {"pipe", 0},
    {"passive_vent", HEIGHT | CREW_MODULE | ARM_DOCK},
    {"active_vent", HEIGHT | CREW_MODULE | MODE | OPEN | SETTING | LIMITS},
    {"volume_pump", SETTING},
    {"pressure_regulator", SETTING},
    {"back_pressure_regulator", SETTING},
    {"valve", SETTING},
    {"digital_valve", SETTING},
    {"one_way_valve", SETTING},
    {"gas_mixer", SETTING},
    {"filtration", MODE | OPEN | SETTING | FILTERS},
    {"tank", VESSEL},
    {"wall_heater", 0},
    {"gas_sensor", 0},
    {"pipe_analyzer", 0},
    {"button", BUTTON},
    {"lever", OPEN},
    {"memory", SETTING},
    {"light", 0},
    {"led", COLOR},
    {"flashing_light", 0},
    {"display", SETTING | MODE | COLOR},
    {"ic_housing", SETTING | MODE | CHIP},
    {"generic", HELD_FIELDS},
};

// A table is a letter for each row: a flag, a whole number, a double, a gas or a text.
static const char world_rows[] = "wwfgwww";
static const char books_rows[] = "ggggfdd";
static const char pipe_rows[] = "tdw";
static const char cable_rows[] = "tddfdddddddd";
static const char rocket_rows[] = "twww";
static const char thing_rows[] = "wwwwwwwwwddtttwwwwwwwwwwwwddddwwfffffffffw";
_Static_assert(sizeof thing_rows - 1 == MOST_ROWS, "a thing had the most rows");

// The tag that each row of a thing now has; 0 for its kind, and for those that went to the types' own structs.
static const uint8_t thing_tags[MOST_ROWS] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  0, 10, 11, 12,
                                              13, 14, 15, 16, 17, 18, 19, 20, 21, 0,  0, 0,  22, 0,
                                              0,  0,  0,  0,  23, 0,  24, 0,  25, 26, 0, 0,  0,  27};

static const struct {
    unsigned row, had_by;
    const char *name;
    bool is_reference;
} own_members[] = {
    {10, HEIGHT, "height", false},
    {23, CREW_MODULE, "crew_module", true},
    {24, ARM_DOCK, "arm_dock", true},
    {24, VENT, "vent", true},
    {25, FILTERS, "filters", false},
    {27, SETTING, "Setting", false},
    {28, LIMITS, "PressureExternal", false},
    {29, LIMITS, "PressureInternal", false},
    {30, MODE, "Mode", false},
    {30, ARM_STATE, "ArmState", false},
    {30, BUTTON, "held_over", false},
    {31, COLOR, "Color", false},
    {33, OPEN, "Open", false},
    {35, BUTTON, "Activate", false},
    {38, FORCE_FIELD, "is_down", false},
    {39, FORCE_FIELD, "fluctuates", false},
    {40, BLOCKS_AIR, "always_block_air", false},
};

static uint64_t take_any_whole(ByteReader *in) { return take_whole(in, UINT64_MAX); }
static uint64_t take_mask(ByteReader *in) { return (uint64_t)take_signed(in, INT64_MIN, INT64_MAX); }
static size_t count_bits(uint64_t mask) { return (size_t)__builtin_popcountll(mask); }
static void skip_doubles(ByteReader *in, size_t count) { take_bytes(in, count * sizeof(double)); }

static void skip_wholes(ByteReader *in, uint64_t count) {
    for (; count && !in->problem; count--) take_any_whole(in);
}

static void skip_contents(ByteReader *in) {
    const uint8_t *bytes = take_bytes(in, sizeof(uint32_t));
    uint32_t species = 0;
    if (bytes) memcpy(&species, bytes, sizeof species);
    species = le32toh(species);
    const bool has_liquids = species >> GASES;
    skip_doubles(in, 3 + count_bits(species) + has_liquids);
}

// Many values kept their bytes. These make one of all that has been read since `start`.
static void copy_value(Bytes *out, const uint8_t *start, const ByteReader *in) {
    put_blob(out, start, (size_t)(in->at - start));
}

static void copy_member(Bytes *out, unsigned tag, const uint8_t *start, const ByteReader *in) {
    put_whole(out, tag);
    copy_value(out, start, in);
}

static void copy_wholes(Bytes *out, unsigned tag, ByteReader *in, uint64_t count) {
    const uint8_t *start = in->at;
    skip_wholes(in, count);
    copy_member(out, tag, start, in);
}

static void copy_text(Bytes *out, unsigned tag, ByteReader *in) {
    const ByteReader text = take_blob(in);
    put_whole(out, tag);
    put_blob(out, text.at, (size_t)(text.end - text.at));
}

static void copy_contents(Bytes *out, ByteReader *in) {
    const uint8_t *start = in->at;
    skip_contents(in);
    copy_member(out, TAG_CONTENTS, start, in);
}

// Writes the value under `tag`, unless that is 0. Returns it if it is a number or a flag.
static double translate_row(ByteReader *in, Bytes *out, char letter, unsigned tag) {
    const uint8_t *start = in->at;
    double number = 1;
    if (letter == 't') {
        copy_text(out, tag, in);
        return 0;
    }
    if (letter == 'd') {
        number = take_double(in);
        if (!tag) return number;
        put_whole(out, tag);
        put_compact_number(out, number);
        return number;
    }
    if (letter == 'w') number = (double)take_signed(in, INT64_MIN, INT64_MAX);
    if (letter == 'g') skip_doubles(in, count_bits(take_whole(in, (1U << SPECIES) - 1)) + 1);
    if (tag) copy_member(out, tag, start, in);
    return number;
}

// With no `tags`, a row's tag is its number from 1.
static void translate_rows(ByteReader *in, Bytes *out, const char *rows, const uint8_t *tags, double *numbers) {
    const uint64_t present = take_u64(in);
    if (!reader_require(in, !(present >> strlen(rows)), "a record has members that format 1 did not")) return;
    FOR_EACH_BIT (row, present) {
        const double number = translate_row(in, out, rows[row], tags ? tags[row] : (unsigned)row + 1);
        if (numbers) numbers[row] = number;
    }
}

static void translate_structures(ByteReader *in, Bytes *out) {
    uint8_t palette[256], entry_of[256] = {0};
    bool is_listed[256] = {0};
    unsigned count = 0;
    const OpenValue mounts = member_begin(out, TAG_MOUNTS, LONG_VALUE);
    for (int mount = 0; mount < MOUNTS; mount++) {
        const uint64_t occupied = take_mask(in);
        put_signed(out, (int64_t)occupied);
        put_signed(out, (int64_t)take_mask(in));
        const uint8_t *bytes = take_bytes(in, count_bits(occupied));
        for (size_t i = 0; bytes && i < count_bits(occupied); i++) {
            if (!is_listed[bytes[i]]) {
                is_listed[bytes[i]] = true;
                entry_of[bytes[i]] = (uint8_t)count;
                palette[count++] = bytes[i];
            }
            list_push(out, entry_of[bytes[i]]);
        }
    }
    value_end(out, mounts);
    // A structure's byte: its type in four bits, its build state plus one in two, and whether it is a thing.
    const OpenValue entries = member_begin(out, TAG_PALETTE, SHORT_VALUE);
    for (unsigned entry = 0; entry < count; entry++) {
        put_text(out, types[palette[entry] & 15].name);
        put_signed(out, (palette[entry] >> 4 & 3) - 1);
        put_whole(out, palette[entry] >> 6);
    }
    value_end(out, entries);
}

static void translate_geometry(ByteReader *in, Bytes *out) {
    copy_wholes(out, TAG_ORIGIN, in, 3);
    copy_wholes(out, TAG_MASKS, in, 3);
    const uint8_t *start = in->at;
    skip_doubles(in, count_bits(take_mask(in)));
    copy_member(out, TAG_VOLUMES, start, in);
    translate_structures(in, out);
}

static void translate_cells(ByteReader *in, Bytes *out) {
    enum { AS_THE_CELL_BEFORE = 4 };
    copy_wholes(out, TAG_ORIGIN, in, 3);
    const uint8_t *start = in->at;
    const uint64_t present = take_mask(in);
    copy_member(out, TAG_MASKS, start, in);
    start = in->at;
    for (size_t left = count_bits(present); left; left--)
        if (!(take_any_whole(in) & AS_THE_CELL_BEFORE)) skip_contents(in);
    copy_member(out, TAG_CONTENTS, start, in);
}

static void translate_room(ByteReader *in, Bytes *out) {
    copy_wholes(out, TAG_INDEX, in, 1);
    copy_text(out, TAG_NAME, in);
    uint64_t left = take_any_whole(in);
    put_whole_member(out, TAG_COUNT, left);
    const uint8_t *start = in->at;
    while (left && !in->problem) {
        skip_wholes(in, 3);
        left -= take_whole(in, left);
    }
    copy_member(out, TAG_ITEMS, start, in);
}

static void translate_chip(ByteReader *in, Bytes *out) {
    const uint8_t *start = in->at;
    skip_wholes(in, PINS);
    put_text(out, "pins");
    copy_value(out, start, in);
    if (!take_whole(in, 1)) return;

    start = in->at;
    take_u64(in);                                 // the script's hash
    skip_wholes(in, 2);                           // the line and the fault
    take_double(in);                              // the sleep
    skip_doubles(in, take_whole(in, UINT16_MAX)); // the registers
    skip_doubles(in, take_whole(in, UINT16_MAX)); // the stack
    take_blob(in);                                // the aliases
    put_text(out, "chip");
    copy_value(out, start, in);

    start = in->at;
    take_blob(in);                        // the file's name
    if (take_whole(in, 1)) take_blob(in); // the text, unless it is that of the chip before
    put_text(out, "source");
    copy_value(out, start, in);
}

static void translate_held_fields(ByteReader *in, Bytes *out) {
    uint64_t left = take_whole(in, UINT16_MAX);
    const uint8_t *start = in->at;
    for (; left; left--) {
        take_any_whole(in);
        take_double(in);
    }
    put_text(out, "fields");
    copy_value(out, start, in);
}

// Zeros are written too, since a member that format 2 leaves out may start as something else.
static void put_own_members(ByteReader *in, Bytes *out, unsigned has, const double numbers[MOST_ROWS]) {
    for (size_t i = 0; i < COUNT_OF(own_members); i++) {
        if (!(has & own_members[i].had_by)) continue;
        const double number = numbers[own_members[i].row];
        put_text(out, own_members[i].name);
        if (!own_members[i].is_reference) {
            put_compact_number(out, number);
        } else if (reader_require(in, number >= 0 && number <= UINT32_MAX, "a serial is out of range")) {
            const OpenValue serial = value_begin(out, SHORT_VALUE);
            put_whole(out, (uint64_t)number);
            value_end(out, serial);
        }
    }
}

static void translate_thing(ByteReader *in, Bytes *out) {
    double numbers[MOST_ROWS] = {0};
    translate_rows(in, out, thing_rows, thing_tags, numbers);
    const size_t type_count = COUNT_OF(types);
    if (!reader_require(in, numbers[0] >= 1 && numbers[0] < (double)type_count, "a thing is of no known type")) return;
    const unsigned has = types[(size_t)numbers[0]].has;
    put_text_member(out, TAG_TYPE, types[(size_t)numbers[0]].name);
    if (take_whole(in, 1)) value_end(out, member_begin(out, TAG_IS_MOUNTED, SHORT_VALUE));
    if (has & VESSEL) {
        translate_row(in, out, 'd', TAG_VOLUME);
        copy_contents(out, in);
    }
    const OpenValue own = member_begin(out, TAG_OWN, SHORT_VALUE);
    put_own_members(in, out, has, numbers);
    if (has & CHIP) translate_chip(in, out);
    if (has & HELD_FIELDS) translate_held_fields(in, out);
    value_end(out, own);
}

static void translate_flows(ByteReader *in, Bytes *out) {
    enum { VIA_NONE = MOUNTS, VIA_THING };
    uint64_t left = take_whole(in, UINT16_MAX);
    const uint8_t *start = in->at;
    for (; left; left--) {
        skip_wholes(in, 2); // its two ends
        const uint64_t via = take_whole(in, VIA_THING);
        if (via != VIA_NONE) skip_wholes(in, via == VIA_THING ? 1 : 3);
        take_double(in);
    }
    copy_member(out, TAG_ITEMS, start, in);
}

static void translate_network(ByteReader *in, Bytes *out, const char *rows) {
    copy_wholes(out, TAG_INDEX, in, 1);
    translate_rows(in, out, rows, NULL, NULL);
}

// Format 1 numbered its records from 1 in this order.
static const RecordKind record_kinds[] = {
    RECORD_WORLD,  RECORD_GEOMETRY, RECORD_CELLS, RECORD_ROOM,  RECORD_INDOORS_SEEDS,   RECORD_PIPE, RECORD_CABLE,
    RECORD_ROCKET, RECORD_THING,    RECORD_BOOKS, RECORD_FLOWS, RECORD_LAST_TICK_FLOWS, RECORD_END};

static void translate_record(ByteReader *in, Bytes *out, RecordKind kind) {
    switch (kind) {
    case RECORD_WORLD:
        translate_rows(in, out, world_rows, NULL, NULL);
        copy_text(out, TAG_NAME, in);
        break;
    case RECORD_GEOMETRY: translate_geometry(in, out); break;
    case RECORD_CELLS: translate_cells(in, out); break;
    case RECORD_ROOM: translate_room(in, out); break;
    case RECORD_INDOORS_SEEDS: copy_wholes(out, TAG_ITEMS, in, 3 * take_whole(in, UINT32_MAX)); break;
    case RECORD_PIPE:
        translate_network(in, out, pipe_rows);
        copy_contents(out, in);
        break;
    case RECORD_CABLE: translate_network(in, out, cable_rows); break;
    case RECORD_ROCKET: translate_network(in, out, rocket_rows); break;
    case RECORD_THING: translate_thing(in, out); break;
    case RECORD_BOOKS: translate_rows(in, out, books_rows, NULL, NULL); break;
    case RECORD_FLOWS:
    case RECORD_LAST_TICK_FLOWS: translate_flows(in, out); break;
    default: break;
    }
}

const char *format_1_translate(ByteReader part, Bytes *out) {
    while (part.at != part.end) {
        const uint64_t number = take_whole(&part, COUNT_OF(record_kinds));
        if (!reader_require(&part, number, "a record is of no known kind")) break;
        const OpenValue record = member_begin(out, record_kinds[number - 1], LONG_VALUE);
        translate_record(&part, out, record_kinds[number - 1]);
        value_end(out, record);
    }
    return part.problem;
}
