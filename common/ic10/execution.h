// What the parts of the general path (statement.h) share while a chip runs.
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

static inline bool device_is_present(Device device) { return device.thing || device.cable != NO_ID; }

// FIELD_None for a number that is no LogicType.
static inline Field field_of_number(double number) {
    return number >= 0 && number < LOGIC_TYPE_COUNT ? (Field)number : FIELD_None;
}
