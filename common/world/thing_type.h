// What describes one type of thing. Each file of common/devices/ defines one or more, and a world is given their table.
#pragma once

#include "common/prefabs/prefab_info.h"
#include "common/world/fitting.h"
#include "common/world/member.h"

// A type's row in the table. Frames carry these numbers along with the names; stored worlds carry only the names.
typedef uint32_t ThingKind;
enum { THING_NONE, THING_KIND_BITS = 10, MAX_THING_KINDS = 1 << THING_KIND_BITS };

// What a type is, for the rules, the importer and clients, none of which should test for a particular type.
#define THING_TRAITS(X)                                                                                                \
    X(WALL, "wall")                                                                                                    \
    X(FRAME, "frame")                                                                                                  \
    X(DOOR, "door")                                                                                                    \
    X(FORCE_FIELD, "force_field")                                                                                      \
    X(TRANSPARENT, "transparent")                                                                                      \
    X(CABIN, "cabin") /* its vessel fills its cell, and stands for it */                                               \
    X(PIPE, "pipe")   /* nothing but a length of its network */                                                        \
    X(VENT, "vent")                                                                                                    \
    X(PUMP, "pump")                                                                                                    \
    X(VALVE, "valve")                                                                                                  \
    X(FILTER, "filter")                                                                                                \
    X(TANK, "tank") /* its vessel is always pooled with its pipe */                                                    \
    X(HEATER, "heater")                                                                                                \
    X(RADIATOR, "radiator")                                                                                            \
    X(COOLER, "cooler")       /* or anything else that moves heat between networks */                                  \
    X(BURNER, "burner")       /* fire in its vessel is its work, and gets no notice */                                 \
    X(CONNECTOR, "connector") /* it holds a canister or a portable tank */                                             \
    X(LIVING, "living")       /* a person, or a tray for a plant */                                                    \
    X(SENSOR, "sensor")                                                                                                \
    X(BUTTON, "button")                                                                                                \
    X(LEVER, "lever")                                                                                                  \
    X(LIGHT, "light")                                                                                                  \
    X(DISPLAY, "display")                                                                                              \
    X(LOGIC, "logic")                                                                                                  \
    X(GENERATOR, "generator") /* it offers power; see power_set_offer */                                               \
    X(BRIDGE, "bridge")       /* a battery, transformer or power control */                                            \
    X(CONSOLE, "console")                                                                                              \
    X(STAND_IN, "stand_in") /* it holds fields, and is not simulated */                                                \
    X(IGNORES_ON, "ignores_on")                                                                                        \
    X(IGNORES_SETTING, "ignores_setting")

enum {
#define X(name, word) TRAIT_BIT_##name,
    THING_TRAITS(X)
#undef X
        TRAIT_COUNT
};

typedef uint64_t TraitSet;
#define TRAIT(name) ((TraitSet)1 << TRAIT_BIT_##name)
_Static_assert(TRAIT_COUNT <= 64, "a TraitSet has one bit for each trait");
extern const char *const trait_names[TRAIT_COUNT];

typedef struct {
    const char *name;  // NULL if the type lacks the port. A pipe port's name is its key in a world file
    double volume_l;   // a vessel's size, or what a piece of pipe adds to its network; by default, if it is resizable
    bool is_resizable; // by the key `volume`
} PortSpec;

// The entries of ThingType.ports.
// clang-format off
#define PIPE_PORT(port, key) [PORT_##port] = {.name = (key)}
#define INPUT_AND_OUTPUT_PORTS PIPE_PORT(INPUT, "input"), PIPE_PORT(OUTPUT, "output")
#define PIECE_PORT(litres, ...) [PORT_OWN] = {.name = "pipe", .volume_l = (litres), __VA_ARGS__}
#define PIECE_FACTORS(convection) {convection, (convection) / 20, 0}
#define VESSEL_PORT(litres, ...) [PORT_VESSEL] = {.name = "vessel", .volume_l = (litres), __VA_ARGS__}
#define CELL_PORT [PORT_CELL] = {.name = "cell"}
#define DATA_PORT [PORT_DATA] = {.name = "data"}
#define POWER_AND_DATA_PORTS [PORT_POWER] = {.name = "power"}, DATA_PORT
// clang-format on

// An entry of ThingType.readings: the fields with one ending read the atmosphere at one port.
typedef struct {
    bool is_offered;
    uint8_t port;
} ReadingSource;
#define READINGS_OF(ending, source) [PORT_##ending] = {true, PORT_##source}

// Where a chip stands in its script, for notices.
typedef struct {
    const char *file_name; // NULL if it came from no file
    uint64_t source_hash;
    uint32_t line;
} ScriptPosition;

// How a battery, transformer or power control trades with its two networks. Step 6 marks it as changed.
typedef struct {
    double (*offer_w)(const World *world, const Thing *thing); // to its output
    double (*draw_w)(const Thing *thing);                      // from its input
    void (*give)(Thing *thing, double joules);
    void (*receive)(Thing *thing, double joules);
} Bridge;

