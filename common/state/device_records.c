#include "common/state/device_records.h"

#include "common/devices/generic.h"
#include "common/devices/ic_housing.h"

#include <math.h>

// Zeros at the end are left out, so it does not matter how far a stack has once grown.
static void put_doubles(Bytes *out, const double *numbers, uint32_t count) {
    while (count && numbers[count - 1] == 0 && !signbit(numbers[count - 1])) count--;
    put_whole(out, count);
    list_reserve(out, out->count + count * sizeof(double));
    uint8_t *at = out->items + out->count;
    for (uint32_t i = 0; i < count; i++) at = write_double(at, numbers[i]);
    out->count = (uint32_t)(at - out->items);
}

static uint32_t take_doubles(ByteReader *in, double *numbers, uint32_t most) {
    const uint32_t count = (uint32_t)take_whole(in, most);
    for (uint32_t i = 0; i < count; i++) {
        const double number = take_double(in);
        numbers[i] = isnan(number) ? NAN : number;
    }
    return count;
}

static void put_housing(RecordWriter *writer, const Thing *housing) {
    Bytes *out = writer->out;
    const HousingState state = housing_state(housing);
    for (int pin = 0; pin < PIN_COUNT; pin++) put_whole(out, state.pins[pin].serial);
    put_whole(out, state.source != NULL);
    if (!state.source) return;
    put_u64(out, state.source_hash);
    put_whole(out, state.chip.line);
    put_whole(out, state.chip.fault);
    put_double(out, state.chip.sleep_ticks);
    put_doubles(out, state.chip.registers, REGISTER_COUNT);
    put_doubles(out, state.chip.stack, state.chip.stack_count);
    put_blob(out, state.chip.aliases, state.chip.alias_count);
    if (!writer->saving) return;

    writer->hashed_end = out->count;
    put_text(out, state.script_name ? state.script_name : "");
    // Housings with one script share one copy of it.
    put_whole(out, state.source != writer->last_source);
    if (state.source != writer->last_source) put_text(out, state.source);
    writer->last_source = state.source;
}

static void take_chip(ByteReader *in, ChipState *chip, double stack[STACK_SIZE]) {
    chip->line = (uint32_t)take_whole(in, UINT32_MAX);
    chip->fault = (uint32_t)take_whole(in, UINT16_MAX);
    chip->sleep_ticks = take_double(in);
    take_doubles(in, chip->registers, REGISTER_COUNT);
    chip->stack = stack;
    chip->stack_count = take_doubles(in, stack, STACK_SIZE);
    const ByteReader aliases = take_blob(in);
    chip->aliases = aliases.at;
    chip->alias_count = (uint32_t)(aliases.end - aliases.at);
}

static void take_housing(Restorer *restorer, Thing *housing) {
    ByteReader *in = &restorer->in;
    HousingState state = {0};
    double stack[STACK_SIZE];
    char *script_name = NULL, *source = NULL;
    for (int pin = 0; pin < PIN_COUNT; pin++) state.pins[pin].serial = (uint32_t)take_whole(in, UINT32_MAX);
    if (take_whole(in, 1)) {
        take_u64(in);
        take_chip(in, &state.chip, stack);
        script_name = take_string(in);
        source = take_whole(in, 1) ? take_string(in) : NULL;
        state.script_name = script_name && *script_name ? script_name : NULL;
        state.source = source ? source : restorer->last_source;
        reader_require(in, state.source, "a script is missing");
    }
    if (!in->problem && restorer_check(restorer, housing_restore(restorer->world, housing, &state, &restorer->cause)) &&
        source)
        restorer->last_source = housing_state(housing).source;
    free(script_name);
    free(source);
}

static void put_generic(Bytes *out, const Thing *generic) {
    uint32_t count = 0;
    const LogicWrite *fields = generic_fields(generic, &count);
    put_whole(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_whole(out, fields[i].field);
        put_double(out, fields[i].value);
    }
}

static void take_generic(Restorer *restorer, Thing *generic) {
    LogicWrite fields[FIELD_COUNT];
    const uint32_t count = (uint32_t)take_whole(&restorer->in, FIELD_COUNT);
    for (uint32_t i = 0; i < count; i++) {
        fields[i].field = (Field)take_whole(&restorer->in, FIELD_COUNT - 1);
        fields[i].value = take_double(&restorer->in);
    }
    if (!restorer->in.problem) restorer_check(restorer, generic_restore(generic, fields, count, &restorer->cause));
}

void put_device_state(RecordWriter *writer, const Thing *thing) {
    if (thing->kind == THING_IC_HOUSING) put_housing(writer, thing);
    if (thing->kind == THING_GENERIC) put_generic(writer->out, thing);
}

void take_device_state(Restorer *restorer, Thing *thing) {
    if (thing->kind == THING_IC_HOUSING) take_housing(restorer, thing);
    if (thing->kind == THING_GENERIC) take_generic(restorer, thing);
}

void link_device_state(Restorer *restorer, Thing *thing) {
    if (thing->kind != THING_IC_HOUSING) return;
    const HousingState state = housing_state(thing);
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        const ThingRef ref = restorer_find_thing(restorer, state.pins[pin].serial);
        const Thing *device = thing_of(&restorer->world->things, ref);
        reader_require(&restorer->in, !device || thing_type(device)->is_device, "a pin is not on a device");
        housing_set_pin(thing, pin, ref);
    }
}
