#include "common/ic10/findings.h"

#include "common/things/write_notices.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 0))) static char *describe(uint32_t line, const char *kind, const char *format,
                                                            va_list arguments) {
    char message[400];
    vsnprintf(message, sizeof message, format, arguments);
    Text text = {0};
    append_line_number(&text, line);
    text_printf(&text, ": %s%s", kind, *kind ? ": " : "");
    text_append_printable(&text, message);
    return text.items;
}

bool report_error(ScriptReport *report, uint32_t line, Fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report->error = (Finding){line, fault_name(fault), describe(line, fault_name(fault), format, arguments)};
    va_end(arguments);
    return false;
}

void report_warning(ScriptReport *report, uint32_t line, const char *code, const char *format, ...) {
    if (report_is_full(report)) return;
    va_list arguments;
    va_start(arguments, format);
    const Finding finding = {line, code, describe(line, "", format, arguments)};
    va_end(arguments);
    list_push(&report->warnings, finding);
    Finding *place = report->warnings.items + report->warnings.count - 1;
    for (; place > report->warnings.items && place[-1].line > line; place--) *place = place[-1];
    *place = finding;
}

void script_report_free(ScriptReport *report) {
    free(report->error.text);
    for (uint32_t i = 0; i < report->warnings.count; i++) free(report->warnings.items[i].text);
    list_free(&report->warnings);
    *report = (ScriptReport){0};
}
