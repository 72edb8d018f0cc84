// The fields that read an atmosphere, such as Pressure and RatioOxygenOutput.
#pragma once

#include "common/world/world.h"

static inline bool type_offers_reading(const ThingType *type, Field field) {
    const FieldInfo *info = &field_table[field];
    return info->reading != READING_NONE && type->readings[info->port].is_offered;
}

// The atmosphere that a thing last read, so that reading all of its fields samples each one once.
typedef struct {
    int ending; // of the field; -1 before the first
    AtmosphereId id;
    bool has_sample;
    Sample sample;
} Gauge;

// Leaves the sample unset, as clearing it would cost more than most readings.
static inline void gauge_reset(Gauge *gauge) { gauge->ending = -1; }

double gauge_read(const World *world, const Thing *thing, Field field, Gauge *gauge);

// These two serve as Member.read. The volume is that of the atmosphere whose readings have no ending.
double thing_take_reading(const World *world, const Thing *thing, Field field);
double thing_read_volume(const World *world, const Thing *thing, Field field);
#define VOLUME_FIELD COMPUTED_FIELD(Volume, thing_read_volume)
