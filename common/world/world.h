// One world: the server's, an offline run's or a client's replica. It is used from one thread at a time.
#pragma once

#include "common/base/bounds.h"
#include "common/base/dense_pool.h"
#include "common/base/random.h"
#include "common/gas/phase.h"
#include "common/world/cable_network.h"
#include "common/world/changes.h"
#include "common/world/ice_stores.h"
#include "common/world/notices.h"
#include "common/world/rules.h"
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
    Sample *sample; // made when the room is first read
} Room;

typedef struct {
    char *name;
    AtmosphereId atmosphere; // always made; it counts as absent while its volume is 0
    double declared_volume_l;
    uint32_t piece_volume_l;
    bool needs_clean_up;
    IdList watchers; // idle things that its next change wakes
} PipeNetwork;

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

    LIST(Room) rooms;
    LIST(PipeNetwork) pipes;
    LIST(CableNetwork) cables; // "mains" is the first
    LIST(Rocket) rockets;
    Things things;
    DensePool pool; // what ThingAtmosphereTick walks; see pool_item in thing.h
    IdMap names;
    IdList unclean_pipes;
    PowerWork power;

    Books books;
    Changes changes;
    Notices notices;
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

// Fails with ERROR_NOT_AUTHORITY on a client.
bool check_authority(const World *world, Error *error);

// Gives a network, tank or crew module its atmosphere.
AtmosphereId world_create_atmosphere(World *world, double volume_l, bool in_cell);
