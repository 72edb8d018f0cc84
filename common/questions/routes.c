// The tick's flows form a graph of holders. Gas that enters a conduit (a network or a tank) is followed onward in
// proportion to what left that conduit in the same tick, and what did not leave ends there. The room's losses are
// followed downstream and its gains upstream.
//
// Pumps side by side multiply the routes, so they cannot all be listed. Branches wait in a heap instead. The largest
// is followed to an end, by the largest edge at each fork, and at each fork the next largest edge joins the heap.
// Whatever is not listed in the end is the remainder, so the routes always add up to what was booked at the room.
#include "common/questions/routes.h"

#include <assert.h>
#include <math.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// All that went between two holders through one thing or face, as seen from `at`.
typedef struct {
    Holder at, other;
    Via via;
    double gain;
    bool is_circuit; // `other` is the room
    // Of the gas that is followed to `at` in this edge's direction: the share that takes this edge, and that takes
    // none.
    double share, share_staying;
} Edge;

// An edge that gas is followed along. Steps form a tree, so routes that start alike share their first steps.
typedef struct {
    const Edge *edge;
    uint32_t previous; // NO_ID for one of the room's own edges
    uint32_t hop_count;
    double moles;
} Step;

// A branch that waits to be followed, or a route that was found.
typedef struct {
    double moles;
    uint32_t last_step;
    bool is_circuit;
} Path;

typedef struct {
    const World *world;
    Holder room;
    LIST(Edge) edges; // in the order of compare_for_following
    LIST(Step) steps;
    LIST(Path) branches; // a heap, by compare_by_interest
    LIST(Path) found;
} Search;

static bool is_conduit(Holder which) { return holder_kind(which) == HOLDER_PIPE || holder_kind(which) == HOLDER_THING; }

// Edges

// A breached room's own cells can be gone, and then gas meets the planet at faces inside it.
static bool lies_inside(const Search *search, Via via) {
    if (!via_is_mount(via) || mount_of(via.index) == MOUNT_CENTRE) return false;
    const Grid *grid = &search->world->grid;
    const Place lower = mount_place(via.index), upper = place_step(grid, lower, (Face)(mount_of(via.index) * 2));
    return upper != NO_ID && holder_of_place(grid, lower) == search->room &&
           holder_of_place(grid, upper) == search->room;
}

static void add_edge(Search *search, Holder at, Holder other, Via via, double gain) {
    if (lies_inside(search, via)) via = VIA_NOTHING;
    list_push(&search->edges,
              (Edge){.at = at, .other = other, .via = via, .gain = gain, .is_circuit = other == search->room});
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

static int compare_ends(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    if (a->at != b->at) return COMPARE(a->at, b->at);
    if (a->other != b->other) return COMPARE(a->other, b->other);
    return a->via.serial != b->via.serial ? COMPARE(a->via.serial, b->via.serial) : COMPARE(a->via.index, b->via.index);
}

// A fork is the edges by which one holder gains, or those by which it loses.
static uint64_t fork_key(Holder at, double gain) { return (uint64_t)at << 1 | (gain < 0); }
static uint64_t fork_of(const Edge *edge) { return fork_key(edge->at, edge->gain); }

// Fork by fork, each from its largest edge to its smallest, with circuits last.
static int compare_for_following(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    if (fork_of(a) != fork_of(b)) return COMPARE(fork_of(a), fork_of(b));
    if (a->is_circuit != b->is_circuit) return COMPARE(a->is_circuit, b->is_circuit);
    return a->gain != b->gain ? COMPARE(fabs(b->gain), fabs(a->gain)) : compare_ends(a, b);
}

// Sums the edges that have the same ends, and drops those that come to nothing.
static void merge_edges(Search *search) {
    Edge *edges = search->edges.items;
    const uint32_t count = search->edges.count;
    qsort(edges, count, sizeof *edges, compare_ends);
    search->edges.count = 0;
    for (uint32_t i = 0; i < count;) {
        Edge merged = edges[i++];
        while (i < count && !compare_ends(&merged, &edges[i])) merged.gain += edges[i++].gain;
        if (merged.gain != 0) edges[search->edges.count++] = merged;
    }
    qsort(edges, search->edges.count, sizeof *edges, compare_for_following);
}

static void work_out_shares(Search *search) {
    Edge *edges = search->edges.items;
    for (uint32_t first = 0, end = 0; first < search->edges.count; first = end) {
        double gains = 0, losses = 0;
        for (; end < search->edges.count && edges[end].at == edges[first].at; end++) {
            gains += fmax(edges[end].gain, 0);
            losses += fmax(-edges[end].gain, 0);
        }
        const double through = fmax(gains, losses);
        for (Edge *edge = edges + first; edge < edges + end; edge++) {
            edge->share = fabs(edge->gain) / through;
            edge->share_staying = 1 - (edge->gain > 0 ? gains : losses) / through;
        }
    }
}

// NULL if the fork has no edges.
static const Edge *first_edge(const Search *search, uint64_t fork) {
    uint32_t low = 0, high = search->edges.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (fork_of(&search->edges.items[middle]) < fork)
            low = middle + 1;
        else
            high = middle;
    }
    return low < search->edges.count && fork_of(&search->edges.items[low]) == fork ? &search->edges.items[low] : NULL;
}

// The next of the same fork, or NULL.
static const Edge *next_edge(const Search *search, const Edge *edge) {
    const Edge *next = edge + 1;
    return next < search->edges.items + search->edges.count && fork_of(next) == fork_of(edge) ? next : NULL;
}

// Following

static int compare_by_size(const void *first, const void *second) {
    const Path *a = first, *b = second;
    const double a_size = fabs(a->moles), b_size = fabs(b->moles);
    return a_size != b_size ? COMPARE(b_size, a_size) : COMPARE(a->last_step, b->last_step);
}

