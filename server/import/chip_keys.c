#include "server/import/chip_keys.h"

#include "common/cli/document.h"
#include "common/ic10/program.h"
#include "server/import/saved_keys.h"

#include <math.h>
#include <string.h>

enum { ALIAS_OF_REGISTER = 1, ALIAS_OF_PIN = 2, SAVED_PIN_DB = INT32_MAX };

static const char *const pin_names[PIN_COUNT] = {"d0", "d1", "d2", "d3", "d4", "d5"};
static const char *const register_names[REGISTER_COUNT] = {"r0", "r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7", "r8",
                                                           "r9", "r10", "r11", "r12", "r13", "r14", "r15", "sp", "ra"};

// Spaces at the end of a line mean nothing to a chip, and would keep the script from being written as a block.
static const char *without_trailing_spaces(const char *source, Arena *arena) {
    char *kept = arena_allocate(arena, strlen(source) + 1);
    size_t length = 0;
    for (const char *at = source;; at++) {
        const bool ends_line = *at == '\n' || !*at;
        while (ends_line && length && strchr(" \t\r", kept[length - 1])) length--;
        kept[length] = *at;
        if (!*at) return kept;
        length++;
    }
}

// Up to the last that is not 0.
static void put_numbers(const SavedThing *chip, SavedTag tag, uint32_t most, const char *key, Collection *resume) {
    Collection numbers = list_in(resume->arena);
    uint32_t needed = 0;
    FOR_EACH_SAVED(saved, chip, tag) {
        if (numbers.value.count == most) break;
        collection_add(&numbers, value_of_any_number(saved->number));
        if (saved->number != 0) needed = numbers.value.count;
    }
    numbers.value.count = needed;
    collection_put_filled(resume, key, &numbers);
}

static const char *binding_name(double target, double index) {
    if (target == ALIAS_OF_REGISTER && index >= 0 && index < REGISTER_COUNT) return register_names[(int)index];
    if (target == ALIAS_OF_PIN && index >= 0 && index < PIN_COUNT) return pin_names[(int)index];
    return target == ALIAS_OF_PIN && index == SAVED_PIN_DB ? "db" : NULL;
}

// The first binding of a name stands.
static void put_alias(const Program *program, const char *name, const char *binding, Collection *aliases) {
    if (!name || aliases->value.count == MAX_MAP_KEYS || program_find_alias(program, name) == NO_ID) return;
    if (!value_member(&aliases->value, name)) collection_put_text(aliases, name, binding);
}

static void put_current_aliases(const SavedThing *chip, const Program *program, Collection *aliases) {
    const SavedValue *target = NULL, *index = NULL;
    FOR_EACH_SAVED(name, chip, SAVED_NewAliasesKeys) {
        target = saved_next(chip, SAVED_NewAliasesValuesTarget, target);
        index = saved_next(chip, SAVED_NewAliasesValuesIndex, index);
        if (!target || !index) return;
        put_alias(program, name->text, binding_name(target->number, index->number), aliases);
    }
}

// Older saves list the aliases of registers with their numbers, and one name for each pin in turn.
static void put_old_aliases(const SavedThing *chip, const Program *program, Collection *aliases) {
    const SavedValue *index = NULL;
    FOR_EACH_SAVED(name, chip, SAVED_AliasesKeys) {
        index = saved_next(chip, SAVED_AliasesValues, index);
        if (!index) break;
        put_alias(program, name->text, binding_name(ALIAS_OF_REGISTER, index->number), aliases);
    }
    int pin = 0;
    FOR_EACH_SAVED(name, chip, SAVED_DeviceLables) {
        put_alias(program, name->text, binding_name(ALIAS_OF_PIN, pin), aliases);
        pin++;
    }
}

// The old lists have no room for db, nor for a pin's second name, so the lines above the chip's own supply the rest.
static void put_aliases_above(const Program *program, uint32_t line, Collection *aliases) {
    for (uint32_t above = line; above-- > 0;) {
        const Statement *statement = &program->statements.items[above];
        if (statement->operation != DO_alias) continue;
        const Operand *operands = operands_of(program, statement);
        const unsigned binding = program_fixed_binding(program, &operands[1]);
        if (binding == UNBOUND) continue;
        const char *name = program_alias_name(program, operands[0].alias);
        const char *word = binds_register(binding)         ? register_names[binding - BOUND_REGISTER]
                           : binding == BOUND_PIN + PIN_DB ? "db"
                                                           : pin_names[binding - BOUND_PIN];
        put_alias(program, arena_copy_string(aliases->arena, name, strlen(name)), word, aliases);
    }
}

// Without any, the chip takes those of the lines above its own.
static void put_aliases(const SavedThing *chip, const Program *program, uint32_t line, Collection *resume) {
    Collection aliases = map_in(resume->arena);
    if (saved_has(chip, SAVED_NewAliasesKeys)) {
        put_current_aliases(chip, program, &aliases);
    } else {
        put_old_aliases(chip, program, &aliases);
        if (aliases.value.count) put_aliases_above(program, line, &aliases);
    }
    collection_put_filled(resume, "aliases", &aliases);
}

static void put_resume(const SavedThing *chip, const char *source, Collection *thing) {
    Program *program = program_compile(source, strlen(source));
    Collection resume = map_in(thing->arena);
    const uint32_t line = (uint32_t)fmin(fmax(saved_number(chip, SAVED_NextAddr, 0), 0), program->statements.count);
    const double sleep_s = saved_number(chip, SAVED_SleepDurationRemaining, 0);
    if (line) collection_put_number(&resume, "line", line);
    if (sleep_s > 0 && line < program->statements.count && program->statements.items[line].operation == DO_sleep)
        collection_put_number(&resume, "sleep", sleep_s);
    put_numbers(chip, SAVED_Registers, REGISTER_COUNT, "registers", &resume);
    put_numbers(chip, SAVED_Stack, STACK_SIZE, "stack", &resume);
    put_aliases(chip, program, line, &resume);
    collection_put_filled(thing, "resume", &resume);
    program_free(program);
}

void put_chip(const Base *base, const Piece *holder, Collection *thing) {
    Collection pins = map_in(thing->arena);
    for (int pin = 0; pin < PIN_COUNT; pin++)
        if (holder->pins[pin] != NO_ID)
            collection_put_text(&pins, pin_names[pin], base->pieces.items[holder->pins[pin]].name);
    collection_put_filled(thing, "pins", &pins);
    if (!holder->chip || holder->source_is_refused) return;
    const char *source = without_trailing_spaces(holder->chip->source, thing->arena);
    put_resume(holder->chip, source, thing);
    collection_put_text(thing, "source", source);
}
