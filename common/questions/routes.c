// The tick's flows form a graph of holders. What enters a conduit (a network or a vessel) is followed onward in
// proportion to what left that conduit in the same tick, and what did not leave ends there. The target's losses are
// followed downstream and its gains upstream.
//
// Pumps side by side multiply the routes, so they cannot all be listed. Branches wait in a heap instead. The largest
// is followed to an end, by the largest edge at each fork, and at each fork the next largest edge joins the heap.
// Whatever is not listed in the end is the remainder, so the routes always add up to what was booked at the target.
//
// That search goes by one measure, such as moles. Only the routes that it keeps are then loaded with every species and
// with heat. Each of those takes its own share at a fork, so a filter sends different gases down different routes.
#include "common/questions/routes.h"

#include <assert.h>
#include <math.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define ROUNDING_SHARE 1e-13

// All that went between two holders through one thing or face, as seen from `at`.
typedef struct {
    Holder at, other;
    Via via;
    double gain;                     // in the search's measure
    uint32_t first_flow, flow_count; // in Search.flow_numbers
    bool is_circuit;                 // `other` is the target
    // Of the gas that is followed to `at` in this edge's direction: the share that takes this edge, and that takes
    // none.
    double share, share_staying;
} Edge;

// An edge that gas is followed along. Steps form a tree, so routes that start alike share their first steps.
typedef struct {
    const Edge *edge;
    uint32_t previous; // NO_ID for one of the target's own edges
    uint32_t hop_count;
    double amount;
} Step;

// A branch that waits to be followed, or a route that was found.
typedef struct {
    double amount;
    uint32_t last_step;
    bool is_circuit;
    const Edge *passed_fork; // for a route that is what took no edge of this fork; else NULL
} Path;

// For each part of what is carried to a fork's holder.
typedef struct {
    Carried through;             // the greater of that holder's gains and its losses
    Carried gains_on, losses_on; // what the fork's edges take on, each as a size
} ForkLoad;

typedef struct {
    const World *world;
    Holder target;
    Measure measure;
    double target_k;
    LIST(Edge) edges; // in the order of compare_for_following
    IdList flow_numbers;
    LIST(Step) steps;
    LIST(Path) branches; // a heap, by compare_by_interest
    LIST(Path) found;
    LIST(ForkLoad) loads;
    IdMap load_of_fork;
} Search;

// Edges

// A breached room's own cells can be gone, and then gas meets the planet at faces inside it.
static bool lies_inside(const Search *search, Via via) {
    if (!via_is_mount(via) || mount_of(via.index) == MOUNT_CENTRE) return false;
    const Grid *grid = &search->world->grid;
    const Place lower = mount_place(via.index), upper = place_step(grid, lower, (Face)(mount_of(via.index) * 2));
    return upper != NO_ID && holder_of_place(grid, lower) == search->target &&
           holder_of_place(grid, upper) == search->target;
}

// Until the edges are merged, `first_flow` is the number of the flow itself.
static void add_edge(Search *search, Holder at, uint32_t flow_number) {
    const FlowList *flows = &search->world->books.last_tick_flows;
    const Flow *flow = &flows->items[flow_number];
    const bool leaves = flow->from == at;
    const Holder other = leaves ? flow->to : flow->from;
    const double amount = flow_measure(flows, flow, search->measure, search->target_k);
    list_push(&search->edges, (Edge){.at = at,
                                     .other = other,
                                     .via = lies_inside(search, flow->via) ? VIA_NOTHING : flow->via,
                                     .gain = leaves ? -amount : amount,
                                     .first_flow = flow_number,
                                     .is_circuit = other == search->target});
}

