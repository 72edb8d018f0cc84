// Beyond what loading finds, a check warns of the mistakes with devices that show in the text alone.
// In a world, the devices themselves give notice of these.
#include "common/ic10/check.h"
#include "common/ic10/program.h"

#include <string.h>

enum { LINES_LOOKED_BACK = 32 };

static bool writes_field(const Program *program, const Statement *statement, Field field) {
    return statement_writes(statement) && operand_is_fixed(program, written_field(program, statement)) &&
           written_field(program, statement)->number == (int)field;
}

static bool is_batch_to(const Program *program, const Statement *statement, int32_t prefab_hash) {
    const Operand *prefab = operands_of(program, statement);
    return statement->operation == DO_write_batch && operand_is_fixed(program, prefab) && prefab->number == prefab_hash;
}

static void check_on_for_open(Program *program, const ThingType *door) {
    const int32_t prefab_hash = game_hash(door->prefab);
    uint32_t first_on = NO_ID;
    for (uint32_t line = 0; line < program->statements.count; line++) {
        const Statement *statement = &program->statements.items[line];
        if (!statement_writes(statement)) continue;
        const bool may_reach =
            statement->operation == DO_write || operand_may_be(program, operands_of(program, statement), prefab_hash);
        if (may_reach && operand_may_be(program, written_field(program, statement), FIELD_Open)) return;
        if (first_on == NO_ID && is_batch_to(program, statement, prefab_hash) &&
            writes_field(program, statement, FIELD_On))
            first_on = line;
    }
    if (first_on != NO_ID)
        report_warning(&program->report, first_on, "on_is_not_open",
                       "On neither opens nor closes a %s, and the script never writes its Open", door->prefab);
}

static bool write_same_devices(const Program *program, const Statement *a, const Statement *b) {
    if (a->operation != b->operation || a->operand_count != b->operand_count) return false;
    for (unsigned i = 0; i + 2 < a->operand_count; i++) {
        const Operand *first = operands_of(program, a) + i, *second = operands_of(program, b) + i;
        if (first->form == FORM_REGISTER || first->form == FORM_PIN_IN_REGISTER ||
            strcmp(operand_word(program, first), operand_word(program, second)))
            return false;
    }
    return true;
}

static void check_limit_before_mode(Program *program, uint32_t mode_line) {
    const Statement *mode = &program->statements.items[mode_line];
    for (uint32_t back = 1; back <= mode_line && back <= LINES_LOOKED_BACK; back++) {
        const Statement *earlier = mode - back;
        if (earlier->jump != JUMP_NONE || earlier->operation == DO_yield || earlier->operation == DO_sleep ||
            earlier->operation == DO_alias)
            return;
        const bool limits = writes_field(program, earlier, FIELD_PressureExternal) ||
                            writes_field(program, earlier, FIELD_PressureInternal);
        if (limits && write_same_devices(program, earlier, mode))
            report_warning(&program->report, mode_line, "limit_wiped",
                           "a change of Mode wipes the vent's limit that line %u has just written; write Mode first",
                           mode_line - back);
    }
}

static void check_setting_of_vent(Program *program, const ThingType *vent) {
    const int32_t prefab_hash = game_hash(vent->prefab);
    for (uint32_t line = 0; line < program->statements.count; line++) {
        const Statement *statement = &program->statements.items[line];
        if (writes_field(program, statement, FIELD_Setting) && is_batch_to(program, statement, prefab_hash))
            report_warning(&program->report, line, "setting_ignored",
                           "an active vent ignores Setting; write PressureExternal");
    }
}

static void check_devices(Program *program, const TypeTable *types) {
    for (ThingKind kind = THING_NONE + 1; kind < types->count; kind++) {
        const ThingType *type = types->rows[kind];
        if (type->traits & TRAIT(DOOR)) check_on_for_open(program, type);
        if (type->traits & TRAIT(VENT) && type->traits & TRAIT(IGNORES_SETTING)) check_setting_of_vent(program, type);
    }
    for (uint32_t line = 0; line < program->statements.count; line++)
        if (writes_field(program, &program->statements.items[line], FIELD_Mode)) check_limit_before_mode(program, line);
}

bool script_check(const TypeTable *types, const char *bytes, size_t length, ScriptReport *report) {
    Program *program = program_compile(bytes, length);
    if (!program->report.error.code) check_devices(program, types);
    *report = program->report;
    program->report = (ScriptReport){0};
    program_free(program);
    return !report->error.code;
}
