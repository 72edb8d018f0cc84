// A base: what an import makes of a Save, on its way to a world file and a report. Each index is NO_ID for none.
#pragma once

#include "common/ic10/chip_state.h"
#include "common/world/sky.h"
#include "server/import/guesses.h"
#include "server/import/known.h"
#include "server/import/lattice.h"

// What became of one saved thing.
typedef struct {
    const KnownPrefab *known;
    const Recipe *recipe; // its prefab's, unless the save shows it to be a door
    Coord steps;
    bool has_place; // within the limits, and not aboard a mothership
    bool is_built;  // a structure with a place, rather than something loose
    enum {
        FATE_LEFT_OUT,
        FATE_IMPORTED,
        FATE_MERGED, // into a network, its holder, or another structure in its mount
    } fate;
    uint32_t piece, atmosphere;
    uint32_t first_child, next_sibling; // what is in its slots
} Origin;

// A cell of which the save says anything.
typedef struct {
    Coord at;
    uint32_t room, atmosphere;
    uint32_t mounts[MOUNT_COUNT]; // pieces
    uint8_t gratings;             // a bit for each Mount
    bool is_rock, has_vent, is_visited;
} Site;

typedef struct {
    uint64_t bits[(LOGIC_TYPE_COUNT + 63) / 64];
} FieldSet;

static inline bool field_set_has(const FieldSet *set, Field field) { return set->bits[field / 64] >> field % 64 & 1; }
static inline void field_set_add(FieldSet *set, Field field) { set->bits[field / 64] |= 1ULL << field % 64; }

enum { MOST_DATA_PORTS = 3 };
#define ON_MAINS (NO_ID - 1) // in place of a cable network

// One thing of the world file.
typedef struct {
    ThingKind kind;
    uint32_t origin;  // the saved thing; NO_ID for terrain
    bool is_extra;    // one more piece for that thing, such as a gate's second leaf
    bool is_airtight; // for a structure: it is finished
    bool always_blocks_air, source_is_refused, is_unbreakable;
    bool is_power_guessed, is_data_guessed; // no socket that has been seen says where its cable is
    Coord at;
    Face face;
    uint32_t next_leaf; // of a gate, round a ring
    uint64_t turn;      // devices act by rising turn
    const char *name, *label;
    const SavedThing *chip; // NULL for none
    uint32_t networks[PIPE_PORT_COUNT], pins[PIN_COUNT];
    uint32_t power, power_out, data[MOST_DATA_PORTS]; // cable networks
    double volume_l;                                  // what it adds to its pipe network
    const FieldSet *fields;                           // a stand-in's: those that scripts name
} Piece;

typedef struct {
    int64_t id;
    const char *name;
    uint32_t atmosphere;
    Coord steps;               // of one of its pieces
    double volume_l, pieces_l; // the first includes the second
    bool is_for_liquid;
} Network;

typedef struct {
    int64_t id;
    const char *name;
    Coord steps;             // of one of its pieces
    double rating_w, fuse_w; // of its weakest piece and fuse; infinite for none
    bool is_supplied;        // from nowhere, in place of a source that we lack
    bool may_have_lost_source;
} Cable;

typedef struct {
    int64_t id;
    const char *name;
    uint32_t first_site, site_count; // a room's sites are consecutive
} BaseRoom;

// About a piece and perhaps its network, or else about `count` faces of a room, or else only about a place.
typedef struct {
    GuessKind kind;
    Coord at;
    uint32_t piece, room, network, cable, count;
} Guess;

// Where the sun is, and how warm the planet.
typedef struct {
    Day day;              // with no sun, the planet keeps the temperature that it has in the save
    double moved_degrees; // from where the save's clock puts the sun, to fit the cells outdoors
} Clock;

