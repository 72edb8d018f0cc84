// What a tracer is told of each line that a chip runs.
#pragma once

#include "common/ic10/watch.h"

enum { MOST_TRACED_VALUES = MAX_OPERANDS + 2 };

typedef struct {
    char name[160]; // a register or alias as the script spells it, DEVICE.Field or stack[N]; safe to print
    double value;
} TracedValue;

typedef struct {
    TracedValue items[MOST_TRACED_VALUES];
    uint32_t count;
} TracedValues;

// Its texts are safe to print, and last only for the call.
typedef struct {
    uint64_t tick; // the one that is being run, from 1
    uint32_t line;
    const char *code;
    TracedValues read, wrote;
    uint32_t jumps_to; // NO_ID if it did not jump
    const char *error; // NULL for none
} TracedLine;

struct ChipTracer {
    void (*take_line)(void *context, const TracedLine *line);
    void *context;
};
