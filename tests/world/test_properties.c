// Seeded properties of whole worlds under random commands.
#include "common/questions/why.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { TICKS = 60, MOST_ROOMS = 8 };

static uint64_t seed_count(void) {
    const char *given = getenv("ATMOS_TEST_SEEDS");
    return given ? strtoull(given, NULL, 10) : 40;
}

static void command_and_tick(World *world, Random *random) {
    for (uint32_t i = random_below(random, 4); i > 0; i--) random_command(world, random);
    game_tick(world);
}

START_TEST(matter_and_energy_are_conserved_and_the_world_stays_whole) {
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *world = random_station(seed);
        Random random = {seed};
        for (int tick = 0; tick < TICKS; tick++) {
            Error error;
            command_and_tick(world, &random);
            if (tick % 6 == 0 && !world_validate(world, &error))
                ck_abort_msg("seed %lu, tick %d: %s", seed, tick, error.message);
            const double imbalance = world_ledger_error(world);
            ck_assert_msg(imbalance < 1e-12, "seed %lu, tick %d: the ledger is out by %g", seed, tick, imbalance);
        }
        world_destroy(world);
    }
}
END_TEST

START_TEST(the_routes_of_why_sum_to_each_rooms_change) {
    Arena arena = {0};
    uint32_t routes = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *world = random_station(seed + 1000);
        Random random = {seed};
        for (int tick = 0; tick < TICKS; tick++) {
            double before[MOST_ROOMS] = {0};
            for (uint32_t room = 0; room < world->rooms.count; room++)
                before[room] = room_sample(world, room)->total_moles;
            command_and_tick(world, &random);
            for (uint32_t room = 0; room < world->rooms.count; room++) {
                Why why;
                assert_accepted(world_why(world, world->rooms.items[room].name, &arena, &why, &error));
                double sum = 0;
                for (uint32_t i = 0; i < why.route_count; i++) sum += why.routes[i].moles;
                const double after = room_sample(world, room)->total_moles, change = after - before[room];
                if (fabs(sum - change) > 1e-9 * fmax(before[room], after) + 1e-12 || sum != why.change)
                    ck_abort_msg("seed %lu, tick %d: changed by %.12g, not %.12g\n%s", seed, tick, change, sum,
                                 why.text);
                routes += why.route_count;
                arena_clear(&arena);
            }
        }
        world_destroy(world);
    }
    arena_free(&arena);
    ck_assert_uint_gt(routes, 1000);
}
END_TEST

TEST_SUITE("properties", matter_and_energy_are_conserved_and_the_world_stays_whole,
           the_routes_of_why_sum_to_each_rooms_change)
