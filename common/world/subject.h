// What a notice or an alarm is about, in a form that stays good from tick to tick and across a restore.
#pragma once

#include "common/world/thing.h"

// Stored worlds hold these numbers.
typedef enum {
    SUBJECT_WORLD,
    SUBJECT_ROOM,
    SUBJECT_PIPE,
    SUBJECT_CABLE,
    SUBJECT_THING,
    SUBJECT_INDOORS, // each of these two is one subject for all such cells in no named room
    SUBJECT_OUTDOORS,
    SUBJECT_KIND_COUNT
} SubjectKind;

typedef struct {
    SubjectKind kind;
    uint32_t index;  // of the room, network or thing
    uint32_t serial; // of the thing, which may be gone by now
    Coord at;        // a cell in no named room: the one that is named as the target
} Subject;

static inline Subject subject_of(SubjectKind kind, uint32_t index) { return (Subject){.kind = kind, .index = index}; }

static inline Subject subject_of_thing(const Thing *thing) {
    return (Subject){.kind = SUBJECT_THING, .index = thing->index, .serial = thing->serial};
}

Subject subject_of_place(const World *world, Place place); // its room, if it has one
Subject subject_of_end(const World *world, End end);

// Equal for equal subjects, and under 2^40.
static inline uint64_t subject_key(Subject subject) {
    return (uint64_t)subject.kind << 32 | (subject.kind == SUBJECT_THING ? subject.serial : subject.index);
}

Thing *subject_thing(const World *world, Subject subject); // NULL if it is gone, or is no thing

// For the caller to free: hab, thing/12, cell/1/2/3 or world. A thing must still be there.
char *subject_target(const World *world, Subject subject);
