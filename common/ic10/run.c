// The interpreter's inner loop, as threaded code: the code of each QuickOp ends by jumping straight to that of the
// next, through a table of label addresses. The labels are generated from the lists in formulas.h. Whatever has no
// QuickOp of its own, or meets a fault, goes to `general`, which runs the line's Statement.
//
// The chip's registers are copied into its program's frame while it runs, so that an operand is one index into the
// frame whether it is a register or a number.
#include "common/ic10/run.h"

#include "common/ic10/bits.h"
#include "common/ic10/execution.h"
#include "common/ic10/statement.h"
#include "common/ic10/tracer.h"

#include <assert.h>
#include <string.h>

// Runs until `budget` lines are spent or the chip ends its execution.
static void run_lines(Execution *execution, int budget) {
    static const void *const code_of[] = {[QUICK_GENERAL] = &&general,
                                          [QUICK_END] = &&stop,
                                          [QUICK_NOTHING] = &&nothing,
                                          [QUICK_YIELD] = &&yield,
                                          [QUICK_CALL] = &&call,
                                          [QUICK_RETURN] = &&jump_back,
#define X(name, ...) [QUICK_##name] = &&set_##name,
                                          FORMULAS(X) BIT_OPERATIONS(X) TESTS(X)
#undef X
#define X(name, ...) [QUICK_BRANCH_##name] = &&branch_##name,
                                              TESTS(X)
#undef X
    };
    // While any alias is bound unusually, which is rare, or the chip is watched, each QuickOp is checked first.
    static const void *const checked_code_of[COUNT_OF(code_of)] = {[0 ... COUNT_OF(code_of) - 1] = &&check_first};
    Chip *chip = execution->chip;
    double *const frame = execution->registers;
    const QuickOp *const first = chip->program->quick, *op = first + chip->line;
    const void *const *table = chip->unusual_aliases || chip->watch ? checked_code_of : code_of;

    // clang-format off
#define GO_TO(next) do { op = (next); if (__builtin_expect(!--budget, 0)) goto stop; goto *table[op->code]; } while (0)
#define READ_OPERANDS __attribute__((unused)) const double a = frame[op->a], b = frame[op->b], c = frame[op->c]

    goto *table[op->code];
check_first:
    if (chip->watch && op->code != QUICK_END) chip->watch->lines[chip->watch->line_count++] = (uint32_t)(op - first);
    if (op->aliases & chip->unusual_aliases) goto general;
    goto *code_of[op->code];

#define X(name, formula) set_##name: { READ_OPERANDS; frame[op->result] = (formula); GO_TO(op + 1); }
    FORMULAS(X) TESTS(X)
#undef X
#define X(name) set_##name: { \
        READ_OPERANDS; \
        if (bit_operation(DO_##name, a, b, c, &frame[op->result])) goto general; \
        GO_TO(op + 1); \
    }
    BIT_OPERATIONS(X)
#undef X
#define X(name, condition) branch_##name: { READ_OPERANDS; if (condition) GO_TO(op + op->distance); GO_TO(op + 1); }
    TESTS(X)
#undef X
        // clang-format on

        nothing : GO_TO(op + 1);
call:
    frame[REGISTER_RA] = (double)(op - first + 1);
    GO_TO(op + op->distance);
jump_back : {
    READ_OPERANDS;
    if (a >= 0 && a < chip->program->statements.count) GO_TO(first + (uint32_t)a);
}
general:
    chip->line = (uint32_t)(op - first);
    if (!run_statement(execution)) return;
    table = chip->unusual_aliases || chip->watch ? checked_code_of : code_of;
    GO_TO(first + chip->line);
yield:
    op++;
stop:
    chip->line = (uint32_t)(op - first);
}

static void run_watched(Execution *execution, int budget) {
    Chip *chip = execution->chip;
    ChipWatch *watch = chip->watch;
    watch->recorded_tick = execution->world->tick;
    watch->line_count = 0;
    if (watch->tracer)
        tracer_run_lines(execution, budget, watch);
    else
        run_lines(execution, budget);
    if (execution->world->tick <= watch->last_tick) return;
    free(watch);
    chip->watch = NULL;
}

void chip_run(World *world, Thing *housing) {
    Chip *chip = chip_of(housing);
    if (!chip->program || chip->line == chip->program->statements.count) return;
    thing_changed(world, housing);
    world->things.chip_run_count++;
    int budget = LINES_PER_TICK;
    if (chip->sleep_ticks > 0) {
        chip->sleep_ticks--;
        if (chip->sleep_ticks > 0) return;
        chip->line++;
        budget--;
    }
    assert(run_simulation(world) && !world->things.running_chip && chip->line <= chip->program->statements.count);
    Execution execution = {world, housing, chip, chip->program->frame.items, 0};
    if (chip->fault) housing->error = false; // a machine may have an error of its own
    chip->fault = FAULT_None;
    world->things.running_chip = housing;
    memcpy(execution.registers, chip->registers, sizeof chip->registers);
    (chip->watch ? run_watched : run_lines)(&execution, budget);
    memcpy(chip->registers, execution.registers, sizeof chip->registers);
    world->things.running_chip = NULL;
    if (chip->fault) housing->error = true;
}
