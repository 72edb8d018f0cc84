// Troubles that are too slow for an alarm within the forecast: a breathable room that warms, cools, fills, empties or
// loses oxygen, and a store of gas that escapes to the outdoors.
//
// Each is explained when it first passes its mark, since by the end it may have stopped. It counts only if it is past
// that mark at the end too, and its room or network has had no alarm.
#pragma once

#include "server/forecast/forecast.h"

typedef struct DriftWatch DriftWatch;

DriftWatch *drifts_start(Forecast *forecast); // once it has `rooms_now`
void drifts_follow(DriftWatch *watch);        // after each tick
void drifts_finish(DriftWatch *watch);        // fills the forecast's `drifts`, and frees the watch
