// What `why` calls things, faces and holders, and how it writes numbers.
#pragma once

#include "common/world/world.h"

// Each appends the target to `target`, and a phrase for people to `phrase` unless that is NULL.
void describe_holder(const World *world, Holder described, Text *target, Text *phrase);
void describe_via(const World *world, Holder room, Via via, Text *target, Text *phrase);
void describe_thing(const World *world, const Thing *thing, Text *target, Text *phrase);

void append_spaced(Text *text, const char *name); // with a space for each underscore

// No exponents: a figure has three digits that matter, and a rate has two and no sign.
void append_figure(Text *text, double number);
void append_rate(Text *text, double per_s, const char *unit);
void append_temperature(Text *text, double temperature_k);
void append_duration(Text *text, double seconds);
