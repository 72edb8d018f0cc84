// What loading or checking a script has found: at most one error, and some warnings.
#pragma once

#include "common/base/text.h"
#include "common/ic10/faults.h"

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

void script_report_free(ScriptReport *report);

// These add to a report. A message may quote the script: it is made safe to print here.
// report_error always returns false, as loading stops at the first error.
__attribute__((format(printf, 4, 5))) bool report_error(ScriptReport *report, uint32_t line, Fault fault,
                                                        const char *format, ...);
__attribute__((format(printf, 4, 5))) void report_warning(ScriptReport *report, uint32_t line, const char *code,
                                                          const char *format, ...);

static inline bool report_is_full(const ScriptReport *report) { return report->warnings.count >= MAX_SCRIPT_WARNINGS; }

// Appends "line 5 (counting from 0)".
