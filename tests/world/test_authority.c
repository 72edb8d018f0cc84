#include "tests/support/scene.h"
#include "tests/support/suite.h"

// A room that is not level, with a vent that would drain it.
static World *leaking_room(Role role) {
    World *world = scene_begin(role, "mars");
    scene_room(world, "hab", AT(0, 0, 0), AT(2, 0, 2), 100);
    assert_accepted(build_cell(builder_of(world), AT(0, 0, 0), CELL_VOLUME_L, &(GasSpec){0}, &error));
    scene_pipe(world, "line", 70);
    scene_vent(world, "inside", AT(1, 0, 1), "line");
    scene_vent(world, "outside", AT(6, 0, 1), "line");
    scene_finish(world);
    return world;
}

START_TEST(a_clients_tick_changes_no_atmosphere) {
    for (Role role = ROLE_AUTHORITY; role <= ROLE_CLIENT; role++) {
        World *world = leaking_room(role);
        const size_t bytes = world->atmospheres.count * sizeof(Line);
        char *before = memcpy(reallocate(NULL, bytes, 1), world->atmospheres.common, bytes);
        scene_run(world, 5);
        ck_assert(run_simulation(world) == (role == ROLE_AUTHORITY));
        ck_assert((memcmp(before, (const char *)world->atmospheres.common, bytes) == 0) == (role == ROLE_CLIENT));
        ck_assert((world->cell_count == 9) == (role == ROLE_CLIENT));
        ck_assert_uint_eq(world->tick, 5);
        free(before);
        world_destroy(world);
    }
}
END_TEST

START_TEST(a_clients_clone_fails_for_an_existing_and_a_missing_cell) {
    World *world = leaking_room(ROLE_CLIENT);
    const Coord cells[] = {AT(1, 0, 1), AT(50, 0, 0)};
    const uint32_t blocks = world->grid.blocks.count;
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        Error error = {0};
        ck_assert_uint_eq(clone_global_atmosphere(world, grid_find(&world->grid, cells[i]), &error), NO_ID);
        ck_assert_int_eq(error.code, ERROR_NOT_AUTHORITY);
    }
    ck_assert_uint_eq(world->cell_count, 9);
    ck_assert_uint_eq(world->grid.blocks.count, blocks);
    assert_near(scene_get(world, "cell/1/0/1.Pressure"), 100, 1e-12);
    assert_near(scene_get(world, "cell/50/0/0.Pressure"), 2.144161705, 1e-9);
    Error error = {0};
    ck_assert(!target_remove(world, scene_target(world, "inside"), &error) && error.code == ERROR_NOT_AUTHORITY);
    world_destroy(world);
}
END_TEST

START_TEST(clone_gives_the_live_cell_and_seeds_a_new_one_from_the_planet) {
    World *world = leaking_room(ROLE_AUTHORITY);
    ck_assert_uint_eq(clone_global_atmosphere(world, grid_make(&world->grid, AT(1, 0, 1)), NULL),
                      sampled_atmosphere(world, AT(1, 0, 1)));
    const AtmosphereId ground = clone_global_atmosphere(world, grid_make(&world->grid, AT(50, 499, 0)), NULL);
    const AtmosphereId orbit = clone_global_atmosphere(world, grid_make(&world->grid, AT(50, 500, 0)), NULL);
    ck_assert_uint_eq(clone_global_atmosphere(world, grid_make(&world->grid, AT(50, 499, 0)), NULL), ground);
    ck_assert_uint_eq(world->cell_count, 11);
    assert_near(atmosphere_moles(&world->atmospheres, ground, SPECIES_CARBON_DIOXIDE), 8.66, 1e-15);
    ck_assert_double_eq(atmosphere_total_moles(&world->atmospheres, orbit), 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_vent_that_registers_twice_is_ticked_once) {
    World *world = leaking_room(ROLE_AUTHORITY);
    ck_assert_uint_eq(world->pool.members.count, 2);
    ck_assert_uint_eq(world->pool.refused, 2);
    // Were either vent ticked again after the other, it would move gas a second time.
    Thing *inside = thing_at(&world->things, scene_target(world, "inside").index);
    ck_assert(!dense_pool_add(&world->pool, pool_item(inside), &inside->pool_slot));
    const double before = scene_get(world, "hab.TotalMoles"), in_cell = scene_get(world, "cell/1/0/1.TotalMoles");
    thing_atmosphere_tick(world);
    assert_near(before - scene_get(world, "hab.TotalMoles"), in_cell * 270 / 8270, 1e-12);
    ck_assert_uint_eq(world->books.flows.count, 2);
    world_destroy(world);
}
END_TEST

START_TEST(a_member_that_is_being_destroyed_is_skipped) {
    World *world = leaking_room(ROLE_AUTHORITY);
    thing_at(&world->things, scene_target(world, "inside").index)->being_destroyed = true;
    const double before = scene_get(world, "hab.TotalMoles");
    thing_atmosphere_tick(world);
    ck_assert_double_eq(scene_get(world, "hab.TotalMoles"), before);
    ck_assert_double_gt(scene_get(world, "line.TotalMoles"), 0);
    world_destroy(world);
}
END_TEST

TEST_SUITE("authority", a_clients_tick_changes_no_atmosphere, a_clients_clone_fails_for_an_existing_and_a_missing_cell,
           clone_gives_the_live_cell_and_seeds_a_new_one_from_the_planet, a_vent_that_registers_twice_is_ticked_once,
           a_member_that_is_being_destroyed_is_skipped)
