#include "common/commands/schedule.h"

#include "common/tick/tick.h"
#include "common/values/values.h"

void schedule_add(Schedule *schedule, const Event *event) {
    Event kept = *event;
    kept.arguments = value_copy(&event->arguments, &schedule->arena);
    list_push(&schedule->events, kept);
    schedule->queue_is_built = false;
}

void schedule_free(Schedule *schedule) {
    list_free(&schedule->events);
    list_free(&schedule->queue);
    arena_free(&schedule->arena);
    schedule->queue_is_built = false;
}

static bool comes_before(DueEvent a, DueEvent b) { return a.tick != b.tick ? a.tick < b.tick : a.event < b.event; }

static void sift_down(Schedule *schedule, size_t slot) {
    DueEvent *heap = schedule->queue.items;
    const DueEvent moving = heap[slot];
    for (size_t child; (child = 2 * slot + 1) < schedule->queue.count; slot = child) {
        if (child + 1 < schedule->queue.count && comes_before(heap[child + 1], heap[child])) child++;
        if (!comes_before(heap[child], moving)) break;
        heap[slot] = heap[child];
    }
    heap[slot] = moving;
}

static void build_queue(Schedule *schedule, uint64_t now) {
    schedule->queue.count = 0;
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        uint64_t due = event->tick;
        if (due < now && event->every) due += (now - due + event->every - 1) / event->every * event->every;
        if (due >= now) list_push(&schedule->queue, (DueEvent){due, i});
    }
    for (size_t slot = schedule->queue.count / 2; slot-- > 0;) sift_down(schedule, slot);
    schedule->queue_is_built = true;
}

static void notice_refusal(World *world, uint32_t index, const Event *event, const Error *error) {
    if (!notice_is_new(world, "event_refused", index)) return;
    notice_add(world, "event_refused", subject_of(SUBJECT_WORLD, 0), "the event \"%s\" on line %u was refused: %s",
               event->command->name, event->line, error->message);
}

uint32_t schedule_apply(Schedule *schedule, World *world, RefusalHandler *refused, void *context) {
    if (!schedule->queue_is_built || schedule->queue_tick != world->tick) build_queue(schedule, world->tick);
    schedule->queue_tick = world->tick + 1;
    uint32_t due = 0;
    for (; schedule->queue.count && schedule->queue.items[0].tick == world->tick; due++) {
        DueEvent *first = &schedule->queue.items[0];
        const Event *event = &schedule->events.items[first->event];
        Error error;
        if (!command_apply(world, event->command, &event->arguments, &error)) {
            if (refused)
                refused(context, event, &error);
            else
                notice_refusal(world, first->event, event, &error);
        }
        if (event->every)
            first->tick += event->every;
        else
            *first = schedule->queue.items[--schedule->queue.count];
        sift_down(schedule, 0);
    }
    return due;
}

uint32_t schedule_tick(Schedule *schedule, World *world, RefusalHandler *refused, void *context) {
    game_tick(world);
    return schedule_apply(schedule, world, refused, context);
}
