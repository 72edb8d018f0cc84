// A Member is one row of a type's table. It describes a value that things of that type have, and that one row drives
// saving, hashing, reading and writing it as a field, and giving it as a key of a world file.
#pragma once

#include "common/base/bytes.h"
#include "common/fields/field.h"
#include "common/values/quantities.h"

typedef struct World World;
typedef struct Thing Thing;
typedef struct ThingType ThingType;
typedef struct ThingSpec ThingSpec;
typedef struct Member Member;

// Serials are never reused, so a reference to a removed thing reads as absent. All zeros refers to nothing.
typedef struct {
    uint32_t index, serial;
} ThingRef;

typedef enum {
    STORED_BY_HOOKS, // or not at all, for a field that is computed
    STORED_AS_BOOL,
    STORED_AS_INT32,
    STORED_AS_DOUBLE,
    STORED_AS_SPECIES_SET,
    STORED_AS_THING_REF,
} Storage;

typedef enum { READ_ONLY, WRITE_WHOLE, WRITE_REAL } FieldAccess; // a whole write is clamped, then truncated

// A key is read up to three times: with no world, for its form; with a world, for whatever else could refuse it; and
// with the new thing, to apply it. The last must not fail.
typedef struct {
    World *world;
    const ThingSpec *spec;
    Thing *thing;
    Error *error;
} KeyReading;

// What the hooks of one save, or of one restoring, share.
typedef struct {
    Bytes *out;
    const char *last_script; // many chips hold the same script, which is then written once
} MemberWriter;

typedef struct {
    World *world;
    ByteReader *in; // the bytes of this member alone
    Error *error;
    const char *last_script;
} MemberReader;

// For a member that is more than a number or one reference. Any of them may be NULL.
typedef struct {
    void (*create)(Thing *thing); // before its key or its saved bytes are read
    void (*release)(Thing *thing);
    bool (*read_key)(const KeyReading *reading, const Member *member, const Value *value);
    void (*put)(MemberWriter *writer, const Thing *thing); // writes nothing while it is as `create` left it
    bool (*take)(MemberReader *reader, Thing *thing);
    // A member that is a fixed number of references gives them here, and needs no `put` or `take`.
    ThingRef *(*references)(const Thing *thing, uint32_t *count);
    bool is_unhashed; // saved, but no part of the state's hash
} MemberHooks;

struct Member {
    const char *name; // in stored worlds and world files; NULL ends a table
    uint16_t field;   // a Field; FIELD_None if it is not one
    uint16_t offset;  // in the type's struct
    uint8_t access;   // a FieldAccess
    uint8_t storage;  // a Storage
    uint8_t unit;     // a Unit, for its key
    bool is_key;
    bool is_common; // `offset` is in Thing itself, which is saved as a whole
    double least, most;
    // A stored world leaves out a member that has this value, so it must never change once it is released.
    double initial;
    double (*read)(const World *world, const Thing *thing, Field field); // for a field that is not stored plainly
    void (*write)(World *world, Thing *thing, Field field, double value);
    bool (*accepts)(const ThingType *type); // what its references may lead to; NULL for anything
    const MemberHooks *hooks;
};

// clang-format off
#define STORAGE_OF(Struct, member)                                                                                     \
    _Generic(((Struct *)0)->member, bool: STORED_AS_BOOL, int32_t: STORED_AS_INT32, double: STORED_AS_DOUBLE,          \
             SpeciesSet: STORED_AS_SPECIES_SET, ThingRef: STORED_AS_THING_REF)
#define STORED_IN(Struct, member) .offset = offsetof(Struct, member), .storage = STORAGE_OF(Struct, member)
#define ACCESS_OF(Struct, member) (STORAGE_OF(Struct, member) == STORED_AS_DOUBLE ? WRITE_REAL : WRITE_WHOLE)

// The rows of a table. Each may end in further members of Member, such as `.initial = 1`.
#define WRITABLE_FIELD(Name, Struct, member, lowest, highest, ...)                                                     \
    {#Name, FIELD_##Name, STORED_IN(Struct, member), .access = ACCESS_OF(Struct, member), .least = (lowest),           \
     .most = (highest), __VA_ARGS__}
#define READ_ONLY_FIELD(Name, Struct, member, ...) {#Name, FIELD_##Name, STORED_IN(Struct, member), __VA_ARGS__}
#define COMPUTED_FIELD(Name, function, ...) {#Name, FIELD_##Name, .read = (function), __VA_ARGS__}
#define KEY_MEMBER(key, Struct, member, ...) {key, STORED_IN(Struct, member), .is_key = true, __VA_ARGS__}
#define SAVED_MEMBER(saved_name, Struct, member, ...) {saved_name, STORED_IN(Struct, member), __VA_ARGS__}
#define HOOKED_MEMBER(saved_name, its_hooks, ...) {saved_name, .hooks = &(its_hooks), __VA_ARGS__}

// On and Lock belong to every thing that draws power. Another type lists those that it has.
#define ON_FIELD WRITABLE_FIELD(On, Thing, on, 0, 1, .is_common = true)
#define LOCK_FIELD WRITABLE_FIELD(Lock, Thing, lock, 0, 1, .is_common = true)
// clang-format on

#define FOR_EACH_MEMBER(member, table) for (const Member *member = (table); member && member->name; member++)