struct ThingType {
    const char *name, *prefab;
    TraitSet traits;
    enum { STANDS_ANYWHERE, STANDS_ON_FACE, STANDS_IN_CENTRE } stands;
    int8_t finished_state;
    bool registers; // joins the dense pool
    bool draws_while_off, starts_on, indestructible;
    bool reads_only_while_running; // otherwise its readings are -1
    bool ports_are_optional;       // it works with some of its pipe ports open
    bool needs_prefab;             // it has the fields of its thing's prefab, and no others
    bool vessel_is_item;           // its vessel is the canister or portable tank in slot 0
    uint8_t pin_count;             // of its chip
    double draw_w;
    enum { WASTES_USUAL, WASTES_LITTLE, WASTES_NOTHING } waste_heat; // of what it draws

    ThermalFactors thermal;           // of its vessel, its piece of pipe or its fins; see thing_thermal_factors
    const SizedFactors *larger_sizes; // may be NULL
    double max_pressure_kpa;          // across a wall, window or door; 0 for no limit
    bool mounts_on_pipe;              // it is destroyed when a piece of its `pipe` bursts at its position
    const void *figures;              // for hooks that several types share: what tells this one apart
    const char *limit;                // for `why`: what stops a running one, as in "its output has reached Setting"
    const Bridge *bridge;             // NULL for any other type

    size_t state_size;     // of its own struct; see THING_STATE
    const Member *members; // beyond the fields that follow from its ports and from `stands`
    PortSpec ports[PORT_COUNT];
    ReadingSource readings[PIPE_PORT_COUNT];
    const SlotClass *slots; // in the game's order, ending in SLOT_NONE; may be NULL

    // Every hook may be NULL.
    void (*spawned)(World *world, Thing *thing, const ThingSpec *spec);       // after its keys, and before its `logic`
    void (*before_mixing)(World *world, Thing *thing);                        // step 2b, whether or not it is idle
    ThermalFactors (*vessel_factors)(const World *world, const Thing *thing); // if not thing_thermal_factors
    void (*vessel_exchanged)(World *world, Thing *thing, double convected_j, double radiated_j); // what left in 4c
    void (*tick)(World *world, Thing *thing);
    void (*act)(World *world, Thing *thing); // a logic unit or console, between power and the chips
    void (*run_chip)(World *world, Thing *thing);
    void (*after_chips)(World *world, Thing *thing);
    void (*written)(World *world, Thing *thing, Field field, double before); // after each write, changed or not
    bool (*ignores_rewrite)(const Thing *thing, Field field); // whether `written` would do nothing if it is unchanged
    void (*press)(World *world, Thing *thing);
    const char *(*press_obstacle)(const World *world, const Thing *thing); // why `press` must not be called, or NULL
    bool (*can_air_pass)(const Thing *thing);
    const char *(*explain_seal)(const Thing *thing);       // a few words on why air passes it, for `why`
    void (*update_draw)(World *world, Thing *thing);       // on loading and spawning, before power is settled
    void (*update_offer)(World *world, Thing *thing);      // a generator's, once, at the end of loading
    ScriptPosition (*script_position)(const Thing *thing); // for any type with `run_chip`
    // For a type whose things differ in their fields: those of one thing, and the rule of one (NULL if it lacks it).
    uint32_t (*list_held_fields)(const Thing *thing, Field fields[FIELD_COUNT]);
    const Member *(*find_held_field)(const Thing *thing, Field field);
};

typedef struct {
    const ThingType *const *rows; // by ThingKind; NULL for THING_NONE
    ThingKind count;
} TypeTable;

static inline bool type_has_port(const ThingType *type, Port port) { return type->ports[port].name != NULL; }
static inline bool type_draws_power(const ThingType *type) { return type_has_port(type, PORT_POWER); }

// A device is on a cable network, where chips can reach it.
static inline bool type_is_device(const ThingType *type) { return type_has_port(type, PORT_DATA); }

// A wall, window, frame or door.
static inline bool type_is_structure(const ThingType *type) {
    return type->stands != STANDS_ANYWHERE && !(type->traits & TRAIT(CABIN));
}

// Whether one with nothing to tell it apart can be kept in its block alone, with no Thing.
static inline bool type_can_be_plain(const ThingType *type) { return type_is_structure(type) && !type->registers; }

static inline bool type_holds_chip(const ThingType *type) { return type->run_chip != NULL; }

// A piece adds its volume to its `pipe`, and is a part of that network's surface.
static inline bool type_is_piece(const ThingType *type) { return type->ports[PORT_OWN].volume_l > 0; }
static inline bool type_can_burst(const ThingType *type) { return type_is_piece(type) || type->traits & TRAIT(TANK); }

static inline bool type_exchanges_heat(const ThingType *type) {
    return type_is_piece(type) || type->traits & TRAIT(RADIATOR) ||
           (type_has_port(type, PORT_VESSEL) && type->registers);
}

// Those of `prefab`, which may be NULL, where the game states them; else the type's for that size.
ThermalFactors type_thermal_factors(const ThingType *type, const PrefabInfo *prefab, double volume_l);
bool type_has_pipe_ports(const ThingType *type);
bool type_has_readings(const ThingType *type);
const Member *type_find_member(const ThingType *type, const char *name); // NULL for none

// The row of the prefab that a thing of this type was given, or else of the type's own. NULL if the table lacks it.
const PrefabInfo *type_prefab_info(const ThingType *type, const char *given_prefab);

// The game's hash of a prefab's name or a label: its CRC-32, read as signed.
int32_t game_hash(const char *text);
