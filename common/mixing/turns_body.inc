// The body of a TurnKernel. The file that includes it defines:
//
//   WIDTH, Vector, Mask    vectors of WIDTH doubles, and of as many 64-bit truths
//   KERNEL, KERNEL_ENTRY   what goes before an inlined function and an outer one, naming the instruction set
//   load_totals            the moles, heat capacity and energy of WIDTH lines, as three vectors
//   lesser, greater        a < b ? a : b and a > b ? a : b, so b for a NaN
//   bits_of                one bit for each boolean
//
// Weighing runs across turns, one in each lane. Giving runs across the species of one turn. Every sum is taken in
// the same order at every width.
#include <float.h>

#define GIVING_RATIO 1.2000001
#define LEAST_WEIGHT 0.1
#define MOST_WEIGHT 10.0

// A giver gives exactly 1 minus what it keeps, so that rounding loses nothing. This serves numbers and vectors.
#define KEPT_AMONG(members) (1 - 1 / (members))

enum { SCALE = MAX_MEMBERS };

typedef struct {
    // Each member's weight, the acting cell's first; then the SCALE that makes them fractions of the givers' contents.
    Vector shares[MAX_MEMBERS + 1];
    Mask holds[MAX_MEMBERS]; // a neighbour at a pressure so much lower that it gives nothing
    unsigned any_holds;      // a bit for each turn
} Weights;

typedef int32_t Counts __attribute__((vector_size(WIDTH * sizeof(int32_t)), aligned(4), may_alias));
typedef Vector LineVector __attribute__((may_alias));
enum { VECTORS_PER_LINE = LINE_LANES / WIDTH };

#define EACH_LANE(i) _Pragma("GCC unroll 8") for (int i = 0; i < WIDTH; i++)
#define EACH_PART(part) _Pragma("GCC unroll 4") for (int part = 0; part < VECTORS_PER_LINE; part++)

KERNEL Vector splat(double value) { return value - (Vector){0}; }
KERNEL Vector choose(Mask which, Vector yes, Vector no) { return (Vector)(((Mask)yes & which) | ((Mask)no & ~which)); }

// Gas volumes, as shares of a full cell: exactly 1 for one that is full.
KERNEL Vector sizes_of(const Atmospheres *atmospheres, const LineOffset at[WIDTH]) {
    Vector litres = {0};
    EACH_LANE(i) litres[i] = atmospheres->volumes[atmosphere_of_line(at[i])].gas_l;
    return litres * (1 / CELL_VOLUME_L);
}

KERNEL Mask traits_of(const Atmospheres *atmospheres, const LineOffset at[WIDTH]) {
    Mask traits = {0};
    EACH_LANE(i) traits[i] = atmospheres->traits[atmosphere_of_line(at[i])];
    return traits;
}

