// How a run is told: to people, and as JSON.
#pragma once

#include "common/questions/why.h"
#include "server/run/verdicts.h"

#include <jansson.h>
#include <stdio.h>

void print_why(FILE *stream, const Why *why);

// Prints those past the first `*seen` on stderr, and counts them as seen.
void print_new_notices(const char *path, const World *world, uint64_t *seen_id);

// Each failure, then one line for the whole run.
void print_run(FILE *stream, const char *path, const Verdicts *verdicts);
json_t *json_of_run(const char *path, const Verdicts *verdicts);
