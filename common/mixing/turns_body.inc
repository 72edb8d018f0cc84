// The body of a TurnKernel. The file that includes it defines:
//
//   WIDTH, Vector, Mask    vectors of WIDTH doubles, and of as many 64-bit truths
//   KERNEL, KERNEL_ENTRY   what goes before an inlined function and an outer one, naming the instruction set
//   load_totals            the moles, heat capacity and energy of WIDTH lines, as three vectors
//   lesser, greater        a < b ? a : b and a > b ? a : b, so b for a NaN
//   bits_of                one bit for each truth
//
// Weighing runs across turns, one in each lane. Giving runs across the species of one turn. Every sum is taken in
// the same order at every width.
#include <float.h>

#define GIVING_RATIO 1.2000001
#define LEAST_WEIGHT 0.1
#define MOST_WEIGHT 10.0

// What a giver keeps, by the number of neighbours. It gives exactly 1 minus this, so that rounding loses nothing.
static const double kept_by_count[MAX_MEMBERS] = {1 - 1 / 2.0, 1 - 1 / 2.0, 1 - 1 / 3.0, 1 - 1 / 4.0,
                                                  1 - 1 / 5.0, 1 - 1 / 6.0, 1 - 1 / 7.0};

typedef struct {
    Vector shares[MAX_MEMBERS]; // of the givers' whole contents
    Mask holds[MAX_MEMBERS];    // a neighbour at a pressure so much lower that it gives nothing
    unsigned any_holds;         // a bit for each turn
} Weights;

#define EACH_LANE(i) _Pragma("GCC unroll 8") for (int i = 0; i < WIDTH; i++)

KERNEL Vector splat(double value) { return value - (Vector){0}; }
KERNEL Vector choose(Mask which, Vector yes, Vector no) { return (Vector)(((Mask)yes & which) | ((Mask)no & ~which)); }

KERNEL Vector gas_shares_of_cell(const Atmospheres *store, const AtmosphereId ids[WIDTH]) {
    Vector litres = {0};
    EACH_LANE(i) litres[i] = store->volumes[ids[i]].gas_l;
    return litres * (1 / CELL_VOLUME_L); // exactly 1 for a full cell, which makes `uneven` only a shortcut
}

KERNEL Mask have_trait(const Atmospheres *store, const AtmosphereId ids[WIDTH], uint8_t trait) {
    Mask traits = {0};
    EACH_LANE(i) traits[i] = store->traits[ids[i]];
    return (traits & trait) == trait;
}

KERNEL void weigh(const Atmospheres *store, const AtmosphereId acting[WIDTH], const Cell *const links[WIDTH],
                  bool uneven, Weights *weights) {
    Vector moles, heat_capacity, energy, kept = {0}, counts = {0};
    unsigned most = 0;
    EACH_LANE(i) {
        const unsigned count = links[i]->neighbour_count;
        static const double as_double[MAX_MEMBERS] = {0, 1, 2, 3, 4, 5, 6};
        kept[i] = kept_by_count[count];
        counts[i] = as_double[count];
        most = count > most ? count : most;
    }
    load_totals(store->common, acting, &moles, &heat_capacity, &energy);
    Vector total = uneven ? gas_shares_of_cell(store, acting) : splat(1);
    // Pressures leave out the constants, which cancel in a ratio.
    const Vector pressure = moles * energy / greater(heat_capacity * total, splat(DBL_MIN));
    Vector unscaled[MAX_MEMBERS] = {total};
    Mask any_holds = {0};
#pragma GCC unroll 6
    for (unsigned j = 0; j < FACE_COUNT; j++) {
        if (j == most) break;
        AtmosphereId ids[WIDTH];
        EACH_LANE(i) ids[i] = links[i]->neighbours[j];
        load_totals(store->common, ids, &moles, &heat_capacity, &energy);
        const Vector share = uneven ? gas_shares_of_cell(store, ids) : splat(1);
        // Infinite or NaN for a vacuum, which then holds, and gets the most weight.
        const Vector ratio = pressure * (heat_capacity * share) / (moles * energy);
        const Mask exists = counts > splat(j), holds = exists & ~(ratio <= splat(GIVING_RATIO));
        const Mask falls = uneven ? holds & ~have_trait(store, ids, ATMOSPHERE_PLACEHOLDER) : holds;
        Vector weight = greater(lesser(choose(falls, ratio * kept, ratio), splat(MOST_WEIGHT)), splat(LEAST_WEIGHT));
        if (uneven) weight = choose(have_trait(store, ids, ATMOSPHERE_SMALL), splat(1), weight) * share;
        total += unscaled[j + 1] = (Vector)((Mask)weight & exists);
        any_holds |= weights->holds[j + 1] = holds;
    }
    const Vector scale = (1 - kept) / total;
#pragma GCC unroll 7
    for (unsigned j = 0; j < MAX_MEMBERS; j++) weights->shares[j] = unscaled[j] * scale;
    weights->any_holds = bits_of(any_holds);
}

