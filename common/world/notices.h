// Things worth telling the user. None changes the simulation or the state's hash.
//
// A notice is either a one-off, given once for each cause, or says that an alarm was raised or cleared (alarms.h).
// The last id and the causes are saved, so that nothing is told twice. The notices themselves are not.
#pragma once

#include "common/world/subject.h"

#include <stdarg.h>

enum {
    KEPT_NOTICES = 4096, // at least the latest this many, and at most twice as many
    MAX_NOTICE_BYTES = 2047,
    MAX_CAUSES = 10000,     // past this they are all forgotten,
    CAUSE_SPAN_TICKS = 7200 // but no more often than this; until then, one-off notices are left out
};

typedef enum { NOTICE_ONE_OFF, NOTICE_RAISED, NOTICE_CLEARED } NoticeState;

typedef struct {
    uint64_t id; // from 1, with no gaps
    uint64_t tick;
    const char *code; // static text, such as "on_is_not_open"
    char *target, *text;
    Subject subject;
    NoticeState state;
    uint64_t alarm_id; // the id of the notice that raised its alarm; 0 for a one-off
} Notice;

typedef struct {
    LIST(Notice) list; // the latest, by rising id
    uint64_t last_id;
    LIST(uint64_t) causes;
    IdMap known_causes;
    uint64_t causes_since_tick;
    bool is_withholding;
} Notices;

// True the first time that `code` meets `cause`, a number that a restore must leave the same. Then call notice_add.
bool notice_is_new(World *world, const char *code, uint64_t cause);
__attribute__((format(printf, 4, 5))) void notice_add(World *world, const char *code, Subject subject,
                                                      const char *format, ...);

// For alarms. The first makes a text, for the caller to free. The second takes over both of the notice's texts, and
// gives it its id and tick.
__attribute__((format(printf, 1, 0))) char *format_notice(const char *format, va_list arguments);
void notice_push(World *world, Notice notice);

void notices_remember_cause(Notices *notices, uint64_t key); // for restoring

typedef struct {
    const Notice *items; // good until the next notice
    uint32_t count;
    uint64_t missed; // those before them that are no longer kept
} NoticeSpan;

// Those with ids above `seen_id`, up to `last_id`. A reader keeps the id of the last one that it has seen.
NoticeSpan notices_between(const Notices *notices, uint64_t seen_id, uint64_t last_id);
NoticeSpan notices_take(const Notices *notices, uint64_t *seen_id); // all the new ones, which then count as seen

const char *notice_state_word(NoticeState state); // "raised" or "cleared"; NULL for a one-off

// For a world that has replayed its history, whose notices were all told the first time.
void notices_drop_all(Notices *notices);
void notices_free(Notices *notices);
