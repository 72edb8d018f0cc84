#include "common/ic10/quicken.h"

#include "common/base/bounds.h"
#include "common/ic10/program.h"

#include <assert.h>

// A number takes at least two bytes of the script, and the frame has one slot for each.
_Static_assert(REGISTER_COUNT + MAX_SCRIPT_BYTES / 2 <= UINT16_MAX, "a slot fits a QuickOp");

static const uint16_t result_codes[DO_always + 1] = {
#define X(name, ...) [DO_##name] = QUICK_##name,
    FORMULAS(X) BIT_OPERATIONS(X) TESTS(X)
#undef X
};

static const uint16_t branch_codes[DO_always + 1] = {
#define X(name, ...) [DO_##name] = QUICK_BRANCH_##name,
    TESTS(X)
#undef X
};

// Finds the slot of the frame that holds an operand. Returns false if only the general path can read it.
static bool find_slot(Program *program, const Operand *operand, QuickOp *op, uint16_t *slot) {
    if (operand->alias != NO_ID) {
        const unsigned usual = program->aliases.items[operand->alias].usual;
        if (operand->alias >= QUICK_ALIASES || !binds_register(usual)) return false;
        op->aliases |= 1U << operand->alias;
        *slot = (uint16_t)(usual - BOUND_REGISTER);
        return true;
    }
    if (operand->form != FORM_NUMBER) {
        *slot = operand->index;
        return operand->form == FORM_REGISTER && !operand->hops;
    }
    assert(program->frame.count <= UINT16_MAX);
    *slot = (uint16_t)program->frame.count;
    list_push(&program->frame, operand->number);
    return true;
}

static QuickCode quicken_jump(Program *program, const Statement *statement, uint32_t line, QuickOp *op) {
    const Operand *target = operands_of(program, statement) + statement->operand_count - 1;
    const bool always = statement->operation == DO_always;
    if (target->alias != NO_ID)
        return always && statement->jump == JUMP_ABSOLUTE && find_slot(program, target, op, &op->a) ? QUICK_RETURN
                                                                                                    : QUICK_GENERAL;
    const double goal = target->number + (statement->jump == JUMP_RELATIVE ? line : 0);
    if (target->form != FORM_NUMBER || !(goal >= 0 && goal <= program->statements.count) ||
        fabs(goal - line) > INT16_MAX)
        return QUICK_GENERAL;
    op->distance = (int16_t)(goal - line);
    if (statement->jump == JUMP_LINK) return always ? QUICK_CALL : QUICK_GENERAL;
    return branch_codes[statement->operation];
}

static QuickCode quicken_line(Program *program, uint32_t line, QuickOp *op) {
    const Statement *statement = &program->statements.items[line];
    if (statement->operation == DO_nothing) return QUICK_NOTHING;
    if (statement->operation == DO_yield) return QUICK_YIELD;
    if (statement->operation > DO_always) return QUICK_GENERAL;
    const Operand *operands = operands_of(program, statement);
    uint16_t *const slots[] = {&op->result, &op->a, &op->b, &op->c};
    const unsigned jumps = statement->jump != JUMP_NONE; // then it has a target last, in place of a result first
    for (unsigned i = jumps; i < statement->operand_count && i < COUNT_OF(slots); i++)
        if (!find_slot(program, &operands[i - jumps], op, slots[i])) return QUICK_GENERAL;
    return jumps ? quicken_jump(program, statement, line, op) : result_codes[statement->operation];
}

void program_quicken(Program *program) {
    const uint32_t count = program->statements.count;
    while (program->frame.count < REGISTER_COUNT) list_push(&program->frame, 0);
    program->quick = allocate_zeroed(count + 1, sizeof *program->quick);
    for (uint32_t line = 0; line < count; line++)
        program->quick[line].code = (uint16_t)quicken_line(program, line, &program->quick[line]);
    program->quick[count].code = QUICK_END;
}
