// Follows the jumps whose targets are in the text. A jump to a register ends a path, so nothing is said of code that
// cannot be followed.
#include "common/ic10/calls.h"

// Each call is followed through the whole script. The game's editor holds 128 lines.
enum { MOST_FOLLOWED_LINES = 512 };

typedef struct {
    bool has[MOST_FOLLOWED_LINES];
} LineSet;

typedef enum { THROUGH_ANYTHING, WHILE_RA_IS_KEPT } Walk;

static const Operand *target_of(const Program *program, const Statement *statement) {
    return operands_of(program, statement) + statement->operand_count - 1;
}

// NO_ID unless the line jumps to a known line of the script.
static uint32_t goal_of(const Program *program, uint32_t line) {
    const Statement *statement = &program->statements.items[line];
    if (statement->jump == JUMP_NONE || !operand_is_fixed(program, target_of(program, statement))) return NO_ID;
    const double goal = target_of(program, statement)->number + (statement->jump == JUMP_RELATIVE ? line : 0);
    return goal >= 0 && goal < program->statements.count ? (uint32_t)goal : NO_ID;
}

static bool names_ra(const Program *program, const Operand *operand) {
    if (operand->alias != NO_ID) return program->aliases.items[operand->alias].usual == BOUND_REGISTER + REGISTER_RA;
    return operand->form == FORM_REGISTER && !operand->hops && operand->index == REGISTER_RA;
}

static bool may_change_ra(const Program *program, const Statement *statement) {
    if (statement->jump == JUMP_LINK) return statement->operation == DO_always;
    const Operand *first = operands_of(program, statement);
    return statement->operand_count && first->role == ROLE_DESTINATION && (first->hops || names_ra(program, first));
}

// Adds the lines that can follow from `line`, taking each call to come back.
static void walk_from(const Program *program, uint32_t line, Walk walk, LineSet *reached) {
    for (; line < program->statements.count && !reached->has[line]; line++) {
        const Statement *statement = &program->statements.items[line];
        reached->has[line] = true;
        if (walk == WHILE_RA_IS_KEPT && may_change_ra(program, statement)) return;
        if (statement->jump == JUMP_NONE || statement->jump == JUMP_LINK) continue;
        walk_from(program, goal_of(program, line), walk, reached);
        if (statement->operation == DO_always) return;
    }
}

// The first `j ra` that can follow from `line`, or NO_ID.
static uint32_t find_return(const Program *program, uint32_t line, Walk walk) {
    LineSet reached = {0};
    walk_from(program, line, walk, &reached);
    for (uint32_t at = 0; at < program->statements.count; at++) {
        const Statement *statement = &program->statements.items[at];
        if (reached.has[at] && statement->jump == JUMP_ABSOLUTE && statement->operation == DO_always &&
            names_ra(program, target_of(program, statement)))
            return at;
    }
    return NO_ID;
}

void warn_of_lost_returns(Program *program) {
    const uint32_t count = program->statements.count;
    if (count > MOST_FOLLOWED_LINES) return;
    // A line that the main flow reaches has no caller to go back to, even if a `jal` also leads there.
    LineSet in_main = {0}, in_subroutine = {0};
    walk_from(program, 0, THROUGH_ANYTHING, &in_main);
    for (uint32_t line = 0; line < count; line++)
        if (program->statements.items[line].jump == JUMP_LINK)
            walk_from(program, goal_of(program, line), THROUGH_ANYTHING, &in_subroutine);

    for (uint32_t line = 0; line < count; line++) {
        if (program->statements.items[line].jump != JUMP_LINK || !in_subroutine.has[line] || in_main.has[line])
            continue;
        const uint32_t stray_return = find_return(program, line + 1, WHILE_RA_IS_KEPT);
        if (stray_return == NO_ID || find_return(program, goal_of(program, line), THROUGH_ANYTHING) == NO_ID) continue;
        report_warning(&program->report, line, "ra_lost",
                       "this call inside a subroutine overwrites ra, so \"j ra\" on line %u goes back to line %u and "
                       "never to the caller; put \"push ra\" before the call and \"pop ra\" after it",
                       stray_return, line + 1);
    }
}
