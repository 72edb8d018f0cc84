// What a chip does from tick to tick.
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/ic10/chip.h"
#include "common/ic10/housing.h"
#include "common/state/hash.h"
#include "tests/support/building.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

static double after(World *world, int ticks, const char *path) {
    scene_run(world, ticks);
    return scene_get(world, path);
}

static bool program(World *world, const char *script, Error *error) {
    return target_program(world, scene_target(world, "ic"), with_newlines(script), error);
}

static void spawn_memory(World *world, int64_t id) {
    ThingSpec spec = scene_spec(THING_MEMORY, NULL, AT(0, 0, 0), 0);
    spec.reference_id = id;
    scene_spawn(world, spec);
}

START_TEST(sleep_lasts_whole_ticks_and_its_line_costs_one_on_waking) {
    const struct {
        const char *seconds;
        int ticks, lines_left;
    } sleeps[] = {{"1", 2, 127}, {"0.1", 1, 127}, {"1.1", 3, 127}, {"0", 1, 128}, {"-5", 1, 128}};
    for (size_t i = 0; i < COUNT_OF(sleeps); i++) {
        World *world = rig_with(formatted("sleep %s;add r0 r0 1;j 1", sleeps[i].seconds));
        ck_assert(after(world, sleeps[i].ticks, "ic.r0") == 0);
        ck_assert(after(world, 1, "ic.r0") == 64);
        ck_assert(scene_get(world, "ic.LineNumber") == 1 + sleeps[i].lines_left % 2);
        world_destroy(world);
    }
    World *world = rig_with("div r1 0 0;sleep r1;move r0 1");
    ck_assert(after(world, 50, "ic.LineNumber") == 1 && scene_get(world, "ic.Error") == 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_failing_line_is_retried_until_it_succeeds) {
    World *world = rig_with("add r0 r0 1;s 99 Setting 4;add r1 r1 1");
    ck_assert(after(world, 3, "ic.Error") == 1 && scene_get(world, "ic.LineNumber") == 1);
    spawn_memory(world, 99);
    ck_assert(after(world, 3, "ic.Error") == 0 && scene_get(world, "thing/99.Setting") == 4);
    ck_assert(scene_get(world, "ic.r0") == 1 && scene_get(world, "ic.r1") == 1); // it does not wrap to line 0
    assert_accepted(program(world, "pop r0", &error));
    ck_assert(after(world, 3, "ic.r16") == -3);
    world_destroy(world);
}
END_TEST

START_TEST(an_error_says_what_is_wrong) {
    const char *const cases[][2] = {
        {"yield;\tl r0 d5 On # why",
         "line 1 (counting from 0): DeviceNotFound in `l r0 d5 On`: no device is on pin d5"},
        {"l r0 d3 On", "memory \"far\" is not on the housing's cable network"},
        {"s d1 Pressure 1", "gas_sensor \"sensor\" has no field Pressure to write"},
        {"move x 1;alias x r0", "at \"x\", its alias line has not run yet"},
        {"ls r0 d0 0 On", "has no slot 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = rig_with(cases[i][0]);
        scene_run(world, 5);
        Text text = {0};
        ck_assert(housing_append_error(world, thing_named(world, "ic"), &text));
        assert_contains(text.items, cases[i][1]);
        ck_assert_uint_eq(count_notices(world, "chip_error"), 1);
        assert_contains(notice_text(world, "chip_error"), text.items);
        list_free(&text);
        world_destroy(world);
    }
}
END_TEST

START_TEST(switching_off_or_losing_power_only_pauses) {
    World *world = rig_with("s db On 0;yield;sleep 1;move r0 1");
    ck_assert(after(world, 9, "ic.r0") == 0);
    scene_set(world, "ic.On", 1);
    scene_run(world, 1);
    scene_set(world, "mains.Supply", 0);
    ck_assert(after(world, 9, "ic.r0") == 0);
    scene_set(world, "mains.Supply", 1e6);
    ck_assert(after(world, 1, "ic.r0") == 0 && after(world, 1, "ic.r0") == 1);
    world_destroy(world);
}
END_TEST

START_TEST(a_new_script_keeps_registers_and_stack_and_a_bad_one_changes_nothing) {
    World *world = rig_with("alias x r0;push 6;add x x 1;yield;j 2");
    scene_run(world, 2);
    Error refusal;
    ck_assert(!program(world, "yield;nonsense", &refusal));
    assert_contains(refusal.message, "line 1 (counting from 0): UnrecognisedInstruction");
    ck_assert(after(world, 1, "ic.r0") == 3);
    assert_accepted(program(world, "get r1 db 0;move x 9;alias x r0", &error));
    ck_assert(after(world, 1, "ic.r1") == 6 && scene_get(world, "ic.r0") == 3 && scene_get(world, "ic.r16") == 0);
    ck_assert(scene_get(world, "ic.Error") == 1);
    ck_assert(!target_program(world, scene_target(world, "cell"), "yield", &refusal));
    world_destroy(world);
}
END_TEST

START_TEST(chips_that_share_a_script_run_apart_in_order_of_id) {
    World *world =
        world_of("things:\n"
                 "- {name: late, id: 9, type: ic_housing, at: [0, 0, 0], pins: {d0: count},\n"
                 "   source: &s \"l r0 d0 Setting\\nalias x rr0\\nadd r0 r0 1\\ns d0 Setting r0\\nadd x x 10\"}\n"
                 "- {name: early, id: 3, type: ic_housing, at: [0, 0, 0], pins: {d0: count}, source: *s}\n"
                 "- {name: count, type: memory, at: [0, 0, 0]}\n");
    ck_assert(after(world, 1, "early.r0") == 11 && scene_get(world, "early.r1") == 0);
    ck_assert(scene_get(world, "late.r0") == 2 && scene_get(world, "late.r1") == 10);
    world_destroy(world);
}
END_TEST

START_TEST(more_aliases_than_the_quick_loop_follows_still_bind) {
    Text script = {0};
    for (int i = 0; i < 2 * QUICK_ALIASES; i++) text_printf(&script, "alias a%d r%d;add a%d a%d 1;", i, i % 2, i, i);
    World *world = rig_with(script.items);
    ck_assert(after(world, 1, "ic.r0") == QUICK_ALIASES && scene_get(world, "ic.r1") == QUICK_ALIASES);
    list_free(&script);
    world_destroy(world);
}
END_TEST

START_TEST(pins_and_batches_follow_spawning_and_removal) {
    World *world = rig_with("lb r0 HASH(\"StructureLogicMemory\") Setting Count;sdse r1 d0;yield;j 0");
    ck_assert(after(world, 1, "ic.r0") == 3 && scene_get(world, "ic.r1") == 1);
    scene_remove(world, "cell");
    ck_assert(after(world, 1, "ic.r0") == 2 && scene_get(world, "ic.r1") == 0);
    spawn_memory(world, 0); // it takes the slot of the one on the pin
    ck_assert(after(world, 1, "ic.r0") == 3 && scene_get(world, "ic.r1") == 0);

    ThingSpec spec = scene_spec(THING_IC_HOUSING, "fresh", AT(0, 0, 0), 0);
    spec_add_key(&spec, "source", value_of_text("l r0 d0 Setting\ns d1 Setting r0"));
    ThingSpec misspelt = spec;
    spec_add_key(&misspelt, "pins", value_of_pins((const char *[]){"thing/11", "secnd"}, 2));
    Error refusal;
    ck_assert(!building_add(world, &misspelt, NULL, &refusal));
    assert_contains(refusal.message, "\"second\"");
    spec_add_key(&spec, "pins", value_of_pins((const char *[]){"thing/11", "fresh"}, 2));
    scene_spawn(world, spec);
    ck_assert(after(world, 1, "fresh.Setting") == 7);
    world_destroy(world);
}
END_TEST

START_TEST(batches_over_many_devices_end_the_turn_early) {
    World *world = rig_with("add r0 r0 1;sb HASH(\"StructureLogicMemory\") Setting r0;j 0");
    for (int i = 3; i < BATCH_VISITS_PER_TICK / 16; i++) spawn_memory(world, 0);
    ck_assert(after(world, 1, "cell.Setting") == 16 && after(world, 1, "cell.Setting") == 32);
    ck_assert_uint_eq(count_notices(world, "batch_limit"), 1);
    world_destroy(world);
}
END_TEST

START_TEST(a_repeated_batch_sees_every_change_since_the_last) {
    World *world = rig_with("define M HASH(\"StructureLogicMemory\");sb M Setting 2;sb M Setting 2;lb r0 M Setting Sum;"
                            "s 99 Setting 7;lb r1 M Setting Sum;sb M Setting 2;lb r2 M Setting Sum;yield;"
                            "lb r3 M Setting Sum;yield;j 9");
    spawn_memory(world, 99);
    const double all = after(world, 1, "ic.r0");
    ck_assert(all >= 4 && scene_get(world, "ic.r1") == all + 5 && scene_get(world, "ic.r2") == all);
    ck_assert(after(world, 1, "ic.r3") == all);
    // One joins the end of the network's list, one its middle, and then one takes another's place.
    const char *const paths[] = {"thing/200.Setting", "thing/150.Setting", "thing/201.Setting"};
    const int64_t ids[] = {200, 150, 201}, added[] = {10, 20, 20};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (i == 2) scene_remove(world, "thing/200");
        spawn_memory(world, ids[i]);
        scene_set(world, paths[i], 10);
        ck_assert(after(world, 1, "ic.r3") == all + (double)added[i]);
    }
    world_destroy(world);
}
END_TEST

// Few values and few devices, so that the same pass often comes twice, with and without a change between.
static char *random_batches(Random *random) {
    static const char *const lines[] = {
        "lb r1 HASH(\"StructureLogicMemory\") Setting Sum",
        "lbn r1 HASH(\"StructureLogicMemory\") HASH(\"Two words\") Setting Sum",
        "lb r1 HASH(\"StructureCircuitHousing\") LineNumber Sum",
        "lb r1 HASH(\"StructureCircuitHousing\") Error Sum",
        "lb r1 HASH(\"StructureGasSensor\") Pressure Average",
        "lb r1 HASH(\"StructureActiveVent\") Mode Maximum",
        "lb r1 HASH(\"StructureActiveVent\") On Maximum",
        "sb HASH(\"StructureLogicMemory\") Setting 1",
        "sb HASH(\"StructureLogicMemory\") Setting 2",
        "sbn HASH(\"StructureLogicMemory\") HASH(\"Two words\") Setting 1",
        "sb HASH(\"StructureActiveVent\") On 1",
        "sb HASH(\"StructureActiveVent\") Mode 1",
        "s 11 Setting 2",
        "s 42 On 0",
        "yield",
    };
    char *script = formatted("move r1 0");
    for (uint32_t left = 1 + random_below(random, 5); left; left--)
        script = formatted("%s;%s;add r0 r0 r1", script, lines[random_below(random, COUNT_OF(lines))]);
    return formatted("%s;j 0", script);
}

START_TEST(remembering_batches_changes_no_result) {
    Random random = {1};
    for (int round = 0; round < 150; round++) {
        const char *own = random_batches(&random);
        const char *other = round % 2 ? own : random_batches(&random);
        uint64_t hashes[2];
        for (int forgets = 0; forgets < 2; forgets++) {
            World *world = rig_with(own);
            assert_accepted(target_program(world, scene_target(world, "peer"), with_newlines(other), &error));
            world->things.forgets_batches = forgets;
            scene_run(world, 6);
            ck_assert_uint_eq(count_notices(world, "chip_error"), 0);
            hashes[forgets] = world_hash(world);
            world_destroy(world);
        }
        ck_assert_msg(hashes[0] == hashes[1], "%s beside %s", own, other);
    }
}
END_TEST

START_TEST(an_impossible_saved_state_is_refused) {
    World *world = rig_with("alias x r0;push 1;sleep 5;yield");
    scene_run(world, 1);
    const Thing *housing = thing_named(world, "ic");
    const ChipState sound = chip_state(chip_of(housing));
    ChipState states[] = {sound, sound, sound, sound, sound, sound, sound, sound};
    states[1].line = 5;
    states[2].line = 3; // asleep, and not on a `sleep`
    states[3].sleep_ticks = NAN;
    states[4].fault = 3;
    states[5].stack_count = STACK_SIZE + 1;
    states[6].alias_count--;
    states[7].aliases = (const uint8_t[]){1, 1, 1, BINDING_COUNT};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        Thing copy = {.chip = allocate_zeroed(1, sizeof(Chip))};
        ck_assert(!housing_load(world, &copy, "nonsense", NULL, NULL));
        ck_assert(housing_load(world, &copy, housing_source(housing), NULL, NULL));
        ck_assert_msg(chip_restore(chip_of(&copy), &states[i], NULL) == (i == 0), "state %zu", i);
        chip_free(chip_of(&copy));
    }
    world_destroy(world);
}
END_TEST

TEST_SUITE("running", sleep_lasts_whole_ticks_and_its_line_costs_one_on_waking,
           a_failing_line_is_retried_until_it_succeeds, an_error_says_what_is_wrong,
           switching_off_or_losing_power_only_pauses,
           a_new_script_keeps_registers_and_stack_and_a_bad_one_changes_nothing,
           chips_that_share_a_script_run_apart_in_order_of_id, more_aliases_than_the_quick_loop_follows_still_bind,
           pins_and_batches_follow_spawning_and_removal, batches_over_many_devices_end_the_turn_early,
           a_repeated_batch_sees_every_change_since_the_last, remembering_batches_changes_no_result,
           an_impossible_saved_state_is_refused)