static void collect_edges(Search *search) {
    const FlowList *flows = &search->world->books.last_tick_flows;
    const Holder target = search->target;
    bool meets_conduit = false;
    for (uint32_t i = 0; i < flows->count; i++) {
        const Flow *flow = &flows->items[i];
        if (flow->from != target && flow->to != target) continue;
        add_edge(search, target, i);
        meets_conduit |= is_conduit(flow->from == target ? flow->to : flow->from);
    }
    for (uint32_t i = 0; meets_conduit && i < flows->count; i++) {
        const Flow *flow = &flows->items[i];
        if (flow->from != target && is_conduit(flow->from)) add_edge(search, flow->from, i);
        if (flow->to != target && is_conduit(flow->to)) add_edge(search, flow->to, i);
    }
}

static int compare_ends(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    if (a->at != b->at) return COMPARE(a->at, b->at);
    if (a->other != b->other) return COMPARE(a->other, b->other);
    return a->via.serial != b->via.serial ? COMPARE(a->via.serial, b->via.serial) : COMPARE(a->via.index, b->via.index);
}

// A fork is the edges by which one holder gains, those by which it loses, or those that carry none of the measure.
enum { FORK_GAINS, FORK_LOSSES, FORK_NEITHER, FORKS_PER_HOLDER };

static uint64_t fork_key(Holder at, double gain) {
    return (uint64_t)at * FORKS_PER_HOLDER + (gain > 0 ? FORK_GAINS : gain < 0 ? FORK_LOSSES : FORK_NEITHER);
}

static uint64_t fork_of(const Edge *edge) { return fork_key(edge->at, edge->gain); }

// Fork by fork, each from its largest edge to its smallest, with circuits last.
static int compare_for_following(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    if (fork_of(a) != fork_of(b)) return COMPARE(fork_of(a), fork_of(b));
    if (a->is_circuit != b->is_circuit) return COMPARE(a->is_circuit, b->is_circuit);
    return a->gain != b->gain ? COMPARE(fabs(b->gain), fabs(a->gain)) : compare_ends(a, b);
}

// Sums the edges that have the same ends.
static void merge_edges(Search *search) {
    Edge *edges = search->edges.items;
    const uint32_t count = search->edges.count;
    qsort(edges, count, sizeof *edges, compare_ends);
    search->edges.count = 0;
    for (uint32_t i = 0; i < count;) {
        Edge merged = edges[i];
        merged.gain = 0;
        merged.first_flow = i;
        for (; i < count && !compare_ends(&merged, &edges[i]); i++) {
            merged.gain += edges[i].gain;
            merged.flow_count++;
            list_push(&search->flow_numbers, edges[i].first_flow);
        }
        edges[search->edges.count++] = merged;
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
        for (Edge *edge = edges + first; through > 0 && edge < edges + end; edge++) {
            edge->share = fabs(edge->gain) / through;
            edge->share_staying = 1 - (edge->gain > 0 ? gains : losses) / through;
        }
    }
}

// The position of the first edge of that fork, or of a later one.
static uint32_t find_fork(const Search *search, uint64_t fork) {
    uint32_t low = 0, high = search->edges.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (fork_of(&search->edges.items[middle]) < fork)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// NULL if the fork has no edges.
static const Edge *first_edge(const Search *search, uint64_t fork) {
    const uint32_t at = find_fork(search, fork);
    return at < search->edges.count && fork_of(&search->edges.items[at]) == fork ? &search->edges.items[at] : NULL;
}

// The next of the same fork, or NULL.
static const Edge *next_edge(const Search *search, const Edge *edge) {
    const Edge *next = edge + 1;
    return next < search->edges.items + search->edges.count && fork_of(next) == fork_of(edge) ? next : NULL;
}

// Following

static int compare_by_size(const void *first, const void *second) {
    const Path *a = first, *b = second;
    const double a_size = fabs(a->amount), b_size = fabs(b->amount);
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
        step.amount = search->steps.items[previous].amount * edge->share;
    }
    assert(step.hop_count <= MAX_ROUTE_HOPS);
    list_push(&search->steps, step);
    return (Path){step.amount, search->steps.count - 1, edge->is_circuit, NULL};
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
    if (here == search->target || step->edge->gain == 0) return NULL;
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
        list_push(&search->found, (Path){path.amount * onward->share_staying, path.last_step, false, onward});
        path = add_step(search, path.last_step, onward);
    }
    list_push(&search->found, path);
}

