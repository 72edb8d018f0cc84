// A chip in its housing.
#pragma once

#include "common/ic10/program.h"
#include "common/world/world.h"

// A chip whose batches have reached this many devices in one tick goes on in the next, so none can stall the world.
enum { BATCH_VISITS_PER_TICK = 1 << 16 };

// What a tick of plain arithmetic touches comes first.
typedef struct Chip {
    Program *program; // NULL while the housing holds no chip
    double sleep_ticks;
    uint32_t line;
    uint32_t unusual_aliases; // a bit for each alias that is not bound as the QuickOps expect
    Fault fault;
    uint32_t stack_count;    // entries past these are 0
    struct ChipWatch *watch; // NULL unless someone has asked for its lines
    double registers[REGISTER_COUNT];
    double *stack; // made by the first write
    uint8_t *aliases;
    ThingRef pins[PIN_COUNT];
    char *script_name;
} Chip;

static inline Chip *chip_of(const Thing *housing) { return housing->chip; }

// Takes over the caller's use of `program`, and starts it. Registers other than sp, and the stack, stay as they were.
void chip_load(Chip *chip, Program *program);
void chip_free(Chip *chip);

// For a chip that has just been loaded. A state that its program could not be in is refused.
bool chip_restore(Chip *chip, const ChipState *state, Error *error);
ChipState chip_state(const Chip *chip);

void chip_bind_alias(Chip *chip, uint32_t alias, unsigned binding);
Fault chip_read_stack(const Chip *chip, double address, double *value);
Fault chip_write_stack(Chip *chip, double address, double value);
