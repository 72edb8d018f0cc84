// The alarms that stand: at most one for each code and subject.
//
// The rule that meets a trouble raises its alarm, so a world without trouble pays nothing. Clearing is the job of
// common/alarms/survey.h. Alarms are saved but not hashed, and never change the simulation.
#pragma once

#include "common/world/notices.h"

enum { MAX_ALARMS = 4096 };

// X(constant, code, what its clearing says of the target). Stored worlds hold these numbers, so new rows go at the end.
#define ALARM_CODES(X)                                                                                                 \
    X(BREACH, "breach", "is sealed again")                                                                             \
    X(OVERPRESSURE, "overpressure", "is no longer strained by pressure")                                               \
    X(LIQUID_IN_PIPE, "liquid_in_pipe", "is no longer harmed by liquid")                                               \
    X(FROZEN_PIPE, "frozen_pipe", "is no longer harmed by frost")                                                      \
    X(BURST, "burst", "has no burst part any more")                                                                    \
    X(FIRE, "fire", "has stopped burning")                                                                             \
    X(UNBREATHABLE, "unbreathable", "is breathable again")                                                             \
    X(SHORT_OF_POWER, "short_of_power", "is no longer short of power")                                                 \
    X(CHIP_ERROR, "chip_error", "no longer raises that error")                                                         \
    X(CHIP_SPINNING, "chip_spinning", "no longer spins")

typedef enum {
#define X(constant, code, cleared) ALARM_##constant,
    ALARM_CODES(X)
#undef X
        ALARM_CODE_COUNT
} AlarmCode;

extern const char *const alarm_code_names[ALARM_CODE_COUNT];
AlarmCode alarm_code_named(const char *name); // ALARM_CODE_COUNT for none

typedef struct {
    uint64_t id, tick; // of the notice that raised it
    AlarmCode code;
    Subject subject;
    char *target, *text;
    uint32_t calm_surveys; // in a row, that have found its trouble gone
    uint32_t variant;      // for its rule, to tell one trouble from the next
} Alarm;

// The best that a room's air has been. Stored worlds hold these numbers.
typedef enum { AIR_NEVER_BREATHABLE, AIR_HAD_GOOD_GASES, AIR_HAD_GOOD_TEMPERATURE_TOO } BestAir;

// What the alarms of one room remember.
typedef struct {
    BestAir best_air; // these two are saved
    bool was_open;
    bool is_regathered;             // it is in Alarms.regathered_rooms
    bool is_airlock, is_greenhouse; // see alarms/room_roles.h
} RoomWatch;

#define ROOM_ROLE_TRAITS (TRAIT(DOOR) | TRAIT(VENT) | TRAIT(CONSOLE) | TRAIT(LIVING)) // of the things that decide those

typedef struct {
    LIST(Alarm) list;      // in no set order
    uint32_t next_visited; // where in the list the next survey begins
    bool is_full;          // and a notice has said so

    // None of these is saved.
    IdMap positions;
    IdList regathered_rooms; // those whose zones have changed since step 2 last ended
    bool roles_are_current;
    uint64_t raised_counts[ALARM_CODE_COUNT];
} Alarms;

static inline uint64_t alarm_key(AlarmCode code, Subject subject) {
    return (uint64_t)code << 40 | subject_key(subject);
}

// Says that the trouble is there now, which keeps a standing alarm from clearing. If it returns true, call alarm_raise.
bool alarm_is_new(World *world, AlarmCode code, Subject subject);
__attribute__((format(printf, 4, 5))) Alarm *alarm_raise(World *world, AlarmCode code, Subject subject,
                                                         const char *format, ...);

// NULL for none. An Alarm moves when any is raised or cleared.
Alarm *alarm_find(const World *world, AlarmCode code, Subject subject);
void alarm_clear(World *world, Alarm *alarm); // does nothing for NULL

// Copies of them all, oldest first, which borrow their texts. The caller frees the array.
Alarm *alarms_in_order(const Alarms *alarms);

void alarms_list(Alarms *alarms, Alarm alarm);            // with no notice, for restoring; it takes over the texts
void alarms_room_regathered(World *world, uint32_t room); // it may have been opened to the outdoors, or sealed
void alarms_free(Alarms *alarms);
