// A thing is put through a row of checks, each of which reads only what its type declares: ports, traits, fields and
// `limit`. Every obstacle is told, as mending one would only show the next, and the first gives the state. With no
// obstacle, the last tick's flows show whether it did any work.
#include "common/questions/why_device.h"

#include "common/ic10/explain.h"
#include "common/ic10/housing.h"
#include "common/questions/why_words.h"
#include "common/things/logic.h"
#include "common/things/power_notices.h"
#include "common/things/structure.h"

enum { MOST_SCRIPTS_READ = 256, MOST_STOPPED_LISTED = 3 };

// The types whose work shows as flows.
#define MOVERS                                                                                                         \
    (TRAIT(VENT) | TRAIT(PUMP) | TRAIT(VALVE) | TRAIT(FILTER) | TRAIT(HEATER) | TRAIT(COOLER) | TRAIT(RADIATOR) |      \
     TRAIT(BURNER) | TRAIT(LIVING))

typedef struct {
    World *world;
    const Thing *thing;
    Why *why;
    Text words; // each check's finding, which reads on from "it is "
    Text name;  // scratch
} Check;

static bool reads(const Check *check, Field field, double expected) {
    double value = 0;
    return thing_read(check->world, check->thing, field, &value) && value == expected;
}

// Names a script that could have set the field to 0.
static void append_writer(Check *check, Field field) {
    uint32_t scripts_read = 0;
    FOR_EACH_LISTED (housing, &check->world->things, &check->world->things.with_chips_step) {
        if (!type_holds_chip(housing->type) || !housing_source(housing) || !thing_is_running(housing)) continue;
        if (!thing_reaches(housing, check->thing)) continue;
        if (scripts_read++ == MOST_SCRIPTS_READ) return;
        if (!chip_may_write(check->world, housing, check->thing, field, true)) continue;
        text_printf(&check->words, "; %s", housing == check->thing ? "its own script" : "the script in ");
        if (housing != check->thing) describe_thing(check->world, housing, &check->name, &check->words);
        text_printf(&check->words, " can set its %s", field_table[field].name);
        return;
    }
}

// Obstacles. Each returns the state that it finds, or NULL.

static const char *check_whole(Check *check) {
    const bool is_burst = thing_is_burst(check->thing);
    if (!is_burst && thing_is_finished(check->thing)) return NULL;
    text_printf(&check->words, is_burst ? "burst" : "not fully built");
    return is_burst ? "broken" : "unfinished";
}

static const char *check_on(Check *check) {
    const ThingType *type = check->thing->type;
    if (type->traits & TRAIT(IGNORES_ON) || !reads(check, FIELD_On, 0)) return NULL;
    text_printf(&check->words, type->traits & TRAIT(VALVE) ? "shut, as its On is 0" : "switched off");
    append_writer(check, FIELD_On);
    return "off";
}

// A feeder that is off or empty explains more than the watts on offer do.
static void append_power_fault(World *world, const CableNetwork *cable, Text *text) {
    append_shortage_cause(world, cable, text);
    if (cable->fault) return;
    Text name = {0};
    FOR_EACH_LISTED (feeder, &world->things, &cable->feeders) {
        const Bridge *bridge = feeder->type->bridge;
        if ((bridge ? bridge->offer_w(world, feeder) : feeder->offer_w) > 0) continue;
        text_printf(text, "; ");
        describe_thing(world, feeder, &name, text);
        text_printf(text, !feeder->on && type_find_field(feeder->type, FIELD_On) ? " is off" : " offers nothing");
        break;
    }
    list_free(&name);
}

static const char *check_power(Check *check) {
    const Thing *thing = check->thing;
    if (!type_draws_power(thing->type) || thing->powered || thing->type->traits & TRAIT(GENERATOR)) return NULL;
    const uint32_t index = thing_power_cable(thing);
    if (index == NO_ID) {
        text_printf(&check->words, "unpowered: no cable reaches its power port");
        return "unpowered";
    }
    const CableNetwork *cable = &check->world->cables.items[index];
    // Its Power follows its On only when power is next settled.
    if (cable->powered || (!thing->on && cable_potential_w(cable) > cable->demand_w)) return NULL;
    check->why->network = cable->name;
    text_printf(&check->words, "unpowered, on cable network \"%s\": ", cable->name);
    append_power_fault(check->world, cable, &check->words);
    return "unpowered";
}

static bool is_open(const Check *check, Port port) {
    const Thing *thing = check->thing;
    return type_has_port(thing->type, port) && end_of_pipe(check->world, thing->pipes[port]).atmosphere == NO_ID;
}

static const char *check_ports(Check *check) {
    const Thing *thing = check->thing;
    if (thing->type->ports_are_optional || thing->type->traits & TRAIT(STAND_IN)) return NULL;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        if (!is_open(check, (Port)port)) continue;
        const char *name = thing->type->ports[port].name;
        text_printf(&check->words, check->why->port ? " or \"%s\"" : "unconnected: no pipe is at its port \"%s\"",
                    name);
        if (!check->why->port) check->why->port = name;
    }
    return check->why->port ? "unconnected" : NULL;
}

