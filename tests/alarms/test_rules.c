// What is no alarm, the limits, and that neither sleep nor a restore changes an alarm.
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include "common/build/create.h"
#include "common/state/save.h"

#include <xxhash.h>

static World *restored_from(World *world) {
    Bytes bytes = {0};
    world_save_part(world, &(SaveCursor){0}, &bytes, SIZE_MAX);
    world_destroy(world);
    Restorer *restorer = restorer_create(STATE_FORMAT);
    assert_accepted(restorer_read(restorer, bytes.items, bytes.count, &error));
    list_free(&bytes);
    return restorer_finish(restorer, NULL);
}

// Within one tick, their order may differ.
static uint64_t digest_of_alarms(const World *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->alarms.list.count; i++) {
        const Alarm *alarm = &world->alarms.list.items[i];
        const uint64_t facts[] = {alarm->code, subject_key(alarm->subject), alarm->tick};
        sum += XXH3_64bits(facts, sizeof facts);
    }
    return sum;
}

START_TEST(neither_sleep_nor_a_restore_changes_an_alarm) {
    uint64_t raised = 0, cleared = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        World *plain = random_station(seed), *twin = random_station(seed);
        Random first = {seed}, second = {seed};
        for (int tick = 0; tick < 200; tick++) {
            if (tick % 3 == 0) {
                random_command(plain, &first);
                random_command(twin, &second);
            }
            if (seed % 2) world_wake_all(twin);
            if (tick % 13 == 0) twin = restored_from(twin);
            game_tick(plain);
            game_tick(twin);
            if (digest_of_alarms(plain) != digest_of_alarms(twin)) ck_abort_msg("seed %lu parts at %d", seed, tick);
        }
        for (uint32_t i = 0; i < plain->notices.list.count; i++) {
            raised += plain->notices.list.items[i].state == NOTICE_RAISED;
            cleared += plain->notices.list.items[i].state == NOTICE_CLEARED;
        }
        world_destroy(plain);
        world_destroy(twin);
    }
    ck_assert_uint_gt(raised, 100);
    ck_assert_uint_gt(cleared, 30);
}
END_TEST

START_TEST(airlocks_and_machines_at_work_raise_nothing) {
    static const char *const healthy[] = {"deploy/worlds/airlock.yaml", "tests/worlds/control-airlocks.yaml",
                                          "tests/worlds/alarms-healthy.yaml"};
    for (size_t i = 0; i < COUNT_OF(healthy); i++) {
        const Outcome run = run_program(ATMOSD, "run", "--json", formatted(ATMOS_SOURCE_DIR "/%s", healthy[i]));
        assert_status(run, 0);
        ck_assert_msg(!strstr(run.out, "\"raised\""), "%.1500s", run.out);
    }
}
END_TEST

START_TEST(a_trouble_that_comes_and_goes_quickly_is_one_alarm) {
    World *world = world_of("cables: [{name: grid, supply: 100}]\n"
                            "things: [{type: light, at: [0, 0, 0], cable: grid, logic: {On: 1}}]");
    for (int cut = 0; cut < 50; cut++) {
        scene_set(world, "grid.Supply", 1);
        scene_run(world, 1);
        scene_set(world, "grid.Supply", 100);
        scene_run(world, 1 + cut % 15);
    }
    ck_assert_uint_eq(count_notices(world, "short_of_power"), 1);
    world_destroy(world);
}
END_TEST

START_TEST(a_chip_spins_only_if_it_is_trapped) {
    static const struct {
        const char *script;
        bool spins;
    } scripts[] = {
        {"j 0", true},
        {"yield;add r0 r0 1;jr -1", true},
        {"l r0 d0 Setting;j 0", true},
        {"jal 3;yield;j 0;jal 6;s d0 Setting 1;j ra;j ra", true},
        {"l r0 d0 Setting;s db Setting r0;j 0", false},
        {"l r0 d0 Setting;bnez r0 0;yield;j 0", false},
        {"add r0 r0 1;blt r0 1e9 0", false},
        {"jal 2;j 0;s d0 Setting 1;j ra", false},
        {"jal 2;j 0;push ra;jal 6;pop ra;j ra;s d0 Setting 1;j ra", false},
        {"add r0 r0 1;yield;j 0", false},
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        World *world = rig_with(scripts[i].script);
        scene_run(world, 200);
        ck_assert_msg(count_notices(world, "chip_spinning") == scripts[i].spins, "%s", scripts[i].script);
        world_destroy(world);
    }
}
END_TEST

