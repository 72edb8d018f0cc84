// On seeded random stations with every rule on, the routes of `why` add up to what really changed.
#include "common/questions/why.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { TICKS = 40, MOST_WATCHED = 96 };
#define TOLERANCE 1e-9

typedef struct {
    char target[MAX_NAME_BYTES + 1];
    Sample before;
} Watched;

// Reads it as users do, and not from the books. False for a vessel that has gone.
static bool read_target(World *world, const char *text, Sample *sample) {
    Target target;
    if (!target_find(world, text, &target, NULL)) return false;
    if (target.kind == TARGET_ROOM)
        *sample = *room_sample(world, target.index);
    else if (target.kind == TARGET_PIPE)
        atmosphere_sample(&world->atmospheres, world->pipes.items[target.index].atmosphere, sample);
    else
        atmosphere_sample(&world->atmospheres, thing_at(&world->things, target.index)->atmosphere, sample);
    return true;
}

static void watch(World *world, const char *target, Watched *watched, uint32_t *count) {
    ck_assert_uint_lt(*count, MOST_WATCHED);
    snprintf(watched[*count].target, sizeof watched->target, "%s", target);
    *count += read_target(world, target, &watched[*count].before);
}

// A crew module counts as a part of the room that it stands in.
static uint32_t watch_everything(World *world, Watched *watched) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->rooms.count; i++) watch(world, world->rooms.items[i].name, watched, &count);
    for (uint32_t i = 0; i < world->pipes.count; i++) watch(world, world->pipes.items[i].name, watched, &count);
    Text target = {0};
    FOR_EACH_LISTED (vessel, &world->things, &world->things.with_atmosphere) {
        target.count = 0;
        thing_append_target(world, vessel, &target);
        if (!(vessel->type->traits & TRAIT(CABIN))) watch(world, target.items, watched, &count);
    }
    list_free(&target);
    return count;
}

static void require_near(double told, double actual, double scale, const char *what, const Why *why, uint64_t seed) {
    if (!(fabs(told - actual) <= TOLERANCE * scale))
        ck_abort_msg("seed %lu: %s changed by %.12g, not %.12g\n%s", seed, what, actual, told, why->text);
}

// Returns how many routes passed through a network or a vessel.
static uint32_t check_routes(World *world, const Watched *watched, const char *of, uint64_t seed) {
    Sample after;
    if (!read_target(world, watched->target, &after)) return 0;
    const Sample *before = &watched->before;
    Arena arena = {0};
    Why why;
    assert_accepted(world_why_of(world, watched->target, of, &arena, &why, &error));
    Gas sum = {0};
    double moles = 0, most_moles = fmax(before->total_moles, after.total_moles);
    double most_j = fmax(before->gas.energy_j, after.gas.energy_j);
    uint32_t long_routes = 0;
    for (const Route *route = why.routes; route < why.routes + why.route_count; route++) {
        gas_add_scaled(&sum, &route->gas, 1);
        moles += route->moles;
        // What only passes through an empty pipe sets the scale.
        most_moles = fmax(most_moles, gas_moles_of(&route->gas, ALL_SPECIES));
        most_j = fmax(most_j, fabs(route->gas.energy_j));
        long_routes += route->via_count > 1;
    }
    require_near(moles, after.total_moles - before->total_moles, most_moles, "moles", &why, seed);
    require_near(sum.energy_j, after.gas.energy_j - before->gas.energy_j, most_j, "energy", &why, seed);
    for (int species = 0; species < SPECIES_COUNT; species++)
        require_near(sum.moles[species], after.gas.moles[species] - before->gas.moles[species], most_moles,
                     species_table[species].name, &why, seed);
    if (fmin(before->total_moles, after.total_moles) > 1e-3 * fmax(1, most_moles))
        require_near(why.k_per_s * TICK_SECONDS, after.temperature_k - before->temperature_k,
                     1e3 * fmax(before->temperature_k, after.temperature_k), "temperature", &why, seed);
    arena_free(&arena);
    return long_routes;
}

static uint64_t seed_count(void) {
    const char *given = getenv("ATMOS_TEST_SEEDS");
    return given ? strtoull(given, NULL, 10) : 20;
}

START_TEST(routes_add_up_in_moles_species_and_energy_whatever_they_follow) {
    static const char *const measures[] = {NULL, "heat", "oxygen", "pressure", "water"};
    uint64_t long_routes = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *world = random_station(seed + 7000);
        Random random = {seed};
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            Watched watched[MOST_WATCHED];
            const uint32_t count = watch_everything(world, watched);
            random_command(world, &random);
            game_tick(world);
            for (uint32_t i = 0; i < count; i++)
                long_routes += check_routes(world, &watched[i], measures[(tick + i) % COUNT_OF(measures)], seed);
        }
        world_destroy(world);
    }
    ck_assert_uint_gt(long_routes, 1000);
}
END_TEST

START_TEST(every_thing_and_the_whole_base_have_an_answer) {
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *world = random_station(seed + 8000);
        Random random = {seed};
        Arena arena = {0};
        Text target = {0};
        for (int round = 0; round < 6; round++) {
            Why why;
            assert_accepted(world_why(world, NULL, &arena, &why, &error));
            for (uint32_t i = 0; i < world->things.slots; i++) {
                if (!thing_at(&world->things, i)->serial) continue;
                target.count = 0;
                thing_append_target(world, thing_at(&world->things, i), &target);
                if (!strncmp(target.items, "cell/", 5)) continue; // that stands for its room
                assert_accepted(world_why(world, target.items, &arena, &why, &error));
                if (!*why.cause || strchr(why.cause, '\n') || strstr(why.text, "nan") || strstr(why.text, "inf "))
                    ck_abort_msg("seed %lu: %s", seed, why.text);
            }
            game_tick(world);
            random_command(world, &random);
        }
        list_free(&target);
        arena_free(&arena);
        world_destroy(world);
    }
}
END_TEST

TEST_SUITE("adding up", routes_add_up_in_moles_species_and_energy_whatever_they_follow,
           every_thing_and_the_whole_base_have_an_answer)
