#include "tests/support/scene.h"
#include "tests/support/suite.h"

// Rock around a hollow with one corner at the origin.
static void bury(World *world, Coord far) {
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        int32_t from[3] = {-1, -1, -1}, to[3] = {far.x + 1, far.y + 1, far.z + 1};
        if (face & 1)
            to[face / 2] = -1;
        else
            from[face / 2] = to[face / 2];
        assert_accepted(build_solid(builder_of(world), AT(from[0], from[1], from[2]), AT(to[0], to[1], to[2]), &error));
    }
}

START_TEST(a_hollow_is_indoors_up_to_1199_cells) {
    const struct {
        Coord far;
        double cells;
    } hollows[] = {{{3, 3, 3}, 64}, {{10, 0, 108}, 1199}, {{19, 2, 19}, 0}};
    for (size_t i = 0; i < COUNT_OF(hollows); i++) {
        World *world = scene_begin(ROLE_AUTHORITY, "mars");
        bury(world, hollows[i].far);
        scene_finish(world);
        scene_run(world, 3);
        ck_assert_double_eq(scene_get(world, "world.Cells"), hollows[i].cells);
        world_destroy(world);
    }
}
END_TEST

START_TEST(a_frame_brings_a_hollow_of_1200_cells_indoors_until_it_is_removed) {
    World *world = scene_begin(ROLE_AUTHORITY, "mars");
    bury(world, AT(19, 2, 19));
    scene_finish(world);
    scene_spawn(world, scene_spec(THING_FRAME, NULL, AT(5, 1, 5), 0));
    scene_run(world, 2);
    ck_assert_double_eq(scene_get(world, "world.Cells"), 1199);
    scene_remove(world, "cell/5/1/5");
    scene_run(world, 2);
    ck_assert_double_eq(scene_get(world, "world.Cells"), 0);
    ck_assert_double_lt(world_ledger_error(world), 1e-12);
    world_destroy(world);
}
END_TEST

START_TEST(an_open_door_keeps_a_room_indoors_and_a_missing_wall_does_not) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "shed", AT(0, 0, 0), AT(1, 0, 1), 0);
    scene_spawn(world, scene_spec(THING_DOOR, "hatch", AT(0, 0, 0), FACE_MINUS_X));
    scene_finish(world);
    scene_set(world, "hatch.Open", 1);
    scene_run(world, 3);
    ck_assert_double_eq(scene_get(world, "world.Cells"), 4);
    scene_remove(world, "hatch");
    scene_run(world, 3);
    ck_assert_double_eq(scene_get(world, "world.Cells"), 0);
    ck_assert_double_eq(scene_get(world, "shed.Volume"), 4 * CELL_VOLUME_L);
    world_destroy(world);
}
END_TEST

START_TEST(gas_does_not_cross_into_space) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "shaft", AT(0, 499, 0), AT(0, 500, 0), 0);
    scene_finish(world);
    scene_inject(world, "cell/0/499/0", SPECIES_HELIUM, 100);
    scene_run(world, 5);
    ck_assert_double_eq(scene_get(world, "cell/0/499/0.TotalMoles"), 100);
    ck_assert_double_eq(scene_get(world, "cell/0/500/0.TotalMoles"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(frames_taken_down_in_a_row_are_each_judged_by_their_own_space) {
    World *world = scene_begin(ROLE_AUTHORITY, "europa");
    scene_room(world, "hall", AT(0, 0, 0), AT(8, 0, 0), 0);
    const char *const names[] = {"first", "second", "outside", "third", "breached"};
    const int32_t places[] = {1, 3, 20, 5, 7};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scene_spawn(world, scene_spec(THING_FRAME, names[i], AT(places[i], 0, 0), 0));
    scene_finish(world);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (i == 4) scene_remove(world, "face/0/0/0/-x");
        scene_remove(world, names[i]);
        const bool starts_empty = sampled_atmosphere(world, AT(places[i], 0, 0)) != world->planet_atmosphere;
        ck_assert_msg(starts_empty == (i != 2 && i != 4), "%s", names[i]);
    }
    world_destroy(world);
}
END_TEST

TEST_SUITE("indoors", a_hollow_is_indoors_up_to_1199_cells,
           a_frame_brings_a_hollow_of_1200_cells_indoors_until_it_is_removed,
           an_open_door_keeps_a_room_indoors_and_a_missing_wall_does_not, gas_does_not_cross_into_space,
           frames_taken_down_in_a_row_are_each_judged_by_their_own_space)
