#include "tests/support/scene.h"
#include "tests/support/suite.h"

static World *room_with(ThingKind kind) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "hab", AT(0, 0, 0), AT(2, 0, 2), ONE_ATMOSPHERE_KPA);
    scene_spawn(world, scene_spec(kind, "gate", AT(0, 0, 1), FACE_MINUS_X));
    scene_finish(world);
    return world;
}

static void press(World *world) { assert_accepted(target_press(world, scene_target(world, "gate"), &error)); }

START_TEST(jitter_stays_within_1110_to_1160_w_at_one_atmosphere) {
    World *world = room_with(THING_FORCE_FIELD_DOOR);
    scene_set(world, "gate.Open", 0);
    unsigned seen = 0;
    for (int tick = 0; tick < 2000; tick++) {
        game_tick(world);
        const double draw_w = scene_get(world, "gate.RequiredPower");
        if (draw_w < 1110 || draw_w > 1160 || draw_w != scene_get(world, "mains.Demand"))
            ck_abort_msg("it drew %g W", draw_w);
        seen |= 1U << (int)(draw_w - 1110) / 10;
    }
    ck_assert_uint_eq(seen, 0x3F);
    world_destroy(world);
}
END_TEST

START_TEST(a_press_needs_a_running_unlocked_door) {
    World *world = room_with(THING_AIRLOCK);
    const char *const stoppers[] = {"gate.On", "mains.Supply", "gate.Lock"};
    const double stopped[] = {0, 0, 1}, working[] = {1, 100, 0};
    for (size_t i = 0; i < COUNT_OF(stoppers); i++) {
        scene_set(world, stoppers[i], stopped[i]);
        game_tick(world);
        press(world);
        ck_assert_double_eq(scene_get(world, "gate.Open"), 0);
        scene_set(world, stoppers[i], working[i]);
        game_tick(world);
    }
    press(world);
    ck_assert_double_eq(scene_get(world, "gate.CanAirPass"), 1);
    ck_assert_double_eq(scene_get(world, "gate.Setting"), 1);
    world_destroy(world);
}
END_TEST

START_TEST(in_mode_1_a_press_only_asks) {
    World *world = room_with(THING_DOOR);
    scene_set(world, "gate.Mode", 7);
    press(world);
    ck_assert_double_eq(scene_get(world, "gate.Mode"), 1);
    ck_assert_double_eq(scene_get(world, "gate.Open"), 0);
    ck_assert_double_eq(scene_get(world, "gate.Setting"), 1);
    world_destroy(world);
}
END_TEST

START_TEST(an_unfinished_door_ignores_its_controls_and_draws_nothing) {
    World *world = room_with(THING_BLAST_DOOR);
    scene_set(world, "gate.BuildState", 0);
    const char *const controls[] = {"gate.On", "gate.Open", "gate.Lock", "gate.Mode"};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        const double before = scene_get(world, controls[i]);
        scene_set(world, controls[i], 1 - before);
        ck_assert_double_eq(scene_get(world, controls[i]), before);
    }
    scene_set(world, "gate.Setting", 1);
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "gate.Setting"), 1);
    ck_assert_double_eq(scene_get(world, "mains.Demand"), 0);
    scene_set(world, "gate.BuildState", 9);
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "gate.BuildState"), 1);
    ck_assert_double_eq(scene_get(world, "mains.Demand"), 25);
    ck_assert_double_eq(scene_get(world, "gate.CanAirPass"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_plain_wall_keeps_its_damage_and_falls_at_zero) {
    World *world = room_with(THING_WALL);
    assert_accepted(target_damage(world, scene_target(world, "face/2/0/1/+x"), 60, &error));
    ck_assert_double_eq(scene_get(world, "face/3/0/1/-x.Health"), 40);
    assert_accepted(target_damage(world, scene_target(world, "face/3/0/1/-x"), 40, &error));
    ck_assert(!target_find(world, "face/2/0/1/+x", &(Target){0}, NULL));
    game_tick(world);
    ck_assert_double_lt(scene_get(world, "hab.Pressure"), 100);
    world_destroy(world);
}
END_TEST

TEST_SUITE("doors", jitter_stays_within_1110_to_1160_w_at_one_atmosphere, a_press_needs_a_running_unlocked_door,
           in_mode_1_a_press_only_asks, an_unfinished_door_ignores_its_controls_and_draws_nothing,
           a_plain_wall_keeps_its_damage_and_falls_at_zero)
