// Gas that enters a network or a tank is followed onward in proportion to what else entered and left it in the
// same tick. What did not leave stays there, so the routes always sum to what was booked at the room.
#include "common/questions/why.h"

#include "common/questions/why_words.h"
#include "common/world/names.h"
#include "common/world/rooms.h"

#include <math.h>
#include <string.h>

enum { MAX_HOPS = 32, ROUTES_IN_TEXT = 12 };
// A side branch under this share of all that the room exchanged is left with the network where it forks.
#define LEAST_BRANCH 1e-5
#define LEAST_SHARE_IN_TEXT 1e-3

// All that went one way between two holders through one thing or face, as seen from `at`.
typedef struct {
    Holder at, other;
    Via via;
    double gain;
    double all_gains, all_losses; // of `at`, on its first edge
} Edge;

typedef struct {
    Route route;
    const Edge **path;
    unsigned hops;
    uint32_t order;
    bool circles; // back to the room: it has a twin that cancels it, and so explains nothing to people
} FoundRoute;

typedef struct {
    const World *world;
    Holder room;
    Arena *arena;
    LIST(Edge) edges; // by holder, then from the greatest gain to the greatest loss
    LIST(FoundRoute) routes;
    const Edge *path[MAX_HOPS];
    double least_branch;
    Text target;
} Search;

static bool is_conduit(Holder which) { return holder_kind(which) == HOLDER_PIPE || holder_kind(which) == HOLDER_THING; }

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_ends(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    if (a->at != b->at) return COMPARE(a->at, b->at);
    if (a->other != b->other) return COMPARE(a->other, b->other);
    return a->via.serial != b->via.serial ? COMPARE(a->via.serial, b->via.serial) : COMPARE(a->via.index, b->via.index);
}

static int compare_gains(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    return a->at == b->at && a->gain != b->gain ? COMPARE(b->gain, a->gain) : compare_ends(a, b);
}

static int compare_routes(const void *first, const void *second) {
    const FoundRoute *a = first, *b = second;
    const double a_size = fabs(a->route.moles), b_size = fabs(b->route.moles);
    return a_size != b_size ? COMPARE(b_size, a_size) : COMPARE(a->order, b->order);
}

// A breached room's own cells can be gone, and then gas meets the planet at faces inside it.
static bool lies_inside(const Search *search, Via via) {
    if (via.serial || via.index == NO_ID || mount_of(via.index) == MOUNT_CENTRE) return false;
    const Grid *grid = &search->world->grid;
    const Place lower = mount_place(via.index), upper = place_step(grid, lower, (Face)(mount_of(via.index) * 2));
    return upper != NO_ID && holder_of_place(grid, lower) == search->room &&
           holder_of_place(grid, upper) == search->room;
}

static void add_edge(Search *search, Holder at, Holder other, Via via, double gain) {
    list_push(&search->edges, (Edge){at, other, lies_inside(search, via) ? VIA_NOTHING : via, gain, 0, 0});
}

static void collect_edges(Search *search) {
    const FlowList *flows = &search->world->books.last_tick_flows;
    if (!flows->count) return;
    bool meets_conduit = false;
    for (const Flow *flow = flows->items; flow != flows->items + flows->count; flow++) {
        if (flow->from != search->room && flow->to != search->room) continue;
        const bool leaves = flow->from == search->room;
        add_edge(search, search->room, leaves ? flow->to : flow->from, flow->via, leaves ? -flow->moles : flow->moles);
        meets_conduit |= is_conduit(flow->from) || is_conduit(flow->to);
    }
    for (const Flow *flow = flows->items; meets_conduit && flow != flows->items + flows->count; flow++) {
        if (is_conduit(flow->from)) add_edge(search, flow->from, flow->to, flow->via, -flow->moles);
        if (is_conduit(flow->to)) add_edge(search, flow->to, flow->from, flow->via, flow->moles);
    }
}

