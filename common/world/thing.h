// Things, and the table row that describes each type of them.
#pragma once

#include "common/base/text.h"
#include "common/fields/field.h"
#include "common/world/transfer.h"

typedef enum {
    THING_NONE,
#define THING_TYPE(constant, name) THING_##constant,
#include "common/devices/types.def"
#undef THING_TYPE
    THING_KIND_COUNT
} ThingKind;

enum { PIN_COUNT = 6, FULL_HEALTH = 100, MAX_PIECE_VOLUME_L = 1000 };

// Serials are never reused, so a reference to a removed thing reads as absent. All zeros refers to nothing.
typedef struct {
    uint32_t index, serial;
} ThingRef;

// Who made a write, for notices: a housing at a line of its script, or else a command or a thing's own `logic`.
typedef struct {
    ThingRef housing;
    uint32_t line;
    bool is_logic;
} WriteOrigin;

// One shape serves every type, so that saving, hashing and fields need no code for each.
// The members that a vent's tick reads fill the first cache line.
typedef struct Thing {
    _Alignas(64) uint32_t index;
    uint32_t serial;      // in order of spawning, from 1; 0 in a free slot
    Place place;          // the cell where it now is, once thing_place has been asked; NO_ID before
    uint32_t rocket;      // NO_ID for none, as for pipes, cable and atmosphere
    ThingRef crew_module; // cached by a vent
    ThingRef partner;     // a vent's arm dock, and the dock's vent
    double height_m;
    uint32_t pipes[PIPE_PORT_COUNT];
    uint8_t kind; // a ThingKind
    uint8_t face; // a Face, if it stands on one
    int8_t build_state;
    bool being_destroyed;

    Coord at; // before its rocket's altitude is added
    uint32_t pool_slot, cable;
    AtmosphereId atmosphere; // a tank's or crew module's own
    MountId mount;           // a structure's; NO_ID for a crew module that flies through something else
    SpeciesSet filters;
    int64_t reference_id; // 0 for a thing outside the pool that was given none
    int64_t load;         // its part of its cable network's load
    double health, draw_w;
    double setting, pressure_external, pressure_internal;
    int32_t mode, color; // an arm dock keeps ArmState in `mode`
    bool on, open, lock, activate, error;
    bool powered, field_open, fluctuates, always_block_air;
    uint32_t stated_volume_l; // what it adds to its pipe network; 0 for its type's piece_volume_l
    int32_t prefab_hash, name_hash;
    char *name, *label, *prefab; // each NULL when not given
    void *extra;                 // belongs to the type's hooks
    // Never saved.
    uint8_t watching;    // a bit for each of its two ends that lists it among its watchers
    bool needs_clean_up; // its own atmosphere has changed since traces were last discarded
} Thing;

typedef struct {
    LIST(Thing *) chunks; // of THINGS_PER_CHUNK, so that things never move
    uint32_t slots, count;
    IdList unused;
    uint32_t last_serial;
    int64_t last_reference_id; // the last one that was handed out rather than given
    IdMap by_reference_id, by_mount;
    IdList unsettled;       // devices whose Powered flag waits for power to be settled
    IdList with_chips_step; // things whose type has `run_chip` or `after_chips`, by rising ReferenceId
    IdList with_atmosphere; // tanks and crew modules
    IdList with_changing_draw;
    LIST(uint64_t) idle;              // a bit for each slot of the pool; see idling.h
    IdList unclean;                   // those that need clean-up, and perhaps slots that have since been freed
    uint64_t edits[THING_KIND_COUNT]; // each rises with every write that may have changed a thing of that kind
    bool draws_are_current;           // no gas has moved, nor a force field changed, since power_update_draws
    struct ChipCaches *chip_caches;
    // Who is writing, for notices. With neither, it is a command.
    const Thing *running_chip;
    const struct ThingSpec *being_spawned;
} Things;

// The keys of the world file that only some types take.
typedef enum {
    KEY_FACE = 1 << 0,
    KEY_ALWAYS_BLOCK_AIR = 1 << 1,
    KEY_FLUCTUATES = 1 << 2,
    KEY_PIPE = 1 << 3, // this and the next four are KEY_PIPE << Port
    KEY_INPUT = 1 << 4,
    KEY_INPUT2 = 1 << 5,
    KEY_OUTPUT = 1 << 6,
    KEY_WASTE = 1 << 7,
    KEY_FILTERS = 1 << 8,
    KEY_VOLUME = 1 << 9,
    KEY_GAS = 1 << 10,
    KEY_HEIGHT = 1 << 11,
    KEY_ROCKET = 1 << 12,
    KEY_VENT = 1 << 13,
    KEY_PINS = 1 << 14,
    KEY_SCRIPT = 1 << 15, // `script` and `source`
} ThingKey;

typedef struct {
    Field field;
    double value;
} LogicWrite;

// A thing as users describe it. Start from thing_spec_default. Texts are borrowed, and NULL when not given.
typedef struct ThingSpec {
    ThingKind kind;
    Coord at;
    Face face;
    const char *name, *label, *prefab;
    int64_t reference_id; // 0 for the next unused one
    int build_state;
    const char *cable; // "none" for no cable
    const char *pipes[PIPE_PORT_COUNT], *rocket, *vent, *pins[PIN_COUNT];
    const LogicWrite *logic;
    uint32_t logic_count;
    bool always_block_air, fluctuates;
    SpeciesSet filters;
    double volume_l, height_m;
    GasSpec gas;
    const char *source, *script_name; // script_name is the file's, for messages
} ThingSpec;