// Loading

static Carried edge_gain(const Search *search, const Edge *edge) {
    const FlowList *flows = &search->world->books.last_tick_flows;
    Carried gain = {0};
    for (uint32_t i = 0; i < edge->flow_count; i++) {
        const Flow *flow = &flows->items[search->flow_numbers.items[edge->first_flow + i]];
        carried_add_flow(&gain, flows, flow, flow->to == edge->at ? 1 : -1, search->target_k);
    }
    return gain;
}

static void add_by_sign(Carried *gains, Carried *losses, const Carried *added) {
    for (int part = 0; part < PART_COUNT; part++)
        (added->parts[part] > 0 ? gains : losses)->parts[part] += fabs(added->parts[part]);
}

static ForkLoad work_out_load(const Search *search, const Edge *of_fork) {
    ForkLoad load = {0};
    Carried gains = {0}, losses = {0};
    const Edge *edge = search->edges.items + find_fork(search, fork_key(of_fork->at, 1));
    for (; edge < search->edges.items + search->edges.count && edge->at == of_fork->at; edge++) {
        const Carried gain = edge_gain(search, edge);
        add_by_sign(&gains, &losses, &gain);
        if (fork_of(edge) == fork_of(of_fork)) add_by_sign(&load.gains_on, &load.losses_on, &gain);
    }
    for (int part = 0; part < PART_COUNT; part++)
        load.through.parts[part] = fmax(gains.parts[part], losses.parts[part]);
    return load;
}

// Good until the next call.
static const ForkLoad *load_of_fork(Search *search, const Edge *of_fork) {
    uint32_t index = id_map_get(&search->load_of_fork, fork_of(of_fork));
    if (index == NO_ID) {
        index = search->loads.count;
        list_push(&search->loads, work_out_load(search, of_fork));
        id_map_put(&search->load_of_fork, fork_of(of_fork), index);
    }
    return &search->loads.items[index];
}

// Leaves in `gain` the share of each part that goes on along the edge.
static void take_edge(Search *search, const Edge *edge, Carried *gain) {
    const Carried onward = edge_gain(search, edge);
    const ForkLoad *load = load_of_fork(search, edge);
    for (int part = 0; part < PART_COUNT; part++) {
        const bool same_way = onward.parts[part] != 0 && (onward.parts[part] > 0) == (gain->parts[part] > 0);
        gain->parts[part] *= same_way ? fabs(onward.parts[part]) / load->through.parts[part] : 0;
    }
}

// Leaves in `gain` what takes no edge of the fork. False if that is only rounding.
static bool stay_at_fork(Search *search, const Edge *of_fork, Carried *gain) {
    const ForkLoad *load = load_of_fork(search, of_fork);
    double arrived_moles = 0, staying_moles = 0;
    const double arrived_j = fabs(gain->parts[PART_HEAT]);
    for (int part = 0; part < PART_COUNT; part++) {
        const double onward = (gain->parts[part] > 0 ? &load->gains_on : &load->losses_on)->parts[part];
        if (part != PART_HEAT) arrived_moles += fabs(gain->parts[part]);
        if (onward > 0) gain->parts[part] *= 1 - onward / load->through.parts[part];
        if (part != PART_HEAT) staying_moles += fabs(gain->parts[part]);
    }
    const double energy_j = arrived_j + arrived_moles * species_table[SPECIES_OXYGEN].heat_capacity * search->target_k;
    return staying_moles > ROUNDING_SHARE * arrived_moles || fabs(gain->parts[PART_HEAT]) > ROUNDING_SHARE * energy_j;
}

static bool carries_anything(const Carried *gain) {
    for (int part = 0; part < PART_COUNT; part++)
        if (gain->parts[part] != 0) return true;
    return false;
}