typedef Vector LineVector __attribute__((may_alias));
enum { VECTORS_PER_LINE = LINE_LANES / WIDTH };

KERNEL void give(Line *lines, AtmosphereId acting, const Cell *links, const Weights *weights, unsigned turn,
                 unsigned count, bool all_give) {
    LineVector *members[MAX_MEMBERS] = {(LineVector *)&lines[acting]};
    Vector pool[VECTORS_PER_LINE];
#pragma GCC unroll 4
    for (int part = 0; part < VECTORS_PER_LINE; part++) pool[part] = members[0][part];
#pragma GCC unroll 6
    for (unsigned j = 1; j <= count; j++) {
        members[j] = (LineVector *)&lines[links->neighbours[j - 1]];
        const Mask holds = all_give ? (Mask){0} : (Mask){0} + weights->holds[j][turn];
#pragma GCC unroll 4
        for (int part = 0; part < VECTORS_PER_LINE; part++) pool[part] += (Vector)((Mask)members[j][part] & ~holds);
    }
#pragma GCC unroll 7
    for (unsigned j = 0; j <= count; j++) {
        const Mask holds = all_give || !j ? (Mask){0} : (Mask){0} + weights->holds[j][turn];
        const Vector kept = choose(holds, splat(1), splat(kept_by_count[count])),
                     share = splat(weights->shares[j][turn]);
#pragma GCC unroll 4
        for (int part = 0; part < VECTORS_PER_LINE; part++)
            members[j][part] = members[j][part] * kept + pool[part] * share;
    }
}

// A constant count lets each case unroll whole.
KERNEL void give_by_count(Line *lines, AtmosphereId acting, const Cell *links, const Weights *weights, unsigned turn,
                          bool all_give) {
    switch (links->neighbour_count) {
    case 6: give(lines, acting, links, weights, turn, 6, all_give); break;
    case 5: give(lines, acting, links, weights, turn, 5, all_give); break;
    case 4: give(lines, acting, links, weights, turn, 4, all_give); break;
    case 3: give(lines, acting, links, weights, turn, 3, all_give); break;
    case 2: give(lines, acting, links, weights, turn, 2, all_give); break;
    case 1: give(lines, acting, links, weights, turn, 1, all_give); break;
    default: break;
    }
}

KERNEL void weigh_run(const Atmospheres *store, const Cell *cells, const TurnRun *run, bool uneven, Weights *weights) {
    for (uint32_t first = 0; first < run->count; first += WIDTH) {
        AtmosphereId acting[WIDTH];
        const Cell *links[WIDTH];
        EACH_LANE(i) {
            const uint32_t turn = first + (uint32_t)i < run->count ? first + (uint32_t)i : first;
            acting[i] = run->acting[turn];
            links[i] = &cells[run->links[turn]];
        }
        weigh(store, acting, links, uneven, &weights[first / WIDTH]);
    }
}

// All the weighing comes first, so that the processor overlaps its divisions.
KERNEL_ENTRY void take_turns(const Atmospheres *store, const Cell *cells, const TurnRun *run, uint8_t traits) {
    Weights weights[TURNS_PER_RUN / WIDTH];
    if (traits & (ATMOSPHERE_SMALL | ATMOSPHERE_WET | ATMOSPHERE_PLACEHOLDER))
        weigh_run(store, cells, run, true, weights);
    else
        weigh_run(store, cells, run, false, weights);
    for (int rare = 0; rare <= (traits & ATMOSPHERE_RARE); rare++) {
        Line *lines = rare ? store->rare : store->common;
        for (uint32_t turn = 0, count = run->count; turn < count; turn++) {
            const Weights *own = &weights[turn / WIDTH];
            const Cell *links = &cells[run->links[turn]];
            if (own->any_holds >> turn % WIDTH & 1)
                give_by_count(lines, run->acting[turn], links, own, turn % WIDTH, false);
            else
                give_by_count(lines, run->acting[turn], links, own, turn % WIDTH, true);
        }
    }
}

KERNEL_ENTRY uint32_t find_trace(const Line *lines, const AtmosphereId *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const LineVector *line = (const LineVector *)&lines[ids[i]];
        Mask traces = {0};
#pragma GCC unroll 4
        for (int part = 0; part < VECTORS_PER_LINE; part++)
            traces |= (line[part] > splat(0)) & (line[part] < splat(TRACE_MOLES));
        if (bits_of(traces)) return i;
    }
    return count;
}
