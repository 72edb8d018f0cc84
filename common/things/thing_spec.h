// A thing as users describe it, in a world file or a `spawn`, and the checks that need no world.
#pragma once

#include "common/world/thing.h"

// One of the keys that a type's own members define.
typedef struct {
    const char *name; // the member's
    Value value;
} OwnKey;

// Start from thing_spec_default. Texts and lists are borrowed, and NULL when not given.
struct ThingSpec {
    ThingKind kind;
    const ThingType *type;
    Coord at;
    Face face;
    const char *name, *label, *prefab;
    int64_t reference_id; // 0 for the next unused one
    int build_state;
    // Cable networks, or "none". `cable` serves whichever of power and data is not given.
    const char *cable, *power, *data[MAX_DATA_PORTS], *power_output;
    bool states_power, powered; // what its Power is until the first step 6
    const char *pipes[PIPE_PORT_COUNT], *rocket;
    double volume_l;     // of its vessel, or else of its piece of pipe
    GasSpec gas;         // in its vessel
    double extra_draw_w; // what its prefab draws beyond its type's own
    const Value *slots, *reagents;
    Fitting fitting;
    double health; // 0 for FULL_HEALTH
    bool is_burst;
    const FieldValue *logic;
    uint32_t logic_count;
    const OwnKey *keys;
    uint32_t key_count;
    const char *script_name; // the file that its `source` came from, for messages
    bool replaces_wall;      // only loading sets this
};

// Finds the faults that would have a spawn refused in any world, its script's aside.
bool thing_spec_check(const ThingSpec *spec, Error *error);

const Value *thing_spec_key(const ThingSpec *spec, const char *name); // NULL if it was not given
