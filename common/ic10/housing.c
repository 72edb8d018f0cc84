#include "common/ic10/housing.h"

#include "common/ic10/chip_caches.h"
#include "common/ic10/explain.h"
#include "common/ic10/run.h"
#include "common/ic10/spinning.h"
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

bool housing_load(World *world, Thing *housing, const char *source, const char *script_name, Error *error) {
    Program *program = acquire(world, source, script_name, error);
    if (!program) return false;
    Chip *chip = chip_of(housing);
    chip_load(chip, program);
    free(chip->script_name);
    chip->script_name = copy_string(script_name);
    return true;
}

static void notice_warnings(World *world, const Thing *housing) {
    const Program *program = chip_of(housing)->program;
    for (uint32_t i = 0; i < program->report.warnings.count; i++) {
        const Finding *warning = &program->report.warnings.items[i];
        if (!notice_is_new(world, warning->code, program->source_hash + i)) continue;
        Text script = {0};
        append_script(world, housing, &script);
        notice_add(world, warning->code, subject_of_thing(housing), "%s, %s", script.items, warning->text);
        list_free(&script);
    }
}

bool housing_check_script(World *world, const char *source, const char *script_name, Error *error) {
    Program *program = acquire(world, source, script_name, error);
    program_release(program);
    return program != NULL;
}

bool housing_program(World *world, Thing *housing, const char *source, const char *script_name, Error *error) {
    if (!housing_load(world, housing, source, script_name, error)) return false;
    housing->error = false;
    thing_changed(world, housing);
    alarm_clear(world, alarm_find(world, ALARM_CHIP_ERROR, subject_of_thing(housing)));
    alarm_clear(world, alarm_find(world, ALARM_CHIP_SPINNING, subject_of_thing(housing)));
    notice_warnings(world, housing);
    return true;
}

const char *housing_source(const Thing *housing) {
    const Program *program = chip_of(housing)->program;
    return program ? program->source : NULL;
}

ScriptPosition housing_script_position(const Thing *housing) {
    const Chip *chip = chip_of(housing);
    return (ScriptPosition){chip->script_name, chip->program ? chip->program->source_hash : 0, chip->line};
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

// A script that goes from one error to another gets a new alarm for it, but not at once, or it could flap.
static void notice_fault(World *world, const Thing *housing) {
    enum { LEAST_TICKS_OF_AN_ERROR = 20 };
    const Chip *chip = chip_of(housing);
    const Subject subject = subject_of_thing(housing);
    const uint32_t variant = (uint32_t)chip->fault << 24 | chip->line;
    Alarm *standing = alarm_find(world, ALARM_CHIP_ERROR, subject);
    if (standing && standing->variant != variant && world->tick >= standing->tick + LEAST_TICKS_OF_AN_ERROR)
        alarm_clear(world, standing);
    if (!alarm_is_new(world, ALARM_CHIP_ERROR, subject)) return;
    Text text = {0};
    append_script(world, housing, &text);
    text_printf(&text, ", ");
    chip_explain_fault(world, housing, &text);
    alarm_raise(world, ALARM_CHIP_ERROR, subject, "%s", text.items)->variant = variant;
    list_free(&text);
}

void housing_run_chip(World *world, Thing *housing) {
    if (!thing_is_running(housing)) return;
    chip_run(world, housing);
    if (chip_of(housing)->fault) notice_fault(world, housing);
    if (world->tick % SPIN_CHECK_TICKS == SPIN_CHECK_TICKS - 1) chip_check_spinning(world, housing);
}

bool machine_check_error(World *world, Thing *machine, bool has_networks) {
    // A chip that fails sets Error, so a machine without it need not fetch its chip.
    const bool error = !has_networks || (machine->error && type_holds_chip(machine->type) && chip_of(machine)->fault);
    if (error != machine->error) thing_changed(world, machine);
    machine->error = error;
    return !error;
}