static void merge_edges(Search *search) {
    Edge *edges = search->edges.items;
    qsort(edges, search->edges.count, sizeof *edges, compare_ends);
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->edges.count; i++) {
        if (count && !compare_ends(&edges[count - 1], &edges[i]))
            edges[count - 1].gain += edges[i].gain;
        else
            edges[count++] = edges[i];
    }
    search->edges.count = count;
    qsort(edges, count, sizeof *edges, compare_gains);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (edges[i].at != edges[first].at) first = i;
        *(edges[i].gain > 0 ? &edges[first].all_gains : &edges[first].all_losses) += fabs(edges[i].gain);
    }
}

// The first edge of `at`, or of the next holder that has any.
static const Edge *edges_of(const Search *search, Holder at) {
    uint32_t low = 0, high = search->edges.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (search->edges.items[middle].at < at)
            low = middle + 1;
        else
            high = middle;
    }
    return search->edges.items + low;
}

static const char *take_text(Search *search, Text *text) {
    const char *copy = arena_copy_string(search->arena, text->items, text->count);
    text->count = 0;
    return copy;
}

static void add_route(Search *search, unsigned hops, double moles) {
    Route route = {.via = arena_allocate(search->arena, sizeof(char *) * 2 * hops), .moles = moles};
    const Edge **path = arena_allocate(search->arena, sizeof(Edge *) * hops);
    for (unsigned hop = 0; hop < hops; hop++) {
        path[hop] = search->path[hop];
        describe_via(search->world, search->room, path[hop]->via, &search->target, NULL);
        if (search->target.count) route.via[route.via_count++] = take_text(search, &search->target);
        describe_holder(search->world, path[hop]->other, &search->target, NULL);
        route.to = take_text(search, &search->target);
        if (hop + 1 < hops) route.via[route.via_count++] = route.to;
    }
    const uint32_t order = search->routes.count;
    list_push(&search->routes, (FoundRoute){route, path, hops, order, path[hops - 1]->other == search->room});
}

// Only the few routes that the text shows are put into words.
static void write_phrase(Search *search, const FoundRoute *found, Text *text) {
    const char *arrow = found->route.moles < 0 ? " → " : " ← ";
    for (unsigned hop = 0; hop < found->hops; hop++) {
        if (hop) text_printf(text, "%s", arrow);
        const uint32_t before = text->count;
        describe_via(search->world, search->room, found->path[hop]->via, &search->target, text);
        if (text->count > before) text_printf(text, "%s", arrow);
        describe_holder(search->world, found->path[hop]->other, &search->target, text);
    }
}

static bool has_passed(const Search *search, unsigned hops, Holder place) {
    for (unsigned hop = 0; hop < hops; hop++)
        if (search->path[hop]->at == place) return true;
    return false;
}

