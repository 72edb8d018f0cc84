// A base: what an import makes of a Save, on its way to a world file and a report. Each index is NO_ID for none.
#pragma once

#include "common/ic10/chip_state.h"
#include "server/import/lattice.h"
#include "server/import/prefabs.h"

// What became of one saved thing.
typedef struct {
    const Prefab *prefab;
    Coord steps;
    bool has_place; // within the limits, and not aboard a mothership
    bool is_built;  // a structure with a place, rather than something loose
    enum {
        FATE_LEFT_OUT,
        FATE_IMPORTED,
        FATE_MERGED, // into a network, its holder, or another structure in its mount
    } fate;
    uint32_t piece, atmosphere;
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

// One thing of the world file.
typedef struct {
    ThingKind kind;
    uint32_t origin;  // the saved thing; NO_ID for terrain
    bool is_extra;    // one more piece for that thing, such as a gate's second leaf
    bool is_airtight; // for a structure: it is finished
    bool always_blocks_air, source_is_refused, is_switched_off;
    Coord at;
    Face face;
    const char *name, *label, *source;
    uint32_t networks[PIPE_PORT_COUNT], pins[PIN_COUNT];
    int volume_l; // a vent's
    SpeciesSet filters;
    const FieldSet *fields; // a generic's
} Piece;

typedef struct {
    int64_t id;
    const char *name;
    uint32_t atmosphere, vent_count;
    Coord at;
    double volume_l, vents_l; // the first includes the second
    bool is_wall_vent;        // and `id` is that vent's
} Network;

typedef struct {
    int64_t id;
    const char *name;
    uint32_t first_site, site_count; // a room's sites are consecutive
} BaseRoom;

// X(constant, its code in JSON, what the report says)
#define GUESSES(X)                                                                                                     \
    X(TERRAIN, "terrain", "Sealed as terrain, because nothing built explains these faces")                             \
    X(BURIED, "buried", "Sealed as terrain, because the save has no air beyond these openings")                        \
    X(PANEL_BY_PLACE, "panel_by_place", "Unknown prefabs taken to seal the room that they bound")                      \
    X(HOLDS_PRESSURE, "holds_pressure", "Taken as finished, because they hold pressure in the save")                   \
    X(GATE, "gate", "Gates taken to span more faces, each a door that moves by itself")                                \
    X(SHARED_FACE, "shared_face", "Doors that never pass air, because a finished panel shares their face")             \
    X(WALL_VENT, "wall_vent", "Wall vents, each made into two passive vents")                                          \
    X(BURST, "burst_pipe", "Burst pipes, each made into a passive vent")                                               \
    X(CELL, "cell", "On the edge between two spaces, and put in this cell")                                            \
    X(NEARBY, "nearby_network", "Connected to the only nearby network that fits")                                      \
    X(UNCONNECTED, "unconnected", "Left unconnected, because their networks are uncertain")                            \
    X(OPEN_PORT, "open_port", "Left unconnected at a port where no pipe was found")                                    \
    X(SHUT, "shut_valve", "One-way valves left unconnected, because their levers are shut")                            \
    X(UNPOWERED, "unpowered", "Running on mains, though they had no power in the save")                                \
    X(GENERIC, "generic", "Not simulated, and kept as generic because a script needs them")                            \
    X(LOST_PIN, "lost_pin", "Housings with a pin left empty, because its device is not in the save")                   \
    X(BAD_SCRIPT, "bad_script", "Housings whose script does not load, and is kept as a comment")                       \
    X(SWITCHED_OFF, "switched_off", "Housings switched off, because their scripts use slots or reagents")              \
    X(INNER_CHIP, "inner_chip", "Devices whose own chip is not run")                                                   \
    X(ODD_GAS, "odd_gas", "Amounts, temperatures or volumes that were brought into range")

typedef enum {
#define X(constant, code, text) GUESS_##constant,
    GUESSES(X)
#undef X
        GUESS_KIND_COUNT
} GuessKind;

// About a piece, or else about `count` faces of a room, or else only about a place.
typedef struct {
    GuessKind kind;
    Coord at;
    uint32_t piece, room, count;
} Guess;

typedef struct {
    Save save;
    Origin *origins; // beside save.things
    bool *keeps_gas; // beside save.atmospheres
    IdMap origins_by_id, sites_by_key, networks_by_id;
    LIST(Site) sites;
    LIST(Piece) pieces;
    LIST(Network) networks;
    LIST(BaseRoom) rooms;
    LIST(Guess) guesses;
    uint32_t cell_count;      // of sites with an atmosphere
    const char *planet_name;  // a preset's; NULL when `planet` is written out
    const char *planet_doubt; // NULL, or how it was guessed
    GasSpec planet;
    Arena arena;
} Base;

// Takes over `save`, and never fails: what it cannot use it leaves out.
void base_build(Save *save, Base *base);
void base_free(Base *base);

// The steps of base_build, in order.
void gather_rooms_and_cells(Base *base);
void choose_planet(Base *base);
void place_structures(Base *base);
void gather_networks(Base *base);
void place_devices(Base *base);
void connect_devices(Base *base);
void seal_terrain(Base *base);
void attach_scripts(Base *base);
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
Network *network_add(Base *base, int64_t id, Coord at);
void guess_about(Base *base, GuessKind kind, const Piece *piece);

const SavedThing *saved_of(const Base *base, const Piece *piece); // NULL for terrain
const char *prefab_name_of(const Base *base, const SavedThing *thing);
int64_t reference_id_of(const Base *base, const Piece *piece); // 0 if it cannot have its own
bool is_filled(const Base *base, Coord at);                    // by rock or a finished frame
bool stops_air(const Base *base, const Piece *piece);          // false for NULL

// An atmosphere as the world file will have it, with each number in range.
double kept_volume_l(const SavedAtmosphere *atmosphere);
double kept_temperature_k(const SavedAtmosphere *atmosphere);

// The gases in a cell, or the planet's where the save has none, scaled to 8000 L.
Gas gases_at(const Base *base, Coord at);
Gas gases_of(const Base *base, uint32_t atmosphere); // nothing for NO_ID
double moles_apart(const Gas *a, const Gas *b);      // summed over the gases
