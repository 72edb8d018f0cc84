#include "common/questions/why_holder.h"

#include "common/questions/openings.h"
#include "common/questions/outlook.h"
#include "common/questions/route_words.h"
#include "common/questions/why_device.h"
#include "common/questions/why_words.h"

#include <math.h>

#define LEAST_KPA_PER_S_BY_HEAT 1e-5  // that is mentioned unasked
#define LEAST_MIXTURE_SHARE 1e-7      // of its moles, likewise
#define LEAST_EMPTYING_KPA_PER_S 0.05 // a room that is open to the outdoors and loses less has already emptied

const char *holder_kind_word(Holder which) {
    return holder_kind(which) == HOLDER_ROOM ? "room" : holder_kind(which) == HOLDER_PIPE ? "pipe" : "vessel";
}

static Routing trace(World *world, Holder which, const Trend *trend, Measure measure, Arena *arena) {
    const TracedRoutes traced = routes_trace(world, which, measure, trend->start_k, arena);
    return (Routing){world, which, measure, trend->start_k, trend_change(trend, measure), traced};
}

static bool is_changing(const Trend *trend, Measure measure) {
    return fabs(trend_change(trend, measure)) >= least_worth_telling(measure);
}

// Reads on from "hab is ".
static void append_change(const Trend *trend, Measure measure, Text *text) {
    const double change = trend_change(trend, measure);
    if (measure == MEASURE_HEAT) {
        text_printf(text, "%s by ", change < 0 ? "cooling" : "warming");
        append_rate(text, trend->k_per_s, "K");
        text_printf(text, " (");
        append_figure(text, fabs(change));
        text_printf(text, " J a tick)");
        return;
    }
    text_printf(text, "%s ", change < 0 ? "losing" : "gaining");
    append_figure(text, fabs(change));
    text_printf(text, " mol ");
    if (measure != MEASURE_MOLES) {
        text_printf(text, "of ");
        append_spaced(text, measure_name(measure));
        text_printf(text, " a tick");
        return;
    }
    text_printf(text, "a tick (");
    if (change * trend->kpa_per_s < 0) text_printf(text, "yet its pressure %s by ", change < 0 ? "rises" : "falls");
    append_rate(text, trend->kpa_per_s, "kPa");
    text_printf(text, ")");
}

void append_change_and_route(World *world, Holder which, const Trend *trend, Measure measure, Text *text) {
    Arena arena = {0};
    const Routing routing = trace(world, which, trend, measure, &arena);
    append_change(trend, measure, text);
    append_main_route(&routing, ": ", text);
    arena_free(&arena);
}

static void append_steadiness(const Routing *routing, const Trend *trend, bool is_sealed, Text *text) {
    const bool is_moles = routing->measure == MEASURE_MOLES;
    const bool has_routes = has_route_to_tell(routing) || (is_moles && trades_species(routing));
    if (routing->measure == MEASURE_HEAT && trend->temperature_k == 0) {
        text_printf(text, "empty, and has no temperature");
        return;
    }
    text_printf(text, "%s: ", is_moles && is_sealed && !has_routes ? "sealed" : "steady");
    text_printf(text, has_routes ? "as much " : "no ");
    append_spaced(text, is_moles ? "gas" : measure_name(routing->measure));
    text_printf(text, has_routes ? " enters it as leaves" : " entered or left it in the last tick");
}

// Reads on from "hab is ". Also sets the answer's `opening`.
static const char *opening_words(const Answer *answer, Holder room, const Openings *openings) {
    Text name = {0}, words = {0};
    Text *text = &words;
    text_printf(text, "open to the outdoors through ");
    if (openings->last_room != room) {
        describe_via(answer->world, room, openings->first, &name, text);
        text_printf(text, ", and beyond it ");
    }
    name.count = 0;
    describe_via(answer->world, openings->last_room, openings->to_outdoors, &name, text);
    answer->why->opening = keep_text(answer->arena, &name);
    if (openings->last_room != room && holder_kind(openings->last_room) == HOLDER_ROOM) {
        text_printf(text, " of ");
        describe_holder(answer->world, openings->last_room, &name, text);
    }
    const char *kept = keep_text(answer->arena, &words);
    list_free(&name);
    list_free(&words);
    return kept;
}

// Moles do not explain a pressure that heat is moving.
static void append_heat_aside(const Answer *answer, Holder which, const Trend *trend, Text *text) {
    const double by_heat = fabs(trend->kpa_per_s_by_heat);
    if (!is_changing(trend, MEASURE_HEAT) || by_heat < fmax(LEAST_KPA_PER_S_BY_HEAT, fabs(trend->kpa_per_s) / 4))
        return;
    text_printf(text, "\n  heat %s its pressure by ", trend->heat_j < 0 ? "lowers" : "raises");
    append_rate(text, by_heat, "kPa");
    text_printf(text, ", as it is ");
    append_change_and_route(answer->world, which, trend, MEASURE_HEAT, text);
}

