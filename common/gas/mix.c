#include "common/gas/mix.h"

// Far under the 1e-6 to which results are promised, and far over the rounding of one mix.
#define LEVEL_TOLERANCE 1e-13

// The smaller side gets its share of the pool, and the larger what is left, so rounding favours neither.
typedef struct {
    AtmosphereId smaller, larger;
    double share;
    double sign; // 1 if the smaller side is the first of the two, else -1
} Split;

static inline bool are_level(const double *smaller, const double *larger, int count, double share) {
    PairMask apart = {0};
#pragma GCC unroll 4
    for (int i = 0; i < count; i += 2) {
        const Pair due = (pair_at(smaller + i) + pair_at(larger + i)) * share, gap = pair_at(smaller + i) - due;
        apart |= (gap > LEVEL_TOLERANCE * due) | (-gap > LEVEL_TOLERANCE * due);
        if (!i && apart[0]) return false; // the usual answer, from the totals alone
    }
    return !(apart[0] | apart[1]);
}

static inline void share_out(double *restrict smaller, double *restrict larger, int count, Split split,
                             double *restrict moved) {
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        const double pool = smaller[i] + larger[i];
        const double due = pool * split.share;
        moved[i] = (smaller[i] - due) * split.sign;
        smaller[i] = due;
        larger[i] = pool - due;
    }
}

static inline bool gases_are_level(const Atmospheres *atmospheres, Split split, bool rare) {
    return are_level(atmospheres->common[split.smaller].lane, atmospheres->common[split.larger].lane, LINE_LANES,
                     split.share) &&
           (!rare || are_level(atmospheres->rare[split.smaller].lane, atmospheres->rare[split.larger].lane, LINE_LANES,
                               split.share));
}

static inline __attribute__((always_inline)) bool mix(Atmospheres *atmospheres, AtmosphereId a, AtmosphereId b,
                                                      MatterState state, uint8_t traits, Moved *moved) {
    const bool rare = traits & ATMOSPHERE_RARE, wet = traits & ATMOSPHERE_WET,
               with_liquids = wet && state == MATTER_ALL;
    const double a_l = state == MATTER_ALL ? atmospheres->volumes[a].total_l : atmospheres->volumes[a].gas_l;
    const double b_l = state == MATTER_ALL ? atmospheres->volumes[b].total_l : atmospheres->volumes[b].gas_l;
    const Split split = a_l <= b_l ? (Split){a, b, a_l / (a_l + b_l), 1} : (Split){b, a, b_l / (a_l + b_l), -1};
    if (rare) {
        atmosphere_use_rare_line(atmospheres, a);
        atmosphere_use_rare_line(atmospheres, b);
    }
    const bool both_wet = atmospheres->traits[a] & atmospheres->traits[b] & ATMOSPHERE_WET;
    if (gases_are_level(atmospheres, split, rare) &&
        (!with_liquids ||
         (both_wet && are_level(atmospheres->liquids[split.smaller].amounts, atmospheres->liquids[split.larger].amounts,
                                LIQUID_COUNT + 1, split.share))))
        return false;

    Tally *amounts = &moved->amounts;
    moved->parts = (rare ? ATMOSPHERE_RARE : 0) | (with_liquids ? ATMOSPHERE_WET : 0);
    share_out(atmospheres->common[split.smaller].lane, atmospheres->common[split.larger].lane, LINE_LANES, split,
              amounts->common.lane);
    if (rare)
        share_out(atmospheres->rare[split.smaller].lane, atmospheres->rare[split.larger].lane, LINE_LANES, split,
                  amounts->rare.lane);
    if (with_liquids) {
        atmosphere_use_liquids(atmospheres, a);
        atmosphere_use_liquids(atmospheres, b);
        share_out(atmospheres->liquids[split.smaller].amounts, atmospheres->liquids[split.larger].amounts,
                  LIQUID_COUNT + 1, split, amounts->liquids.amounts);
        for (int i = 0; i < LIQUID_COUNT; i++) amounts->common.lane[LANE_MOLES] += amounts->liquids.moles[i];
        atmosphere_update_liquids(atmospheres, a);
        atmosphere_update_liquids(atmospheres, b);
    } else if (wet) {
        atmosphere_level_temperature(atmospheres, a);
        atmosphere_level_temperature(atmospheres, b);
    }
    return true;
}

bool atmosphere_mix(Atmospheres *atmospheres, AtmosphereId a, AtmosphereId b, MatterState state, Moved *moved) {
    const uint8_t traits = (atmospheres->traits[a] | atmospheres->traits[b]) & (ATMOSPHERE_RARE | ATMOSPHERE_WET);
    // The usual case gets a copy of its own, with every other branch folded away.
    return traits ? mix(atmospheres, a, b, state, traits, moved) : mix(atmospheres, a, b, state, 0, moved);
}
