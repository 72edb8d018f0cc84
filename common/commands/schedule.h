// A world's events. What is due follows from the tick alone, so saving a schedule means saving `events`.
#pragma once

#include "common/base/arena.h"
#include "common/commands/commands.h"

#define MAX_TICK ((1LL << 53) - 1)

typedef struct {
    uint64_t tick, every; // `every` is 0 for an event that happens once
    const Command *command;
    Value arguments; // a VALUE_LIST
    uint32_t line;   // in the world file; 0 if unknown
} Event;

typedef struct {
    uint64_t tick;
    uint32_t event;
} DueEvent;

// All zeros is empty.
typedef struct {
    LIST(Event) events; // in the order in which those of one tick apply
    Arena arena;
    // Worked out from the events: a heap of the next time that each is due, from `queue_tick` on.
    LIST(DueEvent) queue;
    uint64_t queue_tick;
    bool queue_is_built;
} Schedule;

void schedule_add(Schedule *schedule, const Event *event); // copies the arguments
void schedule_free(Schedule *schedule);

typedef void RefusalHandler(void *context, const Event *event, const Error *error);

// Applies the events of world->tick. Call it once for a world that was just loaded from its file, and not for one
// that was restored, whose events are already applied. A tick with nothing due takes constant time.
//
// A refused event goes to `refused`; if that is NULL it becomes the notice "event_refused", once for each event.
// Returns how many events were due.
uint32_t schedule_apply(Schedule *schedule, World *world, RefusalHandler *refused, void *context);

// One game_tick, then schedule_apply for the tick that it reaches. Serving, replaying, running and checking all
// advance a world by this, so they agree.
uint32_t schedule_tick(Schedule *schedule, World *world, RefusalHandler *refused, void *context);
