#include "server/forecast/accounts.h"

#include "common/questions/why.h"
#include "common/thermo/phase.h"
#include "common/things/logic.h"
#include "common/things/power_notices.h"
#include "common/world/names.h"

#define FLAT_RATIO 0.01

enum { NAMED_THINGS = 2 };

static bool ask(World *world, const char *target, const char *of, Arena *arena, Why *why) {
    return world_why_of(world, target, of, arena, why, NULL) && why->cause && (why->route_count || why->opening);
}

static bool leads_to_room(const World *world, const Why *why) {
    NamedKind kind = NAMED_THING;
    uint32_t index = 0;
    return !why->opening && name_lookup(world, why->routes[0].to, &kind, &index) && kind == NAMED_ROOM;
}

// Gas that leaves for the next room is only half of the answer if that room is losing it too.
static void append_onward_loss(World *world, const Why *first, Arena *arena, Text *text) {
    Why next;
    if (!leads_to_room(world, first) || first->change >= 0 || strcmp(first->of, "heat") == 0) return;
    if (!ask(world, first->routes[0].to, first->of, arena, &next) || next.change >= 0) return;
    if (next.opening || strcmp(next.routes[0].to, first->target) != 0) text_printf(text, ", which is %s", next.cause);
}

const char *cause_from_why(Forecast *forecast, const char *target, const char *of) {
    Arena arena = {0};
    Why why;
    Text cause = {0};
    if (ask(forecast->file->world, target, of, &arena, &why)) {
        text_printf(&cause, "%s", why.cause);
        append_onward_loss(forecast->file->world, &why, &arena, &cause);
    }
    arena_free(&arena);
    return forecast_keep(forecast, &cause);
}

static Species most_of(const World *world, AtmosphereId id, SpeciesSet among) {
    Species most = SPECIES_COUNT;
    double most_moles = 0;
    FOR_EACH_BIT (species, among & atmosphere_species(&world->atmospheres, id)) {
        const double moles = atmosphere_moles(&world->atmospheres, id, (Species)species);
        if (moles <= most_moles) continue;
        most = (Species)species;
        most_moles = moles;
    }
    return most;
}

static void append_species(Species species, Text *text) {
    for (const char *at = species_table[species].name; *at; at++) text_append(text, *at == '_' ? " " : at, 1);
}

// Where most of its heat goes. The gist of `why` would name condensing, which gives heat.
static void append_cooling(World *world, const char *target, Text *text) {
    Arena arena = {0};
    Why why;
    const bool is_answered = world_why_of(world, target, "heat", &arena, &why, NULL);
    for (uint32_t i = 0; is_answered && i < why.route_count; i++) {
        const Route *route = &why.routes[i];
        if (route->heat_j >= 0 || strcmp(route->to, cause_names[CAUSE_PHASE]) == 0) continue;
        text_printf(text, ", as its heat goes");
        for (uint32_t step = 0; step < route->via_count; step++)
            text_printf(text, "%s%s", step ? " → " : " through ", route->via[step]);
        text_printf(text, " to %s", strcmp(route->to, cause_names[CAUSE_RADIATED]) == 0 ? "the sky" : route->to);
        break;
    }
    arena_free(&arena);
}

// That liquid comes of condensing is no help; what cools or fills the network is.
static const char *cause_of_liquid(Forecast *forecast, uint32_t pipe, const char *target) {
    World *world = forecast->file->world;
    const AtmosphereId id = world->pipes.items[pipe].atmosphere;
    const Species liquid = most_of(world, id, ALL_LIQUIDS);
    if (liquid == SPECIES_COUNT) return NULL;
    Arena arena = {0};
    Why why;
    const bool condenses = world_why_of(world, target, species_table[liquid].name, &arena, &why, NULL) &&
                           why.route_count && strcmp(why.routes[0].to, cause_names[CAUSE_PHASE]) == 0;
    const bool is_being_filled = condenses && why.change > why.gas.moles[liquid] / 2;
    arena_free(&arena);
    if (!condenses) return cause_from_why(forecast, target, species_table[liquid].name);
    Text cause = {0};
    append_species(world->phases.of[liquid].gas, &cause);
    text_printf(&cause, " condenses at %.0f °C and %.0f kPa",
                celsius_of(atmosphere_temperature_k(&world->atmospheres, id)),
                atmosphere_pressure_kpa(&world->atmospheres, id));
    const char *filling = is_being_filled ? cause_from_why(forecast, target, "moles") : NULL;
    if (filling)
        text_printf(&cause, ", as it is %s", filling);
    else
        append_cooling(world, target, &cause);
    return forecast_keep(forecast, &cause);
}

