// --chaos: visitors that misbehave, storms of them joining, rewinds, and kill -9.
#pragma once

#include "client/soak/visitor.h"

enum { MOST_VISITORS = 512 };

struct Chaos {
    LIST(Visitor *) visitors;
    uint64_t chosen;
    uint64_t visits[VISITOR_KIND_COUNT];
    double next_kill_s, next_rewind_s;
    uint64_t earliest_tick; // by which the soak's own devices stood; 0 until they do
    bool server_is_down;
    double down_since_s;
};

void chaos_start(Soak *soak);

// Sends the visitors, rewinds and kills that are due by soak->ran_s. However slow the machine, there is at least one of
// each.
void chaos_beat(Soak *soak);
bool chaos_is_over(const Soak *soak);
void chaos_dismiss_visitors(Soak *soak);
