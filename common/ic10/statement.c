// A Statement's operands are evaluated first, and any fault among them stops the line before it has done anything.
// A fault leaves the chip on its line. The functions that return bool say whether the chip goes on in this tick.
#include "common/ic10/statement.h"

#include "common/ic10/batches.h"
#include "common/ic10/bits.h"
#include "common/ic10/devices.h"
#include "common/ic10/execution.h"
#include "common/ic10/operands.h"

#include <assert.h>

static Fault bind_alias(const Execution *execution, const Operand *name, const Operand *target) {
    const bool to_pin = target->role == ROLE_PIN;
    unsigned index = 0;
    const Fault fault =
        (to_pin ? operand_pin : operand_register)(execution->chip, execution->registers, target, &index);
    if (!fault) chip_bind_alias(execution->chip, name->alias, index + (to_pin ? BOUND_PIN : BOUND_REGISTER));
    return fault;
}

static Fault test(const Execution *execution, Operation operation, const Arguments *arguments, bool *holds) {
    const double a = arguments->numbers[0], b = arguments->numbers[1], c = arguments->numbers[2];
    switch (operation) {
#define X(name, condition)                                                                                             \
    case DO_##name: *holds = (condition); return FAULT_None;
        TESTS(X)
#undef X
    default: return test_device(execution, operation, arguments, holds);
    }
}

static Fault set_from_test(const Execution *execution, Operation operation, const Arguments *arguments) {
    bool holds = false;
    const Fault fault = test(execution, operation, arguments, &holds);
    if (!fault) *arguments->result = holds;
    return fault;
}

static Fault push(const Execution *execution, double value) {
    const Fault fault = chip_write_stack(execution->chip, rint(execution->registers[REGISTER_SP]), value);
    if (!fault) execution->registers[REGISTER_SP] += 1;
    return fault;
}

static Fault perform(Execution *execution, const Statement *statement, const Arguments *arguments) {
    const double a = arguments->numbers[0], b = arguments->numbers[1], c = arguments->numbers[2];
    const Operation operation = statement->operation;
    double *result = arguments->result;
    switch (operation) {
#define X(name, formula)                                                                                               \
    case DO_##name: *result = (formula); return FAULT_None;
        FORMULAS(X)
#undef X
#define X(name, ...) case DO_##name:
        BIT_OPERATIONS(X) return bit_operation(operation, a, b, c, result);
        TESTS(X)
#undef X
    case DO_present:
    case DO_missing: return set_from_test(execution, operation, arguments);
    case DO_nothing:
    case DO_yield: return FAULT_None;
    case DO_hcf: return FAULT_ChipCatchingFire;
    case DO_rand: *result = random_unit(&execution->world->random); return FAULT_None;
    case DO_push: return push(execution, a);
    case DO_pop: return chip_read_stack(execution->chip, rint(execution->registers[REGISTER_SP]), result);
    case DO_peek: return chip_read_stack(execution->chip, rint(execution->registers[REGISTER_SP]) - 1, result);
    case DO_poke: return chip_write_stack(execution->chip, a, b);
    default: return (operation >= DO_read_batch ? use_batch : use_device)(execution, statement, arguments);
    }
}

static bool finish_line(Execution *execution, Fault fault) {
    execution->chip->fault = fault;
    execution->chip->line += !fault;
    return !fault && execution->batch_visits < BATCH_VISITS_PER_TICK;
}

static bool branch(Execution *execution, const Statement *statement, const Arguments *arguments) {
    Chip *chip = execution->chip;
    bool taken = false;
    Fault fault = test(execution, statement->operation, arguments, &taken);
    if (fault || !taken) return finish_line(execution, fault);

    // `jal` links before it reads its target, and the conditional forms after.
    const bool links = statement->jump == JUMP_LINK;
    if (links && statement->operation == DO_always) execution->registers[REGISTER_RA] = chip->line + 1;
    double target;
    fault = operand_number(chip, execution->registers,
                           operands_of(chip->program, statement) + statement->operand_count - 1, &target);
    if (fault) return finish_line(execution, fault);
    if (links) execution->registers[REGISTER_RA] = chip->line + 1;
    const int64_t goal = (int64_t)to_int32(target) + (statement->jump == JUMP_RELATIVE ? chip->line : 0);
    const uint32_t end = chip->program->statements.count;
    chip->line = llabs(goal) < end ? (uint32_t)llabs(goal) : end;
    return goal >= 0;
}

static bool start_sleep(Chip *chip, double seconds) {
    if (seconds > 0) chip->sleep_ticks = ceil(seconds / TICK_SECONDS);
    if (seconds <= 0) chip->line++; // a NaN does neither, so the line is tried again
    return false;
}

bool run_statement(Execution *execution) {
    const Program *program = execution->chip->program;
    assert(execution->chip->line < program->statements.count);
    const Statement *statement = &program->statements.items[execution->chip->line];
    const Operand *operands = operands_of(program, statement);
    if (statement->operation == DO_alias)
        return finish_line(execution, bind_alias(execution, &operands[0], &operands[1]));
    if (statement->operation == DO_pop) execution->registers[REGISTER_SP] -= 1; // kept even if the line fails
    Arguments arguments;
    const Fault fault =
        evaluate_operands(execution->world, execution->housing, execution->registers, statement, &arguments);
    if (fault) return finish_line(execution, fault);
    if (statement->jump != JUMP_NONE) return branch(execution, statement, &arguments);
    if (statement->operation == DO_sleep) return start_sleep(execution->chip, arguments.numbers[0]);
    return finish_line(execution, perform(execution, statement, &arguments)) && statement->operation != DO_yield;
}
