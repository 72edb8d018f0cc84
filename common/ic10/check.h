// Checking a script's text without running it.
#pragma once

#include "common/base/text.h"
#include "common/world/thing_type.h"

enum { MAX_SCRIPT_WARNINGS = 100 };

typedef struct {
    uint32_t line;    // from 0, as in the game; a text editor shows one more
    const char *code; // static text: an error's is the game's name for it, a warning's a word such as "editor_cuts"
    char *text;       // safe to print; begins with the line, as in "line 5 (counting from 0): "
} Finding;

typedef struct {
    Finding error;          // its code is NULL if the script loads
    LIST(Finding) warnings; // in order of line
    uint32_t line_count;
} ScriptReport;

// Takes the bytes as they were saved, with any byte-order mark and line ends. True if the script loads.
bool script_check(const TypeTable *types, const char *bytes, size_t length, ScriptReport *report);
void script_report_free(ScriptReport *report);
