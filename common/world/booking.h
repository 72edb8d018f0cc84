// The one booking path. Whatever moves matter or energy between rooms, networks and the outside says so here.
//
// The ledger keeps one running total of what has left the world. `why` reads the flows: one for each move in the last
// tick, with its two ends, its energy and the amount of each species. A flow's amounts lie in a list beside the flows,
// only for the species that moved, and both lists keep their memory from tick to tick.
#pragma once

#include "common/world/geometry.h"

#include <assert.h>

typedef enum {
    HOLDER_OUTDOORS, // the planet, and outdoor cells in no named room
    HOLDER_INDOORS,  // indoor cells in no named room
    HOLDER_INJECTED,
    HOLDER_DISCARDED,
    HOLDER_ROOM,
    HOLDER_PIPE,
    HOLDER_THING, // a tank, or a crew module in no named room
    HOLDER_CAUSE,
} HolderKind;

// A rule that makes or takes matter or energy: X(constant, its name as the end of a route). Stored worlds hold these
// numbers, so new rows go at the end.
#define CAUSES(X)                                                                                                      \
    X(PHASE, "phase")                                                                                                  \
    X(FIRE, "burnt")                                                                                                   \
    X(ICE, "ice")                                                                                                      \
    X(RADIATED, "radiated")                                                                                            \
    X(SUN, "sun")                                                                                                      \
    X(DEVICES, "devices")                                                                                              \
    X(PLANTS, "plants")                                                                                                \
    X(PEOPLE, "people")                                                                                                \
    X(ELECTROLYSIS, "electrolysis")

typedef enum {
#define CAUSE_CONSTANT(constant, name) CAUSE_##constant,
    CAUSES(CAUSE_CONSTANT)
#undef CAUSE_CONSTANT
        CAUSE_COUNT
} Cause;

extern const char *const cause_names[CAUSE_COUNT];

typedef uint32_t Holder; // a HolderKind, and the index of the room, network or thing, or the Cause
enum { HOLDER_KIND_BITS = 3 };
_Static_assert(HOLDER_CAUSE < 1 << HOLDER_KIND_BITS, "a holder's kind must fit its bits");

static inline Holder holder(HolderKind kind, uint32_t index) {
    assert(index <= UINT32_MAX >> HOLDER_KIND_BITS);
    return index << HOLDER_KIND_BITS | kind;
}

static inline HolderKind holder_kind(Holder packed) { return (HolderKind)(packed & ((1U << HOLDER_KIND_BITS) - 1)); }
static inline uint32_t holder_index(Holder packed) { return packed >> HOLDER_KIND_BITS; }
static inline Holder holder_of_cause(Cause cause) { return holder(HOLDER_CAUSE, cause); }

// What matter went through: a thing (its index and serial), a face (a MountId and 0), or nothing (NO_ID and 0).
typedef struct {
    uint32_t index, serial;
} Via;
#define VIA_NOTHING ((Via){NO_ID, 0})

static inline bool via_is_mount(Via via) { return !via.serial && via.index != NO_ID; }

static inline Via via_face(Grid *grid, Place place, Face face) {
    return (Via){mount_id(face & 1 ? grid_make_step(grid, place, face) : place, (Mount)(face / 2)), 0};
}

typedef struct {
    Holder from, to;
    Via via;
    double moles, energy_j; // negative when they went the other way, as each species can be
    SpeciesSet species;
    uint32_t first_amount; // in FlowList.amounts, which has one for each of `species`, in order
} Flow;

typedef struct {
    Flow *items;
    uint32_t count, capacity;
    LIST(double) amounts;
} FlowList;

// Adds a flow, and makes room for its amounts. The caller then pushes one for each of its species.
static inline void flows_push(FlowList *flows, Flow flow) {
    flow.first_amount = flows->amounts.count;
    list_push(flows, flow);
    list_reserve(&flows->amounts, flow.first_amount + SPECIES_COUNT);
}

static inline void flows_push_amount(FlowList *flows, double moles) {
    flows->amounts.items[flows->amounts.count++] = moles;
}

void flow_read(const FlowList *flows, const Flow *flow, Gas *gas); // its energy and each species

typedef struct {
    Gas stored;
    bool is_current;
} BlockSum;

typedef struct {
    // Stored plus booked stays at `opening`. `booked` is what has left the world, so a gain is negative.
    Gas opening, booked;
    Gas booked_rounding; // what the additions to `booked` lost, and what books_audit has found
    Gas audited;         // the imbalance that the last audit left standing
    Gas this_tick;       // not yet in `booked`
    bool any_this_tick;
    double largest_moles, largest_energy_j;
    LIST(BlockSum) stored_by_blocks; // cached sums over runs of blocks

    FlowList flows;           // since the last tick ended, commands included
    FlowList last_tick_flows; // what `why` explains
    bool has_commands;        // one has been applied since the last tick ended
    LIST(FlowList) lent;      // see books_lend_flows
} Books;

static inline Holder holder_of_place(const Grid *grid, Place place) {
    const Block *block = place_block(grid, place);
    if (block->in_room & place_bit(place)) return holder(HOLDER_ROOM, block->rooms[place_slot(place)]);
    return block->indoors & place_bit(place) ? HOLDER_INDOORS : HOLDER_OUTDOORS;
}

// `factor` times `gas` went from one holder to another, within the world. Only the species in the set are read.
void book_gas(Books *books, Holder from, Holder to, Via via, SpeciesSet species_set, const Gas *gas, double factor);

void flows_add_uncommon_move(FlowList *flows, const Atmospheres *atmospheres, Flow flow, const Moved *moved);

static inline void flows_add_move(FlowList *flows, const Atmospheres *atmospheres, Holder from, Holder to, Via via,
                                  const Moved *moved) {
    if (from == to) return;
    const double *lane = moved->amounts.common.lane;
    const Flow flow = {from, to, via, lane[LANE_MOLES], lane[LANE_ENERGY], atmospheres->common_gases, 0};
    if (moved->parts) {
        flows_add_uncommon_move(flows, atmospheres, flow, moved);
        return;
    }
    flows_push(flows, flow);
    FOR_EACH_BIT (gas, flow.species) flows_push_amount(flows, lane[atmospheres->lane_of[gas]]);
}

// As book_gas, from the table's own layout.
static inline void book_move(Books *books, const Atmospheres *atmospheres, Holder from, Holder to, Via via,
                             const Moved *moved) {
    flows_add_move(&books->flows, atmospheres, from, to, via, moved);
}

// Jobs on other threads cannot book, so each is lent an empty list for its moves. Collecting books them, list by list.
FlowList *books_lend_flows(Books *books, uint32_t list_count);
void books_collect_flows(Books *books, uint32_t list_count);

// `factor` times `gas` left the world from `from`, to the planet, to a rule or as discarded. A negative factor is a
// gain. Only the species in the set are read.
void book_outside(Books *books, Holder from, Holder outside, Via via, SpeciesSet species_set, const Gas *gas,
                  double factor);

void books_open(World *world); // takes what is stored now as the opening balance
void books_close_tick(Books *books);

// In a steady flow every tick rounds the same way, so rounding adds up rather than cancels. Every few thousand ticks
// this measures each species' drift, and books it if it is no more than the last bits of that species' own amount.
// A larger drift stays in the ledger's error, whole.
void books_audit(World *world);

void books_free(Books *books);

// The worst imbalance of any species, or of energy, as a share of the largest amount stored or booked so far.
double world_ledger_error(World *world);
#define LEDGER_TOLERANCE 1e-9
