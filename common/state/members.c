// A member that is zero, NULL or NO_ID is left out. So a row added at the end of a table leaves stored worlds
// readable and their hashes as they were. Never reorder or remove rows.
#include "common/state/members.h"

#include "common/world/world.h"

#include <float.h>
#include <math.h>

typedef enum { AS_BOOL, AS_I8, AS_U8, AS_I32, AS_U32, AS_ID, AS_U64, AS_DOUBLE, AS_GAS, AS_TEXT } MemberType;

typedef struct {
    MemberType type;
    size_t offset;
    double least, most; // of a number, or of a text's length; a double that may be infinite may also be NaN
} Member;

struct MemberTable {
    const Member *members;
    size_t count;
    void (*put)(Bytes *out, const void *owner);
};

static void put_gas(Bytes *out, const Gas *gas) {
    SpeciesSet present = 0;
    for (int species = 0; species < SPECIES_COUNT; species++)
        present |= (SpeciesSet)(gas->moles[species] != 0) << species;
    put_whole(out, present);
    FOR_EACH_BIT (species, present) put_double(out, gas->moles[species]);
    put_double(out, gas->energy_j);
}

// Returns false if the member is left out.
__attribute__((always_inline)) static inline bool put_member(Bytes *out, MemberType type, const void *at) {
    int64_t whole = 0;
    switch (type) {
    case AS_BOOL: return *(const bool *)at;
    case AS_I8: whole = (int64_t) * (const int8_t *)at; break;
    case AS_U8: whole = *(const uint8_t *)at; break;
    case AS_I32: whole = *(const int32_t *)at; break;
    case AS_U32: whole = *(const uint32_t *)at; break;
    case AS_ID: whole = *(const uint32_t *)at + 1U; break;
    case AS_U64: whole = *(const int64_t *)at; break;
    case AS_DOUBLE:
        if (*(const double *)at == 0 && !signbit(*(const double *)at)) return false;
        put_double(out, *(const double *)at);
        return true;
    case AS_GAS: put_gas(out, at); return true;
    case AS_TEXT:
        if (*(char *const *)at) put_text(out, *(char *const *)at);
        return *(char *const *)at;
    }
    if (whole) put_signed(out, whole);
    return whole;
}

// Unrolled over a constant table, this becomes straight code for each member, which is several times as fast.
__attribute__((always_inline)) static inline void put_rows(Bytes *out, const Member *rows, size_t count,
                                                           const void *owner) {
    const uint32_t start = out->count;
    uint64_t present = 0;
    put_u64(out, 0);
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        if (put_member(out, rows[i].type, (const char *)owner + rows[i].offset)) present |= 1ULL << i;
    write_u64(out->items + start, present);
}