static const char *question_for_air(Air air) {
    switch (air_fault(air)) {
    case AIR_TOXIC: return air.methane_kpa > air.pollutant_kpa ? "methane" : "pollutant";
    case AIR_TOO_HOT:
    case AIR_TOO_COLD: return "heat";
    default: return "oxygen";
    }
}

static void append_weak_feeder(const World *world, const Thing *feeder, Text *text) {
    const uint32_t input = feeder->type->bridge ? thing_power_cable(feeder) : NO_ID;
    double charge_ratio = 1;
    const bool is_flat = thing_read(world, feeder, FIELD_Charge, &(double){0}) && feeder->type->bridge &&
                         thing_read(world, feeder, FIELD_Ratio, &charge_ratio) && charge_ratio < FLAT_RATIO;
    const bool is_off = feeder->type->bridge && !feeder->on;
    const bool is_starved = input != NO_ID && !world->cables.items[input].powered;
    if (!is_off && !is_flat && !is_starved) return;
    thing_append_target(world, feeder, text);
    if (is_off)
        text_printf(text, " is switched off");
    else if (is_flat)
        text_printf(text, " is flat");
    else
        text_printf(text, " draws on %s, which is short too", world->cables.items[input].name);
}

static const char *cause_of_shortage(Forecast *forecast, const CableNetwork *cable) {
    const World *world = forecast->file->world;
    Text cause = {0};
    if (cable->fault) append_shortage_cause(world, cable, &cause);
    FOR_EACH_LISTED (feeder, &world->things, &cable->feeders)
        if (!cause.count) append_weak_feeder(world, feeder, &cause);
    return forecast_keep(forecast, &cause);
}

const char *cause_of_alarm(Forecast *forecast, AlarmCode code, Subject subject, const char *target) {
    switch (code) {
    case ALARM_BREACH: return cause_from_why(forecast, target, "moles");
    case ALARM_OVERPRESSURE: return cause_from_why(forecast, target, "pressure");
    case ALARM_FROZEN_PIPE: return cause_from_why(forecast, target, "heat");
    case ALARM_LIQUID_IN_PIPE: return cause_of_liquid(forecast, subject.index, target);
    case ALARM_FIRE: return cause_from_why(forecast, target, "methane");
    case ALARM_SHORT_OF_POWER: return cause_of_shortage(forecast, &forecast->file->world->cables.items[subject.index]);
    case ALARM_UNBREATHABLE:
        return cause_from_why(forecast, target,
                              question_for_air(room_reading(forecast->file->world, subject.index).air));
    default: return NULL; // its text has the cause
    }
}

// A cell is 2 m, and the game's coordinates of its centre are odd.
static void append_position(Coord at, const Fitting *fitting, Text *text) {
    const int32_t cell[3] = {at.x, at.y, at.z};
    for (int axis = 0; axis < 3; axis++) {
        const double offset_m = fitting ? fitting->offset_cm[axis] / 100.0 : 0;
        text_printf(text, "%s%.8g", axis ? ", " : "(", 2.0 * cell[axis] + 1 + offset_m);
    }
    text_printf(text, ")");
}

void append_room_position(const Forecast *forecast, uint32_t room, Text *text) {
    const World *world = forecast->file->world;
    const Room *found = &world->rooms.items[room];
    if (found->count) append_position(place_coord(&world->grid, found->places[found->count / 2]), NULL, text);
}

static void append_whereabouts(const World *world, const Thing *thing, Text *text) {
    const Coord at = thing_coord(world, thing);
    text_printf(text, "at ");
    append_position(at, &thing->fitting, text);
    const Place place = grid_find(&world->grid, at);
    const Holder around = place == NO_ID ? HOLDER_OUTDOORS : holder_of_place(&world->grid, place);
    if (holder_kind(around) == HOLDER_ROOM)
        text_printf(text, " in %s", world->rooms.items[holder_index(around)].name);
    else if (around == HOLDER_OUTDOORS && can_contain_atmos(&world->grid, at))
        text_printf(text, " outdoors");
}

// The few things on a network that a player would know best, best first.
typedef struct {
    const Thing *best[NAMED_THINGS];
    uint32_t count;
} Landmarks;

static int renown(const Thing *thing) {
    if (!thing) return -1;
    const bool is_fitting = thing->type->mounts_on_pipe || type_is_piece(thing->type);
    const bool is_large = type_has_port(thing->type, PORT_VESSEL) || thing->type->bridge;
    return 4 * (thing->label != NULL) + 2 * is_large + !is_fitting;
}

static void offer_landmark(Landmarks *landmarks, const Thing *thing) {
    landmarks->count++;
    for (int i = 0; i < NAMED_THINGS; i++) {
        if (renown(thing) <= renown(landmarks->best[i])) continue;
        const Thing *displaced = landmarks->best[i];
        landmarks->best[i] = thing;
        thing = displaced;
    }
}

