// Looking into a chip without running it: why its line fails, and what its script might write.
#pragma once

#include "common/ic10/chip.h"

// False if no line of the housing's script could write that field of that device; or, if asked, write 0 to it.
bool chip_may_write(const World *world, const Thing *housing, const Thing *device, Field field, bool zero);

// Appends the code of a line, without its comment, safe to print.
void program_quote_line(const Program *program, uint32_t number, Text *text);

// Appends the chip's error, its line and its cause.
void chip_explain_fault(const World *world, const Thing *housing, Text *text);
