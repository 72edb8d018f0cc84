#include "common/ic10/chip_members.h"

#include "common/ic10/housing.h"
#include "common/things/own_keys.h"

#include <math.h>

double chip_read_field(const World *world, const Thing *housing, Field field) {
    (void)world;
    const Chip *chip = chip_of(housing);
    if (field == FIELD_LineNumber) return chip->line;
    if (field == FIELD_StackSize) return chip->program ? STACK_SIZE : 0;
    assert(field >= FIELD_r0 && field <= FIELD_r17);
    return with_plain_nan(chip->registers[field - FIELD_r0]);
}

void chip_write_line_number(World *world, Thing *housing, Field field, double line) {
    (void)field;
    Chip *chip = chip_of(housing);
    if (world->things.running_chip == housing || !chip->program || !chip->program->statements.count) return;
    chip->line = (uint32_t)fmin(line, chip->program->statements.count - 1);
    chip->sleep_ticks = 0;
    chip->fault = FAULT_None;
    housing->error = false;
}

static const char *const pin_key_names[PIN_COUNT] = {"d0", "d1", "d2", "d3", "d4", "d5"};
const KeyList pin_keys = {pin_key_names, COUNT_OF(pin_key_names)};

static bool read_pins(const KeyReading *reading, const Member *member, const Value *map) {
    const Value *found[PIN_COUNT];
    const size_t count = reading->spec->type->pin_count;
    if (!read_keys(map, "pins", pin_key_names, count, found, reading->error)) return false;
    for (size_t pin = 0; pin < count; pin++) {
        ThingRef device;
        if (!read_thing_reference(reading, member, found[pin], pin_key_names[pin], "which a chip cannot reach",
                                  &device))
            return false;
        if (reading->thing) chip_of(reading->thing)->pins[pin] = device;
    }
    return true;
}

static ThingRef *pin_references(const Thing *housing, uint32_t *count) {
    *count = PIN_COUNT;
    return chip_of(housing)->pins;
}

const MemberHooks chip_pin_hooks = {.read_key = read_pins, .references = pin_references};

static bool read_source(const KeyReading *reading, const Member *member, const Value *value) {
    const char *source = NULL;
    const char *script_name = reading->spec->script_name;
    if (!read_text(value, member->name, MAX_SCRIPT_BYTES, &source, reading->error)) return false;
    if (reading->thing) return housing_program(reading->world, reading->thing, source, script_name, reading->error);
    return !reading->world || housing_check_script(reading->world, source, script_name, reading->error);
}

// The file's name; then 0 if the text is that of the chip before, or else 1 and the text.
static void put_source(MemberWriter *writer, const Thing *housing) {
    const char *source = housing_source(housing);
    const char *script_name = chip_of(housing)->script_name;
    if (!source) return;
    put_text(writer->out, script_name ? script_name : "");
    const bool is_new = source != writer->last_script; // chips with one script share one copy of it
    put_whole(writer->out, is_new);
    if (is_new) put_text(writer->out, source);
    writer->last_script = source;
}

static bool take_source(MemberReader *reader, Thing *housing) {
    char *script_name = take_string(reader->in);
    char *text = take_whole(reader->in, 1) ? take_string(reader->in) : NULL;
    const char *source = text ? text : reader->last_script;
    bool loaded = true; // the caller sees a problem with the bytes for itself
    if (reader_require(reader->in, source, "a script is missing")) {
        loaded = housing_load(reader->world, housing, source, *script_name ? script_name : NULL, reader->error);
        reader->last_script = housing_source(housing);
    }
    free(script_name);
    free(text);
    return loaded;
}

// The state's hash covers the script through `source_hash`, below.
const MemberHooks chip_source_hooks = {
    .read_key = read_source, .put = put_source, .take = take_source, .is_unhashed = true};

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

static void put_state(MemberWriter *writer, const Thing *housing) {
    const Chip *chip = chip_of(housing);
    if (!chip->program) return;
    const ChipState state = chip_state(chip);
    Bytes *out = writer->out;
    put_u64(out, chip->program->source_hash);
    put_whole(out, state.line);
    put_whole(out, state.fault);
    put_double(out, state.sleep_ticks);
    put_doubles(out, state.registers, REGISTER_COUNT);
    put_doubles(out, state.stack, state.stack_count);
    put_blob(out, state.aliases, state.alias_count);
}

static bool take_state(MemberReader *reader, Thing *housing) {
    ByteReader *in = reader->in;
    double stack[STACK_SIZE];
    ChipState state = {.stack = stack};
    if (!take_bytes(in, sizeof(uint64_t))) return true; // the script's hash, which loading it has worked out again
    state.line = (uint32_t)take_whole(in, UINT32_MAX);
    state.fault = (uint32_t)take_whole(in, UINT16_MAX);
    state.sleep_ticks = take_double(in);
    take_doubles(in, state.registers, REGISTER_COUNT);
    state.stack_count = take_doubles(in, stack, STACK_SIZE);
    const ByteReader aliases = take_blob(in);
    state.aliases = aliases.at;
    state.alias_count = (uint32_t)(aliases.end - aliases.at);
    Chip *chip = chip_of(housing);
    return !reader_require(in, chip->program, "a script is missing") || chip_restore(chip, &state, reader->error);
}

static void create_chip(Thing *housing) { housing->chip = allocate_zeroed(1, sizeof(Chip)); }
static void release_chip(Thing *housing) { chip_free(housing->chip); }

const MemberHooks chip_state_hooks = {
    .create = create_chip, .release = release_chip, .put = put_state, .take = take_state};
