// A member that is zero, false, NULL or NO_ID is left out, and that is what an absent one reads as. So a new row, with
// a tag of its own, leaves stored worlds readable and their hashes as they were. Exported world files give a member by
// its name here, so a rename needs an upgrade step.
//
// A flag's value is empty, and a text's is its bytes. Whole numbers are signed, an id plus one; doubles are compact;
// a gas is the set of its species, each amount, and its energy.
#include "common/state/plain_members.h"

#include "common/state/tagged.h"

#include <float.h>
#include <math.h>

typedef enum { AS_BOOL, AS_I8, AS_U8, AS_I32, AS_U32, AS_ID, AS_U64, AS_DOUBLE, AS_GAS, AS_TEXT } PlainType;

typedef struct {
    unsigned tag;
    PlainType type;
    size_t offset;
    double least, most; // of a number, or of a text's length; a double that may be infinite may also be NaN
    const char *name;
} PlainMember;

struct PlainTable {
    const PlainMember *members;
    size_t count;
    void (*put)(Bytes *out, const void *owner);
};

static void put_gas(Bytes *out, unsigned tag, const Gas *gas) {
    const OpenValue value = member_begin(out, tag, SHORT_VALUE);
    const SpeciesSet present = gas_species(gas);
    put_whole(out, present);
    FOR_EACH_BIT (species, present) put_double(out, gas->moles[species]);
    put_double(out, gas->energy_j);
    value_end(out, value);
}

static inline uint8_t *write_whole_member(uint8_t *at, unsigned tag, int64_t whole) {
    if (!whole) return at;
    uint8_t *end = write_signed(at + 2, whole);
    at[0] = (uint8_t)tag;
    at[1] = (uint8_t)(end - at - 2);
    return end;
}

// Returns the next free byte. Gases are left to put_gas.
__attribute__((always_inline)) static inline uint8_t *write_member(uint8_t *at, unsigned tag, PlainType type,
                                                                   const void *value) {
    switch (type) {
    case AS_BOOL:
        at[0] = (uint8_t)tag;
        at[1] = 0;
        return *(const bool *)value ? at + 2 : at;
    case AS_I8: return write_whole_member(at, tag, *(const int8_t *)value);
    case AS_U8: return write_whole_member(at, tag, *(const uint8_t *)value);
    case AS_I32: return write_whole_member(at, tag, *(const int32_t *)value);
    case AS_U32: return write_whole_member(at, tag, *(const uint32_t *)value);
    case AS_ID: return write_whole_member(at, tag, *(const uint32_t *)value + 1U);
    case AS_U64: return write_whole_member(at, tag, *(const int64_t *)value);
    case AS_DOUBLE:
        if (*(const double *)value == 0 && !signbit(*(const double *)value)) return at;
        return write_compact_number(write_whole(at, tag), *(const double *)value);
    case AS_TEXT: return *(char *const *)value ? write_text(write_whole(at, tag), *(char *const *)value) : at;
    default: return at;
    }
}

// Unrolled over a constant table, this becomes straight code for each member, which is several times as fast.
__attribute__((always_inline)) static inline void put_rows(Bytes *out, const PlainMember *rows, size_t count,
                                                           const void *owner) {
    size_t most_bytes = 0;
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        most_bytes += 2 + WHOLE_MAX_BYTES + (rows[i].type == AS_TEXT ? (size_t)rows[i].most : 0);
    list_reserve(out, out->count + most_bytes);
    uint8_t *at = out->items + out->count;
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        at = write_member(at, rows[i].tag, rows[i].type, (const char *)owner + rows[i].offset);
    assert(at <= out->items + out->count + most_bytes);
    out->count = (uint32_t)(at - out->items);
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        if (rows[i].type == AS_GAS) put_gas(out, rows[i].tag, (const Gas *)((const char *)owner + rows[i].offset));
}

