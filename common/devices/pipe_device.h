// What the devices that move gas between pipe networks share.
#pragma once

#include "common/devices/device.h"

#define MOST_PIPE_PRESSURE_KPA 60795.0
#define STROKE_VOLUME_L 10.0 // what a pump of any kind draws from its input in one tick

#define PIPE_DEVICE_FIELDS(most_setting)                                                                               \
    (const FieldRule[]) {                                                                                              \
        {FIELD_On, WRITE_WHOLE, 0, 1}, {FIELD_Setting, WRITE_REAL, 0, most_setting}, {.field = FIELD_Maximum},         \
            {.field = FIELD_Ratio}, {                                                                                  \
            0                                                                                                          \
        }                                                                                                              \
    }

// An end as a device finds it at the start of its tick.
typedef struct {
    End end;
    double pressure_kpa, temperature_k, gas_l;
} Side;

// Both are false if it is absent.
bool side_of_end(const World *world, End end, Side *side);
bool side_of_port(const World *world, const Thing *device, Port port, Side *side);

// The ideal gas law. Nothing at a temperature of 0, which is how an empty atmosphere reads.
static inline double moles_for(double pressure_kpa, double volume_l, double temperature_k) {
    return temperature_k > 0 ? pressure_kpa * volume_l / (GAS_CONSTANT * temperature_k) : 0;
}

// What would bring both sides to one pressure, at the input's temperature.
static inline double levelling_moles(const Side *in, const Side *out) {
    return moles_for(in->pressure_kpa - out->pressure_kpa, 1 / (1 / in->gas_l + 1 / out->gas_l), in->temperature_k);
}
