// What the steps of compiling share.
#pragma once

#include "common/ic10/findings.h"
#include "common/ic10/literals.h"
#include "common/ic10/program.h"

// One word may be a label, a define and an alias at once.
typedef struct {
    uint32_t word;
    uint32_t label_line, define_line, alias; // each NO_ID if it is not that
    double defined;
} Name;

typedef struct {
    Program *program;
    LIST(Name) names;
    IdMap names_by_hash;
    uint32_t line;
} Compiler;

// A colon ends the name. NULL if the script does not have it.
const Name *name_of_word(const Compiler *compiler, const char *word);
Name *name_declare(Compiler *compiler, uint32_t word);

// Works out an operand's form from its role and word, once every name has been declared.
void resolve_operand(Compiler *compiler, Operand *operand);

// Warnings of what would bite when the script runs.
void warn_of_oddity(Compiler *compiler, const char *word, Literal literal);
void warn_of_statement(Compiler *compiler, const Statement *statement);
