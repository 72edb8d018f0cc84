#include "common/questions/why.h"
#include "tests/support/process.h"
#include "tests/support/scene.h"
#include "tests/support/suite.h"

static Arena arena;

static World *begin_hab(void) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "hab", AT(0, 0, 0), AT(2, 0, 2), ONE_ATMOSPHERE_KPA);
    return world;
}

static Why why_after_a_tick(World *world, const char *room) {
    Why why;
    game_tick(world);
    assert_accepted(world_why(world, room, &arena, &why, &error));
    return why;
}

START_TEST(a_vent_pair_is_followed_outdoors) {
    World *world = begin_hab();
    scene_pipe(world, "line", 70);
    scene_vent(world, "inside", AT(1, 0, 1), "line");
    scene_vent(world, "outside", AT(6, 0, 1), "line");
    scene_finish(world);
    Why why;
    assert_accepted(world_why(world, "hab", &arena, &why, &error));
    assert_contains(why.text, "too early to say");
    why = why_after_a_tick(world, "hab");
    assert_contains(why.text, "hab is losing 10.9 mol a tick (0.74 kPa/s)\n"
                              "  10.5  passive vent \"inside\" → pipe \"line\" → passive vent \"outside\" → outdoors\n"
                              "  0.354  passive vent \"inside\" → pipe \"line\"");
    ck_assert_uint_eq(why.route_count, 2);
    ck_assert_uint_eq(why.routes[0].via_count, 3);
    ck_assert_str_eq(why.routes[0].via[1], "line");
    ck_assert_str_eq(why.routes[0].to, "outdoors");
    ck_assert_str_eq(why.routes[1].to, "line");
    world_destroy(world);
}
END_TEST

START_TEST(a_sealed_room_says_so_and_an_open_one_does_not) {
    World *world = begin_hab();
    scene_room(world, "next", AT(3, 0, 0), AT(3, 0, 0), ONE_ATMOSPHERE_KPA);
    scene_spawn(world, scene_spec(THING_DOOR, "hatch", AT(2, 0, 0), FACE_PLUS_X));
    scene_finish(world);
    ck_assert_str_eq(why_after_a_tick(world, "hab").text, "hab is sealed: no gas entered or left it in the last tick");
    scene_set(world, "hatch.Open", 1);
    ck_assert_str_eq(why_after_a_tick(world, "hab").text,
                     "hab is steady: no gas entered or left it in the last tick\n  air can pass: open door \"hatch\"");
    scene_inject(world, "next", SPECIES_OXYGEN, 100);
    assert_contains(why_after_a_tick(world, "hab").text, "open door \"hatch\" ← room \"next\"");
    world_destroy(world);
}
END_TEST

START_TEST(a_missing_or_unfinished_wall_is_named_by_its_face) {
    World *world = begin_hab();
    scene_finish(world);
    scene_set(world, "face/0/0/1/-x.BuildState", 0);
    scene_remove(world, "face/1/0/2/+z");
    const Why why = why_after_a_tick(world, "hab");
    assert_contains(why.text, "unfinished wall at face/0/0/1/-x → outdoors");
    assert_contains(why.text, "missing wall at face/1/0/2/+z → outdoors");
    world_destroy(world);
}
END_TEST

START_TEST(a_force_field_says_why_it_is_down) {
    World *world = begin_hab();
    scene_spawn(world, scene_spec(THING_FORCE_FIELD_DOOR, "field", AT(0, 0, 1), FACE_MINUS_X));
    scene_finish(world);
    assert_contains(why_after_a_tick(world, "hab").text,
                    "force field door \"field\" (down: never written to) → outdoors");
    scene_set(world, "field.Open", 0);
    scene_set(world, "mains.Supply", 0);
    ck_assert_uint_eq(why_after_a_tick(world, "hab").route_count, 0);
    assert_contains(why_after_a_tick(world, "hab").text, "force field door \"field\" (down: no power) → outdoors");
    world_destroy(world);
}
END_TEST

START_TEST(gas_that_comes_back_is_left_out_of_the_text) {
    World *world = begin_hab();
    scene_pipe(world, "loop", 70);
    scene_vent(world, "near", AT(0, 0, 0), "loop");
    scene_vent(world, "far", AT(2, 0, 2), "loop");
    scene_finish(world);
    scene_run(world, 50);
    scene_inject(world, "cell/0/0/0", SPECIES_OXYGEN, 100);
    const Why why = why_after_a_tick(world, "hab");
    ck_assert_str_eq(why.routes[0].to, "injected");
    ck_assert_str_eq(why.routes[1].to, "hab");
    assert_contains(why.text, "100  injected");
    ck_assert_ptr_null(strstr(why.text, "room \"hab\""));
    world_destroy(world);
}
END_TEST

START_TEST(liquid_that_stays_in_a_network_does_not_blur_the_gas_that_enters_it) {
    World *world = begin_hab();
    scene_pipe(world, "line", 70);
    scene_vent(world, "inside", AT(1, 0, 1), "line");
    scene_finish(world);
    scene_inject(world, "line", SPECIES_WATER, 1e12);
    const double before = scene_get(world, "hab.TotalMoles"), change = why_after_a_tick(world, "hab").change;
    ck_assert_double_lt(change, 0);
    ck_assert_double_eq_tol(change, scene_get(world, "hab.TotalMoles") - before, 1e-9);
    world_destroy(world);
}
END_TEST

TEST_SUITE("why", liquid_that_stays_in_a_network_does_not_blur_the_gas_that_enters_it,
           gas_that_comes_back_is_left_out_of_the_text, a_vent_pair_is_followed_outdoors,
           a_sealed_room_says_so_and_an_open_one_does_not, a_missing_or_unfinished_wall_is_named_by_its_face,
           a_force_field_says_why_it_is_down)