// Weighs WIDTH turns. `calm` is the shortcut for full, dry cells at like pressures, where every member gives and
// its weight is its ratio. It returns false if the pressures turn out otherwise.
KERNEL bool weigh(const Atmospheres *atmospheres, const TurnRun *run, size_t first, bool calm, Weights *weights) {
    Line *const lines = atmospheres->common;
    const Vector counts = __builtin_convertvector(*(const Counts *)&run->neighbour_counts[first], Vector);
    const Vector kept = KEPT_AMONG(counts + 1);
    Vector moles, heat_capacity, energy, least = splat(1), most = splat(1), left = counts;
    Vector total = calm ? splat(1) : sizes_of(atmospheres, &run->acting[first]);
    weights->shares[0] = total;
    const LineOffset *neighbours[WIDTH];
    EACH_LANE(i) neighbours[i] = run->links[first + (size_t)i]->neighbours;
    load_totals(lines, &run->acting[first], &moles, &heat_capacity, &energy);
    // Pressures leave out the constants, which cancel in a ratio.
    const Vector pressure = moles * energy / greater(heat_capacity * total, splat(DBL_MIN));
    unsigned any_holds = 0;
    size_t j = 0;
    for (Mask exists = left > splat(0); bits_of(exists); exists = left > splat(0)) {
        left -= 1;
        LineOffset at[WIDTH];
        EACH_LANE(i) at[i] = neighbours[i][j];
        load_totals(lines, at, &moles, &heat_capacity, &energy);
        j++;
        const Vector size = calm ? splat(1) : sizes_of(atmospheres, at);
        // Infinite or NaN for a vacuum, which then holds, and gets the most weight.
        Vector weight = pressure * (heat_capacity * size / (moles * energy));
        if (calm) {
            least = lesser(least, weight);
            most = greater(most, weight);
        } else {
            const Mask traits = traits_of(atmospheres, at), holds = ~(weight <= splat(GIVING_RATIO));
            weights->holds[j] = holds;
            any_holds |= bits_of(holds);
            // The ratio after the taking, in which only the acting cell's pressure fell if this member held.
            weight = choose(holds & ((traits & ATMOSPHERE_PLACEHOLDER) == 0), weight * kept, weight);
            weight = greater(lesser(weight, splat(MOST_WEIGHT)), splat(LEAST_WEIGHT));
            weight = choose((traits & ATMOSPHERE_SMALL) == 0, weight, splat(1)) * size;
        }
        weights->shares[j] = (Vector)((Mask)weight & exists);
        total += weights->shares[j];
    }
    weights->shares[SCALE] = (1 - kept) / total;
    weights->any_holds = any_holds;
    // A NaN among the ratios shows in their total.
    return !calm || bits_of((least >= splat(LEAST_WEIGHT)) & (most <= splat(GIVING_RATIO)) & (total > splat(0))) ==
                        (1U << WIDTH) - 1;
}

KERNEL_ENTRY __attribute__((noinline)) void weigh_in_full(const Atmospheres *atmospheres, const TurnRun *run, size_t first,
                                                          Weights *weights) {
    weigh(atmospheres, run, first, false, weights);
}

// `shares` and `holds` point at the turn's own lane. `holds` is NULL if every member gives.
KERNEL void give(Line *lines, LineOffset acting, const Cell *links, const double *shares, const int64_t *holds,
                 unsigned count) {
    LineVector *members[MAX_MEMBERS] = {(LineVector *)line_at(lines, acting)};
    Mask held[MAX_MEMBERS] = {{0}};
#pragma GCC unroll 6
    for (unsigned j = 1; j <= count; j++) {
        members[j] = (LineVector *)line_at(lines, links->neighbours[j - 1]);
        if (holds) held[j] += holds[j * WIDTH];
    }
    EACH_PART(part) {
        Vector before[MAX_MEMBERS] = {members[0][part]}, pool = before[0];
#pragma GCC unroll 6
        for (unsigned j = 1; j <= count; j++) {
            before[j] = members[j][part];
            pool += (Vector)((Mask)before[j] & ~held[j]);
        }
        pool *= shares[SCALE * WIDTH];
#pragma GCC unroll 7
        for (unsigned j = 0; j <= count; j++)
            members[j][part] =
                before[j] * choose(held[j], splat(1), splat(KEPT_AMONG(count + 1.0))) + pool * shares[j * WIDTH];
    }
}

// A constant count lets each case unroll whole. A cell with no neighbour would only get back what it gave.
KERNEL void give_by_count(Line *lines, const TurnRun *run, size_t turn, const double *shares, const int64_t *holds) {
    const LineOffset acting = run->acting[turn];
    const Cell *links = run->links[turn];
    const int32_t count = run->neighbour_counts[turn];
    if (count == 6)
        give(lines, acting, links, shares, holds, 6);
    else if (count == 5)
        give(lines, acting, links, shares, holds, 5);
    else if (count == 4)
        give(lines, acting, links, shares, holds, 4);
    else if (count == 3)
        give(lines, acting, links, shares, holds, 3);
    else if (count == 2)
        give(lines, acting, links, shares, holds, 2);
    else if (count == 1)
        give(lines, acting, links, shares, holds, 1);
}

