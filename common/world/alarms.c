#include "common/world/alarms.h"

#include "common/world/world.h"

const char *const alarm_code_names[ALARM_CODE_COUNT] = {
#define X(constant, code, cleared) code,
    ALARM_CODES(X)
#undef X
};

static const char *const cleared_words[ALARM_CODE_COUNT] = {
#define X(constant, code, cleared) cleared,
    ALARM_CODES(X)
#undef X
};

AlarmCode alarm_code_named(const char *name) {
    AlarmCode code = 0;
    while (code < ALARM_CODE_COUNT && strcmp(alarm_code_names[code], name) != 0) code++;
    return code;
}

Alarm *alarm_find(const World *world, AlarmCode code, Subject subject) {
    const uint32_t position = id_map_get(&world->alarms.positions, alarm_key(code, subject));
    return position == NO_ID ? NULL : &world->alarms.list.items[position];
}

bool alarm_is_new(World *world, AlarmCode code, Subject subject) {
    Alarms *alarms = &world->alarms;
    Alarm *standing = alarm_find(world, code, subject);
    if (standing) {
        standing->calm_surveys = 0;
        return false;
    }
    if (alarms->list.count < MAX_ALARMS) return true;
    if (!alarms->is_full)
        notice_add(world, "too_many_alarms", subject_of(SUBJECT_WORLD, 0),
                   "%d alarms stand, which is the most; troubles that begin before some clear may go untold",
                   MAX_ALARMS);
    alarms->is_full = true;
    return false;
}

void alarms_list(Alarms *alarms, Alarm alarm) {
    assert(alarms->list.count < MAX_ALARMS);
    id_map_put(&alarms->positions, alarm_key(alarm.code, alarm.subject), alarms->list.count);
    list_push(&alarms->list, alarm);
}

static void tell(World *world, const Alarm *alarm, NoticeState state, const char *text) {
    notice_push(world, (Notice){.code = alarm_code_names[alarm->code],
                                .target = copy_string(alarm->target),
                                .text = copy_string(text),
                                .subject = alarm->subject,
                                .state = state,
                                .alarm_id = alarm->id});
}

Alarm *alarm_raise(World *world, AlarmCode code, Subject subject, const char *format, ...) {
    assert(!alarm_find(world, code, subject));
    Alarms *alarms = &world->alarms;
    va_list arguments;
    va_start(arguments, format);
    const Alarm alarm = {.id = world->notices.last_id + 1,
                         .tick = world->tick,
                         .code = code,
                         .subject = subject,
                         .target = subject_target(world, subject),
                         .text = format_notice(format, arguments)};
    va_end(arguments);
    alarms_list(alarms, alarm);
    alarms->raised_counts[code]++;
    tell(world, &alarm, NOTICE_RAISED, alarm.text);
    return &alarms->list.items[alarms->list.count - 1];
}

void alarm_clear(World *world, Alarm *alarm) {
    if (!alarm) return;
    Alarms *alarms = &world->alarms;
    const bool is_gone = alarm->subject.kind == SUBJECT_THING && !subject_thing(world, alarm->subject);
    Text text = {0};
    text_printf(&text, "cleared: \"%s\" %s", alarm->target, is_gone ? "is gone" : cleared_words[alarm->code]);
    tell(world, alarm, NOTICE_CLEARED, text.items);
    list_free(&text);

    id_map_remove(&alarms->positions, alarm_key(alarm->code, alarm->subject));
    free(alarm->target);
    free(alarm->text);
    const uint32_t position = (uint32_t)(alarm - alarms->list.items);
    alarms->list.count--;
    *alarm = alarms->list.items[alarms->list.count];
    if (position < alarms->list.count) id_map_put(&alarms->positions, alarm_key(alarm->code, alarm->subject), position);
    if (alarms->list.count <= MAX_ALARMS / 2) alarms->is_full = false;
}

static int compare_ids(const void *a, const void *b) {
    const Alarm *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

Alarm *alarms_in_order(const Alarms *alarms) {
    Alarm *copies = allocate_zeroed(alarms->list.count + 1, sizeof *copies);
    for (uint32_t i = 0; i < alarms->list.count; i++) copies[i] = alarms->list.items[i];
    qsort(copies, alarms->list.count, sizeof *copies, compare_ids);
    return copies;
}

void alarms_room_regathered(World *world, uint32_t room) {
    RoomWatch *watch = &world->rooms.items[room].watch;
    if (!watch->is_regathered) list_push(&world->alarms.regathered_rooms, room);
    watch->is_regathered = true;
}

void alarms_free(Alarms *alarms) {
    for (uint32_t i = 0; i < alarms->list.count; i++) {
        free(alarms->list.items[i].target);
        free(alarms->list.items[i].text);
    }
    list_free(&alarms->list);
    id_map_free(&alarms->positions);
    list_free(&alarms->regathered_rooms);
}
