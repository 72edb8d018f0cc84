// From a script's bytes to the words of each line.
#pragma once

#include "common/ic10/findings.h"
#include "common/ic10/instructions.h"

typedef struct {
    const char *start, *end;
} Span;

// The text without a byte-order mark, or white space at its end.
Span script_body(const char *bytes, size_t length);

// Takes the first line from `rest`. False when nothing is left.
bool take_line(Span *rest, Span *line);

Span line_code(Span line); // without its comment

// Warns of whatever the game's editor would drop if the text were pasted into it.
void check_editor_limits(Span body, ScriptReport *report);

typedef struct {
    uint32_t count;                    // all of them
    uint32_t starts[1 + MAX_OPERANDS]; // of the first few, in the Text that holds them
} LineWords;

// Drops the comment, makes the substitutions, and appends each word with a NUL to `words`. False on a load error.
bool split_line(Span line, uint32_t number, Text *words, LineWords *found, ScriptReport *report);
