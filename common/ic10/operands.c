#include "common/ic10/operands.h"

#include "common/ic10/execution.h"

static unsigned binding_of(const Chip *chip, const Operand *operand) {
    return operand->alias == NO_ID ? UNBOUND : chip->aliases[operand->alias];
}

static Fault follow_hops(const double *registers, const Operand *operand, unsigned *index) {
    *index = operand->index;
    for (uint32_t left = operand->hops; left; left--) {
        const double next = rint(registers[*index]);
        if (!(next >= 0 && next < REGISTER_COUNT)) return FAULT_OutOfRegisterBounds;
        *index = (unsigned)next;
    }
    return FAULT_None;
}

Fault operand_register(const Chip *chip, const double *registers, const Operand *operand, unsigned *index) {
    const unsigned binding = binding_of(chip, operand);
    if (!binds_register(binding))
        return operand->form == FORM_REGISTER ? follow_hops(registers, operand, index) : (Fault)operand->index;
    *index = binding - BOUND_REGISTER;
    return FAULT_None;
}

Fault operand_number(const Chip *chip, const double *registers, const Operand *operand, double *number) {
    const bool aliased = binds_register(binding_of(chip, operand));
    *number = operand->number;
    if (!aliased && operand->form == FORM_NUMBER) return FAULT_None;
    unsigned index = 0;
    const Fault fault = operand_register(chip, registers, operand, &index);
    *number = registers[index];
    if (operand->role == ROLE_VALUE) return fault;
    // The game rounds a register that is named by its number, and truncates one that is named by an alias.
    *number = aliased || role_is_selector(operand->role) ? trunc(*number) : rint(*number);
    return fault;
}

static bool names_pin(const Chip *chip, const Operand *operand) {
    return binding_of(chip, operand) >= BOUND_PIN || operand->form == FORM_PIN || operand->form == FORM_PIN_IN_REGISTER;
}

Fault operand_pin(const Chip *chip, const double *registers, const Operand *operand, unsigned *pin) {
    const unsigned binding = binding_of(chip, operand);
    *pin = binding >= BOUND_PIN ? binding - BOUND_PIN : operand->index;
    if (binding >= BOUND_PIN || operand->form == FORM_PIN) return FAULT_None;
    if (operand->form == FORM_FAULT) return (Fault)operand->index;
    unsigned index;
    const Fault fault = follow_hops(registers, operand, &index);
    if (fault) return fault;
    const double number = rint(registers[index]);
    if (!(number >= 0 && number < PIN_COUNT))
        return operand->role == ROLE_PIN ? FAULT_OutOfDeviceBounds : FAULT_Unknown;
    *pin = (unsigned)number;
    return FAULT_None;
}

Fault operand_thing(const World *world, const Thing *housing, const double *registers, const Operand *operand,
                    Thing **thing, unsigned *pin) {
    const Chip *chip = chip_of(housing);
    const Things *things = &world->things;
    *thing = NULL;
    *pin = NO_ID;
    if (operand->role == ROLE_PIN || (operand->role == ROLE_DEVICE && names_pin(chip, operand))) {
        const Fault fault = operand_pin(chip, registers, operand, pin);
        if (!fault) *thing = thing_of(things, *pin == PIN_DB ? thing_ref(housing) : chip->pins[*pin]);
        return fault;
    }
    double id;
    const Fault fault = operand_number(chip, registers, operand, &id);
    if (!fault && id > 0 && id <= MAX_REFERENCE_ID) *thing = thing_by_reference_id(things, (int64_t)id);
    return fault;
}

static Fault operand_device(const World *world, const Thing *housing, const double *registers, const Operand *operand,
                            Device *device) {
    Thing *thing;
    unsigned pin;
    const Fault fault = operand_thing(world, housing, registers, operand, &thing, &pin);
    if (!thing || !thing_reaches(housing, thing)) return fault;
    *device = operand->network ? (Device){NULL, thing->cable} : (Device){thing, NO_ID};
    return fault;
}

Fault evaluate_operands(const World *world, const Thing *housing, double *registers, const Statement *statement,
                        Arguments *arguments) {
    const Chip *chip = chip_of(housing);
    const Operand *operand = operands_of(chip->program, statement), *end = operand + statement->operand_count;
    *arguments = (Arguments){.device.cable = NO_ID};
    Fault fault = FAULT_None;
    for (unsigned index = 0; operand < end && !fault; operand++) {
        switch (operand->role) {
        case ROLE_TARGET: break;
        case ROLE_DESTINATION:
            fault = operand_register(chip, registers, operand, &index);
            arguments->result = &registers[index];
            break;
        case ROLE_DEVICE:
        case ROLE_PIN:
        case ROLE_ID: fault = operand_device(world, housing, registers, operand, &arguments->device); break;
        default: fault = operand_number(chip, registers, operand, &arguments->numbers[arguments->count++]);
        }
    }
    return fault;
}
