// Things: what all of them have in common, and the table that holds those of one world.
#pragma once

#include "common/base/text.h"
#include "common/world/holdings.h"
#include "common/world/thing_type.h"
#include "common/world/transfer.h"

#include <assert.h>

enum {
    FULL_HEALTH = 100,
    MAX_HEALTH = 1000000,
    MAX_PIECE_VOLUME_L = 50000,
    INLINE_STATE_BYTES = 64,
    MAX_DATA_PORTS = 3
};
#define MAX_DRAW_W 5e5
#define MAX_OFFER_W 1e18

// Who made a write, for notices: a chip at a line of its script, a logic unit or console, or else a command or a
// thing's own `logic`.
typedef struct {
    ThingRef housing;
    uint32_t line;
    bool is_logic;
} WriteOrigin;

// The first cache line holds all that a vent's tick reads, the start of its own state included.
struct Thing {
    _Alignas(64) uint32_t index;
    uint32_t serial; // in order of spawning, from 1; 0 in a free slot
    Place place;     // the cell where it now is, once thing_place has been asked; NO_ID before
    uint32_t rocket; // NO_ID for none, as for pipes, cable and atmosphere
    const ThingType *type;
    uint32_t pipes[PIPE_PORT_COUNT];
    uint16_t kind; // a ThingKind
    int8_t build_state;
    bool being_destroyed;
    // Its type's own struct, or the address of one that is too large to lie here. Reach it through THING_STATE.
    union {
        unsigned char bytes[INLINE_STATE_BYTES];
        void *address;
    } state;

    bool on, powered, lock, error;
    uint32_t pool_slot;
    uint32_t cable, more_data[MAX_DATA_PORTS - 1]; // the networks of its data ports, all different, then NO_ID
    uint32_t power_apart;                          // see thing_power_cable
    uint32_t power_output;                         // a bridge's
    AtmosphereId atmosphere;                       // its vessel's
    Coord at;                                      // before its rocket's altitude is added
    MountId mount;                                 // a structure's; NO_ID for a cabin that flies through something else
    int64_t reference_id;                          // 0 for a thing outside the pool that was given none
    int64_t load;                                  // its part of its cable network's load
    double health, draw_w;
    double offer_w;                // a generator's
    const PrefabInfo *prefab_info; // NULL if the table lacks its prefab
    Holdings *holdings;            // NULL until it holds anything
    struct Chip *chip;             // if its type holds one
    uint32_t stated_volume_l;      // what it adds to its pipe network; 0 for its type's default
    Fitting fitting;
    int32_t prefab_hash, name_hash;
    uint8_t face;        // a Face, if it stands on one
    bool power_is_apart; // its power port is not on `cable`
    // These are never saved.
    bool power_is_stated;        // see power_release_stated
    uint8_t watching;            // a bit for each of its two ends that lists it among its watchers
    bool needs_clean_up;         // its vessel has changed since traces were last discarded
    char *name, *label, *prefab; // each NULL when not given
};

static inline void *thing_state_of_size(const Thing *thing, size_t size) {
    return size <= INLINE_STATE_BYTES ? (void *)thing->state.bytes : thing->state.address;
}

#ifdef ATMOS_CHECK_TICKS
#define THING_STATE(Struct, thing)                                                                                     \
    (assert((thing)->type->state_size == sizeof(Struct)), (Struct *)thing_state_of_size(thing, sizeof(Struct)))
#else
#define THING_STATE(Struct, thing) ((Struct *)thing_state_of_size(thing, sizeof(Struct)))
#endif

// Where a member that is stored plainly lies.
static inline void *member_address(const Thing *thing, const Member *member) {
    char *base = member->is_common ? (char *)thing : thing_state_of_size(thing, thing->type->state_size);
    return base + member->offset;
}

// These two serve a member that is stored as a bool, an int32_t, a double or a SpeciesSet.
static inline double member_number(const Thing *thing, const Member *member) {
    const void *at = member_address(thing, member);
    switch (member->storage) {
    case STORED_AS_BOOL: return *(const bool *)at;
    case STORED_AS_INT32: return *(const int32_t *)at;
    case STORED_AS_SPECIES_SET: return *(const SpeciesSet *)at;
    default: return *(const double *)at;
    }
}

static inline void member_set_number(Thing *thing, const Member *member, double value) {
    void *at = member_address(thing, member);
    switch (member->storage) {
    case STORED_AS_BOOL: *(bool *)at = value != 0; break;
    case STORED_AS_INT32: *(int32_t *)at = (int32_t)value; break;
    case STORED_AS_SPECIES_SET: *(SpeciesSet *)at = (SpeciesSet)value; break;
    default: *(double *)at = value; break;
    }
}

// The things that a member refers to. `count` is 0 for a member of another sort.
ThingRef *member_references(const Thing *thing, const Member *member, uint32_t *count);

typedef LIST(int64_t) ReferenceIdList;

// Things in order; things/enlist.h keeps these. One that is removed leaves its entry behind until many have, so that
// removing takes no longer in a long list. Walk one with FOR_EACH_LISTED.
typedef struct {
    LIST(ThingRef) refs;
    uint32_t removed;
} ThingList;

