// What `why` calls the things, faces and holders on a route.
#pragma once

#include "common/world/world.h"

// Each appends the target to `target`, and a phrase for people to `phrase` unless that is NULL.
void describe_holder(const World *world, Holder described, Text *target, Text *phrase);
void describe_via(const World *world, Holder room, Via via, Text *target, Text *phrase);