// The first has its position.
static void append_landmarks(const World *world, const Landmarks *landmarks, const char *verb, Text *text) {
    for (uint32_t i = 0; i < NAMED_THINGS && landmarks->best[i]; i++) {
        const Thing *thing = landmarks->best[i];
        text_printf(text, "%s%s", i ? ", " : verb, thing->name ? "" : "the ");
        text_printf(text, "%s", thing->name ? thing->name : thing->type->name);
        if (i) continue;
        text_printf(text, " ");
        append_whereabouts(world, thing, text);
    }
    if (landmarks->count > NAMED_THINGS) text_printf(text, " and %u more", landmarks->count - NAMED_THINGS);
}

static void append_contents(const World *world, AtmosphereId id, Text *text) {
    const double moles = atmosphere_total_moles(&world->atmospheres, id);
    const Species most = most_of(world, id, ALL_SPECIES);
    if (most == SPECIES_COUNT || moles < 0.01) {
        text_printf(text, "it is empty");
        return;
    }
    text_printf(text, "it holds %.*f mol, %.0f%% ", moles < 10 ? 2 : 0, moles,
                100 * atmosphere_moles(&world->atmospheres, id, most) / moles);
    append_species(most, text);
}

static bool is_on_pipe(const Thing *thing, uint32_t pipe) {
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] == pipe) return true;
    return false;
}

static void locate_pipe(const World *world, uint32_t pipe, Text *text) {
    append_contents(world, world->pipes.items[pipe].atmosphere, text);
    Landmarks ends = {0};
    const Thing *piece = NULL;
    for (uint32_t index = 0; index < world->things.slots; index++) {
        const Thing *thing = thing_at(&world->things, index);
        if (!thing->serial || !is_on_pipe(thing, pipe)) continue;
        if (!(thing->type->traits & TRAIT(PIPE))) offer_landmark(&ends, thing);
        if (type_is_piece(thing->type)) piece = thing;
    }
    append_landmarks(world, &ends, "; it joins ", text);
    if (!piece || ends.count) return;
    text_printf(text, "; a piece is ");
    append_whereabouts(world, piece, text);
}

static void locate_cable(const World *world, const CableNetwork *cable, Text *text) {
    Landmarks consumers = {0};
    FOR_EACH_LISTED (thing, &world->things, &cable->consumers)
        if (thing->load) offer_landmark(&consumers, thing);
    append_landmarks(world, &consumers, "it powers ", text);
}

const char *summary_of_alarm(Forecast *forecast, AlarmCode code, const Notice *notice) {
    const World *world = forecast->file->world;
    Text text = {0};
    if (code == ALARM_SHORT_OF_POWER) {
        const CableNetwork *cable = &world->cables.items[notice->subject.index];
        if (!cable->powered)
            text_printf(&text, "cable network \"%s\" is short of power: it has %.0f W, and needs over %.0f W",
                        cable->name, cable_potential_w(cable), cable->demand_w);
    } else if (code == ALARM_BURST && notice->subject.kind == SUBJECT_PIPE) {
        FOR_EACH_LISTED (piece, &world->things, &world->pipes.items[notice->subject.index].fixtures) {
            if (!thing_is_burst(piece) || text.count) continue;
            text_printf(&text, "pipe network \"%s\" %s ", notice->target,
                        forecast_tick_of(forecast, notice) ? "bursts" : "is burst");
            append_whereabouts(world, piece, &text);
        }
    }
    return forecast_keep(forecast, &text);
}

static const char *caveat_about(const Forecast *forecast, const char *name) {
    for (uint32_t i = 0; i < forecast->caveats.count; i++) {
        const char *caveat = forecast->caveats.items[i];
        for (const char *at = strstr(caveat, name); at; at = strstr(at + 1, name)) {
            const bool starts_word = at == caveat || strchr(" \"", at[-1]);
            if (starts_word && strchr(" ,.;:\"", at[strlen(name)])) return caveat;
        }
    }
    return NULL;
}

void account_locate(Forecast *forecast, Subject subject, Account *account) {
    const World *world = forecast->file->world;
    const Thing *thing = subject_thing(world, subject);
    Text text = {0};
    if (subject.kind == SUBJECT_PIPE) {
        locate_pipe(world, subject.index, &text);
    } else if (subject.kind == SUBJECT_CABLE) {
        locate_cable(world, &world->cables.items[subject.index], &text);
    } else if (subject.kind == SUBJECT_ROOM) {
        text_printf(&text, "around ");
        append_room_position(forecast, subject.index, &text);
    } else if (thing) {
        append_whereabouts(world, thing, &text);
    } else if (subject.kind != SUBJECT_THING) {
        text_printf(&text, "at ");
        append_position(subject.at, NULL, &text);
    }
    account->place = forecast_keep(forecast, &text);
    account->unsure = caveat_about(forecast, account->target);
}
