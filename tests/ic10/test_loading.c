// Load errors, warnings, and scripts as players save them.
#include "common/devices/catalogue.h"
#include "common/ic10/check.h"
#include "tests/support/building.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

typedef struct {
    const char *script, *code;
    uint32_t line;
    const char *says;
} Case;

static const Case errors[] = {
    {"yield;;mvoe r0 1;bad", "UnrecognisedInstruction", 2, "did you mean \"move\""},
    {"Move r0 1", "UnrecognisedInstruction", 0, "did you mean \"move\""},
    {"start: yield", "UnrecognisedInstruction", 0, "a line of its own"},
    {":", "UnrecognisedInstruction", 0, "\":\""},
    {"\x1b[2J", "UnrecognisedInstruction", 0, "\\x1b[2J"},
    {"add r0,r1,2", "IncorrectArgumentCount", 0, "takes 3 operands, not 1"},
    {"beqz r0 1 2 3 4 5 6 7 8", "IncorrectArgumentCount", 0, "takes 2 operands, not 9"},
    {"lb r0 HASH(\"a#b\") On 0", "IncorrectArgumentCount", 0, "takes 4"},
    {"a:;yield;a:", "JumpTagDuplicate", 2, "already on line 0"},
    {"define a 1;define a 1", "ExtraDefine", 1, "already defined"},
    {"move rr 1", "Unknown", 0, "\"rr\""},
    {"move r0 STR(\"toolong\")", "InvalidStringLength", 0, "6"},
    {"move r0 STR(\"\xc3\xa9\")", "InvalidStringNonAscii", 0, "ASCII"},
    {"move r0 %_", "InvalidProcessBinary", 0, "binary"},
    {"move r0 $1FFFFFFFFFFFFFFFF", "InvalidPreprocessHex", 0, "hex"},
};

static const Case warnings[] = {
    {"loop:;j lop", "bad_operand", 1, "did you mean \"loop\""},
    {"l r0 d0 Presure", "bad_operand", 0, "did you mean \"Pressure\""},
    {"l r0 d0 LogicType.On", "bad_operand", 0, "without the part before the dot"},
    {"move r0 On", "bad_operand", 0, "LogicType."},
    {"move r0 nan", "bad_operand", 0, "through a define"},
    {"alias x sp", "bad_operand", 0, "start with r or d"},
    {"alias x d0;move r0 x", "bad_operand", 1, "names a device"},
    {"move r0, 1", "bad_operand", 0, "commas"},
    {"define a 1;define b a", "define_is_nan", 1, "NaN"},
    {"move r0 1,5", "odd_number", 0, "as 15"},
    {"add r0 $1 $10", "damaged_number", 0, "\"$1\""},
    {"move r0 %102", "damaged_number", 0, "\"%10\""},
    {"l r0 d0 RatioVolatilesInput", "old_name", 0, "Methane"},
    {"Open:;s d0 Open 1", "hidden_name", 1, "\"Open\""},
    {"alias Pressure r0;l Pressure d0 Pressure", "hidden_name", 1, "\"Pressure\""},
    {"yield;a:;breqz r0 a", "relative_label", 2, "relative"},
    {"jr -1", "negative_jump", 0, "before line 0"},
    {"jal ra", "link_overwritten", 0, "j ra"},
    {"yield;move r0 HASH(\"K\xc3\xbc"
     "che\")",
     "editor_cuts", 1, "not ASCII"},
    {"# one\ryield", "carriage_return", 0, "CRLF"},
    {"sb HASH(\"StructureBlastDoor\") On 1", "on_is_not_open", 0, "never writes its Open"},
    {"s d0 PressureExternal 50;s d0 On 1;s d0 Mode 1", "limit_wiped", 2, "line 0"},
    {"sb HASH(\"StructureActiveVent\") Setting 50", "setting_ignored", 0, "PressureExternal"},
};

static const char *const clean[] = {
    "",
    "alias Pressure d0;l r0 Pressure Pressure # caf\xe9",
    "define On 28;s d0 On 1",
    "alias O2% r0;move O2% 1",
    "sb HASH(\"StructureBlastDoor\") On 1;sb HASH(\"StructureBlastDoor\") Open 1",
    "s d0 PressureExternal 50;s d1 Mode 1",
};

static void check_finding(const Case *wanted, const Finding *found) {
    ck_assert_msg(found->code && !strcmp(found->code, wanted->code), "%.200s: %s", wanted->script, found->text);
    ck_assert_uint_eq(found->line, wanted->line);
    assert_contains(found->text, formatted("line %u (counting from 0)", wanted->line));
    assert_contains(found->text, wanted->says);
}

static ScriptReport report_of(const char *script, bool loads) {
    ScriptReport report;
    ck_assert_msg(script_check(&thing_type_table, with_newlines(script), strlen(script), &report) == loads,
                  "%.200s: %s", script, report.error.text);
    return report;
}

