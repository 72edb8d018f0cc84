#include "common/ic10/chip.h"

#include "common/ic10/chip_caches.h"
#include "common/ic10/watch.h"

#include <assert.h>
#include <string.h>

void chip_bind_alias(Chip *chip, uint32_t alias, unsigned binding) {
    assert(alias < chip->program->aliases.count && binding < BINDING_COUNT);
    chip->aliases[alias] = (uint8_t)binding;
    if (alias >= QUICK_ALIASES) return;
    const uint32_t unusual = binding != chip->program->aliases.items[alias].usual;
    chip->unusual_aliases = (chip->unusual_aliases & ~(1U << alias)) | unusual << alias;
}

void chip_load(Chip *chip, Program *program) {
    program_release(chip->program);
    chip->program = program;
    chip->line = 0;
    chip->sleep_ticks = 0;
    chip->fault = FAULT_None;
    if (chip->watch) chip->watch->line_count = 0; // they were lines of another script
    chip->registers[REGISTER_SP] = 0;
    chip->aliases = reallocate(chip->aliases, program->aliases.count, sizeof *chip->aliases);
    for (uint32_t alias = 0; alias < program->aliases.count; alias++)
        chip_bind_alias(chip, alias, alias < BUILT_IN_ALIASES ? program->aliases.items[alias].usual : UNBOUND);
}

void chip_free(Chip *chip) {
    if (!chip) return;
    program_release(chip->program);
    free(chip->watch);
    free(chip->stack);
    free(chip->aliases);
    free(chip->script_name);
    free(chip);
}

static Fault check_address(double address) {
    const int32_t index = to_int32(address);
    return index < 0 ? FAULT_StackUnderFlow : index >= STACK_SIZE ? FAULT_StackOverFlow : FAULT_None;
}

Fault chip_read_stack(const Chip *chip, double address, double *value) {
    const Fault fault = check_address(address);
    if (!fault) *value = address < chip->stack_count ? chip->stack[(uint32_t)address] : 0;
    return fault;
}

Fault chip_write_stack(Chip *chip, double address, double value) {
    const Fault fault = check_address(address);
    if (fault) return fault;
    if (!chip->stack) chip->stack = reallocate(NULL, STACK_SIZE, sizeof *chip->stack);
    while (chip->stack_count <= address) chip->stack[chip->stack_count++] = 0;
    chip->stack[(uint32_t)address] = with_plain_nan(value);
    return FAULT_None;
}

ChipState chip_state(const Chip *chip) {
    ChipState state = {.sleep_ticks = chip->sleep_ticks,
                       .line = chip->line,
                       .fault = chip->fault,
                       .stack = chip->stack,
                       .stack_count = chip->stack_count,
                       .aliases = chip->aliases,
                       .alias_count = chip->program ? chip->program->aliases.count : 0};
    for (int i = 0; i < REGISTER_COUNT; i++) state.registers[i] = with_plain_nan(chip->registers[i]);
    return state;
}

static bool state_is_possible(const Program *program, const ChipState *state) {
    const uint32_t lines = program->statements.count;
    if (state->line > lines || state->stack_count > STACK_SIZE || state->alias_count != program->aliases.count)
        return false;
    if (!fault_name((Fault)state->fault) || (state->fault && state->line == lines)) return false;
    for (uint32_t i = 0; i < state->alias_count; i++)
        if (state->aliases[i] >= BINDING_COUNT) return false;
    if (state->sleep_ticks == 0) return true;
    return state->sleep_ticks > 0 && state->sleep_ticks == trunc(state->sleep_ticks) && state->line < lines &&
           program->statements.items[state->line].operation == DO_sleep;
}

bool chip_restore(Chip *chip, const ChipState *state, Error *error) {
    if (!state_is_possible(chip->program, state))
        return failure(error, ERROR_STORAGE, "a chip's saved state does not fit its script");
    memcpy(chip->registers, state->registers, sizeof chip->registers);
    chip->sleep_ticks = state->sleep_ticks;
    chip->line = state->line;
    chip->fault = (Fault)state->fault;
    for (uint32_t i = 0; i < state->stack_count; i++) chip_write_stack(chip, i, state->stack[i]);
    for (uint32_t i = 0; i < state->alias_count; i++) chip_bind_alias(chip, i, state->aliases[i]);
    return true;
}
