// A chip in mid-script, as plain data.
#pragma once

#include "common/ic10/faults.h"

#include <stdint.h>

enum { PIN_COUNT = 6, REGISTER_COUNT = 18, REGISTER_SP = 16, REGISTER_RA = 17, STACK_SIZE = 512, LINES_PER_TICK = 128 };

// All that a save must keep beside the source. It holds no caches, and each NaN in it has the same bits.
typedef struct {
    double registers[REGISTER_COUNT];
    double sleep_ticks; // left of the `sleep` on `line`; 0 when awake, and it may be infinite
    uint32_t line;      // the next to run, from 0; the number of lines once the script has ended
    uint32_t fault;     // a Fault, raised by `line`
    const double *stack;
    uint32_t stack_count;   // entries past these are 0
    const uint8_t *aliases; // what each of the script's aliases is bound to, in order of first appearance
    uint32_t alias_count;
} ChipState;
