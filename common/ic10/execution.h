// The general path: running any Statement in any state of the chip.
#pragma once

#include "common/ic10/chip.h"

// One chip's part of one tick.
typedef struct {
    World *world;
    Thing *housing;
    Chip *chip;
    double *registers; // the chip's own are out of date until the execution ends
    uint32_t batch_visits;
} Execution;

// What a device operand leads to: a device, a cable network, or neither if it is missing.
typedef struct {
    Thing *thing;
    uint32_t cable;
} Device;

// A statement's operands, evaluated. A jump's target is not among them.
typedef struct {
    double *result;
    Device device;
    double numbers[MAX_OPERANDS]; // the rest, in order
    unsigned count;
} Arguments;

// These only read the chip, so they serve explanations too.
Fault operand_register(const Chip *chip, const double *registers, const Operand *operand, unsigned *index);
Fault operand_number(const Chip *chip, const double *registers, const Operand *operand, double *number);
Fault operand_pin(const Chip *chip, const double *registers, const Operand *operand, unsigned *pin);

// The thing that an operand names, on the housing's network or not. `pin` is NO_ID if it names one by its id.
Fault operand_thing(const World *world, const Thing *housing, const double *registers, const Operand *operand,
                    Thing **thing, unsigned *pin);
Fault evaluate_operands(const World *world, const Thing *housing, double *registers, const Statement *statement,
                        Arguments *arguments);

static inline bool device_is_present(Device device) { return device.thing || device.cable != NO_ID; }

// FIELD_None for a number that is no LogicType.
static inline Field field_of_number(double number) {
    return number >= 0 && number < LOGIC_TYPE_COUNT ? (Field)number : FIELD_None;
}

Fault test_device(const Execution *execution, Operation operation, const Arguments *arguments, bool *holds);
Fault use_device(Execution *execution, const Statement *statement, const Arguments *arguments);
Fault use_batch(Execution *execution, const Statement *statement, const Arguments *arguments);

// Runs the chip's line and moves it on, or sets its fault. False if that ends the execution.
bool run_statement(Execution *execution);
