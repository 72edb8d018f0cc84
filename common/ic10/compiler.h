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
