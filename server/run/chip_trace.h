// --trace-chip: each line that one chip runs, on stdout or as rows for --json.
#pragma once

#include "common/ic10/traced_line.h"
#include "server/worldfile/world_file.h"

#include <jansson.h>

typedef struct {
    const char *name; // NULL traces nothing
    json_t *rows;     // NULL to print the lines
    ChipTracer tracer;
} ChipTrace;

// Fails unless the name is of a thing that holds a chip, or of one that an event will spawn.
bool chip_trace_check(const char *name, const WorldFile *file, Error *error);

// Call before each tick, as the thing may have been spawned since. `trace` must not move until the last has run.
void chip_trace_attach(ChipTrace *trace, const World *world);
