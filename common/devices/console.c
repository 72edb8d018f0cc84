// A console with an airlock board. The board is in one of the game's numbered states, each a row of a table below.
// In a state that is not a rest it goes through the steps in order, and then to the row's next state.
#include "common/devices/active_vent.h"
#include "common/devices/device.h"
#include "common/things/own_keys.h"

#define EMPTY_KPA 0.005
#define FILLED_SHARE 0.99
#define MOST_PIPE_KPA 50662.5
#define MOST_TARGET_KPA 1e6

enum { MAX_LINKS = 32, WARNING_TICKS = 4, SHUTTING_TICKS = 2, TICKS_TO_STAY_EMPTY = 2 };
enum { BOARD_NONE, BOARD_AIRLOCK, BOARD_ADVANCED_AIRLOCK };
enum { STATE_UNREADY, STATE_FILLING_INWARD, STATE_INTERIOR_OPEN, STATE_COUNT = 7 };
enum { STEP_WARN, STEP_SHUT, STEP_PUMP, STEP_WATCH, STEP_OPEN };

// The first linked door or vent is the exterior one.
typedef enum { EXTERIOR, INTERIOR, ALL_SIDES, NO_SIDE } AirlockSide;

typedef struct {
    enum { RESTS, EMPTIES, FILLS } work;
    AirlockSide vent;
    int32_t pause_ticks; // before the door opens
    AirlockSide door;    // the one to open; at rest, the one that is open
    int32_t next;        // at rest, after a press
} BoardState;

static const BoardState board_states[][STATE_COUNT] = {
    [BOARD_AIRLOCK] = {[1] = {FILLS, ALL_SIDES, 1, INTERIOR, 2},
                       [2] = {RESTS, NO_SIDE, 0, INTERIOR, 3},
                       [3] = {EMPTIES, ALL_SIDES, 2, EXTERIOR, 4},
                       [4] = {RESTS, NO_SIDE, 0, EXTERIOR, 1}},
    [BOARD_ADVANCED_AIRLOCK] = {[1] = {FILLS, INTERIOR, 2, INTERIOR, 2},
                                [2] = {RESTS, NO_SIDE, 0, INTERIOR, 3},
                                [3] = {EMPTIES, INTERIOR, 0, NO_SIDE, 4},
                                [4] = {FILLS, EXTERIOR, 2, EXTERIOR, 5},
                                [5] = {RESTS, NO_SIDE, 0, EXTERIOR, 6},
                                [6] = {EMPTIES, EXTERIOR, 0, NO_SIDE, 1}},
};

typedef struct {
    int32_t board, state, step;
    int32_t wait_ticks;  // before its next step
    int32_t empty_ticks; // for which the sensors have read empty, running
    bool skips_wait;     // it was pressed while it watched the pressure
    bool activate, open; // held for scripts
    double pressure_internal, pressure_external;
    ThingRef master, links[MAX_LINKS];
} Console;

static Console *state_of(const Thing *console) { return THING_STATE(Console, console); }
static const BoardState *row_of(const Console *console) { return &board_states[console->board][console->state]; }

// The linked devices that are still there, by kind.
typedef struct {
    Thing *doors[2], *vents[MAX_LINKS], *sensors[MAX_LINKS], *signals[MAX_LINKS];
    uint32_t door_count, vent_count, sensor_count, signal_count;
} Airlock;

static bool is_signal(const Thing *device) {
    return device->type->traits & TRAIT(LIGHT) || (device->prefab && strcmp(device->prefab, "StructureKlaxon") == 0);
}

static void find_airlock(const World *world, const Console *console, Airlock *airlock) {
    airlock->door_count = airlock->vent_count = airlock->sensor_count = airlock->signal_count = 0;
    for (int i = 0; i < MAX_LINKS; i++) {
        Thing *device = thing_of(&world->things, console->links[i]);
        if (!device) continue;
        const ThingType *type = device->type;
        if (type->traits & TRAIT(DOOR) && airlock->door_count < COUNT_OF(airlock->doors))
            airlock->doors[airlock->door_count++] = device;
        else if (type->traits & TRAIT(VENT) && type_draws_power(type))
            airlock->vents[airlock->vent_count++] = device;
        else if (type->traits & TRAIT(SENSOR) && type_has_port(type, PORT_CELL) &&
                 type_offers_reading(type, FIELD_Pressure))
            airlock->sensors[airlock->sensor_count++] = device;
        else if (is_signal(device))
            airlock->signals[airlock->signal_count++] = device;
    }
}

static bool is_complete(const Console *console, const Airlock *airlock) {
    const uint32_t vents_needed = console->board == BOARD_ADVANCED_AIRLOCK ? 2 : 1;
    return airlock->door_count == 2 && airlock->doors[EXTERIOR]->lock && airlock->doors[INTERIOR]->lock &&
           airlock->sensor_count && airlock->vent_count >= vents_needed;
}

