// Looking up an operand's word. Each role searches the script's names, the registers and the literals in its own order.
#pragma once

#include "common/ic10/compiler.h"

// A colon ends the name. NULL if the script does not have it.
const Name *name_of_word(const Compiler *compiler, const char *word);
Name *name_declare(Compiler *compiler, uint32_t word);

// Works out an operand's form from its role and word, once every name has been declared.
void resolve_operand(Compiler *compiler, Operand *operand);
