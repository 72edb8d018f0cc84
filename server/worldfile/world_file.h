// Loading a world file: the one way in for serve, run and check.
#pragma once

#include "common/commands/schedule.h"

#include <jansson.h>

enum { MAX_WORLD_FILE_BYTES = 1 << 30, MAX_EVENTS = 1 << 20, MAX_EXPECTATIONS = 1 << 20 };

typedef struct {
    const char *path;  // gives the default name and the folder of scripts; if NULL, no file is ever opened
    const char *bytes; // if not NULL, the text, in place of the file's
    size_t length;
    const char *name; // if not NULL, replaces the world's own
    bool finds_slips;
} WorldSource;

#define UNTIL_THE_END UINT64_MAX // as the last tick of an expectation

// See slips.h.
typedef struct {
    const char *code, *text;
    uint32_t line;
    ThingRef while_running; // if this names a thing, it is a slip only once that runs
} Slip;

// A field within bounds.
typedef struct {
    const char *path;   // NULL for no condition
    const char *target; // the path without its field
    Field field;        // FIELD_None for a script's alias
    bool has_is, has_within;
    double is, within; // if has_is
    double min, max;   // infinite when not given
} Condition;

// That an alarm stands, or that none does.
typedef struct {
    bool stands;
    AlarmCode code;     // ALARM_CODE_COUNT for any
    const char *target; // NULL for any
} AlarmCondition;

typedef struct {
    enum { EXPECT_ALWAYS, EXPECT_ONCE } kind; // at every tick of the range, or at some tick of it
    uint64_t first_tick, last_tick;
    Condition wanted, when; // `wanted` has no path if the expectation is about alarms
    AlarmCondition alarm;
    uint32_t line;
} Expectation;

typedef struct {
    World *world; // at tick 0, before that tick's events
    Schedule schedule;
    LIST(Expectation) expectations;
    LIST(Slip) slips;
    uint64_t ticks;      // how long `atmosd run` goes on
    uint64_t first_tick; // 0, except in an export. `ticks` count from it
    // Of the world, its scripts and its events. Comments, layout, the order of keys, `expect` and `ticks` are left out.
    // For a save, it is of the save's own bytes.
    uint64_t digest;
    json_t *import_report; // if the source was a save: what docs/import.md describes. Otherwise NULL
    IdMap spawned_names;   // hashes of the names that events will bring
    Arena arena;           // the texts of expectations and slips
} WorldFile;

// After a failure there is nothing to free; print_error(source->path, error) shows the place and the cause.
bool world_file_load(const WorldSource *source, WorldFile *file, Error *error);

// To keep the world or the schedule, take it and leave zeros in its place.
void world_file_free(WorldFile *file);

// Fails for a path that can be seen, before the first tick, to be misspelt: nothing has or will have that name, or its
// target lacks that field.
bool world_file_check_path(const WorldFile *file, const char *path, Error *error);

bool world_file_may_spawn(const WorldFile *file, const char *name); // whether an event spawns a thing of that name

WorldSource demo_world_source(void); // the built-in demo station