// False if it carries nothing.
static bool load_route(Search *search, Path path, Arena *arena, TracedRoute *route) {
    const Edge *edges[MAX_ROUTE_HOPS];
    const uint32_t hop_count = search->steps.items[path.last_step].hop_count;
    uint32_t step = path.last_step;
    for (uint32_t hop = hop_count; hop-- > 0; step = search->steps.items[step].previous)
        edges[hop] = search->steps.items[step].edge;
    Carried gain = {0};
    for (uint32_t hop = 0; hop < hop_count; hop++) {
        if (hop)
            take_edge(search, edges[hop], &gain);
        else
            gain = edge_gain(search, edges[hop]);
    }
    if (path.passed_fork ? !stay_at_fork(search, path.passed_fork, &gain) : !carries_anything(&gain)) return false;
    Hop *hops = arena_allocate(arena, hop_count * sizeof *hops);
    for (uint32_t hop = 0; hop < hop_count; hop++) hops[hop] = (Hop){edges[hop]->via, edges[hop]->other};
    *route = (TracedRoute){hops, hop_count, gain, carried_measure(&gain, search->measure), path.is_circuit};
    return true;
}

// Returns the target's whole gain.
static Carried start_at_target(Search *search) {
    Carried change = {0};
    const Edge *edge = search->edges.items + find_fork(search, fork_key(search->target, 1));
    for (; edge < search->edges.items + search->edges.count && edge->at == search->target; edge++) {
        const Path path = add_step(search, NO_ID, edge);
        if (edge_onward(search, path))
            push_branch(search, path);
        else
            list_push(&search->found, path);
        const Carried gain = edge_gain(search, edge);
        carried_add(&change, &gain, 1);
    }
    return change;
}

static int compare_routes(const void *first, const void *second) {
    const TracedRoute *a = first, *b = second;
    if (fabs(a->amount) != fabs(b->amount)) return COMPARE(fabs(b->amount), fabs(a->amount));
    return COMPARE(fabs(b->gain.parts[PART_HEAT]), fabs(a->gain.parts[PART_HEAT]));
}

static TracedRoutes keep_largest(Search *search, Carried change, Arena *arena) {
    const uint32_t found = search->found.count;
    qsort(search->found.items, found, sizeof(Path), compare_by_interest);
    TracedRoutes traced = {.routes =
                               arena_allocate(arena, (found < MAX_ROUTES ? found : MAX_ROUTES) * sizeof(TracedRoute))};
    uint32_t tried = 0;
    for (; tried < found && traced.count < MAX_ROUTES; tried++)
        traced.count += load_route(search, search->found.items[tried], arena, &traced.routes[traced.count]);
    qsort(traced.routes, traced.count, sizeof *traced.routes, compare_routes);
    traced.has_remainder = search->branches.count || tried < found;
    if (!traced.has_remainder) return traced;
    traced.remainder = change;
    for (uint32_t i = 0; i < traced.count; i++) carried_add(&traced.remainder, &traced.routes[i].gain, -1);
    return traced;
}

TracedRoutes routes_trace(const World *world, Holder target, Measure measure, double target_k, Arena *arena) {
    assert(holder_kind(target) == HOLDER_ROOM || is_conduit(target));
    Search search = {.world = world, .target = target, .measure = measure, .target_k = target_k};
    collect_edges(&search);
    if (!search.edges.count) return (TracedRoutes){0};
    merge_edges(&search);
    work_out_shares(&search);
    const Carried change = start_at_target(&search);
    for (int followed = 0; followed < MAX_BRANCHES_FOLLOWED && search.branches.count; followed++)
        follow_to_an_end(&search, pop_branch(&search));
    const TracedRoutes traced = keep_largest(&search, change, arena);
    list_free(&search.edges);
    list_free(&search.flow_numbers);
    list_free(&search.steps);
    list_free(&search.branches);
    list_free(&search.found);
    list_free(&search.loads);
    id_map_free(&search.load_of_fork);
    return traced;
}