KERNEL void give_run(Line *lines, const Cell *cells, const TurnRun *run, const Weights *weights) {
    const AtmosphereId *ahead = run->ahead;
    for (size_t first = 0, count = run->count; first < count; first += WIDTH, weights++) {
        const size_t end = count < first + WIDTH ? count : first + WIDTH;
        const double *shares = (const double *)weights->shares;
        if (weights->any_holds) {
            for (size_t turn = first; turn < end; turn++)
                give_by_count(lines, run, turn, shares++, (const int64_t *)weights->holds + (turn - first));
            continue;
        }
        for (size_t turn = first; turn < end; turn++) {
            __builtin_prefetch(&lines[ahead[turn]], 0, 2);
            __builtin_prefetch(&cells[ahead[turn]], 0, 2);
            give_by_count(lines, run, turn, shares++, NULL);
        }
    }
}

KERNEL_ENTRY void take_turns(const Atmospheres *atmospheres, const Cell *cells, TurnRun *run, uint8_t traits) {
    for (uint32_t turn = run->count; turn % WIDTH; turn++) {
        run->acting[turn] = run->acting[turn - 1];
        run->links[turn] = run->links[turn - 1];
        run->neighbour_counts[turn] = run->neighbour_counts[turn - 1];
    }
    Weights weights[TURNS_PER_RUN / WIDTH];
    const bool even = !(traits & (ATMOSPHERE_SMALL | ATMOSPHERE_WET | ATMOSPHERE_PLACEHOLDER));
    for (uint32_t first = 0; first < run->count; first += WIDTH)
        if (!even || !weigh(atmospheres, run, first, true, &weights[first / WIDTH]))
            weigh_in_full(atmospheres, run, first, &weights[first / WIDTH]);
    for (int rare = 0; rare <= (traits & ATMOSPHERE_RARE); rare++)
        give_run(rare ? atmospheres->rare : atmospheres->common, cells, run, weights);
}

// One less than its bits turns an amount of 0 into a NaN, which `lesser` passes over. Other amounts barely change.
KERNEL Vector zero_to_nan(Vector amounts) { return (Vector)((Mask)amounts - 1); }

KERNEL Vector least_amounts(const Line *line, Vector least) {
#pragma GCC unroll 4
    for (int part = 0; part < VECTORS_PER_LINE; part++)
        least = lesser(zero_to_nan(((const LineVector *)line)[part]), least);
    return least;
}

KERNEL_ENTRY uint32_t find_trace(const Line *lines, const AtmosphereId *ids, uint32_t count) {
    const Vector trace = splat(TRACE_MOLES);
    uint32_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const Vector first = least_amounts(&lines[ids[i]], least_amounts(&lines[ids[i + 1]], trace));
        const Vector second = least_amounts(&lines[ids[i + 2]], least_amounts(&lines[ids[i + 3]], trace));
        if (bits_of(lesser(first, second) < trace)) break;
    }
    while (i < count && !bits_of(least_amounts(&lines[ids[i]], trace) < trace)) i++;
    return i;
}

KERNEL_ENTRY void find_bounds(const Line *lines, const AtmosphereId *ids, uint32_t count, LineBounds *bounds) {
    Vector least[VECTORS_PER_LINE], most[VECTORS_PER_LINE];
    EACH_PART(part) {
        least[part] = splat(__builtin_inf());
        most[part] = splat(0);
    }
    // Two at a time, to halve the chain of dependent steps. An odd one out is taken twice.
    for (uint32_t i = 0; i < count; i += 2) {
        const LineVector *first = (const LineVector *)&lines[ids[i]];
        const LineVector *second = (const LineVector *)&lines[ids[i + 1 < count ? i + 1 : i]];
        EACH_PART(part) {
            const Vector first_least = lesser(zero_to_nan(first[part]), splat(__builtin_inf()));
            least[part] = lesser(lesser(zero_to_nan(second[part]), first_least), least[part]);
            most[part] = greater(greater(first[part], second[part]), most[part]);
        }
    }
    EACH_PART(part) {
        ((LineVector *)&bounds->least)[part] = least[part];
        ((LineVector *)&bounds->most)[part] = most[part];
    }
}
