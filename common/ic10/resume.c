// Without a world only the key's form can be checked, so each reader below takes NULL for its program.
#include "common/ic10/resume.h"

#include "common/ic10/chip.h"
#include "common/ic10/chip_caches.h"
#include "common/things/thing_spec.h"

#include <float.h>
#include <math.h>

enum { LINE, SLEEP, REGISTERS, STACK, ALIASES, KEY_COUNT };
enum { MAX_GIVEN_ALIASES = 512 }; // each is searched for among all of the script's

// In the order of bindings, from BOUND_REGISTER.
static const char *const binding_names[BINDING_COUNT - BOUND_REGISTER] = {
    "r0",  "r1",  "r2",  "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12",
    "r13", "r14", "r15", "sp", "ra", "d0", "d1", "d2", "d3", "d4", "d5",  "db"};

static bool read_numbers(const Value *list, const char *what, uint32_t most, double *numbers, Error *error) {
    if (list->kind != VALUE_LIST) return wrong_value(error, list, what, "a list of numbers");
    if (list->count > most)
        return failure_at(error, list, ERROR_BAD_REQUEST, "%s holds at most %u numbers", what, most);
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_chip_number(&list->items[i], what, &numbers[i], error)) return false;
    return true;
}

static bool read_registers(const Value *value, double registers[REGISTER_COUNT], Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_MAP) return read_numbers(value, "registers", REGISTER_COUNT, registers, error);
    const Value *found[REGISTER_COUNT];
    if (!read_keys(value, "registers", binding_names, REGISTER_COUNT, found, error)) return false;
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (!read_chip_number(found[i], binding_names[i], &registers[i], error)) return false;
    return true;
}

static bool read_position(const Value *const *found, const Program *program, ChipState *state, Error *error) {
    const uint32_t lines = program ? program->statements.count : MAX_SCRIPT_BYTES;
    int64_t line = 0;
    double seconds = 0;
    if (!read_whole(found[LINE], "line", 0, lines, &line, error) ||
        !read_quantity(found[SLEEP], "sleep", UNIT_NONE, 0, DBL_MAX, &seconds, error))
        return false;
    state->line = (uint32_t)line;
    if (!found[SLEEP]) return true;
    state->sleep_ticks = fmax(1, ceil(seconds / TICK_SECONDS));
    if (!program || (line < lines && program->statements.items[line].operation == DO_sleep)) return true;
    return failure_at(error, found[SLEEP], ERROR_BAD_REQUEST, "line %u of the script, counted from 0, is not a sleep",
                      state->line);
}

static bool read_binding(const Value *value, unsigned *binding, Error *error) {
    for (*binding = BOUND_REGISTER; *binding < BINDING_COUNT; ++*binding)
        if (value_is_word(value, binding_names[*binding - BOUND_REGISTER])) return true;
    return wrong_value(error, value, "an alias", "r0 to r15, sp, ra, d0 to d5, or db");
}

static bool refuse_alias(const Program *program, const Value *name, Error *error) {
    Nearest nearest = {.typed = name->string};
    for (uint32_t alias = 0; alias < program->aliases.count; alias++)
        nearest_offer(&nearest, program_alias_name(program, alias));
    return failure_at(error, name, ERROR_BAD_REQUEST, "the script has no alias \"%.80s\"%s", name->string,
                      nearest_hint(&nearest));
}

static bool read_aliases(const Value *map, const Program *program, Chip *chip, Error *error) {
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "aliases", "a map such as {door: d0, count: r3}");
    if (map->count > MAX_GIVEN_ALIASES)
        return failure_at(error, map, ERROR_BAD_REQUEST, "aliases holds at most %d names", MAX_GIVEN_ALIASES);
    for (size_t i = 0; i < map->count; i++) {
        const Value *name = &map->items[2 * i];
        unsigned binding = UNBOUND;
        if (!read_binding(name + 1, &binding, error)) return false;
        if (!program) continue;
        const uint32_t alias = program_find_alias(program, name->string);
        if (alias == NO_ID) return refuse_alias(program, name, error);
        if (chip) chip_bind_alias(chip, alias, binding);
    }
    return true;
}

static void bind_aliases_above(Chip *chip) {
    const Program *program = chip->program;
    for (uint32_t line = 0; line < chip->line; line++) {
        const Statement *statement = &program->statements.items[line];
        if (statement->operation != DO_alias) continue;
        const Operand *operands = operands_of(program, statement);
        const unsigned binding = program_fixed_binding(program, &operands[1]);
        if (binding != UNBOUND) chip_bind_alias(chip, operands[0].alias, binding);
    }
}

static const char *const resume_key_names[KEY_COUNT] = {"line", "sleep", "registers", "stack", "aliases"};
const KeyList resume_keys = {resume_key_names, COUNT_OF(resume_key_names)};

static bool read_state(const Value *map, const Program *program, Chip *chip, Error *error) {
    const Value *found[KEY_COUNT];
    double stack[STACK_SIZE];
    ChipState state = {.stack = stack};
    if (!read_keys(map, "resume", resume_key_names, KEY_COUNT, found, error) ||
        !read_position(found, program, &state, error) || !read_registers(found[REGISTERS], state.registers, error) ||
        (found[STACK] && !read_numbers(found[STACK], "stack", STACK_SIZE, stack, error)))
        return false;
    if (chip) {
        assert(program && chip->program == program);
        state.stack_count = found[STACK] ? found[STACK]->count : 0;
        state.aliases = chip->aliases;
        state.alias_count = program->aliases.count;
        if (!chip_restore(chip, &state, error)) return false;
        if (!found[ALIASES]) bind_aliases_above(chip);
    }
    return !found[ALIASES] || read_aliases(found[ALIASES], program, chip, error);
}

// The key `source` has been read by now, so its script loads.
static bool read_resume(const KeyReading *reading, const Member *member, const Value *map) {
    (void)member;
    const Value *source = thing_spec_key(reading->spec, "source");
    if (!source) return failure_at(reading->error, map, ERROR_BAD_REQUEST, "\"resume\" needs a script");
    Program *program = reading->world ? program_acquire(&reading->world->things, source->string) : NULL;
    const bool is_valid = read_state(map, program, reading->thing ? chip_of(reading->thing) : NULL, reading->error);
    program_release(program);
    return is_valid;
}

const MemberHooks chip_resume_hooks = {.read_key = read_resume};
