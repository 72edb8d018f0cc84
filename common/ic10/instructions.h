// The instruction table.
#pragma once

#include "common/ic10/formulas.h"

enum { MAX_OPERANDS = 6 };

// What an operand is for, which decides where its word is looked up.
typedef enum {
    ROLE_DESTINATION = 'r',
    ROLE_VALUE = 'v',
    ROLE_ZERO = '0', // takes no word: `beqz a t` is `beq a 0 t`
    ROLE_INTEGER = 'i',
    ROLE_TARGET = 't',
    ROLE_FIELD = 'L',
    ROLE_SLOT_FIELD = 'S',
    ROLE_BATCH_MODE = 'B',
    ROLE_REAGENT_MODE = 'R',
    ROLE_DEVICE = 'd',
    ROLE_PIN = 'p',
    ROLE_ID = 'n',
    ROLE_NEW_NAME = 'N',
    ROLE_DEFINED = 'x',
    ROLE_ALIASED = 'a', // becomes ROLE_DESTINATION or ROLE_PIN, by its first letter
} OperandRole;

static inline bool role_is_selector(OperandRole role) {
    return role == ROLE_FIELD || role == ROLE_SLOT_FIELD || role == ROLE_BATCH_MODE || role == ROLE_REAGENT_MODE;
}

// Up to DO_always they only compute; from DO_present they reach devices.
typedef enum {
    DO_nothing,
#define X(name, ...) DO_##name,
    FORMULAS(X) BIT_OPERATIONS(X) TESTS(X)
#undef X
        DO_alias,
    DO_yield,
    DO_sleep,
    DO_hcf,
    DO_rand,
    DO_push,
    DO_pop,
    DO_peek,
    DO_poke,
    DO_present,
    DO_missing,
    DO_unreadable,
    DO_unwritable,
    DO_get,
    DO_put,
    DO_clear,
    DO_read,
    DO_write,
    DO_read_slot,
    DO_write_slot,
    DO_read_reagent,
    DO_map_reagent,
    DO_read_batch,
    DO_write_batch,
    DO_read_slots,
    DO_write_slots,
} Operation;

typedef enum { JUMP_NONE, JUMP_ABSOLUTE, JUMP_RELATIVE, JUMP_LINK } Jump;

typedef struct {
    const char *mnemonic, *roles;
    Operation operation;
    Jump jump;
} Instruction;

enum { INSTRUCTION_COUNT = 154 };
extern const Instruction instruction_table[INSTRUCTION_COUNT];

const Instruction *instruction_find(const char *mnemonic); // NULL for none
