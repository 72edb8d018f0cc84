#include "server/run/junit.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static void write_attribute(FILE *junit, const char *name, const char *value) {
    Text printable = {0}; // XML has no way to write most control characters
    text_append_printable(&printable, value);
    fprintf(junit, " %s=\"", name);
    for (const char *at = printable.items; *at; at++) {
        if (strchr("<>&\"", *at)) {
            fprintf(junit, "&#%d;", *at);
        } else if (strncmp(at, "\uFFFE", 3) == 0 || strncmp(at, "\uFFFF", 3) == 0) {
            fputs("\uFFFD", junit);
            at += 2;
        } else {
            fputc(*at, junit);
        }
    }
    fputc('"', junit);
    list_free(&printable);
}

// `result` is the element inside the case: NULL for a pass.
static void write_case(FILE *junit, const char *path, const char *name, uint32_t line, const char *result,
                       const char *message) {
    fputs("    <testcase", junit);
    write_attribute(junit, "classname", path);
    write_attribute(junit, "name", name);
    write_attribute(junit, "file", path);
    if (line) fprintf(junit, " line=\"%u\"", line);
    fputc('>', junit);
    if (result) {
        fprintf(junit, "<%s", result);
        write_attribute(junit, "message", message);
        fputs("/>", junit);
    }
    fputs("</testcase>\n", junit);
}

static void write_verdict(FILE *junit, const char *path, const Verdict *verdict) {
    Text name = {0}, message = {0};
    if (verdict->line) text_printf(&name, "line %u: ", verdict->line);
    if (verdict->expectation)
        append_expectation(&name, verdict->expectation);
    else
        text_printf(&name, "%s", verdict->kind);
    if (verdict->state == VERDICT_FAILED) {
        text_printf(&message, "tick %" PRIu64 ": %s", verdict->tick, verdict->message);
        write_case(junit, path, name.items, verdict->line, "failure", message.items);
    } else {
        write_case(junit, path, name.items, verdict->line, verdict->state == VERDICT_SKIPPED ? "skipped" : NULL,
                   "--ticks ended the run first");
    }
    list_free(&name);
    list_free(&message);
}

FILE *junit_open(const char *path, Error *error) {
    FILE *junit = fopen(path, "we");
    if (junit)
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", junit);
    else
        error_set(error, ERROR_IO, NULL, "cannot write it: %s", strerror(errno));
    return junit;
}

void junit_add_run(FILE *junit, const char *path, const Verdicts *verdicts, double seconds) {
    const uint32_t count = verdicts->list.count;
    fputs("  <testsuite", junit);
    write_attribute(junit, "name", path);
    fprintf(junit, " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\" time=\"%.3f\">\n", count ? count : 1,
            verdicts->failed, verdicts->skipped, seconds);
    for (uint32_t i = 0; i < count; i++) write_verdict(junit, path, &verdicts->list.items[i]);
    if (!count) write_case(junit, path, "runs", 0, NULL, NULL); // CI takes a report with no tests for a failure
    fputs("  </testsuite>\n", junit);
}

void junit_add_bad_input(FILE *junit, const char *path, const Error *error) {
    fputs("  <testsuite", junit);
    write_attribute(junit, "name", path);
    fputs(" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n", junit);
    write_case(junit, path, "loads", error->line, "error", error->message);
    fputs("  </testsuite>\n", junit);
}

bool junit_close(FILE *junit, Error *error) {
    fputs("</testsuites>\n", junit);
    const bool written = !ferror(junit);
    return (fclose(junit) == 0 && written) || failure(error, ERROR_IO, "cannot write it: %s", strerror(errno));
}