static double read_or_zero(const World *world, const Thing *device, Field field) {
    double value = 0;
    return thing_read(world, device, field, &value) ? value : 0;
}

static void write_all(World *world, Thing *const *devices, uint32_t count, Field field, double value) {
    for (uint32_t i = 0; i < count; i++) thing_write(world, devices[i], field, value);
}

static double mean_pressure_kpa(const World *world, const Airlock *airlock) {
    double sum_kpa = 0;
    for (uint32_t i = 0; i < airlock->sensor_count; i++)
        sum_kpa += read_or_zero(world, airlock->sensors[i], FIELD_Pressure);
    return sum_kpa / airlock->sensor_count;
}

static double target_kpa(const Console *console) {
    if (row_of(console)->vent == ALL_SIDES) return ONE_ATMOSPHERE_KPA;
    return row_of(console)->vent == EXTERIOR ? console->pressure_external : console->pressure_internal;
}

static void start_vents(World *world, const Console *console, const Airlock *airlock) {
    const BoardState *row = row_of(console);
    const bool fills = row->work == FILLS;
    for (uint32_t i = 0; i < airlock->vent_count; i++) {
        Thing *vent = airlock->vents[i];
        const bool is_used = row->vent == ALL_SIDES || (row->vent == i && i < ALL_SIDES);
        thing_write(world, vent, FIELD_On, is_used);
        if (!is_used) continue;
        thing_write(world, vent, FIELD_Mode, fills ? VENT_OUTWARD : VENT_INWARD);
        thing_write(world, vent, FIELD_PressureExternal, fills ? target_kpa(console) : 0);
        thing_write(world, vent, FIELD_PressureInternal, fills ? 0 : MOST_PIPE_KPA);
    }
}

static void stop_vents(World *world, const Console *console, const Airlock *airlock) {
    const int mode = row_of(console)->work == FILLS ? VENT_INWARD : VENT_OUTWARD;
    write_all(world, airlock->vents, airlock->vent_count, FIELD_On, 0);
    write_all(world, airlock->vents, airlock->vent_count, FIELD_Mode, mode);
}

static bool is_pumped(const World *world, Console *console, const Airlock *airlock) {
    if (console->skips_wait || !is_complete(console, airlock)) return true;
    const double pressure_kpa = mean_pressure_kpa(world, airlock);
    if (row_of(console)->work == FILLS) return pressure_kpa >= FILLED_SHARE * target_kpa(console);
    console->empty_ticks = pressure_kpa <= EMPTY_KPA ? console->empty_ticks + 1 : 0;
    return console->empty_ticks >= TICKS_TO_STAY_EMPTY;
}

// Returns false if the step must be tried again in the next tick.
static bool run_step(World *world, Console *console, const Airlock *airlock) {
    const BoardState *row = row_of(console);
    switch (console->step) {
    case STEP_WARN:
        write_all(world, airlock->signals, airlock->signal_count, FIELD_On, 1);
        console->wait_ticks = airlock->signal_count ? WARNING_TICKS : 0;
        return true;
    case STEP_SHUT:
        write_all(world, airlock->doors, airlock->door_count, FIELD_Open, 0);
        console->wait_ticks = SHUTTING_TICKS;
        return true;
    case STEP_PUMP: start_vents(world, console, airlock); return true;
    case STEP_WATCH:
        if (!is_pumped(world, console, airlock)) return false;
        stop_vents(world, console, airlock);
        console->skips_wait = false;
        console->empty_ticks = 0;
        console->wait_ticks = row->pause_ticks;
        return true;
    default:
        if (row->door == NO_SIDE) return true;
        // With one door left, there is no telling which it is.
        if (airlock->door_count == 2) thing_write(world, airlock->doors[row->door], FIELD_Open, 1);
        write_all(world, airlock->signals, airlock->signal_count, FIELD_On, 0);
        return true;
    }
}

static void cycle(World *world, Console *console, const Airlock *airlock) {
    if (console->wait_ticks) console->wait_ticks--;
    while (row_of(console)->work != RESTS && !console->wait_ticks && run_step(world, console, airlock)) {
        console->step++;
        if (console->step <= STEP_OPEN) continue;
        console->step = STEP_WARN;
        console->state = row_of(console)->next;
    }
}

static int32_t first_state(const World *world, const Console *console, const Airlock *airlock) {
    const bool exterior_is_open = read_or_zero(world, airlock->doors[EXTERIOR], FIELD_Open) > 0;
    const bool interior_is_open = read_or_zero(world, airlock->doors[INTERIOR], FIELD_Open) > 0;
    if (exterior_is_open == interior_is_open) return STATE_FILLING_INWARD;
    if (interior_is_open) return STATE_INTERIOR_OPEN;
    const BoardState *rows = board_states[console->board];
    int32_t state = STATE_INTERIOR_OPEN;
    while (rows[state].work != RESTS || rows[state].door != EXTERIOR) state = rows[state].next;
    return state;
}