// `moles`, the room's gain, has come along the first `hops` edges of the path. A loss is followed downstream, and
// a gain upstream.
static void follow(Search *search, unsigned hops, double moles) { // NOLINT(misc-no-recursion): at most MAX_HOPS deep
    const Holder here = search->path[hops - 1]->other;
    double staying = moles;
    if (is_conduit(here) && hops < MAX_HOPS && !has_passed(search, hops, here)) {
        const Edge *first = edges_of(search, here), *end = edges_of(search, here + 1);
        const double through = fmax(first->all_gains, first->all_losses);
        for (ptrdiff_t i = 0; i < end - first; i++) {
            const Edge *edge = moles > 0 ? first + i : end - 1 - i;
            const double share = (moles > 0 ? edge->gain : -edge->gain) / through;
            if (!(share > 0.5 || share * fabs(moles) >= search->least_branch)) break;
            search->path[hops] = edge;
            follow(search, hops + 1, moles * share);
            staying -= moles * share;
        }
    }
    if (fabs(staying) > 1e-13 * fabs(moles)) add_route(search, hops, staying);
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

static void write_still(World *world, Search *search, Text *text) {
    const Room *room = &world->rooms.items[holder_index(search->room)];
    const Via opening = first_opening(world, room, search->room);
    if (world->tick)
        text_printf(text, "%s is %s: no gas entered or left it in the last tick", room->name,
                    opening.index == NO_ID ? "sealed" : "steady");
    else
        text_printf(text, "no tick has run yet, so it is too early to say whether %s is sealed", room->name);
    if (opening.index == NO_ID) return;
    text_printf(text, "\n  air can pass: ");
    describe_via(world, search->room, opening, &search->target, text);
}

// Three figures, and no exponent for the sizes that people meet.
static int decimals_for(double size) {
    int decimals = 0;
    for (size = fabs(size); size > 0 && size < 99.95 && decimals < 12; decimals++) size *= 10;
    return decimals;
}

static void write_routes(World *world, Search *search, const Why *why, Text *text) {
    const Sample *sample = room_sample(world, holder_index(search->room));
    const double change = fabs(why->change);
    double largest = 0;
    for (uint32_t i = 0; i < search->routes.count && largest == 0; i++)
        if (!search->routes.items[i].circles) largest = fabs(why->routes[i].moles);
    const double kpa_per_s = sample->gas_volume_l > 0
                                 ? change * GAS_CONSTANT * sample->temperature_k / sample->gas_volume_l / TICK_SECONDS
                                 : 0;
    if (change <= 1e-9 * fabs(why->routes[0].moles))
        text_printf(text, "%s is steady: as much gas enters it as leaves", why->room);
    else
        text_printf(text, "%s is %s %.*f mol a tick (%.*f kPa/s)", why->room, why->change < 0 ? "losing" : "gaining",
                    decimals_for(change), change, decimals_for(10 * kpa_per_s), kpa_per_s);
    uint32_t shown = 0, smaller = 0;
    for (uint32_t i = 0; i < search->routes.count; i++) {
        const FoundRoute *found = &search->routes.items[i];
        if (found->circles) continue;
        if (shown == ROUTES_IN_TEXT || fabs(found->route.moles) < LEAST_SHARE_IN_TEXT * largest) {
            smaller++;
            continue;
        }
        // A route that runs against the room's change counts against it.
        const double along = why->change < 0 ? -found->route.moles : found->route.moles;
        text_printf(text, "\n  %.*f  ", decimals_for(along), along);
        write_phrase(search, found, text);
        shown++;
    }
    if (smaller) text_printf(text, "\n  and %u smaller route%s", smaller, smaller > 1 ? "s" : "");
}

static void find_routes(Search *search, Why *why) {
    collect_edges(search);
    if (!search->edges.count) return;
    merge_edges(search);
    const Edge *first = edges_of(search, search->room), *end = edges_of(search, search->room + 1);
    search->least_branch = LEAST_BRANCH * (first->all_gains + first->all_losses);
    for (const Edge *edge = first; edge < end; edge++) {
        search->path[0] = edge;
        if (edge->gain != 0) follow(search, 1, edge->gain);
    }
    if (!search->routes.count) return;
    qsort(search->routes.items, search->routes.count, sizeof(FoundRoute), compare_routes);
    why->routes = arena_allocate(search->arena, search->routes.count * sizeof(Route));
    for (; why->route_count < search->routes.count; why->route_count++) {
        why->routes[why->route_count] = search->routes.items[why->route_count].route;
        why->change += why->routes[why->route_count].moles;
    }
}

bool world_why(World *world, const char *room, Arena *arena, Why *why, Error *error) {
    const uint32_t index = name_find(world, NAMED_ROOM, room, NULL, error);
    if (index == NO_ID) return false;
    Search search = {.world = world, .room = holder(HOLDER_ROOM, index), .arena = arena};
    *why = (Why){.room = arena_copy_string(arena, room, strlen(room))};
    find_routes(&search, why);
    Text text = {0};
    if (search.routes.count)
        write_routes(world, &search, why, &text);
    else
        write_still(world, &search, &text);
    why->text = take_text(&search, &text);
    list_free(&text);
    list_free(&search.edges);
    list_free(&search.routes);
    list_free(&search.target);
    return true;
}