static void check_only_warning(const Case *wanted) {
    ScriptReport report = report_of(wanted->script, true);
    ck_assert_msg(report.warnings.count == 1, "%.200s: %u warnings", wanted->script, report.warnings.count);
    check_finding(wanted, &report.warnings.items[0]);
    script_report_free(&report);
}

START_TEST(loading_stops_at_the_first_error_and_names_it) {
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        ScriptReport report = report_of(errors[i].script, false);
        check_finding(&errors[i], &report.error);
        script_report_free(&report);
    }
}
END_TEST

START_TEST(each_quirk_that_would_bite_is_warned_of) {
    for (size_t i = 0; i < COUNT_OF(warnings); i++) check_only_warning(&warnings[i]);
    for (size_t i = 0; i < COUNT_OF(clean); i++) {
        ScriptReport report = report_of(clean[i], true);
        ck_assert_msg(!report.warnings.count, "%s: %s", clean[i], report.warnings.items[0].text);
        script_report_free(&report);
    }
}
END_TEST

static const char *repeated(const char *line, int times) {
    Text text = {0};
    for (int i = 0; i < times; i++) text_printf(&text, "%s", line);
    const char *kept = formatted("%s", text.items);
    list_free(&text);
    return kept;
}

START_TEST(text_past_the_editors_limits_runs_whole_with_a_warning) {
    check_only_warning(&(Case){formatted("yield;move r0 %83s", "1"), "editor_cuts", 1, "this line's code"});
    check_only_warning(&(Case){repeated(formatted("yield # %90s;", "x"), 3), "editor_cuts", 0, "3 in all"});
    check_only_warning(&(Case){repeated(formatted("#%79s;", "x"), 60), "editor_cuts", 49, "4096"});
    check_only_warning(&(Case){repeated("yield;", 129), "editor_cuts", 128, "all 129"});
    ScriptReport report = report_of(formatted("%smove r0 %82s  \r;;;", repeated("yield\r;", 127), "1"), true);
    ck_assert_uint_eq(report.warnings.count, 0);
    script_report_free(&report);

    World *world = rig_with(formatted("%smove r1 %99s", repeated("add r0 r0 1;", 200), "7"));
    scene_run(world, 2);
    ck_assert(scene_get(world, "ic.r0") == 200 && scene_get(world, "ic.r1") == 7);
    ck_assert_uint_eq(count_notices(world, "editor_cuts"), 2);
    world_destroy(world);
}
END_TEST

START_TEST(a_script_reads_the_same_however_it_was_saved) {
    const char *const forms[] = {"move r0 2;add r0 r0 1", "\xEF\xBB\xBFmove r0 2\r;add r0 r0 1\r;\r;",
                                 "\tmove\tr0  2# \xe2\x80\x94;  add\xc2\xa0r0 r0 1 ;"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        World *world = rig_with(forms[i]);
        scene_run(world, 1);
        ck_assert(scene_get(world, "ic.r0") == 3 && scene_get(world, "ic.LineNumber") == 2);
        world_destroy(world);
    }
}
END_TEST

START_TEST(the_largest_scripts_load_and_larger_ones_are_refused) {
    World *world = rig_with(formatted("j end;%send:;move r0 end", repeated(";", MAX_SCRIPT_BYTES - 22)));
    scene_run(world, 1);
    ck_assert(scene_get(world, "ic.r0") == MAX_SCRIPT_BYTES - 21);
    world_destroy(world);
    ScriptReport report = report_of(repeated("j x;", MAX_SCRIPT_BYTES / 4), true);
    ck_assert_uint_eq(report.warnings.count, MAX_SCRIPT_WARNINGS);
    script_report_free(&report);
    report = report_of(repeated(";", MAX_SCRIPT_BYTES + 1), false);
    assert_contains(report.error.text, "limit");
    script_report_free(&report);
}
END_TEST

START_TEST(atmosd_check_names_the_file_the_line_and_the_cause) {
    Outcome outcome = run_program(ATMOSD, "check", write_temp_file("bad.mips", "yield\nmvoe r0 1\n"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "bad.mips:2:");
    assert_contains(outcome.err, "line 1 (counting from 0): UnrecognisedInstruction");
    outcome = run_program(ATMOSD, "check", write_temp_file("warned", "j nowhere"));
    assert_status(outcome, 0);
    assert_contains(outcome.err, "[bad_operand]");
    outcome = run_program(ATMOSD, "check", write_temp_bytes("wide.ic10", "\xff\xfej\0 \0000\0", 8));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "UTF-16");
    outcome = run_program(ATMOSD, "run",
                          write_temp_file("w.yaml", "things: [{type: ic_housing, at: [0, 0, 0], script: bad.mips}]"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "bad.mips does not load: line 1");
}
END_TEST

TEST_SUITE("loading", loading_stops_at_the_first_error_and_names_it, each_quirk_that_would_bite_is_warned_of,
           text_past_the_editors_limits_runs_whole_with_a_warning, a_script_reads_the_same_however_it_was_saved,
           the_largest_scripts_load_and_larger_ones_are_refused, atmosd_check_names_the_file_the_line_and_the_cause)