typedef enum { READ_ONLY, WRITE_WHOLE, WRITE_REAL } FieldAccess; // a whole write is clamped, then truncated

typedef struct {
    Field field;
    FieldAccess access;
    double least, most;
} FieldRule;

typedef struct {
    const char *name, *prefab;
    enum { STANDS_ANYWHERE, STANDS_ON_FACE, STANDS_IN_CENTRE } stands;
    uint32_t keys;
    int8_t finished_state;
    bool registers; // joins the dense pool
    bool is_device; // is on a cable network, where chips can reach it
    bool draws_power, draws_while_off, starts_on, indestructible;
    double draw_w;
    uint32_t piece_volume_l; // what it adds to its pipe network, by default
    double own_volume_l;     // if not 0, it has an atmosphere of its own, by default of this size

    // Beyond the fields that follow from is_device, draws_power and stands; the list ends in FIELD_None.
    const FieldRule *fields;
    uint8_t reading_ports; // a bit for each Port whose readings it offers

    // Every hook may be NULL.
    bool (*check)(World *world, const ThingSpec *spec, Error *error);   // before anything changes
    void (*spawned)(World *world, Thing *thing, const ThingSpec *spec); // before its `logic` is written
    void (*release)(Thing *thing);                                      // frees `extra`
    void (*tick)(World *world, Thing *thing);
    void (*run_chip)(World *world, Thing *thing);
    void (*after_chips)(World *world, Thing *thing);
    void (*written)(World *world, Thing *thing, Field field, double before); // after each write, changed or not
    bool (*ignores_rewrite)(const Thing *thing, Field field); // whether `written` would do nothing if it is unchanged
    bool (*read)(const World *world, const Thing *thing, Field field, double *value); // false: the usual way
    bool (*write)(World *world, Thing *thing, Field field, double value);             // likewise
    void (*press)(World *world, Thing *thing);
    bool (*can_air_pass)(const Thing *thing);
    void (*update_draw)(World *world, Thing *thing); // on loading and spawning, before power is settled
} ThingType;

#define THING_TYPE(constant, name) extern const ThingType name##_type;
#include "common/devices/types.def"
#undef THING_TYPE

extern const ThingType *const thing_types[THING_KIND_COUNT]; // NULL for THING_NONE

bool thing_kind_find(const char *name, ThingKind *kind, Error *error);
ThingSpec thing_spec_default(ThingKind kind);

// The game's hash of a prefab's name or a label: its CRC-32, read as signed.
int32_t game_hash(const char *text);

enum { THINGS_PER_CHUNK = 64 };

static inline Thing *thing_at(const Things *things, uint32_t index) {
    return &things->chunks.items[index / THINGS_PER_CHUNK][index % THINGS_PER_CHUNK];
}

static inline Thing *thing_of(const Things *things, ThingRef ref) {
    Thing *thing = ref.serial ? thing_at(things, ref.index) : NULL;
    return thing && thing->serial == ref.serial ? thing : NULL;
}

static inline const ThingType *thing_type(const Thing *thing) { return thing_types[thing->kind]; }
static inline ThingRef thing_ref(const Thing *thing) { return (ThingRef){thing->index, thing->serial}; }
static inline Via thing_via(const Thing *thing) { return (Via){thing->index, thing->serial}; }
static inline bool thing_is_finished(const Thing *thing) {
    return thing->build_state == thing_type(thing)->finished_state;
}

static inline bool thing_is_running(const Thing *thing) {
    return thing->on && thing_is_finished(thing) && (thing->powered || !thing_type(thing)->draws_power);
}

// A member of the pool carries its kind, so that walking past a pipe does not fetch the pipe.
static inline uint32_t pool_item(const Thing *thing) { return thing->index << 8 | thing->kind; }
static inline ThingKind pool_item_kind(uint32_t item) { return (ThingKind)(item & 0xFF); }
static inline uint32_t pool_item_index(uint32_t item) { return item >> 8; }

Thing *thing_by_reference_id(const Things *things, int64_t reference_id); // NULL for none
Thing *thing_in_mount(const Things *things, MountId mount);               // NULL for none, and for a plain structure

Coord thing_coord(const World *world, const Thing *thing); // where it now is
Place thing_place(World *world, Thing *thing);
End thing_end(const World *world, const Thing *thing); // its own atmosphere

// Appends the target that names it: its name, thing/ID, face/X/Y/Z/+x or cell/X/Y/Z.
void thing_append_target(const World *world, const Thing *thing, Text *text);

// Call after changing any member, so that it is hashed, saved and published again.
void thing_changed(World *world, const Thing *thing);
void thing_atmosphere_changed(World *world, Thing *thing);

// A slot with a serial of 0 and no references, for spawning and restoring; and the way to give one back.
Thing thing_blank(uint32_t index);
Thing *thing_allocate(Things *things);
void thing_free(Things *things, Thing *thing);
void things_free(Things *things);