// Nor do they show one species taking the place of another.
static void append_mixture_aside(const Answer *answer, Holder which, const Trend *trend, Text *text) {
    const Measure species = trend_outstanding_species(trend);
    if (species == MEASURE_MOLES || fabs(trend_change(trend, species)) < LEAST_MIXTURE_SHARE * trend->moles) return;
    text_printf(text, "\n  its mixture is changing, as it is ");
    append_change_and_route(answer->world, which, trend, species, text);
}

static void append_asides(Answer *answer, const Routing *routing, const Trend *trend) {
    Text *text = &answer->text;
    if (routing->measure < SPECIES_COUNT) {
        append_species_outlook(routing->target, trend, (Species)routing->measure, text);
        return;
    }
    if (routing->measure == MEASURE_MOLES) {
        append_heat_aside(answer, routing->target, trend, text);
        append_mixture_aside(answer, routing->target, trend, text);
    } else {
        append_heat_outlook(trend, text);
        const TraitSet remedy = trend->heat_j > 0 ? TRAIT(COOLER) : TRAIT(HEATER);
        if (holder_kind(routing->target) == HOLDER_ROOM && is_changing(trend, MEASURE_HEAT))
            append_stopped_devices(answer->world, routing->target, remedy, text);
    }
    if (answer->measure != MEASURE_HEAT) append_bursting_outlook(answer->world, routing->target, trend, text);
}

// A room that has emptied only trades a little gas with the open air, which explains nothing.
static void write_emptied(Answer *answer, const Routing *routing, const Trend *trend, const char *opening) {
    answer->why->cause = opening;
    text_printf(&answer->text, " is %s, and is at %.1f kPa", opening, trend->pressure_kpa);
    append_route_lines(routing, &answer->text);
}

static void write_change(Answer *answer, const Routing *routing, const Trend *trend, bool is_sealed) {
    const bool changes = is_changing(trend, routing->measure);
    Text gist = {0};
    if (changes)
        append_change(trend, routing->measure, &gist);
    else
        append_steadiness(routing, trend, is_sealed, &gist);
    text_printf(&answer->text, " is %s", gist.items);
    append_route_lines(routing, &answer->text);
    if (changes) append_main_route(routing, ": ", &gist);
    answer->why->cause = keep_text(answer->arena, &gist);
    list_free(&gist);
}

static void write_text(Answer *answer, const Routing *routing, const Trend *trend, const char *name) {
    const Holder which = routing->target;
    const bool is_room = holder_kind(which) == HOLDER_ROOM, is_moles = routing->measure == MEASURE_MOLES;
    const Openings openings =
        is_room ? find_openings(answer->world, holder_index(which)) : (Openings){VIA_NOTHING, VIA_NOTHING, which};
    const bool has_opening = openings.first.index != NO_ID;
    const char *to_outdoors = openings.to_outdoors.index == NO_ID ? NULL : opening_words(answer, which, &openings);
    const bool is_emptying = trend->change_moles < 0 && trend->kpa_per_s < -LEAST_EMPTYING_KPA_PER_S;
    Text *text = &answer->text;
    if (to_outdoors && is_moles && !is_emptying) {
        text_printf(text, "%s", name);
        write_emptied(answer, routing, trend, to_outdoors);
        return;
    }
    if (answer->world->tick) {
        text_printf(text, "%s", name);
        write_change(answer, routing, trend, is_room && !has_opening);
    } else {
        answer->why->cause = "no tick has run yet";
        text_printf(text, "%s, so it is too early to say whether %s is %s", answer->why->cause, name,
                    is_room && is_moles ? "sealed" : "steady");
    }
    if (to_outdoors) {
        if (is_moles) answer->why->cause = to_outdoors;
        text_printf(text, "\n  it is %s", to_outdoors);
    } else if (has_opening && is_moles && !has_route_to_tell(routing)) {
        Text target = {0};
        text_printf(text, "\n  air can pass: ");
        describe_via(answer->world, which, openings.first, &target, text);
        list_free(&target);
    }
    append_asides(answer, routing, trend);
}

void why_holder(Answer *answer, Holder which) {
    const Trend trend = trend_of(answer->world, which);
    const Measure measure = answer->measure == MEASURE_PRESSURE ? trend_pressure_measure(&trend) : answer->measure;
    const Routing routing = trace(answer->world, which, &trend, measure, answer->arena);
    Why *why = answer->why;
    why->kind = holder_kind_word(which);
    why->of = measure_name(measure);
    why->kpa_per_s = trend.kpa_per_s;
    why->k_per_s = trend.k_per_s;
    name_routes(&routing, answer->arena, why);
    for (uint32_t i = 0; i < why->route_count; i++) {
        why->change += why->routes[i].moles;
        why->heat_j += why->routes[i].heat_j;
        gas_add_scaled(&why->gas, &why->routes[i].gas, 1);
    }
    Text name = {0};
    if (why->state) text_printf(&name, "the gas in ");
    describe_holder(answer->world, which, &name, NULL);
    write_text(answer, &routing, &trend, name.items);
    list_free(&name);
}
