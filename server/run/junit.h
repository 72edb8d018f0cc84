// --junit: a test suite for each world, and a test case for each expectation.
#pragma once

#include "server/run/verdicts.h"

#include <stdio.h>

FILE *junit_open(const char *path, Error *error); // NULL on failure
void junit_add_run(FILE *junit, const char *path, const Verdicts *verdicts, double seconds);
void junit_add_bad_input(FILE *junit, const char *path, const Error *error);
bool junit_close(FILE *junit, Error *error);