static void act(World *world, Thing *thing) {
    Console *console = state_of(thing);
    if (console->board == BOARD_NONE || console->master.serial) return;
    Airlock airlock;
    find_airlock(world, console, &airlock);
    const bool lacks_parts = !is_complete(console, &airlock);
    const int32_t state_before = console->state;
    const bool is_cycling = row_of(console)->work != RESTS;
    if (is_cycling)
        cycle(world, console, &airlock);
    else if (lacks_parts || !row_of(console)->next) // the latter is state 0, or one that this board lacks
        console->state =
            lacks_parts || !thing_is_running(thing) ? STATE_UNREADY : first_state(world, console, &airlock);
    if (!is_cycling && console->state == state_before && thing->error == lacks_parts) return;
    thing->error = lacks_parts;
    thing_changed(world, thing);
}

// The console whose board does the work; NULL if that is gone.
static Thing *master_of(const World *world, const Thing *console) {
    const ThingRef master = state_of(console)->master;
    return thing_of(&world->things, master.serial ? master : thing_ref(console));
}

static const char *press_obstacle(const World *world, const Thing *pressed) {
    if (!thing_is_running(pressed)) return obstacle_unless_running(world, pressed);
    const Thing *master = master_of(world, pressed);
    if (!master) return "its master console is gone";
    const Console *console = state_of(master);
    if (console->master.serial) return "its master console is itself a slave";
    if (console->board == BOARD_NONE) return "it has no airlock board";
    if (console->state == STATE_UNREADY)
        return "its board has not started: it needs power, and its doors, vents and sensor";
    return row_of(console)->work == RESTS || console->step == STEP_WATCH
               ? NULL
               : "it is in mid-cycle, and not waiting for a pressure";
}

static void press(World *world, Thing *pressed) {
    Thing *master = master_of(world, pressed);
    Console *console = state_of(master);
    if (row_of(console)->work == RESTS)
        console->state = row_of(console)->next;
    else
        console->skips_wait = true;
    thing_changed(world, master);
}

static double read_state(const World *world, const Thing *console, Field field) {
    (void)world;
    (void)field;
    return state_of(console)->state;
}

static bool read_board(const KeyReading *reading, const Member *member, const Value *value) {
    static const char *const words[] = {"none", "airlock", "advanced_airlock"};
    for (size_t board = 0; board < COUNT_OF(words); board++) {
        if (!value_is_word(value, words[board])) continue;
        if (reading->thing) state_of(reading->thing)->board = (int32_t)board;
        return true;
    }
    return wrong_value(reading->error, value, member->name, "airlock, advanced_airlock or none");
}

static ThingRef *link_references(const Thing *console, uint32_t *count) {
    *count = MAX_LINKS;
    return state_of(console)->links;
}

static bool is_console(const ThingType *type) { return type->traits & TRAIT(CONSOLE); }

static const MemberHooks board_hooks = {.read_key = read_board};
static const MemberHooks link_hooks = {.read_key = read_thing_references, .references = link_references};

#define TARGET_KEY(member)                                                                                             \
    KEY_MEMBER(#member, Console, member, .unit = UNIT_PRESSURE, .most = MOST_TARGET_KPA, .initial = ONE_ATMOSPHERE_KPA)

static const Member members[] = {
    COMPUTED_FIELD(Setting, read_state),
    WRITABLE_FIELD(Activate, Console, activate, 0, 1),
    WRITABLE_FIELD(Open, Console, open, 0, 1),
    KEY_MEMBER("board", Console, board, .most = BOARD_ADVANCED_AIRLOCK, .hooks = &board_hooks),
    HOOKED_MEMBER("links", link_hooks, .is_key = true, .most = MAX_LINKS, .accepts = type_is_device),
    KEY_MEMBER("state", Console, state, .most = STATE_COUNT - 1),
    TARGET_KEY(pressure_internal),
    TARGET_KEY(pressure_external),
    KEY_MEMBER("master", Console, master, .accepts = is_console),
    SAVED_MEMBER("step", Console, step, .most = STEP_OPEN),
    SAVED_MEMBER("wait_ticks", Console, wait_ticks, .most = WARNING_TICKS),
    SAVED_MEMBER("empty_ticks", Console, empty_ticks, .most = TICKS_TO_STAY_EMPTY),
    SAVED_MEMBER("skips_wait", Console, skips_wait),
    {0},
};

const ThingType console_type = {
    DEVICE("console", "StructureConsole"),
    STATE(Console, members),
    .traits = TRAIT(CONSOLE),
    .draw_w = 50,
    .starts_on = true,
    .ports = {POWER_AND_DATA_PORTS},
    .act = act,
    .press = press,
    .press_obstacle = press_obstacle,
};
