// One world: the server's, an offline run's or a client's replica. It is used from one thread at a time,
// which may hand parts of a tick to its Workers.
#pragma once

#include "common/base/bounds.h"
#include "common/base/dense_pool.h"
#include "common/base/random.h"
#include "common/base/workers.h"
#include "common/gas/phase.h"
#include "common/gas/radiation_curve.h"
#include "common/world/alarms.h"
#include "common/world/cable_network.h"
#include "common/world/changes.h"
#include "common/world/ice_stores.h"
#include "common/world/open_rooms.h"
#include "common/world/rules.h"
#include "common/world/sky.h"
#include "common/world/sleepers.h"
#include "common/world/thing.h"
#include "common/world/zones.h"

// Rises whenever a change makes the same world and commands give a different hash.
enum { RULES_VERSION = 2 };
#define TICK_SECONDS 0.5

typedef enum { ROLE_AUTHORITY, ROLE_CLIENT } Role;

typedef struct {
    char *name;
    Place *places; // in the order that they were given, which is the order of sums
    uint32_t count;
    bool sample_is_current;
    bool reads_planet; // its sample counted a cell with no atmosphere
    Sample *sample;    // made when the room is first read
    RoomWatch watch;
} Room;

// The pieces of one network in one cell.
typedef struct {
    Place place;
    uint32_t first, count; // their shares of K_c, in PipeNetwork.convections
    double radiation;      // the sum of their shares of K_r
} PipeContact;

static inline bool pipe_contact_passes_heat(const PipeContact *contact) {
    return contact->count || contact->radiation > 0;
}

typedef struct {
    char *name;
    AtmosphereId atmosphere; // always made; it counts as absent while its volume is 0
    double declared_volume_l;
    uint32_t piece_volume_l;
    bool needs_clean_up;
    IdList watchers; // idle things that its next change wakes
    bool is_for_liquid;
    uint32_t victim_serial; // of the piece that it last harmed, or 0
    // Worked out from the things.
    ThingList fixtures; // its pieces and the devices mounted on them, by rising serial
    uint32_t burst_count;
    bool contacts_are_current; // see thermo/pipe_contacts.h
    LIST(PipeContact) contacts;
    LIST(double) convections;
} PipeNetwork;

// A wall that step 4a is about to harm.
typedef struct {
    Coord at;
    MountId mount;
    int sides;
    double across_kpa, limit_kpa;
} StrainedWall;

typedef enum { ROCKET_ON_LAUNCH_MOUNT = 1, ROCKET_LAUNCHING, ROCKET_IN_SPACE, ROCKET_LANDING } RocketState;

typedef struct {
    char *name;
    RocketState state;
    int32_t speed, altitude;
    ThingList riders; // by rising serial
} Rocket;

// Names are unique across rooms, networks, rockets and things.
typedef enum { NAMED_ROOM, NAMED_PIPE, NAMED_CABLE, NAMED_ROCKET, NAMED_THING } NamedKind;

typedef enum {
    PHASE_GEOMETRY,
    PHASE_MIXING,
    PHASE_THERMO,
    PHASE_THINGS,
    PHASE_CHIPS,
    PHASE_IDLE_CELLS,
    PHASE_COUNT
} TickPhase;

struct World {
    Role role;
    TypeTable types;
    char *name;
    bool off_cuts_power;
    Rules rules;
    bool tries_every_cell; // in step 4, rather than ruling out whole zones: for tests, as no result depends on it
    bool loading, ticking;
    uint64_t tick;
    Random random;
    Gas planet; // 8000 L of it
    Sky sky;
    RadiationCurve radiation;

    Atmospheres atmospheres;
    AtmosphereId planet_atmosphere, space_atmosphere, first_placeholder; // never cells
    Grid grid;
    Cell *cells; // as long as the table of atmospheres
    uint32_t cell_capacity, cell_count, room_cell_count;
    LIST(Coord) indoors_seeds; // cells from which indoors must be worked out again
    uint64_t geometry_edits;   // rises whenever a mount's structure changes
    struct Survey *enclosure;  // around the cells that were last freed, or NULL
    Zones zones;
    IceStores ice;
    IdList sparked_cells; // since step 4b, but for those that a burning neighbour sparked
    PhaseTable phases;
    const struct TurnKernel *kernel; // the widest that this processor runs
    const Workers *workers;          // the program's threads, or NULL; no result depends on them

    LIST(Room) rooms;
    LIST(PipeNetwork) pipes;
    LIST(CableNetwork) cables; // "mains" is the first
    LIST(Rocket) rockets;
    Things things;
    DensePool pool; // what ThingAtmosphereTick walks; see pool_item in thing.h
    IdMap names;
    IdList unclean_pipes;
    PowerWork power;

    // What spares the rules of heat and damage work. No result depends on these.
    Sleepers sleepers;
    double least_wall_limit_kpa; // of all the walls, windows and doors that there have been
    bool planet_could_crush;     // its pressure was over that in the last tick
    uint64_t vessels_sunlight_version;
    LIST(StrainedWall) strained_walls;

    Books books;
    OpenRooms open_rooms;
    Changes changes;
    Notices notices;
    Alarms alarms;
    // If set, hears each phase of a tick begin, and PHASE_COUNT at its end. The world itself reads no clock.
    void (*on_phase)(void *context, TickPhase phase);
    void *on_phase_context;
    struct HashCache *hash_cache; // one allocation, released with free()
};

static inline bool run_simulation(const World *world) { return world->role != ROLE_CLIENT; }

// Absent for NO_ID, and for a network of volume 0.
static inline End end_of_pipe(const World *world, uint32_t pipe) {
    if (pipe == NO_ID) return (End){NO_ID, HOLDER_DISCARDED};
    const PipeNetwork *network = &world->pipes.items[pipe];
    const bool exists = network->piece_volume_l || network->declared_volume_l > 0;
    return (End){exists ? network->atmosphere : NO_ID, holder(HOLDER_PIPE, pipe)};
}

// What a `Pressure` reading gives. With every rule off, liquid adds nothing to it.
static inline double gauge_pressure_kpa(const World *world, AtmosphereId id) {
    if (world->atmospheres.traits[id] & ATMOSPHERE_WET && any_rule_is_on(world->rules))
        return atmosphere_felt_pressure_kpa(&world->atmospheres, id);
    return atmosphere_pressure_kpa(&world->atmospheres, id);
}

static inline const ThingType *pool_type_at(const World *world, uint32_t slot) {
    return world->types.rows[pool_item_kind(world->pool.members.items[slot])];
}

static inline Thing *pool_thing_at(const World *world, uint32_t slot) {
    return thing_at(&world->things, pool_item_index(world->pool.members.items[slot]));
}

// Call when a thing has been built, removed or moved, in case it is a piece of pipe.
void network_pieces_changed(World *world, const Thing *thing);

// Fails with ERROR_NOT_AUTHORITY on a client.
bool check_authority(const World *world, Error *error);

// Gives a network, tank or crew module its atmosphere.
AtmosphereId world_create_atmosphere(World *world, double volume_l, bool in_cell);
