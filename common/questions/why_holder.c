#include "common/questions/why_holder.h"

#include "common/questions/openings.h"
#include "common/questions/outlook.h"
#include "common/questions/route_words.h"
#include "common/questions/why_words.h"

#include <math.h>

#define LEAST_KPA_PER_S_BY_HEAT 1e-5  // that is mentioned unasked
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
    const bool has_routes = has_route_to_tell(routing);
    const bool is_moles = routing->measure == MEASURE_MOLES;
    if (routing->measure == MEASURE_HEAT && trend->temperature_k == 0) {
        text_printf(text, "empty, and has no temperature");
        return;
    }
    text_printf(text, "%s: %s ", is_moles && is_sealed && !has_routes ? "sealed" : "steady",
                has_routes ? "as much" : "no");
    append_spaced(text, is_moles ? "gas" : measure_name(routing->measure));
    text_printf(text, has_routes ? " enters it as leaves" : " entered or left it in the last tick");
}

static void append_opening(const Answer *answer, Holder room, const Openings *openings, Text *text) {
    Text name = {0};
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
    list_free(&name);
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

static void append_asides(Answer *answer, const Routing *routing, const Trend *trend) {
    Text *text = &answer->text;
    if (routing->measure < SPECIES_COUNT) {
        append_species_outlook(routing->target, trend, (Species)routing->measure, text);
        return;
    }
    if (routing->measure == MEASURE_MOLES) {
        append_heat_aside(answer, routing->target, trend, text);
    } else if (trend->temperature_k > 0) {
        text_printf(text, "\n  it is at ");
        append_temperature(text, trend->temperature_k);
    }
    if (answer->measure != MEASURE_HEAT) append_bursting_outlook(answer->world, routing->target, trend, text);
}

static void write_text(Answer *answer, const Routing *routing, const Trend *trend, const char *name) {
    const Holder which = routing->target;
    const bool is_room = holder_kind(which) == HOLDER_ROOM;
    const Openings openings =
        is_room ? find_openings(answer->world, holder_index(which)) : (Openings){VIA_NOTHING, VIA_NOTHING, which};
    const bool is_open = openings.to_outdoors.index != NO_ID;
    const bool is_moles = routing->measure == MEASURE_MOLES;
    const bool is_emptying = trend->change_moles < 0 && trend->kpa_per_s < -LEAST_EMPTYING_KPA_PER_S;
    const bool leads_with_opening = is_open && is_moles && !is_emptying;
    Text *text = &answer->text;
    Text gist = {0};
    if (leads_with_opening)
        append_opening(answer, which, &openings, &gist);
    else if (is_changing(trend, routing->measure))
        append_change(trend, routing->measure, &gist);
    else
        append_steadiness(routing, trend, is_room && openings.first.index == NO_ID, &gist);

    if (!answer->world->tick && !leads_with_opening) {
        gist.count = 0;
        text_printf(&gist, "no tick has run yet");
        text_printf(text, "%s, so it is too early to say whether %s is %s", gist.items, name,
                    is_room && is_moles ? "sealed" : "steady");
    } else {
        text_printf(text, "%s is %s", name, gist.items);
    }
    if (leads_with_opening) text_printf(text, ", and is at %.1f kPa", trend->pressure_kpa);
    if (!leads_with_opening && is_changing(trend, routing->measure)) append_main_route(routing, ": ", &gist);
    append_route_lines(routing, text);

    if (is_open && !leads_with_opening) {
        if (is_moles) gist.count = 0;
        if (is_moles) append_opening(answer, which, &openings, &gist);
        text_printf(text, "\n  it is ");
        append_opening(answer, which, &openings, text);
    } else if (!is_open && is_moles && openings.first.index != NO_ID && !has_route_to_tell(routing)) {
        Text unused = {0};
        text_printf(text, "\n  air can pass: ");
        describe_via(answer->world, which, openings.first, &unused, text);
        list_free(&unused);
    }
    if (!leads_with_opening) append_asides(answer, routing, trend);
    answer->why->cause = keep_text(answer->arena, &gist);
    list_free(&gist);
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
