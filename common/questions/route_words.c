#include "common/questions/route_words.h"

#include "common/questions/why_words.h"

#include <math.h>

enum { MOST_LINES = 12, LEAST_GROUPED = 3, MOST_HOPS_IN_GIST = 3 };
#define LEAST_SHARE_IN_TEXT 1e-3 // of the largest line

static bool is_vessel_of(Holder which, Via via) { return via.serial && which == holder(HOLDER_THING, via.index); }

// A tank is both the way into itself and the place reached, and is named once.
static Via via_to_name(const Routing *routing, const TracedRoute *route, uint32_t hop) {
    const Via via = route->hops[hop].via;
    const Holder from = hop ? route->hops[hop - 1].to : routing->target;
    return is_vessel_of(from, via) || is_vessel_of(route->hops[hop].to, via) ? VIA_NOTHING : via;
}

static Route route_with(const Routing *routing, const Carried *gain) {
    return (Route){.moles = carried_measure(gain, MEASURE_MOLES),
                   .gas = carried_gas(gain, routing->target_k),
                   .heat_j = carried_measure(gain, MEASURE_HEAT)};
}

static Route name_route(const Routing *routing, const TracedRoute *traced, Arena *arena, Text *name) {
    Route route = route_with(routing, &traced->gain);
    route.via = arena_allocate(arena, sizeof(char *) * 2 * traced->hop_count);
    for (uint32_t hop = 0; hop < traced->hop_count; hop++) {
        describe_via(routing->world, routing->target, via_to_name(routing, traced, hop), name, NULL);
        if (name->count) route.via[route.via_count++] = keep_text(arena, name);
        describe_holder(routing->world, traced->hops[hop].to, name, NULL);
        route.to = keep_text(arena, name);
        if (hop + 1 < traced->hop_count) route.via[route.via_count++] = route.to;
    }
    return route;
}

void name_routes(const Routing *routing, Arena *arena, Why *why) {
    const TracedRoutes *traced = &routing->traced;
    Text name = {0};
    why->routes = arena_allocate(arena, (traced->count + 1) * sizeof(Route));
    for (uint32_t i = 0; i < traced->count; i++)
        why->routes[why->route_count++] = name_route(routing, &traced->routes[i], arena, &name);
    list_free(&name);
    if (!traced->has_remainder) return;
    Route rest = route_with(routing, &traced->remainder);
    rest.to = OTHER_ROUTES;
    why->routes[why->route_count++] = rest;
}

// Lines

// One route, or several that differ only in which light, radiator or such they pass.
typedef struct {
    const TracedRoute *route; // the largest
    uint32_t count;
    double amount;
} RouteLine;

typedef struct {
    RouteLine items[MAX_ROUTES];
    uint32_t count;
} RouteLines;

static bool are_vias_alike(const World *world, Via a, Via b) {
    if (via_is_mount(a) && via_is_mount(b))
        return structure_at(&world->grid, a.index) == structure_at(&world->grid, b.index);
    const Thing *first = thing_of(&world->things, (ThingRef){a.index, a.serial});
    const Thing *second = thing_of(&world->things, (ThingRef){b.index, b.serial});
    return first && second ? first->type == second->type : a.index == b.index && a.serial == b.serial;
}

static bool are_alike(const World *world, const TracedRoute *a, const TracedRoute *b) {
    if (a->hop_count != b->hop_count || (a->amount < 0) != (b->amount < 0)) return false;
    for (uint32_t hop = 0; hop < a->hop_count; hop++)
        if (a->hops[hop].to != b->hops[hop].to || !are_vias_alike(world, a->hops[hop].via, b->hops[hop].via))
            return false;
    return true;
}

static int compare_lines(const void *first, const void *second) {
    const RouteLine *a = first, *b = second;
    if (fabs(a->amount) != fabs(b->amount)) return fabs(a->amount) > fabs(b->amount) ? -1 : 1;
    return a->route < b->route ? -1 : 1;
}

// Largest first. Circuits cancel each other, so they are left out.
static void find_lines(const Routing *routing, RouteLines *lines) {
    const TracedRoutes *traced = &routing->traced;
    bool is_taken[MAX_ROUTES] = {0};
    lines->count = 0;
    for (uint32_t first = 0; first < traced->count; first++) {
        const TracedRoute *route = &traced->routes[first];
        if (is_taken[first] || route->is_circuit || route->amount == 0) continue;
        uint32_t alike[MAX_ROUTES], count = 0;
        for (uint32_t other = first; other < traced->count; other++)
            if (are_alike(routing->world, route, &traced->routes[other])) alike[count++] = other;
        RouteLine line = {route, count < LEAST_GROUPED ? 1 : count, route->amount};
        for (uint32_t i = 1; i < line.count; i++) {
            is_taken[alike[i]] = true;
            line.amount += traced->routes[alike[i]].amount;
        }
        if (fabs(line.amount) >= least_worth_telling(routing->measure)) lines->items[lines->count++] = line;
    }
    qsort(lines->items, lines->count, sizeof(RouteLine), compare_lines);
}

