#include "tests/support/scene.h"
#include "tests/support/suite.h"

// Water swells 49.495 times in a cell, so this much fills one.
#define CELL_OF_WATER (8000 / (0.018 * 49.495))

START_TEST(liquid_falls_then_levels_without_sloshing_and_sleeps) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "tub", AT(0, 0, 0), AT(3, 2, 0), 100);
    scene_finish(world);
    scene_inject(world, "cell/0/2/0", SPECIES_WATER, CELL_OF_WATER);
    double far_end = 0;
    for (int tick = 0; tick < 600; tick++) {
        game_tick(world);
        const double now = scene_get(world, "cell/3/0/0.VolumeOfLiquid");
        ck_assert_double_ge(now, far_end);
        far_end = now;
    }
    assert_near(far_end, CELL_OF_WATER * 0.018 / 4, 1e-6);
    ck_assert_double_eq(scene_get(world, "cell/0/2/0.VolumeOfLiquid"), 0);
    ck_assert_double_eq(scene_get(world, "cell/0/1/0.VolumeOfLiquid"), 0);
    assert_near(scene_get(world, "cell/0/2/0.Pressure"), 100.0 * 12 / 11, 1e-6);
    ck_assert_uint_eq(world->zones.awake.count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(an_overfull_cell_rises_into_the_one_above) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "well", AT(0, 0, 0), AT(0, 3, 0), 0);
    scene_finish(world);
    scene_inject(world, "cell/0/0/0", SPECIES_WATER, 2.5 * CELL_OF_WATER);
    scene_run(world, 20);
    assert_near(scene_get(world, "cell/0/0/0.TotalMoles"), CELL_OF_WATER, 1e-9);
    assert_near(scene_get(world, "cell/0/1/0.TotalMoles"), CELL_OF_WATER, 1e-9);
    assert_near(scene_get(world, "cell/0/2/0.TotalMoles"), CELL_OF_WATER / 2, 1e-9);
    ck_assert_double_eq(scene_get(world, "cell/0/3/0.TotalMoles"), 0);
    assert_near(scene_get(world, "well.Temperature"), ROOM_TEMPERATURE_K, 1e-12);
    ck_assert_uint_eq(world->zones.awake.count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(liquid_that_leaves_the_cells_goes_to_the_planet) {
    World *world = scene_begin(ROLE_AUTHORITY, "mars");
    scene_finish(world);
    scene_inject(world, "cell/0/9/0", SPECIES_LIQUID_NITROGEN, 500);
    scene_run(world, 40);
    ck_assert_double_eq(scene_get(world, "world.Cells"), 0);
    assert_near(world->books.booked.moles[SPECIES_LIQUID_NITROGEN] + 500, 500, 1e-12);
    ck_assert_double_lt(world_ledger_error(world), 1e-12);
    world_destroy(world);
}
END_TEST

TEST_SUITE("liquids", liquid_falls_then_levels_without_sloshing_and_sleeps, an_overfull_cell_rises_into_the_one_above,
           liquid_that_leaves_the_cells_goes_to_the_planet)