typedef struct {
    LIST(Thing *) chunks; // of THINGS_PER_CHUNK, so that things never move
    uint32_t slots, count;
    IdList unused;
    uint32_t last_serial;
    int64_t last_reference_id;         // the last one that was handed out rather than given
    ReferenceIdList retired_ids;       // those above it that removed things had, highest first
    ReferenceIdList newly_retired_ids; // see retired_ids_merge
    bool reuses_ids; // retires none, as in 0.1.0. Set only while its history is replayed, and never saved
    IdMap by_reference_id, by_mount;
    IdList unsettled;          // devices whose Powered flag waits for power to be settled
    ThingList with_early_step; // things whose type has `before_mixing`, by rising serial
    ThingList with_logic_step; // things whose type has `act`, by rising serial
    ThingList with_chips_step; // things whose type has `run_chip` or `after_chips`, by rising ReferenceId
    ThingList with_atmosphere; // things with a vessel
    ThingList with_changing_draw;
    IdList broken;          // to be removed before the tick or the command ends
    LIST(uint64_t) idle;    // a bit for each slot of the pool; see watchers.h
    IdList unclean;         // those that need clean-up, and perhaps slots that have since been freed
    bool draws_are_current; // no gas has moved, nor a force field changed, since power_update_draws
    struct ChipCaches *chip_caches;
    uint64_t chip_run_count; // each run marks its own housing once
    bool forgets_batches;    // for tests: every batch visits its devices
    // Who is writing, for notices. With none of these, it is a command.
    const Thing *running_chip, *acting_unit;
    const ThingSpec *being_spawned;
} Things;

enum { THINGS_PER_CHUNK = 64 };

static inline Thing *thing_at(const Things *things, uint32_t index) {
    return &things->chunks.items[index / THINGS_PER_CHUNK][index % THINGS_PER_CHUNK];
}

static inline Thing *thing_of(const Things *things, ThingRef ref) {
    Thing *thing = ref.serial ? thing_at(things, ref.index) : NULL;
    return thing && thing->serial == ref.serial ? thing : NULL;
}

static inline uint32_t thing_list_count(const ThingList *list) { return list->refs.count - list->removed; }

// The first thing from `position` on, which then steps past it. NULL at the end.
static inline Thing *thing_list_next(const Things *things, const ThingList *list, uint32_t *position) {
    while (*position < list->refs.count) {
        const ThingRef ref = list->refs.items[(*position)++];
        Thing *thing = thing_at(things, ref.index);
        if (thing->serial == ref.serial) return thing;
    }
    return NULL;
}

// The outer loop runs once, and is there only to declare the position. Within a tick the body may remove things.
#define FOR_EACH_LISTED(thing, things, list)                                                                           \
    for (uint32_t thing##_position = 0, thing##_once = 1; thing##_once; thing##_once = 0)                              \
        for (Thing *thing = thing_list_next(things, list, &thing##_position); thing;                                   \
             thing = thing_list_next(things, list, &thing##_position))

// The network that it draws from, or that a generator offers to.
static inline uint32_t thing_power_cable(const Thing *thing) {
    return thing->power_is_apart ? thing->power_apart : thing->cable;
}

static inline uint32_t thing_data_cable(const Thing *thing, int port) {
    return port ? thing->more_data[port - 1] : thing->cable;
}

static inline bool thing_is_on_data(const Thing *thing, uint32_t cable) {
    return cable != NO_ID && (thing->cable == cable || thing->more_data[0] == cable || thing->more_data[1] == cable);
}

// A device always reaches itself, even with no cable.
static inline bool thing_reaches(const Thing *from, const Thing *to) {
    return from == to || thing_is_on_data(to, from->cable) || thing_is_on_data(to, from->more_data[0]) ||
           thing_is_on_data(to, from->more_data[1]);
}

static inline ThingRef thing_ref(const Thing *thing) { return (ThingRef){thing->index, thing->serial}; }
static inline Via thing_via(const Thing *thing) { return (Via){thing->index, thing->serial}; }
static inline bool thing_is_finished(const Thing *thing) { return thing->build_state == thing->type->finished_state; }

static inline bool thing_is_running(const Thing *thing) {
    return thing->on && thing_is_finished(thing) && (thing->powered || !type_draws_power(thing->type));
}

static inline bool thing_is_burst(const Thing *thing) { return thing->health <= 0 && type_can_burst(thing->type); }

static inline uint32_t piece_volume_l(const Thing *piece) { // 0 for any other thing
    return piece->stated_volume_l ? piece->stated_volume_l : (uint32_t)piece->type->ports[PORT_OWN].volume_l;
}

// A member of the pool carries its kind, so that walking past a pipe does not fetch the pipe.
enum { MAX_THING_SLOTS = 1 << (32 - THING_KIND_BITS) };
static inline uint32_t pool_item(const Thing *thing) { return thing->index << THING_KIND_BITS | thing->kind; }
static inline ThingKind pool_item_kind(uint32_t item) { return (ThingKind)(item % MAX_THING_KINDS); }
static inline uint32_t pool_item_index(uint32_t item) { return item >> THING_KIND_BITS; }

Thing *thing_by_reference_id(const Things *things, int64_t reference_id); // NULL for none
Thing *thing_in_mount(const Things *things, MountId mount);               // NULL for none, and for a plain structure

Coord thing_coord(const World *world, const Thing *thing); // where it now is
Place thing_place(World *world, Thing *thing);
End thing_end(const World *world, const Thing *thing); // its vessel

ThermalFactors thing_thermal_factors(const World *world, const Thing *thing); // its own, or its type's for its size

// Appends the target that names it: its name, thing/ID, face/X/Y/Z/+x or cell/X/Y/Z.
void thing_append_target(const World *world, const Thing *thing, Text *text);

// Call after changing any member, so that it is hashed, saved and published again.
void thing_changed(World *world, const Thing *thing);
void thing_atmosphere_changed(World *world, Thing *thing);

// A thing of no type, with a serial of 0 and no references.
Thing thing_blank(uint32_t index);

// Gives a blank thing its type, and each of its members its initial value.
void thing_take_type(const World *world, Thing *thing, ThingKind kind);

// A blank slot, for spawning and restoring; and the way to give one back.
Thing *thing_allocate(Things *things);
void thing_free(Things *things, Thing *thing);
void things_free(Things *things);
