#include "common/ic10/spinning.h"

#include "common/ic10/operands.h"
#include "common/things/write_notices.h"

enum { MOST_LINES = 256 }; // of a loop that is judged; the game's scripts have at most 128

// All the lines that the chip can still reach.
typedef struct {
    const Chip *chip;
    uint32_t lines[MOST_LINES], count;
    uint64_t seen[MOST_LINES / 64]; // a bit for each line, wrapping round, which rules out most searches of `lines`
    bool changes_device, changes_ra, returns;
    uint32_t return_line;
} Reach;

// Returns false if the chip may get out that way.
static bool reach_line(Reach *reach, double goal) {
    if (!(goal >= 0 && goal < reach->chip->program->statements.count)) return false;
    const uint32_t line = (uint32_t)goal;
    uint64_t *word = &reach->seen[line % MOST_LINES / 64];
    for (uint32_t i = 0; *word >> line % 64 & 1 && i < reach->count; i++)
        if (reach->lines[i] == line) return true;
    if (reach->count == MOST_LINES) return false;
    *word |= 1ULL << line % 64;
    reach->lines[reach->count++] = line;
    return true;
}

static bool may_be_ra(const Chip *chip, const Operand *operand) {
    unsigned index = 0;
    return operand->hops || (!operand_register(chip, chip->registers, operand, &index) && index == REGISTER_RA);
}

static bool follow_jump(Reach *reach, uint32_t line, const Statement *statement) {
    const Chip *chip = reach->chip;
    const Operand *target = operands_of(chip->program, statement) + statement->operand_count - 1;
    if (!operand_is_fixed(chip->program, target)) {
        if (target->hops || !may_be_ra(chip, target) || statement->jump != JUMP_ABSOLUTE) return false;
        reach->returns = true;
        reach->return_line = line;
    }
    double goal = 0;
    if (operand_number(chip, chip->registers, target, &goal)) return false;
    return reach_line(reach, trunc(goal) + (statement->jump == JUMP_RELATIVE ? line : 0));
}

static bool changes_device(Operation operation) {
    return operation == DO_write || operation == DO_write_batch || operation == DO_write_slot ||
           operation == DO_write_slots || operation == DO_put || operation == DO_clear || operation == DO_push ||
           operation == DO_poke; // other chips can read its stack
}

static bool follow_line(Reach *reach, uint32_t line) {
    const Program *program = reach->chip->program;
    const Statement *statement = &program->statements.items[line];
    const Operation operation = statement->operation;
    if (operation == DO_yield || operation == DO_sleep || operation == DO_hcf) return false;
    const Operand *operands = operands_of(program, statement);
    for (unsigned i = 0; i < statement->operand_count; i++)
        reach->changes_ra |= operands[i].role == ROLE_DESTINATION && may_be_ra(reach->chip, &operands[i]);
    reach->changes_ra |= statement->jump == JUMP_LINK;
    reach->changes_device |= changes_device(operation);
    if (statement->jump != JUMP_NONE && !follow_jump(reach, line, statement)) return false;
    const bool always_jumps = statement->jump != JUMP_NONE && operation == DO_always;
    return always_jumps || reach_line(reach, line + 1);
}

static bool is_trapped(Reach *reach) {
    if (!reach_line(reach, reach->chip->line)) return false;
    for (uint32_t i = 0; i < reach->count; i++) {
        if (!follow_line(reach, reach->lines[i])) return false;
        if (reach->returns && reach->changes_ra) return false;
    }
    return reach->returns || !reach->changes_device;
}

void chip_check_spinning(World *world, const Thing *housing) {
    const Chip *chip = chip_of(housing);
    if (!chip->program || chip->fault || chip->sleep_ticks > 0) return;
    Reach reach = {.chip = chip};
    const Subject subject = subject_of_thing(housing);
    if (!is_trapped(&reach) || !alarm_is_new(world, ALARM_CHIP_SPINNING, subject)) return;
    Text text = {0};
    append_script(world, housing, &text);
    text_printf(&text, " spins: ");
    if (reach.returns) {
        append_line_number(&text, reach.return_line);
        text_printf(&text, " returns to line %.0f for ever; a `jal` inside a function needs `push ra` and `pop ra`",
                    chip->registers[REGISTER_RA]);
    } else {
        text_printf(&text, "the loop through ");
        append_line_number(&text, chip->line);
        text_printf(&text, " never yields, ends or changes a device");
    }
    alarm_raise(world, ALARM_CHIP_SPINNING, subject, "%s", text.items);
    list_free(&text);
}
