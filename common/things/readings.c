#include "common/things/readings.h"

#include <math.h>

#define PRESSURE_STEPS_PER_KPA 1e9
#define READING_WHILE_STOPPED (-1.0)

static AtmosphereId atmosphere_read_by(const World *world, const Thing *thing, Port ending) {
    const ReadingSource source = thing->type->readings[ending];
    assert(source.is_offered);
    if (source.port == PORT_VESSEL) return thing->atmosphere;
    if (source.port == PORT_CELL) return sampled_atmosphere(world, thing_coord(world, thing));
    return end_of_pipe(world, thing->pipes[source.port]).atmosphere;
}

static bool is_stopped(const Thing *thing) { return thing->type->reads_only_while_running && !thing_is_running(thing); }

static const Sample *gauge_sample(const World *world, const Thing *thing, Gauge *gauge) {
    if (gauge->has_sample) return &gauge->sample;
    if (gauge->id == world->planet_atmosphere)
        sample_global_atmosphere(world, thing_coord(world, thing), &gauge->sample); // scaled to the cell's size
    else
        atmosphere_sample(&world->atmospheres, gauge->id, &gauge->sample);
    gauge->has_sample = true;
    return &gauge->sample;
}

double gauge_read(const World *world, const Thing *thing, Field field, Gauge *gauge) {
    const FieldInfo *info = &field_table[field];
    if (is_stopped(thing)) return READING_WHILE_STOPPED;
    if (gauge->ending != info->port) {
        gauge->ending = info->port;
        gauge->id = atmosphere_read_by(world, thing, (Port)info->port);
        gauge->has_sample = false;
    }
    if (gauge->id == NO_ID) return 0;
    const Atmospheres *atmospheres = &world->atmospheres;
    switch (info->reading) {
    case READING_PRESSURE: // rounded, so that a script that waits for exactly a vent's limit sees it
        return nearbyint(gauge_pressure_kpa(world, gauge->id) * PRESSURE_STEPS_PER_KPA) / PRESSURE_STEPS_PER_KPA;
    case READING_TEMPERATURE: return atmosphere_temperature_k(atmospheres, gauge->id);
    default: return sample_reading(gauge_sample(world, thing, gauge), (Reading)info->reading);
    }
}

double thing_take_reading(const World *world, const Thing *thing, Field field) {
    Gauge gauge;
    gauge_reset(&gauge);
    return gauge_read(world, thing, field, &gauge);
}

double thing_read_volume(const World *world, const Thing *thing, Field field) {
    (void)field;
    if (is_stopped(thing)) return READING_WHILE_STOPPED;
    const AtmosphereId id = atmosphere_read_by(world, thing, PORT_OWN);
    return id == NO_ID ? 0 : world->atmospheres.volumes[id].total_l;
}
