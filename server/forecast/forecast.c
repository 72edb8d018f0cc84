#include "server/forecast/forecast.h"

#include "common/alarms/room_roles.h"
#include "common/cli/terminal.h"
#include "common/devices/catalogue.h"
#include "common/things/spawn.h"
#include "common/world/rooms.h"
#include "server/forecast/accounts.h"
#include "server/forecast/drifts.h"
#include "server/threads/thread_pool.h"

RoomReading room_reading(World *world, uint32_t room) {
    const Sample *sample = room_sample(world, room);
    return (RoomReading){sample->pressure_kpa, air_of_sample(sample)};
}

static RoomReading *read_rooms(World *world) {
    RoomReading *readings = allocate_zeroed(world->rooms.count + 1, sizeof *readings);
    for (uint32_t room = 0; room < world->rooms.count; room++) readings[room] = room_reading(world, room);
    return readings;
}

static uint32_t largest_room(World *world, bool (*suits)(Air air)) {
    uint32_t largest = NO_ID;
    double largest_l = 0;
    for (uint32_t room = 0; room < world->rooms.count; room++) {
        const Sample *sample = room_sample(world, room);
        if (sample->volume_l <= largest_l || !suits(air_of_sample(sample))) continue;
        if (room_is_airlock(world, room)) continue;
        largest = room;
        largest_l = sample->volume_l;
    }
    return largest;
}

bool forecast_add_people(Forecast *forecast, uint32_t count, Error *error) {
    if (!count) return true;
    World *world = forecast->file->world;
    forecast->people = count;
    forecast->peopled_room = largest_room(world, air_is_fine);
    if (forecast->peopled_room == NO_ID) forecast->peopled_room = largest_room(world, air_has_fine_gases);
    if (forecast->peopled_room == NO_ID)
        return failure(error, ERROR_BAD_REQUEST,
                       "--people: no room is breathable; leave it out to see each room's air");
    const Room *room = &world->rooms.items[forecast->peopled_room];
    for (uint32_t position = 0, placed = 0; placed < count; position = (position + 1) % room->count) {
        if (!place_can_contain_atmos(&world->grid, room->places[position])) continue;
        ThingSpec spec = thing_spec_default(THING_PERSON);
        spec.at = place_coord(&world->grid, room->places[position]);
        if (!world_spawn(world, &spec, NULL, error)) return false;
        placed++;
    }
    return true;
}

// Where each alarm is in the forecast's list.
typedef struct {
    uint64_t seen_id;
    IdMap by_id;  // of those that stand
    IdMap firsts; // by code and subject
} Positions;

static void add_alarm(Forecast *forecast, Positions *positions, const Notice *notice) {
    if (forecast->alarms.count == MAX_FORECAST_ALARMS) return;
    ForecastAlarm alarm = {
        .code = alarm_code_named(notice->code), .tick = forecast_tick_of(forecast, notice), .cleared_tick = NEVER};
    alarm.account.target = arena_copy_string(&forecast->arena, notice->target, strlen(notice->target));
    alarm.account.text = arena_copy_string(&forecast->arena, notice->text, strlen(notice->text));
    if (forecast->alarms.count < MAX_EXPLAINED_ALARMS) {
        alarm.account.cause = cause_of_alarm(forecast, alarm.code, notice->subject, notice->target);
        account_locate(forecast, notice->subject, &alarm.account);
        alarm.summary = summary_of_alarm(forecast, alarm.code, notice);
    }
    const uint64_t key = alarm_key(alarm.code, notice->subject);
    const uint32_t first = id_map_get(&positions->firsts, key);
    alarm.is_repeat = first != NO_ID;
    if (alarm.is_repeat)
        forecast->alarms.items[first].repeats++;
    else
        id_map_put(&positions->firsts, key, forecast->alarms.count);
    id_map_put(&positions->by_id, notice->id, forecast->alarms.count);
    list_push(&forecast->alarms, alarm);
}

static void take_notices(Forecast *forecast, Positions *positions) {
    const NoticeSpan fresh = notices_take(&forecast->file->world->notices, &positions->seen_id);
    for (uint32_t i = 0; i < fresh.count; i++) {
        const Notice notice = fresh.items[i];
        if (notice.state == NOTICE_RAISED) add_alarm(forecast, positions, &notice);
        if (notice.state != NOTICE_CLEARED) continue;
        const uint32_t position = id_map_get(&positions->by_id, notice.alarm_id);
        if (position != NO_ID) forecast->alarms.items[position].cleared_tick = forecast_tick_of(forecast, &notice);
    }
}

static void gather_caveats(Forecast *forecast) {
    const Notices *notices = &forecast->file->world->notices;
    for (uint32_t i = 0; i < notices->list.count; i++) {
        const char *text = notices->list.items[i].text;
        if (strcmp(notices->list.items[i].code, "caveat") == 0)
            list_push(&forecast->caveats, arena_copy_string(&forecast->arena, text, strlen(text)));
    }
}

void forecast_run(Forecast *forecast) {
    WorldFile *file = forecast->file;
    World *world = file->world;
    gather_caveats(forecast);
    forecast->rooms_now = read_rooms(world);
    DriftWatch *drifts = drifts_start(forecast);
    Positions positions = {0};
    Progress progress = progress_start();
    while (forecast_ticks_run(forecast) < forecast->ticks) {
        progress_show(&progress, (double)forecast_ticks_run(forecast), (double)forecast->ticks,
                      "forecasting: %.0f of %.0f min", (double)forecast_ticks_run(forecast) * TICK_SECONDS / 60,
                      (double)forecast->ticks * TICK_SECONDS / 60);
        world->workers = thread_pool();
        schedule_tick(&file->schedule, world, NULL, NULL);
        take_notices(forecast, &positions);
        drifts_follow(drifts);
    }
    progress_clear();
    forecast->rooms_at_end = read_rooms(world);
    drifts_finish(drifts);
    for (AlarmCode code = 0; code < ALARM_CODE_COUNT; code++)
        forecast->alarms_left_out += world->alarms.raised_counts[code];
    forecast->alarms_left_out -= forecast->alarms.count;
    id_map_free(&positions.by_id);
    id_map_free(&positions.firsts);
}

void forecast_free(Forecast *forecast) {
    list_free(&forecast->alarms);
    list_free(&forecast->drifts);
    list_free(&forecast->caveats);
    free(forecast->rooms_now);
    free(forecast->rooms_at_end);
    arena_free(&forecast->arena);
}
