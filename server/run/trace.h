// --trace: fields at each tick, as CSV on stdout or as rows for --json. Shared by `run` and `replay`.
#pragma once

#include "common/cli/options.h"
#include "common/things/target.h"

#include <jansson.h>

typedef struct {
    char *path;
    char target[TARGET_TEXT_BYTES];
    Field field;
} TraceColumn;

// All zeros traces nothing.
typedef struct {
    LIST(TraceColumn) columns;
    bool names_world; // a first column tells several worlds apart
    bool has_header;
    Text row;
} Trace;

// Takes every use of the option, each a list of paths with commas between. Ends the process if one is malformed.
Trace trace_from_option(const Arguments *arguments, size_t option);
void trace_free(Trace *trace);

// A field that cannot be read, as of a thing that was removed, is an empty cell or null.
void trace_print_row(Trace *trace, World *world);         // after the header, the first time
json_t *trace_json_row(const Trace *trace, World *world); // {tick, PATH: value, ...}