static const char *check_chip(Check *check) {
    const Thing *thing = check->thing;
    if (!type_holds_chip(thing->type)) return NULL;
    text_printf(&check->words, "stopped by its chip: ");
    if (housing_append_error(check->world, thing, &check->words)) return "stopped";
    check->words.count = 0;
    const bool is_machine = type_has_pipe_ports(thing->type);
    if (is_machine ? !reads(check, FIELD_Mode, 0) : housing_source(thing) != NULL) return NULL;
    text_printf(&check->words, is_machine ? "stopped, as its Mode is 0" : "stopped, as it holds no chip");
    if (is_machine) append_writer(check, FIELD_Mode);
    return "stopped";
}

static const char *(*const obstacles[])(Check *) = {check_whole, check_on, check_power, check_ports, check_chip};

// Work

typedef struct {
    double moles, heat_j;
} Work;

// Waste heat is no work, nor is what the walls of a machine's vessel or piece of pipe lose.
static bool is_useful_heat(const Thing *thing, const Flow *flow) {
    const TraitSet traits = thing->type->traits;
    if (flow->to == holder_of_cause(CAUSE_DEVICES)) return traits & TRAIT(HEATER);
    if (traits & TRAIT(RADIATOR)) return true;
    if (!(traits & TRAIT(COOLER))) return false;
    return thing->atmosphere == NO_ID || (is_conduit(flow->from) && is_conduit(flow->to));
}

// A machine's gas may pass through its vessel, so its work is its largest flow and not their sum. Gas that a flow swaps
// for other gas counts too.
static Work work_in_last_tick(const Check *check) {
    const FlowList *flows = &check->world->books.last_tick_flows;
    Work work = {0};
    for (uint32_t i = 0; i < flows->count; i++) {
        const Flow *flow = &flows->items[i];
        if (flow->via.serial != check->thing->serial) continue;
        if (!flow->species && is_useful_heat(check->thing, flow)) work.heat_j = fmax(work.heat_j, fabs(flow->energy_j));
        work.moles = fmax(work.moles, fabs(flow->moles));
        Gas gas;
        flow_read(flows, flow, &gas);
        FOR_EACH_BIT (species, flow->species) work.moles = fmax(work.moles, fabs(gas.moles[species]));
    }
    return work;
}

static bool is_empty(const Check *check, Port port) {
    const AtmosphereId id = end_of_pipe(check->world, check->thing->pipes[port]).atmosphere;
    return id != NO_ID && atmosphere_total_moles(&check->world->atmospheres, id) < TRACE_MOLES;
}

static const char *explain_rest(Check *check) {
    const ThingType *type = check->thing->type;
    const bool is_one_way = !(type->traits & (TRAIT(VALVE) | TRAIT(LIVING) | TRAIT(RADIATOR)));
    text_printf(&check->words, "at its limit: ");
    if (is_one_way && is_empty(check, PORT_INPUT))
        text_printf(&check->words, "its input is empty");
    else if (is_one_way && is_empty(check, PORT_INPUT2))
        text_printf(&check->words, "its second input is empty");
    else
        text_printf(&check->words, "%s", type->limit ? type->limit : "it found nothing to move in the last tick");
    return "at_limit";
}

static const char *check_work(Check *check) {
    const Thing *thing = check->thing;
    const ThingType *type = thing->type;
    if (type->traits & TRAIT(STAND_IN)) {
        text_printf(&check->words, "not simulated: it holds its fields, and does none of its work");
        return "not_simulated";
    }
    if (type->traits & TRAIT(GENERATOR) || type->bridge) {
        const double offer_w = type->bridge ? type->bridge->offer_w(check->world, thing) : thing->offer_w;
        if (offer_w > 0)
            text_printf(&check->words, "running, and offers %.0f W", offer_w);
        else
            text_printf(&check->words, "at its limit: %s", type->limit ? type->limit : "it has no power to offer");
        return offer_w > 0 ? "running" : "at_limit";
    }
    if (!(type->traits & MOVERS) || !check->world->tick) {
        const bool can_stop = type_draws_power(type) || type->traits & MOVERS;
        text_printf(&check->words, can_stop ? "running" : "passive: it needs neither power nor switching on");
        return can_stop ? "running" : "passive";
    }
    const Work work = work_in_last_tick(check);
    const bool moved_heat = work.heat_j >= least_worth_telling(MEASURE_HEAT);
    if (!moved_heat && work.moles < least_worth_telling(MEASURE_MOLES)) return explain_rest(check);
    text_printf(&check->words, "running: ");
    append_figure(&check->words, moved_heat ? work.heat_j : work.moles);
    text_printf(&check->words, moved_heat ? " J a tick" : " mol a tick");
    return "running";
}

// What it works between, and the limits that it has been given.

