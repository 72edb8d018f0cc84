// Names the routes that routes.c traces, and says in words what they come to.
#include "common/questions/why.h"

#include "common/questions/routes.h"
#include "common/questions/why_words.h"
#include "common/world/names.h"
#include "common/world/rooms.h"

#include <math.h>
#include <string.h>

enum { ROUTES_IN_TEXT = 12 };
#define LEAST_SHARE_IN_TEXT 1e-3 // of the largest route

typedef struct {
    World *world;
    Holder room;
    Arena *arena;
    Text target; // scratch
} Wording;

// Moves the text into the arena, and leaves it empty.
static const char *keep_text(Wording *wording, Text *text) {
    const char *copy = arena_copy_string(wording->arena, text->items, text->count);
    text->count = 0;
    return copy;
}

static Route name_route(Wording *wording, const TracedRoute *traced) {
    Route route = {.via = arena_allocate(wording->arena, sizeof(char *) * 2 * traced->hop_count),
                   .moles = traced->moles};
    for (uint32_t hop = 0; hop < traced->hop_count; hop++) {
        describe_via(wording->world, wording->room, traced->hops[hop].via, &wording->target, NULL);
        if (wording->target.count) route.via[route.via_count++] = keep_text(wording, &wording->target);
        describe_holder(wording->world, traced->hops[hop].to, &wording->target, NULL);
        route.to = keep_text(wording, &wording->target);
        if (hop + 1 < traced->hop_count) route.via[route.via_count++] = route.to;
    }
    return route;
}

static void name_routes(Wording *wording, const TracedRoutes *traced, Why *why) {
    why->routes = arena_allocate(wording->arena, (traced->count + 1) * sizeof(Route));
    for (uint32_t i = 0; i < traced->count; i++)
        why->routes[why->route_count++] = name_route(wording, &traced->routes[i]);
    if (traced->has_remainder)
        why->routes[why->route_count++] = (Route){.to = OTHER_ROUTES, .moles = traced->remainder};
    for (uint32_t i = 0; i < why->route_count; i++) why->change += why->routes[i].moles;
}

static void write_phrase(Wording *wording, const TracedRoute *route, Text *text) {
    const char *arrow = route->moles < 0 ? " → " : " ← ";
    for (uint32_t hop = 0; hop < route->hop_count; hop++) {
        if (hop) text_printf(text, "%s", arrow);
        const uint32_t before = text->count;
        describe_via(wording->world, wording->room, route->hops[hop].via, &wording->target, text);
        if (text->count > before) text_printf(text, "%s", arrow);
        describe_holder(wording->world, route->hops[hop].to, &wording->target, text);
    }
}

static bool is_known_to_open_only_inward(const World *world, Place place) {
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    return cell != NO_ID && run_simulation(world) && !(world->cells[cell].flags & (CELL_BOUNDARY | CELL_STALE));
}

static Via first_opening(World *world, const Room *room, Holder own) {
    for (uint32_t i = 0; i < room->count; i++) {
        if (is_known_to_open_only_inward(world, room->places[i])) continue;
        FOR_EACH_BIT (face, open_faces(&world->grid, room->places[i])) {
            const Place next = place_step(&world->grid, room->places[i], (Face)face);
            if (next == NO_ID || holder_of_place(&world->grid, next) != own)
                return via_face(&world->grid, room->places[i], (Face)face);
        }
    }
    return VIA_NOTHING;
}

static void write_still(World *world, Wording *wording, Text *text) {
    const Room *room = &world->rooms.items[holder_index(wording->room)];
    const Via opening = first_opening(world, room, wording->room);
    if (world->tick)
        text_printf(text, "%s is %s: no gas entered or left it in the last tick", room->name,
                    opening.index == NO_ID ? "sealed" : "steady");
    else
        text_printf(text, "no tick has run yet, so it is too early to say whether %s is sealed", room->name);
    if (opening.index == NO_ID) return;
    text_printf(text, "\n  air can pass: ");
    describe_via(world, wording->room, opening, &wording->target, text);
}

// Three figures, and no exponent for the sizes that people meet.
static int decimals_for(double size) {
    int decimals = 0;
    for (size = fabs(size); size > 0 && size < 99.95 && decimals < 12; decimals++) size *= 10;
    return decimals;
}

static void write_headline(const Wording *wording, const Why *why, Text *text) {
    const Sample *sample = room_sample(wording->world, holder_index(wording->room));
    const double change = fabs(why->change);
    const double kpa_per_s = sample->gas_volume_l > 0
                                 ? change * GAS_CONSTANT * sample->temperature_k / sample->gas_volume_l / TICK_SECONDS
                                 : 0;
    if (change <= 1e-9 * fabs(why->routes[0].moles))
        text_printf(text, "%s is steady: as much gas enters it as leaves", why->room);
    else
        text_printf(text, "%s is %s %.*f mol a tick (%.*f kPa/s)", why->room, why->change < 0 ? "losing" : "gaining",
                    decimals_for(change), change, decimals_for(10 * kpa_per_s), kpa_per_s);
}

// Starts a line. Gas that runs against the room's change is shown as negative.
static void write_amount(const Why *why, double moles, Text *text) {
    const double along = why->change < 0 ? -moles : moles;
    text_printf(text, "\n  %.*f  ", decimals_for(along), along);
}

// Circuits cancel each other, so they are left out.
static void write_routes(Wording *wording, const TracedRoutes *traced, const Why *why, Text *text) {
    uint32_t shown = 0, smaller = 0;
    double largest = 0, not_shown = why->change;
    for (const TracedRoute *route = traced->routes; route < traced->routes + traced->count; route++) {
        if (route->is_circuit) continue;
        largest = fmax(largest, fabs(route->moles));
        if (shown == ROUTES_IN_TEXT || fabs(route->moles) < LEAST_SHARE_IN_TEXT * largest) {
            smaller++;
            continue;
        }
        write_amount(why, route->moles, text);
        write_phrase(wording, route, text);
        not_shown -= route->moles;
        shown++;
    }
    if (traced->has_remainder && fabs(not_shown) > 1e-9 * largest) {
        write_amount(why, not_shown, text);
        text_printf(text, "by smaller routes");
    } else if (smaller && !traced->has_remainder) {
        text_printf(text, "\n  and %u smaller route%s", smaller, smaller > 1 ? "s" : "");
    }
}

bool world_why(World *world, const char *room, Arena *arena, Why *why, Error *error) {
    const uint32_t index = name_find(world, NAMED_ROOM, room, NULL, error);
    if (index == NO_ID) return false;
    Wording wording = {.world = world, .room = holder(HOLDER_ROOM, index), .arena = arena};
    *why = (Why){.room = arena_copy_string(arena, room, strlen(room))};
    const TracedRoutes traced = routes_trace(world, wording.room, arena);
    Text text = {0};
    if (traced.count) {
        name_routes(&wording, &traced, why);
        write_headline(&wording, why, &text);
        write_routes(&wording, &traced, why, &text);
    } else {
        write_still(world, &wording, &text);
    }
    why->text = keep_text(&wording, &text);
    list_free(&text);
    list_free(&wording.target);
    return true;
}