static uint64_t tell_of_causes(World *world, uint64_t count) {
    uint64_t told = 0;
    for (uint64_t cause = 0; cause < count; cause++) {
        if (!notice_is_new(world, "test", cause)) continue;
        notice_add(world, "test", subject_of(SUBJECT_WORLD, 0), "a word");
        told++;
    }
    return told;
}

START_TEST(too_many_notices_are_announced_and_then_go_on) {
    World *world = world_of("name: empty");
    ck_assert_uint_eq(tell_of_causes(world, 3ULL * MAX_CAUSES), MAX_CAUSES);
    ck_assert_uint_eq(count_notices(world, "too_many_notices"), 1);
    ck_assert_uint_le(world->notices.list.count, 2ULL * KEPT_NOTICES);
    const NoticeSpan all = notices_take(&world->notices, &(uint64_t){0});
    ck_assert_uint_eq(all.missed + 1, all.items[0].id);
    ck_assert_uint_eq(all.missed + all.count, MAX_CAUSES + 1);
    world = restored_from(world);
    ck_assert_uint_eq(tell_of_causes(world, 3ULL * MAX_CAUSES), 0);
    scene_run(world, CAUSE_SPAN_TICKS);
    ck_assert_uint_eq(tell_of_causes(world, MAX_CAUSES + 5), 5);
    world_destroy(world);
}
END_TEST

START_TEST(too_many_alarms_are_announced_and_all_of_them_clear) {
    Text yaml = {0};
    text_printf(&yaml, "things:\n");
    for (int i = 0; i < MAX_ALARMS + 9; i++) text_printf(&yaml, "- {type: ic_housing, at: [0, 0, 0], source: hcf}\n");
    World *world = world_of(yaml.items);
    list_free(&yaml);
    scene_run(world, 2);
    ck_assert_uint_eq(world->alarms.list.count, MAX_ALARMS);
    ck_assert_uint_eq(count_notices(world, "too_many_alarms"), 1);
    scene_set(world, "mains.Supply", 0);
    scene_run(world, 3000);
    ck_assert_uint_eq(world->alarms.list.count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(an_expectation_of_an_alarm_fails_with_what_was_found) {
    static const struct {
        const char *expectation, *words;
        int status;
    } cases[] = {
        {"{alarm: breach, target: hab, by: 6}, {no_alarm: fire}, {alarm: none, ticks: [0, 5]}", "3 passed", 0},
        {"{alarm: none}", "tick 6: wanted no alarm, found breach: room \"hab\" is open", 1},
        {"{alarm: fire}", "wanted an alarm fire at some tick, but that was never so", 1},
        {"{alarm: breach, target: door, tick: 9}", "wanted an alarm breach of door, found none", 1},
        {"{alarm: braech}", "did you mean \"breach\"", 2},
        {"{alarm: breach, target: hob}", "did you mean \"hab\"", 2},
        {"{alarm: breach, is: 1}", "is for a field", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *yaml = formatted("rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 1], gas: air}]\n"
                                     "things: [{name: door, type: door, at: [1, 0, 0], face: +x}]\n"
                                     "events: [{tick: 5, set: [door.Open, 1]}]\nticks: 20\nexpect: [%s]",
                                     cases[i].expectation);
        const Outcome run = run_program(ATMOSD, "run", write_temp_file("world.yaml", yaml));
        assert_status(run, cases[i].status);
        assert_contains(cases[i].status == 2 ? run.err : run.out, cases[i].words);
    }
}
END_TEST

TEST_SUITE("alarms", neither_sleep_nor_a_restore_changes_an_alarm, airlocks_and_machines_at_work_raise_nothing,
           a_trouble_that_comes_and_goes_quickly_is_one_alarm, a_chip_spins_only_if_it_is_trapped,
           too_many_notices_are_announced_and_then_go_on, too_many_alarms_are_announced_and_all_of_them_clear,
           an_expectation_of_an_alarm_fails_with_what_was_found)
