// Every line goes through the general path. Its operands are noted before it runs, since it may overwrite them.
#include "common/ic10/tracer.h"

#include "common/ic10/explain.h"
#include "common/ic10/operands.h"
#include "common/ic10/statement.h"
#include "common/things/logic.h"

#include <stdio.h>

// Takes over `name`.
static void note(TracedValues *values, Text name, double value) {
    assert(values->count < MOST_TRACED_VALUES);
    TracedValue *noted = &values->items[values->count];
    snprintf(noted->name, sizeof noted->name, "%s", name.items);
    noted->name[utf8_valid_length(noted->name, strlen(noted->name))] = '\0';
    noted->value = value;
    list_free(&name);
    for (uint32_t i = 0; i < values->count; i++)
        if (strcmp(values->items[i].name, noted->name) == 0) return;
    values->count++;
}

static Text word_name(const char *word) {
    Text name = {0};
    text_append_printable(&name, word);
    return name;
}

static Text stack_name(double address) {
    Text name = {0};
    text_printf(&name, "stack[%d]", to_int32(address));
    return name;
}

static Text device_name(const World *world, Device device) {
    Text name = {0};
    if (device.thing)
        thing_append_target(world, device.thing, &name);
    else
        text_printf(&name, "%s", world->cables.items[device.cable].name);
    return name;
}

static Text field_name(Text owner, double number) {
    const char *field = field_table[field_of_number(number)].name;
    text_printf(&owner, ".%s", field ? field : "None");
    return owner;
}

static Text memory_name(const World *world, Device device, double address) {
    Text name = device_name(world, device);
    text_printf(&name, ".stack[%d]", to_int32(address));
    return name;
}

static Text slot_name(Text owner, double slot, double number) {
    text_printf(&owner, "/slot/%d", to_int32(slot));
    if (number >= 0 && number < SLOT_FIELD_COUNT)
        text_printf(&owner, ".%s", field_table[field_of_slot_field[(int)number]].name);
    return owner;
}

static void note_operands(const Execution *execution, const Statement *statement, TracedValues *read) {
    const Chip *chip = execution->chip;
    for (unsigned i = 0; i < statement->operand_count && statement->operation != DO_alias; i++) {
        const Operand *operand = operands_of(chip->program, statement) + i;
        const bool is_aliased = operand->alias != NO_ID && binds_register(chip->aliases[operand->alias]);
        double value = 0;
        if (operand->role == ROLE_DESTINATION || !(is_aliased || operand->form == FORM_REGISTER)) continue;
        if (!operand_number(chip, execution->registers, operand, &value))
            note(read, word_name(operand_word(chip->program, operand)), value);
    }
}

// A device may cut what it is given, so this asks what it now holds.
static double written_value(const World *world, const Arguments *arguments) {
    double value = arguments->numbers[1];
    if (arguments->device.thing)
        thing_read(world, arguments->device.thing, field_of_number(arguments->numbers[0]), &value);
    return value;
}

// What a line that ran without a fault took from, or put in, the stack and devices.
static void note_transfer(const Execution *execution, const Statement *statement, const Arguments *arguments,
                          double sp_before, TracedLine *traced) {
    const World *world = execution->world;
    const Device device = arguments->device;
    const double *numbers = arguments->numbers;
    const double *from_end = numbers + arguments->count; // a batch may begin with a name's hash, or not
    const double result = arguments->result ? *arguments->result : 0;
    TracedValues *read = &traced->read, *wrote = &traced->wrote;
    switch (statement->operation) {
    case DO_push: note(wrote, stack_name(rint(sp_before)), numbers[0]); break;
    case DO_poke: note(wrote, stack_name(numbers[0]), numbers[1]); break;
    case DO_pop:
    case DO_peek: note(read, stack_name(rint(sp_before) - 1), result); break;
    case DO_get: note(read, memory_name(world, device, numbers[0]), result); break;
    case DO_put: note(wrote, memory_name(world, device, numbers[0]), numbers[1]); break;
    case DO_read: note(read, field_name(device_name(world, device), numbers[0]), result); break;
    case DO_write:
        note(wrote, field_name(device_name(world, device), numbers[0]), written_value(world, arguments));
        break;
    case DO_read_slot: note(read, slot_name(device_name(world, device), numbers[0], numbers[1]), result); break;
    case DO_write_slot: note(wrote, slot_name(device_name(world, device), numbers[0], numbers[1]), numbers[2]); break;
    case DO_read_batch: note(read, field_name(word_name("batch"), from_end[-2]), result); break;
    case DO_write_batch: note(wrote, field_name(word_name("batch"), from_end[-2]), from_end[-1]); break;
    case DO_read_slots: note(read, slot_name(word_name("batch"), from_end[-3], from_end[-2]), result); break;
    case DO_write_slots: note(wrote, slot_name(word_name("batch"), from_end[-3], from_end[-2]), from_end[-1]); break;
    default: break;
    }
}

static void note_registers(const Execution *execution, const Statement *statement, const Arguments *arguments,
                           TracedLine *traced) {
    const Program *program = execution->chip->program;
    const double *registers = execution->registers;
    if (arguments->result)
        note(&traced->wrote, word_name(operand_word(program, operands_of(program, statement))), *arguments->result);
    if (statement->operation == DO_push || statement->operation == DO_pop)
        note(&traced->wrote, word_name("sp"), registers[REGISTER_SP]);
    if (statement->jump == JUMP_LINK && registers[REGISTER_RA] == traced->line + 1 && traced->jumps_to != NO_ID)
        note(&traced->wrote, word_name("ra"), registers[REGISTER_RA]);
}

// Returns whether the chip goes on in this tick.
static bool trace_line(Execution *execution, const ChipTracer *tracer) {
    const Chip *chip = execution->chip;
    const Statement *statement = &chip->program->statements.items[chip->line];
    const double sp_before = execution->registers[REGISTER_SP];
    TracedLine traced = {.tick = execution->world->tick + 1, .line = chip->line, .jumps_to = NO_ID};
    note_operands(execution, statement, &traced.read);
    Arguments arguments = {0};
    const bool has_arguments =
        statement->operation != DO_alias &&
        !evaluate_operands(execution->world, execution->housing, execution->registers, statement, &arguments);

    const bool goes_on = run_statement(execution);

    if (chip->fault) traced.error = fault_name(chip->fault);
    if (!chip->fault && statement->jump != JUMP_NONE && chip->line != traced.line + 1) traced.jumps_to = chip->line;
    if (!chip->fault && has_arguments) {
        note_transfer(execution, statement, &arguments, sp_before, &traced);
        note_registers(execution, statement, &arguments, &traced);
    }
    Text code = {0};
    program_quote_line(chip->program, traced.line, &code);
    traced.code = code.items ? code.items : "";
    tracer->take_line(tracer->context, &traced);
    list_free(&code);
    return goes_on;
}

void tracer_run_lines(Execution *execution, int budget, ChipWatch *watch) {
    const Chip *chip = execution->chip;
    for (; budget > 0 && chip->line < chip->program->statements.count; budget--) {
        watch->lines[watch->line_count++] = chip->line;
        if (!trace_line(execution, watch->tracer)) return;
    }
}
