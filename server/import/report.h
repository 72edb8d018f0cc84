// What an import brought over, left out and guessed. The JSON is the report; the text is a view of it.
#pragma once

#include "server/import/base.h"

#include <jansson.h>
#include <stdio.h>

json_t *report_of(const Base *base);
void report_print(json_t *report, FILE *stream);
