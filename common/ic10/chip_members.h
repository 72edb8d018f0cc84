// The rows that a chip adds to the table of its housing: its keys, its saved state and its fields.
#pragma once

#include "common/base/bounds.h"
#include "common/ic10/resume.h"
#include "common/world/thing.h"

extern const MemberHooks chip_source_hooks, chip_state_hooks, chip_pin_hooks;
extern const KeyList pin_keys;

double chip_read_field(const World *world, const Thing *housing, Field field);
void chip_write_line_number(World *world, Thing *housing, Field field, double line);

#define LINE_NUMBER_FIELD                                                                                              \
    COMPUTED_FIELD(LineNumber, chip_read_field, .write = chip_write_line_number, .access = WRITE_WHOLE,                \
                   .most = MAX_SCRIPT_BYTES)
#define STACK_SIZE_FIELD COMPUTED_FIELD(StackSize, chip_read_field)

#define REGISTER_FIELDS(a, b, c)                                                                                       \
    COMPUTED_FIELD(a, chip_read_field), COMPUTED_FIELD(b, chip_read_field), COMPUTED_FIELD(c, chip_read_field)

// `source` comes before `chip` and `resume`, which make sense only with its script loaded.
#define CHIP_MEMBERS                                                                                                   \
    HOOKED_MEMBER("pins", chip_pin_hooks, .is_key = true, .accepts = type_is_device),                                  \
        HOOKED_MEMBER("source", chip_source_hooks, .is_key = true), HOOKED_MEMBER("chip", chip_state_hooks),           \
        HOOKED_MEMBER("resume", chip_resume_hooks, .is_key = true), REGISTER_FIELDS(r0, r1, r2),                       \
        REGISTER_FIELDS(r3, r4, r5), REGISTER_FIELDS(r6, r7, r8), REGISTER_FIELDS(r9, r10, r11),                       \
        REGISTER_FIELDS(r12, r13, r14), REGISTER_FIELDS(r15, r16, r17)
