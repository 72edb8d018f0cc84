#include "common/questions/inspect.h"

#include "common/ic10/aliases.h"
#include "common/things/logic.h"
#include "common/things/reagents.h"
#include "common/things/slots.h"
#include "common/world/rooms.h"

static bool has_sample(Target target) {
    return target.kind == TARGET_ROOM || target.kind == TARGET_PIPE || target.kind == TARGET_CELL;
}

static const Sample *sample_of(World *world, Target target, Sample *spare) {
    if (target.kind == TARGET_ROOM) return room_sample(world, target.index);
    if (target.kind == TARGET_CELL && !can_contain_atmos(&world->grid, target.at)) {
        *spare = (Sample){0}; // sampling would fall back on the planet, which is not there
    } else if (target.kind == TARGET_CELL) {
        sample_global_atmosphere(world, target.at, spare);
        spare->ice_moles = ice_moles_at(world, grid_find(&world->grid, target.at));
    } else {
        const AtmosphereId id = world->pipes.items[target.index].atmosphere;
        atmosphere_sample(&world->atmospheres, id, spare);
        spare->pressure_kpa = gauge_pressure_kpa(world, id);
    }
    return spare;
}

static bool is_sample_field(Target target, Field field) {
    if (field == FIELD_Ice) return target.kind != TARGET_PIPE; // where what freezes stays among the rest
    const FieldInfo *info = &field_table[field];
    return field == FIELD_Volume || (info->reading != READING_NONE && info->port == PORT_OWN);
}

static double sample_field(const Sample *sample, Field field) {
    if (field == FIELD_Ice) return sample->ice_moles;
    return field == FIELD_Volume ? sample->volume_l : sample_reading(sample, (Reading)field_table[field].reading);
}

enum { MAX_OWN_FIELDS = SLOT_FIELD_COUNT };

static uint32_t slot_fields(const World *world, Target slot, FieldValue values[MAX_OWN_FIELDS]) {
    const Thing *thing = thing_at(&world->things, slot.index);
    uint32_t count = 0;
    for (int field = 0; field < SLOT_FIELD_COUNT; field++) {
        values[count].field = (Field)field_of_slot_field[field];
        count += slot_read(world, thing, slot.part, (SlotField)field, &values[count].value);
    }
    return count;
}

static uint32_t reagent_fields(const World *world, Target reagent, FieldValue values[MAX_OWN_FIELDS]) {
    const Thing *thing = thing_at(&world->things, reagent.index);
    for (int mode = 0; mode < REAGENT_AMOUNTS; mode++)
        values[mode] =
            (FieldValue){field_of_reagent_mode[mode], reagent_amount(thing, (int32_t)reagent.part, (ReagentMode)mode)};
    return REAGENT_AMOUNTS;
}

static uint32_t world_fields(const World *world, FieldValue values[MAX_OWN_FIELDS]) {
    const Sky *sky = &world->sky;
    const FieldValue all[] = {
        {FIELD_Tick, (double)world->tick},
        {FIELD_Cells, world->cell_count},
        {FIELD_Pool, world->pool.members.count},
        {FIELD_Temperature, atmosphere_temperature_k(&world->atmospheres, world->planet_atmosphere)},
        {FIELD_Pressure, atmosphere_pressure_kpa(&world->atmospheres, world->planet_atmosphere)},
        {FIELD_DayAngle, sky->angle_degrees},
        {FIELD_SolarAngle, sun_zenith_degrees(sky)},
        {FIELD_SolarIrradiance, sun_is_up(sky) ? sky->day.irradiance : 0},
        {FIELD_SunX, sky->sun.x},
        {FIELD_SunY, sky->sun.y},
        {FIELD_SunZ, sky->sun.z},
    };
    _Static_assert(COUNT_OF(all) <= MAX_OWN_FIELDS, "the world's fields must fit");
    memcpy(values, all, sizeof all);
    return COUNT_OF(all);
}

// The fields that are neither a thing's nor an atmosphere's.
static uint32_t own_fields(const World *world, Target target, FieldValue values[MAX_OWN_FIELDS]) {
    if (target.kind == TARGET_SLOT) return slot_fields(world, target, values);
    if (target.kind == TARGET_REAGENT) return reagent_fields(world, target, values);
    if (target.kind == TARGET_PIPE) {
        values[0] = (FieldValue){FIELD_Burst, world->pipes.items[target.index].burst_count};
        return 1;
    }
    if (target.kind == TARGET_CABLE) {
        const CableNetwork *cable = &world->cables.items[target.index];
        values[0] = (FieldValue){FIELD_Supply, cable->supply_w};
        values[1] = (FieldValue){FIELD_Demand, cable->demand_w};
        values[2] = (FieldValue){FIELD_PowerPotential, cable_potential_w(cable)};
        values[3] = (FieldValue){FIELD_PowerActual, cable_flow_w(cable)};
        values[4] = (FieldValue){FIELD_Error, cable->fault != CABLE_WHOLE};
        return 5;
    }
    if (target.kind == TARGET_ROCKET) {
        values[0] = (FieldValue){FIELD_State, world->rockets.items[target.index].state};
        values[1] = (FieldValue){FIELD_Altitude, world->rockets.items[target.index].altitude};
        return 2;
    }
    return target.kind == TARGET_WORLD ? world_fields(world, values) : 0;
}

bool target_get(World *world, Target target, Field field, double *value, Error *error) {
    if (has_sample(target) && is_sample_field(target, field)) {
        Sample spare;
        *value = sample_field(sample_of(world, target, &spare), field);
        return true;
    }
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    if (thing && thing_read(world, thing, field, value)) return true;
    FieldValue own[MAX_OWN_FIELDS];
    for (uint32_t i = 0, count = own_fields(world, target, own); i < count; i++) {
        *value = own[i].value;
        if (own[i].field == field) return true;
    }
    return failure(error, ERROR_NOT_FOUND, "a %s has no field %s", target_kind_word(world, target),
                   field_table[field].name);
}

bool world_get(World *world, const char *path, double *value, Error *error) {
    Target target;
    Field field = FIELD_None;
    return (path_find(world, path, &target, &field, error) && target_get(world, target, field, value, error)) ||
           alias_path_get(world, path, value);
}

static uint32_t inspect_sample(Target target, const Sample *sample, FieldValue values[FIELD_COUNT]) {
    static const Field totals[] = {FIELD_Pressure,       FIELD_Temperature, FIELD_TotalMoles, FIELD_Volume,
                                   FIELD_VolumeOfLiquid, FIELD_Combustion,  FIELD_Ice};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        if (is_sample_field(target, totals[i]))
            values[count++] = (FieldValue){totals[i], sample_field(sample, totals[i])};
    for (int species = 0; species < SPECIES_COUNT; species++)
        values[count++] = (FieldValue){field_of_reading((Reading)(READING_RATIO + species), PORT_OWN),
                                       sample_reading(sample, (Reading)(READING_RATIO + species))};
    return count;
}

uint32_t target_inspect(World *world, Target target, FieldValue values[FIELD_COUNT]) {
    Sample spare;
    uint32_t count = has_sample(target) ? inspect_sample(target, sample_of(world, target, &spare), values) : 0;
    count += own_fields(world, target, values + count);
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    if (!thing || (target.kind == TARGET_CELL && thing->type->traits & TRAIT(CABIN))) return count;
    return count + thing_inspect(world, thing, values + count);
}