#define MEMBER(type, name, least, most)                                                                                \
    { AS_##type, offsetof(OWNER, name), least, (double)(most) }
#define FLAG(name) MEMBER(BOOL, name, 0, 1)
#define ID(name) MEMBER(ID, name, 0, UINT32_MAX)
#define ANY_DOUBLE(name) MEMBER(DOUBLE, name, -INFINITY, INFINITY)
#define ANY_I32(name) MEMBER(I32, name, INT32_MIN, INT32_MAX)
#define ANY_U32(name) MEMBER(U32, name, 0, UINT32_MAX)
#define ANY_U64(name) MEMBER(U64, name, 0, UINT64_MAX)
#define COORDINATE(name) MEMBER(I32, name, -MAX_COORDINATE - 1, MAX_COORDINATE + 1)
#define GAS(name) MEMBER(GAS, name, -DBL_MAX, DBL_MAX)
#define TEXT(name, most) MEMBER(TEXT, name, 0, most)
#define TABLE(table, ...)                                                                                              \
    static const Member table##_rows[] = {__VA_ARGS__};                                                                \
    _Static_assert(COUNT_OF(table##_rows) <= 64, "presence is one bit of a word for each");                            \
    static void put_##table(Bytes *out, const void *owner) {                                                           \
        put_rows(out, table##_rows, COUNT_OF(table##_rows), owner);                                                    \
    }                                                                                                                  \
    const MemberTable table = {table##_rows, COUNT_OF(table##_rows), put_##table}

// clang-format off
#define OWNER World
TABLE(world_members,
      MEMBER(U64, tick, 0, 0x1p62), ANY_U64(random.state), FLAG(off_cuts_power), MEMBER(GAS, planet, 0, DBL_MAX),
      ANY_U32(things.last_serial), MEMBER(U64, things.last_reference_id, 0, MAX_REFERENCE_ID), ANY_U64(pool.refused));
#undef OWNER

#define OWNER Books
TABLE(books_members,
      GAS(opening), GAS(booked), GAS(booked_rounding), GAS(this_tick), FLAG(any_this_tick),
      ANY_DOUBLE(largest_moles), ANY_DOUBLE(largest_energy_j));
#undef OWNER

#define OWNER PipeNetwork
TABLE(pipe_members,
      TEXT(name, MAX_NAME_BYTES), MEMBER(DOUBLE, declared_volume_l, 0, MAX_VOLUME_L), ANY_U32(piece_volume_l));
#undef OWNER

#define OWNER CableNetwork
TABLE(cable_members,
      TEXT(name, MAX_NAME_BYTES), ANY_DOUBLE(supply_w), ANY_DOUBLE(demand_w), FLAG(powered),
      ANY_DOUBLE(channels[0]), ANY_DOUBLE(channels[1]), ANY_DOUBLE(channels[2]), ANY_DOUBLE(channels[3]),
      ANY_DOUBLE(channels[4]), ANY_DOUBLE(channels[5]), ANY_DOUBLE(channels[6]), ANY_DOUBLE(channels[7]));
#undef OWNER

#define OWNER Rocket
TABLE(rocket_members,
      TEXT(name, MAX_NAME_BYTES), MEMBER(I32, state, ROCKET_ON_LAUNCH_MOUNT, ROCKET_LANDING),
      MEMBER(I32, speed, 1, MAX_COORDINATE), MEMBER(I32, altitude, 0, MAX_COORDINATE + SPACE_HEIGHT));
#undef OWNER

// A reference to a thing is its serial, kept even when that thing is gone, so that a removal changes no other record.
#define OWNER Thing
TABLE(thing_members,
      MEMBER(U8, kind, THING_NONE + 1, THING_KIND_COUNT - 1), MEMBER(U32, serial, 1, UINT32_MAX),
      MEMBER(U64, reference_id, 0, MAX_REFERENCE_ID), ID(pool_slot),
      COORDINATE(at.x), COORDINATE(at.y), COORDINATE(at.z), MEMBER(U8, face, 0, FACE_COUNT - 1),
      MEMBER(I8, build_state, -1, 2), ANY_DOUBLE(health), ANY_DOUBLE(height_m),
      TEXT(name, MAX_NAME_BYTES), TEXT(label, MAX_LABEL_BYTES), TEXT(prefab, MAX_LABEL_BYTES),
      ANY_I32(prefab_hash), ANY_I32(name_hash),
      ID(cable), ID(rocket), ID(pipes[PORT_OWN]), ID(pipes[PORT_INPUT]), ID(pipes[PORT_INPUT2]),
      ID(pipes[PORT_OUTPUT]), ID(pipes[PORT_OUTPUT2]), ANY_U32(crew_module.serial), ANY_U32(partner.serial),
      MEMBER(U32, filters, 0, ALL_SPECIES), MEMBER(DOUBLE, draw_w, 0, 5e5),
      ANY_DOUBLE(setting), ANY_DOUBLE(pressure_external), ANY_DOUBLE(pressure_internal), ANY_I32(mode), ANY_I32(color),
      FLAG(on), FLAG(open), FLAG(lock), FLAG(activate), FLAG(error), FLAG(powered),
      FLAG(field_open), FLAG(fluctuates), FLAG(always_block_air), MEMBER(U32, stated_volume_l, 0, MAX_PIECE_VOLUME_L));
#undef OWNER
// clang-format on

void put_members(Bytes *out, const MemberTable *table, const void *owner) { table->put(out, owner); }

static double within(ByteReader *in, const Member *member, double number) {
    const bool holds = isinf(member->most) || (number >= member->least && number <= member->most);
    return reader_require(in, holds, "a member is out of range") ? number : 0;
}

static void take_gas(ByteReader *in, const Member *member, Gas *gas) {
    *gas = (Gas){0};
    FOR_EACH_BIT (species, take_whole(in, ALL_SPECIES)) gas->moles[species] = within(in, member, take_double(in));
    gas->energy_j = within(in, member, take_double(in));
}

static void take_member(ByteReader *in, const Member *member, bool present, void *at) {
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
    case AS_DOUBLE: *(double *)at = within(in, member, present ? take_double(in) : 0); break;
    case AS_GAS:
        if (present) take_gas(in, member, at);
        break;
    case AS_TEXT: *(char **)at = present ? take_text(in, (size_t)member->most) : NULL; break;
    }
}

void take_members(ByteReader *in, const MemberTable *table, void *owner) {
    const uint64_t present = take_u64(in);
    reader_require(in, !(present >> 1 >> (table->count - 1)), "a record has members that this release does not know");
    for (size_t i = 0; i < table->count; i++)
        take_member(in, &table->members[i], present >> i & 1, (char *)owner + table->members[i].offset);
}
