// The arithmetic of world mixing: take, weigh and give, for several turns at once.
#pragma once

#include "common/world/cells.h"

enum { TURNS_PER_RUN = 48, MAX_MEMBERS = FACE_COUNT + 1 };

// Turns of one group, which therefore share no member. The arrays have room to repeat a turn up to a whole vector.
typedef struct {
    uint32_t count;
    LineOffset acting[TURNS_PER_RUN];
    const Cell *links[TURNS_PER_RUN]; // lists the other members: the acting cell's own, unless some are placeholders
    int32_t neighbour_counts[TURNS_PER_RUN];
    const AtmosphereId *ahead; // as many cells that will be wanted soon, to be fetched from memory meanwhile
} TurnRun;

// For each lane: about the least amount over 0, or infinity; and the greatest.
typedef struct {
    Line least, most;
} LineBounds;

// One body, compiled for each instruction set. All give the same bits.
typedef struct TurnKernel {
    const char *name;
    // `traits` holds at least those of every member. With ATMOSPHERE_RARE, every member must use its rare line.
    void (*take_turns)(const Atmospheres *atmospheres, const Cell *cells, TurnRun *run, uint8_t traits);
    // The index of the first of `ids` whose line has an amount over 0 and at most TRACE_MOLES, or `count`.
    uint32_t (*find_trace)(const Line *lines, const AtmosphereId *ids, uint32_t count);
    void (*find_bounds)(const Line *lines, const AtmosphereId *ids, uint32_t count, LineBounds *bounds);
} TurnKernel;

// Fills in the kernels that this processor can run, widest first, and returns how many.
enum { MAX_TURN_KERNELS = 3 };
unsigned turn_kernels(const TurnKernel *kernels[MAX_TURN_KERNELS]);

extern const TurnKernel turn_kernel_portable, turn_kernel_avx2, turn_kernel_avx512;
