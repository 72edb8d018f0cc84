#include "common/ic10/bits.h"
#include "common/ic10/turn.h"

static Fault bind_alias(const Turn *turn, const Operand *name, const Operand *target) {
    const bool to_pin = target->role == ROLE_PIN;
    unsigned index = 0;
    const Fault fault = (to_pin ? operand_pin : operand_register)(turn->chip, turn->registers, target, &index);
    if (!fault) chip_bind_alias(turn->chip, name->alias, index + (to_pin ? BOUND_PIN : BOUND_REGISTER));
    return fault;
}

static Fault test(const Turn *turn, Operation operation, const Arguments *arguments, bool *holds) {
    const double a = arguments->numbers[0], b = arguments->numbers[1], c = arguments->numbers[2];
    switch (operation) {
#define X(name, condition)                                                                                             \
    case DO_##name: *holds = (condition); return FAULT_None;
        TESTS(X)
#undef X
    default: return test_device(turn, operation, arguments, holds);
    }
}

static Fault set_from_test(const Turn *turn, Operation operation, const Arguments *arguments) {
    bool holds = false;
    const Fault fault = test(turn, operation, arguments, &holds);
    if (!fault) *arguments->result = holds;
    return fault;
}

static Fault push(const Turn *turn, double value) {
    const Fault fault = chip_write_stack(turn->chip, rint(turn->registers[REGISTER_SP]), value);
    if (!fault) turn->registers[REGISTER_SP] += 1;
    return fault;
}

static Fault act(Turn *turn, const Statement *statement, const Arguments *arguments) {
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
    case DO_missing: return set_from_test(turn, operation, arguments);
    case DO_nothing:
    case DO_yield: return FAULT_None;
    case DO_hcf: return FAULT_ChipCatchingFire;
    case DO_rand: *result = random_unit(&turn->world->random); return FAULT_None;
    case DO_push: return push(turn, a);
    case DO_pop: return chip_read_stack(turn->chip, rint(turn->registers[REGISTER_SP]), result);
    case DO_peek: return chip_read_stack(turn->chip, rint(turn->registers[REGISTER_SP]) - 1, result);
    case DO_poke: return chip_write_stack(turn->chip, a, b);
    default: return (operation >= DO_read_batch ? use_batch : use_device)(turn, statement, arguments);
    }
}

static bool move_on(Turn *turn, Fault fault) {
    turn->chip->fault = fault;
    turn->chip->line += !fault;
    return !fault && turn->batch_visits < BATCH_VISITS_PER_TICK;
}

static bool branch(Turn *turn, const Statement *statement, const Arguments *arguments) {
    Chip *chip = turn->chip;
    bool taken = false;
    Fault fault = test(turn, statement->operation, arguments, &taken);
    if (fault || !taken) return move_on(turn, fault);

    // `jal` links before it reads its target, and the conditional forms after.
    const bool links = statement->jump == JUMP_LINK;
    if (links && statement->operation == DO_always) turn->registers[REGISTER_RA] = chip->line + 1;
    double target;
    fault = operand_number(chip, turn->registers, operands_of(chip->program, statement) + statement->operand_count - 1,
                           &target);
    if (fault) return move_on(turn, fault);
    if (links) turn->registers[REGISTER_RA] = chip->line + 1;
    const int64_t goal = (int64_t)to_int32(target) + (statement->jump == JUMP_RELATIVE ? chip->line : 0);
    const uint32_t end = chip->program->statements.count;
    chip->line = llabs(goal) < end ? (uint32_t)llabs(goal) : end;
    return goal >= 0;
}

static bool fall_asleep(Chip *chip, double seconds) {
    if (seconds > 0) chip->sleep_ticks = ceil(seconds / TICK_SECONDS);
    if (seconds <= 0) chip->line++; // a NaN does neither, so the line is tried again
    return false;
}

bool run_statement(Turn *turn) {
    const Program *program = turn->chip->program;
    const Statement *statement = &program->statements.items[turn->chip->line];
    const Operand *operands = operands_of(program, statement);
    if (statement->operation == DO_alias) return move_on(turn, bind_alias(turn, &operands[0], &operands[1]));
    if (statement->operation == DO_pop) turn->registers[REGISTER_SP] -= 1; // kept even if the line fails
    Arguments arguments;
    const Fault fault = evaluate_operands(turn->world, turn->housing, turn->registers, statement, &arguments);
    if (fault) return move_on(turn, fault);
    if (statement->jump != JUMP_NONE) return branch(turn, statement, &arguments);
    if (statement->operation == DO_sleep) return fall_asleep(turn->chip, arguments.numbers[0]);
    return move_on(turn, act(turn, statement, &arguments)) && statement->operation != DO_yield;
}
