// Why a room, a pipe network or a vessel is changing.
#pragma once

#include "common/questions/answer.h"
#include "common/questions/trend.h"

void why_holder(Answer *answer, Holder which);

const char *holder_kind_word(Holder which); // room, pipe or vessel

// Appends such as "losing 1.20 mol a tick (0.3 kPa/s): " and then the largest route.
void append_change_and_route(World *world, Holder which, const Trend *trend, Measure measure, Text *text);
