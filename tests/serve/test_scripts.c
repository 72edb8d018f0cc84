// What an editor of scripts needs from the server.
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

static Served serve_housings(void) {
    const char *world = "things:\n"
                        "  - {name: chip, type: ic_housing, at: [0, 0, 0], source: yield}\n"
                        "  - {name: bare, type: ic_housing, at: [1, 0, 0]}\n";
    return serve_world(write_temp_file("housings.yaml", world), "--paused");
}

static bool lists(const msgpack_object *list, const char *word) {
    for (uint32_t i = 0; i < list->via.array.size; i++)
        if (strcmp(text_of(&list->via.array.ptr[i]), word) == 0) return true;
    return false;
}

START_TEST(an_observer_checks_a_script_and_changes_nothing) {
    Served served = serve_housings();
    Wire wire = wire_open(&served, OVER_TCP);
    const char *hash = text_at(wire_call(&wire, "status", "[]"), "hash");

    const msgpack_object *report = wire_call(&wire, "check_script", "[\"open:\\nl r0 d0 Activte\\nj opne\"]");
    ck_assert_int_eq(object_member(report, "error")->type, MSGPACK_OBJECT_NIL);
    const msgpack_object_array warnings = object_member(report, "warnings")->via.array;
    ck_assert_uint_eq(warnings.size, 2);
    ck_assert_double_eq(number_at(&warnings.ptr[0], "line"), 1);
    ck_assert_str_eq(text_at(&warnings.ptr[0], "code"), "bad_operand");
    assert_contains(text_at(&warnings.ptr[0], "text"), "did you mean \"Activate\"");
    ck_assert_double_eq(number_at(&warnings.ptr[1], "line"), 2);

    const msgpack_object *error = object_member(wire_call(&wire, "check_script", "[\"yield\\nmvoe r0 1\"]"), "error");
    ck_assert_double_eq(number_at(error, "line"), 1);
    assert_contains(text_at(error, "text"), "\"mvoe\" is not an instruction");

    assert_contains(wire_refusal(&wire, "check_script", "[7]"), "bad_request: ");
    assert_contains(wire_refusal(&wire, "check_script", formatted("[\"%70000s\"]", "")), "limit: ");
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "hash"), hash);
    assert_contains(served_ctl(&served, "check_script", write_temp_file("typo.ic10", "j opne")).out, "\"opne\" raises");
    const Outcome broken = served_ctl(&served, "check_script", write_temp_file("broken.ic10", "yield\nmvoe r0 1"));
    assert_status(broken, 1);
    assert_contains(broken.out, "line 1: error: ");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(the_words_of_scripts_are_listed_as_scripts_spell_them) {
    Served served = serve_housings();
    Wire wire = wire_open(&served, OVER_TCP);
    const msgpack_object *words = wire_call(&wire, "script_words", "[]");
    const msgpack_object *instructions = object_member(words, "instructions");
    ck_assert_str_eq(text_at(instructions, "l"), "register device field");
    ck_assert_str_eq(text_at(instructions, "beqz"), "value line");
    ck_assert_str_eq(text_at(instructions, "yield"), "");
    ck_assert(lists(object_member(words, "fields"), "PressureExternal"));
    ck_assert(!lists(object_member(words, "fields"), "CanAirPass")); // ours, which no script can read
    const msgpack_object *constants = object_member(words, "constants");
    ck_assert(lists(constants, "Vent.Inward") && lists(constants, "Average") && lists(constants, "rad2deg"));
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

static const char *source_of(Wire *wire, const char *housing) {
    return text_at(wire_call(wire, "inspect", formatted("[\"%s\"]", housing)), "source");
}

START_TEST(a_script_replaces_only_the_one_that_it_names) {
    Served served = serve_housings();
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "program", "[\"chip\", \"move r0 1\", \"yield\"]");
    assert_contains(wire_refusal(&wire, "program", "[\"chip\", \"move r0 2\", \"yield\"]"), "conflict: ");
    assert_contains(wire_refusal(&wire, "program", "[\"chip\", \"move r0 2\", \"\"]"), "conflict: ");
    assert_contains(wire_refusal(&wire, "program", "[\"chip\", \"move r0 2\", 7]"), "bad_request: ");
    assert_contains(wire_refusal(&wire, "program", "[\"world\", \"yield\", \"\"]"), "cannot be programmed");
    wire_call(&wire, "program", "[\"bare\", \"\\ufeffyield\", \"\"]");
    wire_call(&wire, "program", "[\"bare\", \"hcf\", \"yield\"]");
    wire_call(&wire, "program", "[\"bare\", \"move r0 3\", null]");
    const char *other = write_temp_file("other.ic10", "move r0 4");
    assert_contains(served_ctl(&served, "program", "bare", other, other).err, "holds another script");
    assert_status(served_ctl(&served, "program", "bare", other, write_temp_file("held.ic10", "move r0 3")), 0);
    wire_close(&wire);

    // A replay refuses what was refused.
    process_stop(&served.process, SIGKILL);
    served = serve_in_folder(served.state_folder, ARGUMENTS("--paused"));
    wire = wire_open(&served, OVER_TCP);
    ck_assert_str_eq(source_of(&wire, "chip"), "move r0 1");
    ck_assert_str_eq(source_of(&wire, "bare"), "move r0 4");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

TEST_SUITE("scripts", a_script_replaces_only_the_one_that_it_names, an_observer_checks_a_script_and_changes_nothing,
           the_words_of_scripts_are_listed_as_scripts_spell_them)