// What heat has passed when no thing or face is named on its way, or NULL.
static const char *wall_passed(const Routing *routing, const TracedRoute *route, uint32_t hop) {
    const Holder to = route->hops[hop].to, from = hop ? route->hops[hop - 1].to : routing->target;
    if (routing->measure != MEASURE_HEAT || via_to_name(routing, route, hop).index != NO_ID) return NULL;
    if (holder_kind(to) == HOLDER_CAUSE || to == HOLDER_INJECTED || to == HOLDER_DISCARDED) return NULL;
    const bool has_pipe = holder_kind(to) == HOLDER_PIPE || holder_kind(from) == HOLDER_PIPE;
    if (route->hops[hop].via.index == NO_ID) return has_pipe ? "bare pipe" : NULL;
    return !has_pipe && holder_kind(from) == HOLDER_THING ? "its shell" : NULL;
}

// "Devices" says nothing once the device is named.
static bool append_device_end(const Routing *routing, const Hop *hop, Text *text) {
    if (hop->to != holder_of_cause(CAUSE_DEVICES) && hop->to != holder_of_cause(CAUSE_PEOPLE)) return false;
    const Thing *device = thing_of(&routing->world->things, (ThingRef){hop->via.index, hop->via.serial});
    if (!device) return false;
    const bool is_its_work = device->type->traits & (TRAIT(HEATER) | TRAIT(BURNER) | TRAIT(GENERATOR) | TRAIT(LIVING));
    if (!is_its_work) text_printf(text, "waste heat of ");
    Text name = {0};
    describe_thing(routing->world, device, &name, text);
    list_free(&name);
    return true;
}

// Of a route with more than `most_hops`, only the first and the last are written.
static void append_line(const Routing *routing, const RouteLine *line, uint32_t most_hops, Text *text) {
    const TracedRoute *route = line->route;
    const char *arrow = route->amount < 0 ? " → " : " ← ";
    Text name = {0};
    for (uint32_t hop = 0; hop < route->hop_count; hop++) {
        if (hop == 1 && route->hop_count > most_hops) {
            text_printf(text, "%s…", arrow);
            hop = route->hop_count - 1;
        }
        if (hop) text_printf(text, "%s", arrow);
        const Via via = via_to_name(routing, route, hop);
        if (append_device_end(routing, &(Hop){via, route->hops[hop].to}, text)) break;
        const uint32_t before = text->count;
        describe_via(routing->world, routing->target, via, &name, text);
        const char *wall = wall_passed(routing, route, hop);
        if (wall) text_printf(text, "%s", wall);
        if (text->count > before) text_printf(text, "%s", arrow);
        describe_holder(routing->world, route->hops[hop].to, &name, text);
    }
    if (line->count > 1) text_printf(text, ", and %u more like it", line->count - 1);
    list_free(&name);
}

// Moles that run against the change are shown as negative. Heat and species are gains, with a sign.
static void start_line(const Routing *routing, double amount, Text *text) {
    const bool is_moles = routing->measure == MEASURE_MOLES;
    text_printf(text, "\n  %s", !is_moles && amount > 0 ? "+" : "");
    append_figure(text, is_moles && routing->change < 0 ? -amount : amount);
    text_printf(text, "%s  ", routing->measure == MEASURE_HEAT ? " J" : "");
}

void append_route_lines(const Routing *routing, Text *text) {
    RouteLines lines;
    find_lines(routing, &lines);
    uint32_t shown = 0, smaller = 0;
    double not_shown = routing->change;
    const double least = fmax(least_worth_telling(routing->measure),
                              lines.count ? LEAST_SHARE_IN_TEXT * fabs(lines.items[0].amount) : 0);
    for (const RouteLine *line = lines.items; line < lines.items + lines.count; line++) {
        if (shown == MOST_LINES || fabs(line->amount) < least) {
            smaller += line->count;
            continue;
        }
        start_line(routing, line->amount, text);
        append_line(routing, line, MAX_ROUTE_HOPS, text);
        not_shown -= line->amount;
        shown++;
    }
    if (fabs(not_shown) >= least) {
        start_line(routing, not_shown, text);
        text_printf(text, "by smaller routes");
    } else if (smaller) {
        text_printf(text, "\n  and %u smaller route%s", smaller, smaller > 1 ? "s" : "");
    }
}

bool append_main_route(const Routing *routing, const char *lead, Text *text) {
    RouteLines lines;
    find_lines(routing, &lines);
    for (const RouteLine *line = lines.items; line < lines.items + lines.count; line++) {
        if ((line->amount < 0) != (routing->change < 0)) continue;
        text_printf(text, "%s", lead);
        append_line(routing, line, MOST_HOPS_IN_GIST, text);
        return true;
    }
    return false;
}

bool has_route_to_tell(const Routing *routing) {
    RouteLines lines;
    find_lines(routing, &lines);
    return lines.count || fabs(routing->change) >= least_worth_telling(routing->measure);
}

bool trades_species(const Routing *routing) {
    for (uint32_t i = 0; i < routing->traced.count; i++) {
        const TracedRoute *route = &routing->traced.routes[i];
        if (holder_kind(route->hops[0].to) == HOLDER_CAUSE) continue;
        for (Measure species = 0; species < SPECIES_COUNT; species++)
            if (fabs(carried_measure(&route->gain, species)) >= least_worth_telling(species)) return true;
    }
    return false;
}
