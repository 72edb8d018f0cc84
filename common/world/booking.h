// The one booking path. Whatever moves matter between rooms, networks and the outside says so here, which feeds
// both the ledger and `why`.
#pragma once

#include "common/world/geometry.h"

typedef enum {
    HOLDER_OUTDOORS, // the planet, and outdoor cells in no named room
    HOLDER_INDOORS,  // indoor cells in no named room
    HOLDER_INJECTED,
    HOLDER_DISCARDED,
    HOLDER_ROOM,
    HOLDER_PIPE,
    HOLDER_THING, // a tank, or a crew module in no named room
} HolderKind;

typedef uint32_t Holder; // a HolderKind, and the index of the room, network or thing
static inline Holder holder(HolderKind kind, uint32_t index) { return index << 3 | kind; }
static inline HolderKind holder_kind(Holder packed) { return (HolderKind)(packed & 7); }
static inline uint32_t holder_index(Holder packed) { return packed >> 3; }

// What matter went through: a thing (its index and serial), a face (a MountId and 0), or nothing (NO_ID and 0).
typedef struct {
    uint32_t index, serial;
} Via;
#define VIA_NOTHING ((Via){NO_ID, 0})

static inline Via via_face(Grid *grid, Place place, Face face) {
    return (Via){mount_id(face & 1 ? grid_make_step(grid, place, face) : place, (Mount)(face / 2)), 0};
}

typedef struct {
    Holder from, to;
    Via via;
    double moles; // negative when it went the other way
} Flow;

typedef LIST(Flow) FlowList;

typedef struct {
    // Stored plus booked stays at `opening`. `booked` is what has left the world, so a gain is negative.
    Gas opening, booked;
    Gas booked_rounding; // what the additions to `booked` lost
    Gas this_tick;       // not yet in `booked`
    bool any_this_tick;
    double largest_moles, largest_energy_j;
    LIST(Gas *) stored_by_blocks; // cached sums over runs of blocks

    FlowList flows;           // since the last tick ended, commands included
    FlowList last_tick_flows; // what `why` explains
} Books;

static inline Holder holder_of_place(const Grid *grid, Place place) {
    const Block *block = place_block(grid, place);
    if (block->in_room & place_bit(place)) return holder(HOLDER_ROOM, block->rooms[place_slot(place)]);
    return block->indoors & place_bit(place) ? HOLDER_INDOORS : HOLDER_OUTDOORS;
}

static inline void book_flow(Books *books, Holder from, Holder to, Via via, double moles) {
    if (from != to && moles != 0) list_push(&books->flows, (Flow){from, to, via, moles});
}

// `factor` times `gas` left the world from `from`, to the planet or as discarded. A negative factor is a gain.
// Only the species in the set are read.
void book_outside(Books *books, Holder from, HolderKind outside, Via via, SpeciesSet species_set, const Gas *gas,
                  double factor);

void books_open(World *world); // takes what is stored now as the opening balance
void books_close_tick(Books *books);
void books_free(Books *books);

// The worst imbalance of any species, or of energy, as a share of the largest amount stored or booked so far.
double world_ledger_error(World *world);
#define LEDGER_TOLERANCE 1e-9