static void append_side(const Check *check, AtmosphereId id, Text *text) {
    text_printf(text, " at ");
    append_figure(text, gauge_pressure_kpa(check->world, id));
    text_printf(text, " kPa and %.1f K", atmosphere_temperature_k(&check->world->atmospheres, id));
}

static void append_surroundings(const Check *check, Text *text) {
    const Thing *thing = check->thing;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        const AtmosphereId id = end_of_pipe(check->world, thing->pipes[port]).atmosphere;
        if (thing->type->ports_are_optional && is_open(check, (Port)port))
            text_printf(text, "\n  %s: no pipe", thing->type->ports[port].name);
        if (id == NO_ID) continue;
        text_printf(text, "\n  %s: \"%s\"", thing->type->ports[port].name,
                    check->world->pipes.items[thing->pipes[port]].name);
        append_side(check, id, text);
    }
    if (!(thing->type->traits & MOVERS)) return;
    if (type_has_port(thing->type, PORT_CELL)) {
        const Coord at = thing_coord(check->world, thing);
        text_printf(text, "\n  cell: cell/%d/%d/%d", at.x, at.y, at.z);
        append_side(check, sampled_atmosphere(check->world, at), text);
    }
    static const Field limits[] = {FIELD_Mode, FIELD_Setting, FIELD_PressureExternal, FIELD_PressureInternal};
    const char *lead = "\n  ";
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        double value = 0;
        if (limits[i] == FIELD_Setting && thing->type->traits & TRAIT(IGNORES_SETTING)) continue;
        if (!type_find_field(thing->type, limits[i]) || !thing_read(check->world, thing, limits[i], &value)) continue;
        text_printf(text, "%s%s %g", lead, field_table[limits[i]].name, value);
        lead = ", ";
    }
}

static void tell(Answer *answer, Check *check, const char *state) {
    Why *why = answer->why;
    text_printf(&answer->text, why->state ? "\n  it is also %s" : " is %s", check->words.items);
    if (!why->state) {
        why->state = state;
        why->cause = keep_text(answer->arena, &check->words);
    }
    check->words.count = 0;
}

void why_device(Answer *answer, const Thing *thing) {
    Check check = {.world = answer->world, .thing = thing, .why = answer->why};
    answer->why->kind = "device";
    describe_thing(answer->world, thing, &check.name, &answer->text);
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        const char *found = obstacles[i](&check);
        if (found) tell(answer, &check, found);
    }
    if (!answer->why->state) tell(answer, &check, check_work(&check));
    if (type_is_structure(thing->type)) {
        text_printf(&answer->text, "\n  %s", can_air_pass(thing) ? "air can pass it" : "it stops air");
        if (can_air_pass(thing) && thing->type->explain_seal)
            text_printf(&answer->text, " (%s)", thing->type->explain_seal(thing));
    }
    append_surroundings(&check, &answer->text);
    list_free(&check.words);
    list_free(&check.name);
}

static bool append_if_stopped(World *world, const Thing *thing, Text *text) {
    Why unused = {0};
    Check check = {.world = world, .thing = thing, .why = &unused};
    const char *state = NULL;
    for (size_t i = 0; !state && i < COUNT_OF(obstacles); i++) state = obstacles[i](&check);
    if (state) {
        text_printf(text, "\n  ");
        describe_thing(world, thing, &check.name, text);
        text_printf(text, " stands in it, but is %s", check.words.items);
    }
    list_free(&check.words);
    list_free(&check.name);
    return state != NULL;
}

void append_stopped_devices(World *world, Holder room, TraitSet trait, Text *text) {
    uint32_t listed = 0;
    for (uint32_t slot = 0; slot < world->pool.members.count && listed < MOST_STOPPED_LISTED; slot++) {
        if (!(pool_type_at(world, slot)->traits & trait)) continue;
        const Thing *thing = pool_thing_at(world, slot);
        const Place place = grid_find(&world->grid, thing_coord(world, thing));
        if (place != NO_ID && holder_of_place(&world->grid, place) == room)
            listed += append_if_stopped(world, thing, text);
    }
}

void why_cable(Answer *answer, const CableNetwork *cable) {
    Text words = {0};
    const bool is_short = !cable->powered && (cable->fault || cable->demand_w > 0);
    if (is_short) {
        text_printf(&words, "short of power: ");
        append_power_fault(answer->world, cable, &words);
    } else if (isinf(cable_potential_w(cable))) {
        text_printf(&words, "meeting its Demand of %.0f W, from a Supply with no limit", cable->demand_w);
    } else {
        text_printf(&words, "meeting its Demand of %.0f W, with %.0f W on offer", cable->demand_w,
                    cable_potential_w(cable));
    }
    text_printf(&answer->text, "cable network \"%s\" is %s", cable->name, words.items);
    answer->why->kind = "cable";
    answer->why->state = is_short ? "unpowered" : "running";
    answer->why->cause = keep_text(answer->arena, &words);
    list_free(&words);
}
