#include "common/ic10/explain.h"

#include "common/ic10/execution.h"
#include "common/ic10/lines.h"
#include "common/ic10/operands.h"
#include "common/things/slots.h"
#include "common/things/write_notices.h"

#include <string.h>

enum { QUOTED_BYTES = 120 };

void program_quote_line(const Program *program, uint32_t number, Text *text) {
    Span rest = script_body(program->source, strlen(program->source)), line = rest;
    for (uint32_t i = 0; i <= number; i++) take_line(&rest, &line);
    line = line_code(line);
    Text code = {0};
    for (const char *at = line.start; at < line.end && code.count < QUOTED_BYTES; at++)
        text_append(&code, *at == '\t' ? " " : at, 1);
    if (code.items) text_append_printable(text, code.items + strspn(code.items, " "));
    list_free(&code);
}

static bool is_device_role(OperandRole role) { return role == ROLE_DEVICE || role == ROLE_PIN || role == ROLE_ID; }

// The operand that cannot be evaluated, if the fault is of that kind.
static bool explain_operand(const World *world, const Thing *housing, const Operand *operand, Text *text) {
    const Chip *chip = chip_of(housing);
    Thing *thing;
    unsigned pin;
    double number;
    if (operand->role == ROLE_NEW_NAME) return false;
    const Fault fault = is_device_role(operand->role)
                            ? operand_thing(world, housing, chip->registers, operand, &thing, &pin)
                            : operand_number(chip, chip->registers, operand, &number);
    if (fault != chip->fault) return false;
    text_printf(text, "at \"");
    text_append_printable(text, operand_word(chip->program, operand));
    const bool unbound = operand->alias != NO_ID && chip->aliases[operand->alias] == UNBOUND;
    text_printf(text, "\", %s", unbound ? "its alias line has not run yet" : fault_meaning(fault));
    return true;
}

static bool explain_slot(const World *world, const Thing *housing, const Thing *device, const Operand *operand,
                         Text *text) {
    const Chip *chip = chip_of(housing);
    double slot;
    if (operand_number(chip, chip->registers, operand, &slot) || thing_has_slot(device, (uint32_t)to_int32(slot)))
        return false;
    append_thing(world, device, text);
    text_printf(text, " has no slot %.10g", slot);
    return true;
}

static bool explain_device(const World *world, const Thing *housing, const Statement *statement, const Operand *operand,
                           Text *text) {
    const Chip *chip = chip_of(housing);
    Thing *thing;
    unsigned pin;
    double selector;
    if (!is_device_role(operand->role) || operand_thing(world, housing, chip->registers, operand, &thing, &pin))
        return false;
    if (!thing) {
        if (pin == NO_ID)
            text_printf(text, "no device has that id");
        else
            text_printf(text, "no device is on pin d%u", pin);
        return true;
    }
    if (!thing_reaches(housing, thing)) {
        append_thing(world, thing, text);
        text_printf(text, " is not on the housing's cable network");
        return true;
    }
    if (statement->operation == DO_read_slot || statement->operation == DO_write_slot)
        return explain_slot(world, housing, thing, operand + 1, text);
    const bool writes = statement->operation == DO_write;
    if (chip->fault != FAULT_IncorrectLogicType || operand->network || (!writes && statement->operation != DO_read) ||
        operand_number(chip, chip->registers, operand + 1, &selector))
        return false;
    const char *field = field_table[field_of_number(selector)].name;
    append_thing(world, thing, text);
    text_printf(text, " has no field %s to %s", field_of_number(selector) && field ? field : "of that number",
                writes ? "write" : "read");
    return true;
}

void chip_explain_fault(const World *world, const Thing *housing, Text *text) {
    const Chip *chip = chip_of(housing);
    const Statement *statement = &chip->program->statements.items[chip->line];
    const Operand *operands = operands_of(chip->program, statement);
    append_line_number(text, chip->line);
    text_printf(text, ": %s in `", fault_name(chip->fault));
    program_quote_line(chip->program, chip->line, text);
    text_printf(text, "`: ");
    for (unsigned i = 0; i < statement->operand_count; i++)
        if (explain_operand(world, housing, &operands[i], text)) return;
    for (unsigned i = 0; statement->operation >= DO_unreadable && i < statement->operand_count; i++)
        if (explain_device(world, housing, statement, &operands[i], text)) return;
    text_printf(text, "%s",
                statement->operation == DO_read_slot ? fault_meaning(FAULT_IncorrectLogicSlotType)
                                                     : fault_meaning(chip->fault));
}

static bool is_on_a_pin(const World *world, const Chip *chip, const Thing *device) {
    for (unsigned pin = 0; pin < PIN_COUNT; pin++)
        if (thing_of(&world->things, chip->pins[pin]) == device) return true;
    return false;
}

static bool may_reach(const World *world, const Thing *housing, const Operand *operand, const Thing *device) {
    const Chip *chip = chip_of(housing);
    unsigned binding = operand->form == FORM_PIN ? BOUND_PIN + operand->index : UNBOUND;
    if (operand->alias != NO_ID)
        binding = chip->aliases[operand->alias] ? chip->aliases[operand->alias]
                                                : chip->program->aliases.items[operand->alias].usual;
    if (binding < BOUND_PIN && operand->form == FORM_PIN_IN_REGISTER) return is_on_a_pin(world, chip, device);
    if (binding < BOUND_PIN) return operand_may_be(chip->program, operand, (double)device->reference_id);
    if (binding == BOUND_PIN + PIN_DB) return type_holds_chip(device->type) && chip_of(device) == chip;
    return thing_of(&world->things, chip->pins[binding - BOUND_PIN]) == device;
}

bool chip_may_write(const World *world, const Thing *housing, const Thing *device, Field field, bool zero) {
    const Program *program = chip_of(housing)->program;
    for (uint32_t line = 0; line < program->statements.count; line++) {
        const Statement *statement = &program->statements.items[line];
        const Operand *operands = operands_of(program, statement);
        if (!statement_writes(statement) || !operand_may_be(program, written_field(program, statement), field))
            continue;
        if (zero && !operand_may_be(program, written_field(program, statement) + 1, 0)) continue;
        if (statement->operation == DO_write) {
            if (may_reach(world, housing, operands, device)) return true;
        } else if (operand_may_be(program, operands, device->prefab_hash) &&
                   (operands[1].role == ROLE_FIELD || operand_may_be(program, operands + 1, device->name_hash))) {
            return true;
        }
    }
    return false;
}
