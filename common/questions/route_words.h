// Traced routes as targets for programs, and as lines for people.
#pragma once

#include "common/questions/answer.h"
#include "common/questions/routes.h"

typedef struct {
    World *world;
    Holder target;
    Measure measure;
    double target_k;
    double change; // in the measure
    TracedRoutes traced;
} Routing;

void name_routes(const Routing *routing, Arena *arena, Why *why);

// Appends a line for each of the largest routes, each after a newline.
void append_route_lines(const Routing *routing, Text *text);

// Appends `lead` and the line of the largest route that goes the way of the change. False, with nothing appended, if
// none is worth telling.
bool append_main_route(const Routing *routing, const char *lead, Text *text);

bool has_route_to_tell(const Routing *routing);
bool trades_species(const Routing *routing); // whether any crosses its boundary, if only in exchange for another
