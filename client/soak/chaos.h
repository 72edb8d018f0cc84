// --chaos: visitors that misbehave, storms of them joining, and kill -9.
#pragma once

#include "client/soak/visitor.h"

enum { MOST_VISITORS = 512 };

struct Chaos {
    LIST(Visitor *) visitors;
    uint64_t chosen;
    uint64_t visits[VISITOR_KIND_COUNT];
    double next_kill_s;
    bool server_is_down;
    double down_since_s;
};

void chaos_start(Soak *soak);

// Sends the visitors and kills that are due by soak->ran_s. However slow the machine, there is at least one kill.
void chaos_beat(Soak *soak);
bool chaos_is_over(const Soak *soak);
void chaos_dismiss_visitors(Soak *soak);
