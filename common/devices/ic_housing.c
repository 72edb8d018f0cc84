// Holds a chip, and runs it while it is On and powered.
#include "common/devices/ic_housing.h"

#include "common/commands/target_commands.h"
#include "common/devices/device.h"
#include "common/ic10/chip.h"
#include "common/ic10/chip_caches.h"
#include "common/things/target.h"
#include "common/things/write_notices.h"

static bool check_report(const ScriptReport *report, const char *script_name, Error *error) {
    return !report->error.code || failure_at_key(error, ERROR_BAD_REQUEST, "source", "%.120s does not load: %s",
                                                 script_name ? script_name : "the script", report->error.text);
}

// NULL if it does not load.
static Program *acquire(World *world, const char *source, const char *script_name, Error *error) {
    Program *program = program_acquire(&world->things, source);
    if (check_report(&program->report, script_name, error)) return program;
    program_release(program);
    return NULL;
}

static void load(Thing *housing, Program *program, const char *script_name) {
    Chip *chip = chip_of(housing);
    chip_load(chip, program);
    free(chip->script_name);
    chip->script_name = copy_string(script_name);
}

static void notice_warnings(World *world, const Thing *housing) {
    const Program *program = chip_of(housing)->program;
    for (uint32_t i = 0; i < program->report.warnings.count; i++) {
        const Finding *warning = &program->report.warnings.items[i];
        if (!notice_is_new(&world->notices, warning->code, program->source_hash + i)) continue;
        Text script = {0};
        append_script(world, housing, &script);
        notice_add(&world->notices, world->tick, warning->code, "%s, %s", script.items, warning->text);
        list_free(&script);
    }
}

bool housing_check_script(World *world, const char *source, const char *script_name, Error *error) {
    Program *program = acquire(world, source, script_name, error);
    program_release(program);
    return program != NULL;
}

static bool check(World *world, const ThingSpec *spec, Error *error) {
    return !spec->source || housing_check_script(world, spec->source, spec->script_name, error);
}

static void spawned(World *world, Thing *housing, const ThingSpec *spec) {
    housing->extra = allocate_zeroed(1, sizeof(Chip));
    if (!spec->source) return;
    load(housing, program_acquire(&world->things, spec->source), spec->script_name);
    notice_warnings(world, housing);
}

static void release(Thing *housing) { chip_free(chip_of(housing)); }

bool target_program(World *world, Target target, const char *source, Error *error) {
    if (!check_authority(world, error)) return false;
    Thing *housing = target.kind == TARGET_THING ? thing_at(&world->things, target.index) : NULL;
    if (!housing || housing->kind != THING_IC_HOUSING)
        return failure(error, ERROR_BAD_REQUEST, "a %s cannot be programmed; only an ic_housing can",
                       target_kind_word(world, target));
    Program *program = acquire(world, source, NULL, error);
    if (!program) return false;
    load(housing, program, NULL);
    housing->error = false;
    thing_changed(world, housing);
    notice_warnings(world, housing);
    return true;
}

bool housing_append_error(const World *world, const Thing *housing, Text *text) {
    if (!chip_of(housing)->fault) return false;
    if (chip_of(housing)->script_name) {
        text_append_printable(text, chip_of(housing)->script_name);
        text_printf(text, ", ");
    }
    chip_explain_fault(world, housing, text);
    return true;
}

static void notice_fault(World *world, const Thing *housing) {
    static const char code[] = "chip_error";
    const Chip *chip = chip_of(housing);
    const uint64_t place = (uint64_t)housing->serial << 32 | (uint64_t)chip->fault << 24 | chip->line;
    if (!notice_is_new(&world->notices, code, chip->program->source_hash + place)) return;
    Text text = {0};
    append_script(world, housing, &text);
    text_printf(&text, ", ");
    chip_explain_fault(world, housing, &text);
    notice_add(&world->notices, world->tick, code, "%s", text.items);
    list_free(&text);
}

static void run_chip(World *world, Thing *housing) {
    if (!thing_is_running(housing)) return;
    chip_run(world, housing);
    if (chip_of(housing)->fault) notice_fault(world, housing);
}

static bool read_field(const World *world, const Thing *housing, Field field, double *value) {
    (void)world;
    const Chip *chip = chip_of(housing);
    if (field == FIELD_LineNumber)
        *value = chip->line;
    else if (field == FIELD_StackSize)
        *value = chip->program ? STACK_SIZE : 0;
    else if (field >= FIELD_r0 && field <= FIELD_r17)
        *value = with_plain_nan(chip->registers[field - FIELD_r0]);
    else
        return false;
    return true;
}

static bool write_field(World *world, Thing *housing, Field field, double value) {
    if (field != FIELD_LineNumber) return false;
    Chip *chip = chip_of(housing);
    if (world->things.running_chip == housing || !chip->program || !chip->program->statements.count) return true;
    chip->line = (uint32_t)fmin(value, chip->program->statements.count - 1);
    chip->sleep_ticks = 0;
    chip->fault = FAULT_None;
    housing->error = false;
    return true;
}

HousingState housing_state(const Thing *housing) {
    const Chip *chip = chip_of(housing);
    HousingState state = {.script_name = chip->script_name, .chip = chip_state(chip)};
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) state.pins[pin] = chip->pins[pin];
    if (!chip->program) return state;
    state.source = chip->program->source;
    state.source_hash = chip->program->source_hash;
    return state;
}

bool housing_restore(World *world, Thing *housing, const HousingState *state, Error *error) {
    housing->extra = allocate_zeroed(1, sizeof(Chip));
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) housing_set_pin(housing, pin, state->pins[pin]);
    if (!state->source) return true;
    Program *program = acquire(world, state->source, state->script_name, error);
    if (!program) return false;
    load(housing, program, state->script_name);
    return chip_restore(chip_of(housing), &state->chip, error);
}

void housing_set_pin(Thing *housing, unsigned pin, ThingRef device) { chip_of(housing)->pins[pin] = device; }

#define REGISTER(number)                                                                                               \
    { .field = FIELD_r##number }

const ThingType ic_housing_type = {
    POWERED_DEVICE("ic_housing", "StructureCircuitHousing", KEY_PINS | KEY_SCRIPT, 50),
    .starts_on = true,
    .fields = (const FieldRule[]){FIELD_OF_ANY_VALUE(FIELD_Setting),
                                  {FIELD_Mode, WRITE_WHOLE, 0, LAST_DISPLAY_MODE},
                                  {FIELD_LineNumber, WRITE_WHOLE, 0, MAX_SCRIPT_BYTES},
                                  {.field = FIELD_StackSize},
                                  REGISTER(0),
                                  REGISTER(1),
                                  REGISTER(2),
                                  REGISTER(3),
                                  REGISTER(4),
                                  REGISTER(5),
                                  REGISTER(6),
                                  REGISTER(7),
                                  REGISTER(8),
                                  REGISTER(9),
                                  REGISTER(10),
                                  REGISTER(11),
                                  REGISTER(12),
                                  REGISTER(13),
                                  REGISTER(14),
                                  REGISTER(15),
                                  REGISTER(16),
                                  REGISTER(17),
                                  {0}},
    .check = check,
    .spawned = spawned,
    .release = release,
    .run_chip = run_chip,
    .read = read_field,
    .write = write_field,
};
