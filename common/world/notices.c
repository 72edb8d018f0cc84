#include "common/world/notices.h"

#include "common/world/world.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

void notices_remember_cause(Notices *notices, uint64_t key) {
    list_push(&notices->causes, key);
    id_map_put(&notices->known_causes, key, 0);
}

// Forgetting at once would let a world with more lasting causes than the limit tell them all again in every tick.
static bool make_room_for_causes(World *world) {
    Notices *notices = &world->notices;
    const uint64_t due_tick = notices->causes_since_tick + CAUSE_SPAN_TICKS;
    if (world->tick < due_tick) {
        if (!notices->is_withholding)
            notice_add(world, "too_many_notices", subject_of(SUBJECT_WORLD, 0),
                       "there have been %d one-off notices, so more are left out until tick %" PRIu64 "; alarms go on",
                       MAX_CAUSES, due_tick);
        notices->is_withholding = true;
        return false;
    }
    notices->causes.count = 0;
    id_map_free(&notices->known_causes);
    notices->causes_since_tick = world->tick;
    notices->is_withholding = false;
    return true;
}

bool notice_is_new(World *world, const char *code, uint64_t cause) {
    Notices *notices = &world->notices;
    const uint64_t key = XXH3_64bits_withSeed(code, strlen(code), cause);
    if (id_map_get(&notices->known_causes, key) != NO_ID) return false;
    if (notices->causes.count >= MAX_CAUSES && !make_room_for_causes(world)) return false;
    notices_remember_cause(notices, key);
    return true;
}

char *format_notice(const char *format, va_list arguments) {
    char text[MAX_NOTICE_BYTES + 1];
    vsnprintf(text, sizeof text, format, arguments);
    text[utf8_valid_length(text, strlen(text))] = '\0';
    return copy_string(text);
}

static void drop_oldest(Notices *notices, uint32_t count) {
    if (!count) return;
    for (uint32_t i = 0; i < count; i++) {
        free(notices->list.items[i].target);
        free(notices->list.items[i].text);
    }
    notices->list.count -= count;
    memmove(notices->list.items, notices->list.items + count, notices->list.count * sizeof(Notice));
}

void notice_push(World *world, Notice notice) {
    Notices *notices = &world->notices;
    if (notices->list.count == 2 * KEPT_NOTICES) drop_oldest(notices, KEPT_NOTICES);
    notices->last_id++;
    notice.id = notices->last_id;
    notice.tick = world->tick;
    list_push(&notices->list, notice);
}

void notice_add(World *world, const char *code, Subject subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_notice(format, arguments);
    va_end(arguments);
    notice_push(world,
                (Notice){.code = code, .target = subject_target(world, subject), .text = text, .subject = subject});
}

NoticeSpan notices_between(const Notices *notices, uint64_t seen_id, uint64_t last_id) {
    assert(last_id <= notices->last_id);
    if (last_id <= seen_id) return (NoticeSpan){0};
    const uint64_t last_dropped_id = notices->last_id - notices->list.count;
    if (last_id <= last_dropped_id) return (NoticeSpan){.missed = last_id - seen_id};
    const uint64_t after_id = seen_id > last_dropped_id ? seen_id : last_dropped_id;
    return (NoticeSpan){notices->list.items + (after_id - last_dropped_id), (uint32_t)(last_id - after_id),
                        after_id - seen_id};
}

NoticeSpan notices_take(const Notices *notices, uint64_t *seen_id) {
    const NoticeSpan span = notices_between(notices, *seen_id, notices->last_id);
    *seen_id = notices->last_id;
    return span;
}

const char *notice_state_word(NoticeState state) {
    return state == NOTICE_RAISED ? "raised" : state == NOTICE_CLEARED ? "cleared" : NULL;
}

void notices_drop_all(Notices *notices) { drop_oldest(notices, notices->list.count); }

void notices_free(Notices *notices) {
    notices_drop_all(notices);
    list_free(&notices->list);
    list_free(&notices->causes);
    id_map_free(&notices->known_causes);
}
