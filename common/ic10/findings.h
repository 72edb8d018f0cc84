// Adding to a script's report. The message may quote the script: it is made safe to print here.
#pragma once

#include "common/ic10/check.h"
#include "common/ic10/faults.h"

// Always false, as loading stops at the first error.
__attribute__((format(printf, 4, 5))) bool report_error(ScriptReport *report, uint32_t line, Fault fault,
                                                        const char *format, ...);
__attribute__((format(printf, 4, 5))) void report_warning(ScriptReport *report, uint32_t line, const char *code,
                                                          const char *format, ...);

static inline bool report_is_full(const ScriptReport *report) { return report->warnings.count >= MAX_SCRIPT_WARNINGS; }

// Appends "line 5 (counting from 0)".
