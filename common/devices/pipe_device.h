// What the devices that move gas between pipe networks share.
#pragma once

#include "common/devices/device.h"

#define MOST_PIPE_PRESSURE_KPA 60795.0
#define WHOLE_PERCENT 100.0
#define STROKE_VOLUME_L 10.0 // what a pump of any kind draws from its input in one tick

// The struct of a device whose only state is its Setting.
typedef struct {
    double setting;
} PipeDevice;

static inline double pipe_device_setting(const Thing *device) { return THING_STATE(PipeDevice, device)->setting; }

// As Member.read: the upper limit of Setting for Maximum, and Setting's share of it for Ratio.
double read_setting_range(const World *world, const Thing *device, Field field);

#define SETTING_FIELDS(Struct, most_setting, ...)                                                                      \
    WRITABLE_FIELD(Setting, Struct, setting, 0, most_setting, __VA_ARGS__),                                            \
        COMPUTED_FIELD(Maximum, read_setting_range), COMPUTED_FIELD(Ratio, read_setting_range)
#define PIPE_DEVICE_MEMBERS(most_setting, ...) ON_FIELD, SETTING_FIELDS(PipeDevice, most_setting, __VA_ARGS__)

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

// What a filtration unit or a combustor draws: more, the further its input's pressure leads `against_kpa`.
double boosted_stroke_moles(const Side *in, double against_kpa);

double mean_temperature_k(const World *world, End a, End b); // by moles; 0 if both are empty
