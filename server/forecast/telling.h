// A forecast as people read it, and as JSON.
#pragma once

#include "server/forecast/forecast.h"

#include <jansson.h>

void print_forecast(const Forecast *forecast, bool in_full); // otherwise each part is cut, to fit a screen
json_t *json_of_forecast(const Forecast *forecast, const char *path);
