// Running a base untouched, and gathering what a player should hear of it.
#pragma once

#include "common/alarms/air.h"
#include "server/worldfile/world_file.h"

enum {
    MAX_FORECAST_ALARMS = 10000,
    MAX_EXPLAINED_ALARMS = 200, // each costs a walk over the world
};
#define NEVER UINT64_MAX

// Each text may be NULL, but for the first two.
typedef struct {
    const char *target, *text;
    const char *cause;  // from `why`
    const char *place;  // how to find the target in the game
    const char *unsure; // a caveat of the import that names the target
} Account;

typedef struct {
    Account account;
    const char *summary; // shorter than its text, for the screen; NULL if that will do
    AlarmCode code;
    uint64_t tick, cleared_tick; // counted from the start of the forecast
    bool is_repeat;              // of an earlier one with the same code and target,
    uint32_t repeats;            // which counts them here
} ForecastAlarm;

typedef struct {
    double pressure_kpa;
    Air air;
} RoomReading;

// A large and lasting change that has raised no alarm.
typedef struct {
    Account account;
    Subject subject;
    double size; // 1 is the least that is worth telling
} Drift;

typedef struct {
    WorldFile *file;
    uint64_t ticks;
    uint32_t people, peopled_room;
    LIST(ForecastAlarm) alarms; // in order of time
    uint64_t alarms_left_out;
    RoomReading *rooms_now, *rooms_at_end;
    LIST(Drift) drifts; // rooms first, and then the largest first
    LIST(const char *) caveats;
    Arena arena; // every text
} Forecast;

static inline const char *forecast_keep(Forecast *forecast, Text *text) {
    const char *kept = text->count ? arena_copy_string(&forecast->arena, text->items, text->count) : NULL;
    list_free(text);
    return kept;
}

static inline uint64_t forecast_ticks_run(const Forecast *forecast) {
    return forecast->file->world->tick - forecast->file->first_tick;
}

// A notice from the loading of an exported world may be dated before its first tick.
static inline uint64_t forecast_tick_of(const Forecast *forecast, const Notice *notice) {
    return notice->tick > forecast->file->first_tick ? notice->tick - forecast->file->first_tick : 0;
}

RoomReading room_reading(World *world, uint32_t room);

// Puts them in the largest room that is breathable, and is no airlock.
bool forecast_add_people(Forecast *forecast, uint32_t count, Error *error);

void forecast_run(Forecast *forecast); // once `file` and `ticks` are set, and the events of tick 0 are applied
void forecast_free(Forecast *forecast);