// Circuits come last: a hall with many vents on one network has thousands, which would otherwise hide its leak.
static int compare_by_interest(const void *first, const void *second) {
    const Path *a = first, *b = second;
    return a->is_circuit != b->is_circuit ? COMPARE(a->is_circuit, b->is_circuit) : compare_by_size(a, b);
}

static void push_branch(Search *search, Path branch) {
    list_push(&search->branches, branch);
    Path *heap = search->branches.items;
    uint32_t slot = search->branches.count - 1;
    for (; slot && compare_by_interest(&branch, &heap[(slot - 1) / 2]) < 0; slot = (slot - 1) / 2)
        heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = branch;
}

static Path pop_branch(Search *search) {
    Path *heap = search->branches.items;
    search->branches.count--;
    const uint32_t count = search->branches.count;
    const Path top = heap[0], last = heap[count];
    uint32_t slot = 0;
    for (uint32_t child = 1; child < count; child = 2 * slot + 1) {
        if (child + 1 < count && compare_by_interest(&heap[child + 1], &heap[child]) < 0) child++;
        if (compare_by_interest(&last, &heap[child]) < 0) break;
        heap[slot] = heap[child];
        slot = child;
    }
    heap[slot] = last;
    return top;
}

static Path add_step(Search *search, uint32_t previous, const Edge *edge) {
    Step step = {edge, previous, 1, edge->gain};
    if (previous != NO_ID) {
        step.hop_count = search->steps.items[previous].hop_count + 1;
        step.moles = search->steps.items[previous].moles * edge->share;
    }
    assert(step.hop_count <= MAX_ROUTE_HOPS);
    list_push(&search->steps, step);
    return (Path){step.moles, search->steps.count - 1, edge->is_circuit};
}

static bool has_passed(const Search *search, uint32_t last_step, Holder conduit) {
    for (uint32_t step = last_step; step != NO_ID; step = search->steps.items[step].previous)
        if (search->steps.items[step].edge->at == conduit) return true;
    return false;
}

// The largest edge by which the gas of `path` goes on, or NULL if it all ends here.
static const Edge *edge_onward(const Search *search, Path path) {
    const Step *step = &search->steps.items[path.last_step];
    const Holder here = step->edge->other;
    if (!is_conduit(here) || step->hop_count == MAX_ROUTE_HOPS || has_passed(search, path.last_step, here)) return NULL;
    return first_edge(search, fork_key(here, step->edge->gain));
}

static void follow_to_an_end(Search *search, Path path) {
    for (;;) {
        const Step step = search->steps.items[path.last_step];
        const Edge *beside = step.previous == NO_ID ? NULL : next_edge(search, step.edge);
        if (beside) push_branch(search, add_step(search, step.previous, beside));
        const Edge *onward = edge_onward(search, path);
        if (!onward) break;
        // Any less is rounding.
        if (onward->share_staying > 1e-13)
            list_push(&search->found, (Path){path.moles * onward->share_staying, path.last_step, false});
        path = add_step(search, path.last_step, onward);
    }
    list_push(&search->found, path);
}

// Returns the room's whole gain.
static double start_at_room(Search *search) {
    double change = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (const Edge *edge = first_edge(search, fork_key(search->room, sign)); edge;
             edge = next_edge(search, edge)) {
            const Path path = add_step(search, NO_ID, edge);
            if (edge_onward(search, path))
                push_branch(search, path);
            else
                list_push(&search->found, path);
            change += edge->gain;
        }
    }
    return change;
}

static TracedRoute route_of(const Search *search, Path path, Arena *arena) {
    const uint32_t hop_count = search->steps.items[path.last_step].hop_count;
    Hop *hops = arena_allocate(arena, hop_count * sizeof *hops);
    for (uint32_t index = path.last_step; index != NO_ID; index = search->steps.items[index].previous) {
        const Step *step = &search->steps.items[index];
        hops[step->hop_count - 1] = (Hop){step->edge->via, step->edge->other};
    }
    return (TracedRoute){hops, hop_count, path.moles, path.is_circuit};
}

static TracedRoutes keep_largest(Search *search, double change, Arena *arena) {
    Path *found = search->found.items;
    TracedRoutes traced = {.count = search->found.count < MAX_ROUTES ? search->found.count : MAX_ROUTES};
    if (!traced.count) return traced;
    qsort(found, search->found.count, sizeof *found, compare_by_interest);
    qsort(found, traced.count, sizeof *found, compare_by_size);
    traced.routes = arena_allocate(arena, traced.count * sizeof *traced.routes);
    double listed = 0;
    for (uint32_t i = 0; i < traced.count; i++) {
        traced.routes[i] = route_of(search, found[i], arena);
        listed += found[i].moles;
    }
    traced.has_remainder = search->branches.count || search->found.count > traced.count;
    if (traced.has_remainder) traced.remainder = change - listed;
    return traced;
}

TracedRoutes routes_trace(const World *world, Holder room, Arena *arena) {
    assert(holder_kind(room) == HOLDER_ROOM);
    Search search = {.world = world, .room = room};
    collect_edges(&search);
    if (!search.edges.count) return (TracedRoutes){0};
    merge_edges(&search);
    work_out_shares(&search);
    const double change = start_at_room(&search);
    for (int followed = 0; followed < MAX_BRANCHES_FOLLOWED && search.branches.count; followed++)
        follow_to_an_end(&search, pop_branch(&search));
    const TracedRoutes traced = keep_largest(&search, change, arena);
    list_free(&search.edges);
    list_free(&search.steps);
    list_free(&search.branches);
    list_free(&search.found);
    return traced;
}
