// The game checks an operand only when its line runs. These warnings say beforehand where its quirks would bite.
#pragma once

#include "common/ic10/compiler.h"

void warn_of_oddity(Compiler *compiler, const char *word, Literal literal);
void warn_of_statement(Compiler *compiler, const Statement *statement);
