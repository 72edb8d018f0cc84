// Evaluating operands as a line runs.
#pragma once

#include "common/ic10/execution.h"

// These only read the chip, so they serve explanations too.
Fault operand_register(const Chip *chip, const double *registers, const Operand *operand, unsigned *index);
Fault operand_number(const Chip *chip, const double *registers, const Operand *operand, double *number);
Fault operand_pin(const Chip *chip, const double *registers, const Operand *operand, unsigned *pin);

// The thing that an operand names, on the housing's network or not. `pin` is NO_ID if it names one by its id.
Fault operand_thing(const World *world, const Thing *housing, const double *registers, const Operand *operand,
                    Thing **thing, unsigned *pin);
Fault evaluate_operands(const World *world, const Thing *housing, double *registers, const Statement *statement,
                        Arguments *arguments);
