#include "common/ic10/instructions.h"

#include <string.h>

const Instruction instruction_table[INSTRUCTION_COUNT] = {
#define INSTRUCTION(mnemonic, roles, operation, jump) {#mnemonic, roles, DO_##operation, JUMP_##jump},
#include "common/ic10/instructions.def"
#undef INSTRUCTION
};

const Instruction *instruction_find(const char *mnemonic) {
    for (const Instruction *row = instruction_table; row < instruction_table + INSTRUCTION_COUNT; row++)
        if (row->mnemonic[0] == mnemonic[0] && !strcmp(row->mnemonic, mnemonic)) return row;
    return NULL;
}