typedef struct {
    Save save;
    KnownPrefab *known; // beside save.prefabs
    Origin *origins;    // beside save.things
    bool *keeps_gas;    // beside save.atmospheres
    IdMap origins_by_id, sites_by_key, networks_by_id, cables_by_id;
    LIST(Site) sites;
    LIST(Piece) pieces;
    LIST(Network) networks;
    LIST(Cable) cables;
    LIST(BaseRoom) rooms;
    LIST(Guess) guesses;
    uint32_t cell_count;      // of sites with an atmosphere
    const char *planet_name;  // a preset's; NULL when `planet` is written out
    const char *planet_doubt; // NULL, or how it was guessed
    const char *climate;      // the preset whose day it has; NULL for an unknown planet
    GasSpec planet;           // at night
    double outdoors_k;        // its temperature when the game was saved
    Clock clock;
    Arena arena;
} Base;

// Takes over `save`, and never fails: what it cannot use it leaves out.
void base_build(Save *save, Base *base);
void base_free(Base *base);

// The steps of base_build, in order.
void gather_rooms_and_cells(Base *base);
void choose_planet(Base *base);
void set_clock(Base *base);
void place_structures(Base *base);
void gather_networks(Base *base);
void gather_cables(Base *base);
void place_devices(Base *base);
void trace_pipes(Base *base);
void trace_cables(Base *base);
void seal_terrain(Base *base);
void note_strong_panels(Base *base);
void attach_scripts(Base *base);
void reconcile_wiring(Base *base);
void order_devices(Base *base);
void stop_dead_ends(Base *base);
void keep_gases(Base *base);
void choose_names(Base *base);

// Making a site or a piece may move the others.
Site *site_find(const Base *base, Coord at); // NULL for none
Site *site_make(Base *base, Coord at);
Site site_or_blank(const Base *base, Coord at);
static inline const ThingType *type_of(const Piece *piece) { return thing_types[piece->kind]; }
static inline bool piece_has_trait(const Piece *piece, TraitSet traits) { return type_of(piece)->traits & traits; }

Piece *piece_add(Base *base, ThingKind kind, uint32_t origin, Coord at);
Piece *piece_in_mount(const Base *base, Coord at, Mount mount); // NULL for none
Piece *piece_with_id(const Base *base, double id);              // NULL for none
Guess *guess_at(Base *base, GuessKind kind, Coord at);          // valid until the next
Guess *guess_about(Base *base, GuessKind kind, const Piece *piece);

static inline const KnownPrefab *known_of(const Base *base, const Piece *piece) {
    return base->origins[piece->origin].known;
}
bool was_at_work(const SavedThing *thing); // it was not switched off, nor without power
static inline bool is_simulated(const Piece *piece) { return !piece_has_trait(piece, TRAIT(STAND_IN)); }

#define FOR_EACH_PIECE(piece, base)                                                                                    \
    for (Piece *piece = (base)->pieces.items; piece && piece < (base)->pieces.items + (base)->pieces.count; piece++)
#define FOR_EACH_CHILD(child, base, origin)                                                                            \
    for (uint32_t child = (base)->origins[origin].first_child; child != NO_ID;                                         \
         child = (base)->origins[child].next_sibling)

// The first saved thing of `prefabs`, an fnmatch pattern, in one of a piece's slots. NULL for none.
const SavedThing *child_like(const Base *base, const Piece *piece, const char *prefabs);

const SavedThing *saved_of(const Base *base, const Piece *piece); // NULL for terrain
const char *prefab_name_of(const Base *base, const SavedThing *thing);
const PrefabInfo *prefab_info_of(const Base *base, const Piece *piece); // that the world will give it; may be NULL
int64_t reference_id_of(const Base *base, const Piece *piece);          // 0 if it cannot have its own
bool is_filled(const Base *base, Coord at);                             // by rock or a finished frame
bool stops_air(const Base *base, const Piece *piece);                   // false for NULL

// An atmosphere as the world file will have it, with each number in range.
double kept_volume_l(const SavedAtmosphere *atmosphere);
double kept_temperature_k(const SavedAtmosphere *atmosphere);

Gas planet_gas(const Base *base); // 8000 L of it, when the game was saved

// The gases in a cell, or the planet's where the save has none, scaled to 8000 L.
Gas gases_at(const Base *base, Coord at);
Gas gases_of(const Base *base, uint32_t atmosphere); // nothing for NO_ID
double moles_apart(const Gas *a, const Gas *b);      // summed over the gases
