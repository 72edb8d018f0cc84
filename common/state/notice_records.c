//     counters:  last id, tick of the first cause, whether one-offs are left out, next alarm to visit, whether full
//     causes:    eight bytes each
//     alarm:     id, tick, code, subject, calm surveys, variant, target, text
//     subject:   kind, index or serial, coordinates
//     rooms:     a byte each: 1 if it was open, plus twice its BestAir
#include "common/state/notice_records.h"

#include "common/state/grid_records.h"

enum { TAG_COUNTERS = 1, TAG_CAUSES, TAG_ALARMS, TAG_ROOMS };
enum { MAX_TARGET_BYTES = 2 * MAX_NAME_BYTES };

static void put_alarm(Bytes *out, const Alarm *alarm) {
    const Subject *subject = &alarm->subject;
    put_whole(out, alarm->id);
    put_whole(out, alarm->tick);
    put_whole(out, alarm->code);
    put_whole(out, subject->kind);
    put_whole(out, subject->kind == SUBJECT_THING ? subject->serial : subject->index);
    put_coord(out, subject->at);
    put_whole(out, alarm->calm_surveys);
    put_whole(out, alarm->variant);
    put_text(out, alarm->target);
    put_text(out, alarm->text);
}

bool put_notices(RecordWriter *writer, uint32_t index) {
    (void)index;
    const World *world = writer->world;
    const Notices *notices = &world->notices;
    Bytes *out = writer->out;
    OpenValue value = member_begin(out, TAG_COUNTERS, SHORT_VALUE);
    put_whole(out, notices->last_id);
    put_whole(out, notices->causes_since_tick);
    put_whole(out, notices->is_withholding);
    put_whole(out, world->alarms.next_visited);
    put_whole(out, world->alarms.is_full);
    value_end(out, value);

    value = member_begin(out, TAG_CAUSES, LONG_VALUE);
    for (uint32_t i = 0; i < notices->causes.count; i++) put_u64(out, notices->causes.items[i]);
    value_end(out, value);

    value = member_begin(out, TAG_ALARMS, LONG_VALUE);
    for (uint32_t i = 0; i < world->alarms.list.count; i++) put_alarm(out, &world->alarms.list.items[i]);
    value_end(out, value);

    value = member_begin(out, TAG_ROOMS, LONG_VALUE);
    for (const Room *room = world->rooms.items; room != world->rooms.items + world->rooms.count; room++)
        put_whole(out, room->watch.was_open + 2U * room->watch.best_air);
    value_end(out, value);
    return true;
}

static bool suits(const World *world, AlarmCode code, Subject subject) {
    const bool is_of_room = code == ALARM_BREACH || code == ALARM_UNBREATHABLE;
    if (is_of_room && subject.kind != SUBJECT_ROOM) return false;
    if ((code == ALARM_SHORT_OF_POWER) != (subject.kind == SUBJECT_CABLE)) return false;
    switch (subject.kind) {
    case SUBJECT_ROOM: return subject.index < world->rooms.count && world->rooms.items[subject.index].count;
    case SUBJECT_PIPE: return subject.index < world->pipes.count;
    case SUBJECT_CABLE: return subject.index < world->cables.count;
    default: return true;
    }
}

static Subject take_subject(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    Subject subject = {.kind = (SubjectKind)take_whole(in, SUBJECT_KIND_COUNT - 1)};
    subject.index = (uint32_t)take_whole(in, UINT32_MAX);
    subject.at.x = (int32_t)take_signed(in, INT32_MIN, INT32_MAX);
    subject.at.y = (int32_t)take_signed(in, INT32_MIN, INT32_MAX);
    subject.at.z = (int32_t)take_signed(in, INT32_MIN, INT32_MAX);
    if (subject.kind != SUBJECT_THING) return subject;
    const ThingRef thing = restorer_find_thing(restorer, subject.index);
    return (Subject){.kind = SUBJECT_THING, .index = thing.index, .serial = thing.serial};
}

static void take_alarm(Restorer *restorer) {
    World *world = restorer->world;
    ByteReader *in = &restorer->in;
    Alarm alarm = {.id = take_whole(in, world->notices.last_id)};
    alarm.tick = take_whole(in, INT64_MAX);
    alarm.code = (AlarmCode)take_whole(in, ALARM_CODE_COUNT - 1);
    alarm.subject = take_subject(restorer);
    alarm.calm_surveys = (uint32_t)take_whole(in, UINT8_MAX);
    alarm.variant = (uint32_t)take_whole(in, UINT32_MAX);
    alarm.target = take_text(in, MAX_TARGET_BYTES);
    alarm.text = take_text(in, MAX_NOTICE_BYTES);
    const bool fits = world->alarms.list.count < MAX_ALARMS && !alarm_find(world, alarm.code, alarm.subject);
    if (reader_require(in, fits && suits(world, alarm.code, alarm.subject), "an alarm is repeated, or about nothing")) {
        alarms_list(&world->alarms, alarm);
    } else {
        free(alarm.target);
        free(alarm.text);
    }
}

void take_notices(Restorer *restorer) {
    World *world = restorer->world;
    Notices *notices = &world->notices;
    ByteReader *in = &restorer->in;
    if (!reader_require(in, !notices->last_id, "a record is repeated")) return;
    restorer_open(restorer, TAG_COUNTERS);
    notices->last_id = take_whole(in, MAX_REFERENCE_ID);
    notices->causes_since_tick = take_whole(in, INT64_MAX);
    notices->is_withholding = take_whole(in, 1);
    world->alarms.next_visited = (uint32_t)take_whole(in, MAX_ALARMS);
    world->alarms.is_full = take_whole(in, 1);

    restorer_open(restorer, TAG_CAUSES);
    while (in->at != in->end && notices->causes.count < MAX_CAUSES) notices_remember_cause(notices, take_u64(in));

    restorer_open(restorer, TAG_ALARMS);
    while (in->at != in->end) take_alarm(restorer);

    restorer_open(restorer, TAG_ROOMS);
    for (uint32_t index = 0; index < world->rooms.count; index++) {
        const uint64_t flags = take_whole(in, 1 + 2 * AIR_HAD_GOOD_TEMPERATURE_TOO);
        world->rooms.items[index].watch.was_open = flags & 1;
        world->rooms.items[index].watch.best_air = (BestAir)(flags / 2);
    }
}