#define MEMBER(tag, type, name, least, most)                                                                           \
    { tag, AS_##type, offsetof(OWNER, name), least, (double)(most), #name }
#define FLAG(tag, name) MEMBER(tag, BOOL, name, 0, 1)
#define ID(tag, name) MEMBER(tag, ID, name, 0, UINT32_MAX)
#define ANY_DOUBLE(tag, name) MEMBER(tag, DOUBLE, name, -INFINITY, INFINITY)
#define ANY_I32(tag, name) MEMBER(tag, I32, name, INT32_MIN, INT32_MAX)
#define ANY_U32(tag, name) MEMBER(tag, U32, name, 0, UINT32_MAX)
#define ANY_U64(tag, name) MEMBER(tag, U64, name, 0, UINT64_MAX)
#define COORDINATE(tag, name) MEMBER(tag, I32, name, -MAX_COORDINATE - 1, MAX_COORDINATE + 1)
#define GAS(tag, name) MEMBER(tag, GAS, name, -DBL_MAX, DBL_MAX)
#define TEXT(tag, name, most) MEMBER(tag, TEXT, name, 0, most)
#define TABLE(table, ...)                                                                                              \
    static const PlainMember table##_rows[] = {__VA_ARGS__};                                                           \
    static void put_##table(Bytes *out, const void *owner) {                                                           \
        put_rows(out, table##_rows, COUNT_OF(table##_rows), owner);                                                    \
    }                                                                                                                  \
    const PlainTable table = {table##_rows, COUNT_OF(table##_rows), put_##table}

// clang-format off
#define OWNER World
TABLE(world_members,
      MEMBER(1, U64, tick, 0, 0x1p62),
      ANY_U64(2, random.state),
      FLAG(3, off_cuts_power),
      MEMBER(4, GAS, planet, 0, DBL_MAX),
      ANY_U32(5, things.last_serial),
      MEMBER(6, U64, things.last_reference_id, 0, MAX_REFERENCE_ID),
      FLAG(30, sky.day.has_sun), FLAG(31, sky.day.blends_at_dusk),
      MEMBER(32, U32, sky.day.ticks, 0, MAX_DAY_TICKS),
      MEMBER(33, DOUBLE, sky.day.start_degrees, -360, 360),
      MEMBER(34, DOUBLE, sky.day.tilt_degrees, -90, 90),
      MEMBER(35, DOUBLE, sky.day.irradiance, 0, MAX_IRRADIANCE),
      MEMBER(36, DOUBLE, sky.day.night_k, 0, MAX_TEMPERATURE_K),
      MEMBER(37, DOUBLE, sky.day.noon_k, 0, MAX_TEMPERATURE_K),
      ANY_U64(7, pool.refused),
      FLAG(8, rules.heat), FLAG(9, rules.phase_change), FLAG(10, rules.fire), FLAG(11, rules.damage));
#undef OWNER

#define OWNER Books
TABLE(books_members,
      GAS(1, opening),
      GAS(2, booked),
      GAS(3, booked_rounding),
      GAS(4, this_tick),
      FLAG(5, any_this_tick),
      ANY_DOUBLE(6, largest_moles),
      ANY_DOUBLE(7, largest_energy_j),
      FLAG(8, has_commands));
#undef OWNER

#define OWNER PipeNetwork
TABLE(pipe_members,
      TEXT(1, name, MAX_NAME_BYTES),
      MEMBER(2, DOUBLE, declared_volume_l, 0, MAX_VOLUME_L),
      ANY_U32(3, piece_volume_l),
      FLAG(4, is_for_liquid),
      ANY_U32(5, victim_serial));
#undef OWNER

#define OWNER CableNetwork
TABLE(cable_members,
      TEXT(1, name, MAX_NAME_BYTES),
      ANY_DOUBLE(2, supply_w),
      ANY_DOUBLE(3, demand_w),
      FLAG(4, powered),
      ANY_DOUBLE(5, channels[0]), ANY_DOUBLE(6, channels[1]), ANY_DOUBLE(7, channels[2]), ANY_DOUBLE(8, channels[3]),
      ANY_DOUBLE(9, channels[4]), ANY_DOUBLE(10, channels[5]), ANY_DOUBLE(11, channels[6]), ANY_DOUBLE(12, channels[7]),
      MEMBER(13, DOUBLE, rating_w, 0, DBL_MAX), MEMBER(14, DOUBLE, fuse_w, 0, DBL_MAX),
      MEMBER(15, U8, fault, CABLE_WHOLE, CABLE_BURNT),
      MEMBER(16, DOUBLE, offered_w, 0, MAX_OFFER_W), MEMBER(17, DOUBLE, bridged_w, 0, DBL_MAX));
#undef OWNER

#define OWNER Rocket
TABLE(rocket_members,
      TEXT(1, name, MAX_NAME_BYTES),
      MEMBER(2, I32, state, ROCKET_ON_LAUNCH_MOUNT, ROCKET_LANDING),
      MEMBER(3, I32, speed, 1, MAX_COORDINATE),
      MEMBER(4, I32, altitude, 0, MAX_COORDINATE + SPACE_HEIGHT));
#undef OWNER

#define OWNER Thing
TABLE(thing_members,
      MEMBER(1, U32, serial, 1, UINT32_MAX),
      MEMBER(2, U64, reference_id, 0, MAX_REFERENCE_ID),
      ID(3, pool_slot),
      COORDINATE(4, at.x), COORDINATE(5, at.y), COORDINATE(6, at.z),
      MEMBER(7, U8, face, 0, FACE_COUNT - 1),
      MEMBER(8, I8, build_state, LEAST_BUILD_STATE, MOST_BUILD_STATE),
      ANY_DOUBLE(9, health),
      MEMBER(96, I8, fitting.offset_cm[0], -HALF_CELL_CM, HALF_CELL_CM),
      MEMBER(97, I8, fitting.offset_cm[1], -HALF_CELL_CM, HALF_CELL_CM),
      MEMBER(98, I8, fitting.offset_cm[2], -HALF_CELL_CM, HALF_CELL_CM),
      MEMBER(99, U8, fitting.orientation, 0, ORIENTATION_COUNT - 1),
      FLAG(100, fitting.has_own_thermal),
      MEMBER(101, DOUBLE, fitting.thermal.convection, 0, MAX_THERMAL_FACTOR),
      MEMBER(102, DOUBLE, fitting.thermal.radiation, 0, MAX_THERMAL_FACTOR),
      MEMBER(103, DOUBLE, fitting.thermal.solar, 0, MAX_THERMAL_FACTOR),
      MEMBER(104, DOUBLE, fitting.max_pressure_kpa, 0, MAX_PRESSURE_LIMIT_KPA),
      TEXT(10, name, MAX_NAME_BYTES),
      TEXT(11, label, MAX_LABEL_BYTES),
      TEXT(12, prefab, MAX_LABEL_BYTES),
      ANY_I32(13, prefab_hash),
      ANY_I32(14, name_hash),
      ID(15, cable),
      ID(16, rocket),
      ID(17, pipes[PORT_OWN]),
      ID(18, pipes[PORT_INPUT]), ID(19, pipes[PORT_INPUT2]),
      ID(20, pipes[PORT_OUTPUT]), ID(21, pipes[PORT_OUTPUT2]),
      MEMBER(22, DOUBLE, draw_w, 0, MAX_DRAW_W),
      ID(42, more_data[0]), ID(43, more_data[1]), FLAG(44, power_is_apart), ID(45, power_apart), ID(46, power_output),
      MEMBER(47, DOUBLE, offer_w, 0, MAX_OFFER_W),
      FLAG(23, on), FLAG(24, lock), FLAG(25, error), FLAG(26, powered),
      MEMBER(27, U32, stated_volume_l, 0, MAX_PIECE_VOLUME_L));
#undef OWNER
// clang-format on

void put_plain_members(Bytes *out, const PlainTable *table, const void *owner) { table->put(out, owner); }

static PlainForm form_of(const PlainMember *member) {
    switch (member->type) {
    case AS_BOOL: return PLAIN_FLAG;
    case AS_ID: return PLAIN_ID;
    case AS_DOUBLE: return PLAIN_NUMBER;
    case AS_GAS:
    case AS_TEXT: return PLAIN_BYTES;
    default: return strstr(member->name, "serial") ? PLAIN_SERIAL : PLAIN_WHOLE;
    }
}

void plain_member_find(const PlainTable *table, unsigned tag, const char **name, PlainForm *form) {
    for (size_t i = 0; i < table->count; i++) {
        if (table->members[i].tag != tag) continue;
        *name = table->members[i].name;
        *form = form_of(&table->members[i]);
    }
}

static double within(ByteReader *in, const PlainMember *member, double number) {
    const bool holds = isinf(member->most) || (number >= member->least && number <= member->most);
    return reader_require(in, holds, "a member is out of range") ? number : 0;
}

static void take_gas(ByteReader *in, const PlainMember *member, Gas *gas) {
    FOR_EACH_BIT (species, take_whole(in, ALL_SPECIES)) gas->moles[species] = within(in, member, take_double(in));
    gas->energy_j = within(in, member, take_double(in));
}

static void take_member(Restorer *restorer, const PlainMember *member, void *at) {
    const bool present = restorer_open(restorer, member->tag);
    ByteReader *in = &restorer->in;
    int64_t whole = 0;
    if (member->type > AS_BOOL && member->type <= AS_U64) {
        whole = present ? take_signed(in, INT64_MIN, INT64_MAX) : 0;
        within(in, member, member->type == AS_U64 ? (double)(uint64_t)whole : (double)whole);
        if (in->problem) whole = 0;
    }
    switch (member->type) {
    case AS_BOOL: *(bool *)at = present; break;
    case AS_I8: *(int8_t *)at = (int8_t)whole; break;
    case AS_U8: *(uint8_t *)at = (uint8_t)whole; break;
    case AS_I32: *(int32_t *)at = (int32_t)whole; break;
    case AS_U32: *(uint32_t *)at = (uint32_t)whole; break;
    case AS_ID: *(uint32_t *)at = (uint32_t)whole - 1U; break;
    case AS_U64: *(int64_t *)at = whole; break;
    case AS_DOUBLE: *(double *)at = within(in, member, present ? take_compact_number(in) : 0); break;
    case AS_GAS:
        *(Gas *)at = (Gas){0};
        if (present) take_gas(in, member, at);
        break;
    case AS_TEXT: *(char **)at = present ? restorer_take_text(restorer, (size_t)member->most) : NULL; break;
    }
}

void take_plain_members(Restorer *restorer, const PlainTable *table, void *owner) {
    bool is_used[MAX_TAGS] = {0};
    for (size_t i = 0; i < table->count; i++) {
        const PlainMember *member = &table->members[i];
        assert(member->tag < TAG_INDEX || (member->tag >= FIRST_HIGH_PLAIN_TAG && member->tag < MAX_TAGS));
        assert(!is_used[member->tag]);
        is_used[member->tag] = true;
        take_member(restorer, member, (char *)owner + member->offset);
    }
}
