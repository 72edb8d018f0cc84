// Seeded properties of random stations with every rule on, and the shortcuts beside the plain rules.
#include "common/mixing/turns.h"
#include "common/state/hash.h"
#include "tests/support/rig.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST_HOLDERS = 64 };

static uint64_t seed_count(void) {
    const char *given = getenv("ATMOS_TEST_SEEDS");
    return given ? strtoull(given, NULL, 10) : 30;
}

static void command_and_tick(World *world, Random *random, uint32_t ticks_between_commands) {
    if (!random_below(random, ticks_between_commands)) random_command(world, random);
    game_tick(world);
}

typedef struct {
    Holder holder;
    uint32_t serial; // of a vessel
    Gas gas;
} Held;

// False for a vessel that has gone, or that a room now counts.
static bool read_held(World *world, Held *held) {
    const uint32_t index = holder_index(held->holder);
    if (holder_kind(held->holder) == HOLDER_ROOM) {
        held->gas = room_sample(world, index)->gas;
    } else if (holder_kind(held->holder) == HOLDER_PIPE) {
        atmosphere_read(&world->atmospheres, world->pipes.items[index].atmosphere, &held->gas);
    } else {
        const Thing *vessel = thing_of(&world->things, (ThingRef){index, held->serial});
        if (!vessel || vessel->type->traits & TRAIT(CABIN)) return false;
        atmosphere_read(&world->atmospheres, vessel->atmosphere, &held->gas);
    }
    return true;
}

static uint32_t list_holders(World *world, Held held[MOST_HOLDERS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->rooms.count; i++) held[count++] = (Held){.holder = holder(HOLDER_ROOM, i)};
    for (uint32_t i = 0; i < world->pipes.count; i++) held[count++] = (Held){.holder = holder(HOLDER_PIPE, i)};
    FOR_EACH_LISTED (vessel, &world->things, &world->things.with_atmosphere) {
        if (count == MOST_HOLDERS) break;
        held[count++] = (Held){.holder = holder(HOLDER_THING, vessel->index), .serial = vessel->serial};
    }
    for (uint32_t i = 0; i < count; i++) read_held(world, &held[i]);
    return count;
}

static void assert_flows_add_up(World *world, const Held *before, uint64_t seed) {
    Held after = *before;
    if (!read_held(world, &after)) return;
    Gas due = before->gas;
    double most_moles = fmax(gas_total_moles(&due), gas_total_moles(&after.gas));
    double most_j = fmax(due.energy_j, after.gas.energy_j);
    const FlowList *flows = &world->books.last_tick_flows;
    for (const Flow *flow = flows->items; flow < flows->items + flows->count; flow++) {
        if (flow->from != before->holder && flow->to != before->holder) continue;
        Gas carried;
        flow_read(flows, flow, &carried);
        gas_add_scaled(&due, &carried, flow->to == before->holder ? 1 : -1);
        most_moles = fmax(most_moles, fabs(flow->moles));
        most_j = fmax(most_j, fabs(flow->energy_j));
    }
    gas_add_scaled(&due, &after.gas, -1);
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (!(fabs(due.moles[species]) <= 1e-9 * most_moles))
            ck_abort_msg("seed %lu, tick %lu: holder %u is out by %g mol of %s", seed, world->tick, before->holder,
                         due.moles[species], species_table[species].name);
    if (!(fabs(due.energy_j) <= 1e-9 * most_j))
        ck_abort_msg("seed %lu, tick %lu: holder %u is out by %g J", seed, world->tick, before->holder, due.energy_j);
}

START_TEST(the_flows_add_up_to_each_species_and_the_energy_of_every_holder) {
    uint32_t flows_by_cause[CAUSE_COUNT] = {0};
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *world = random_station(seed + 2000);
        Random random = {seed};
        for (int tick = 0; tick < 80; tick++) {
            Held held[MOST_HOLDERS];
            const uint32_t count = list_holders(world, held);
            command_and_tick(world, &random, 1);
            for (uint32_t i = 0; i < count; i++) assert_flows_add_up(world, &held[i], seed);
            for (uint32_t i = 0; i < world->books.last_tick_flows.count; i++) {
                const Holder to = world->books.last_tick_flows.items[i].to;
                if (holder_kind(to) == HOLDER_CAUSE) flows_by_cause[holder_index(to)]++;
            }
        }
        assert_accepted(world_validate(world, &error));
        ck_assert_double_lt(world_ledger_error(world), 1e-12);
        world_destroy(world);
    }
    static const Cause expected[] = {CAUSE_PHASE, CAUSE_FIRE, CAUSE_ICE, CAUSE_DEVICES, CAUSE_SUN, CAUSE_RADIATED};
    for (size_t i = 0; i < COUNT_OF(expected); i++) ck_assert_uint_gt(flows_by_cause[expected[i]], 20);
}
END_TEST

// The twin never sleeps, rules nothing out, and runs another kernel.
START_TEST(sleeping_and_ruling_out_change_no_bit) {
    const TurnKernel *kernels[MAX_TURN_KERNELS];
    const unsigned kernel_count = turn_kernels(kernels);
    uint64_t sleepers = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        World *quick = random_station(seed + 3000), *plain = random_station(seed + 3000);
        Random first = {seed}, second = {seed};
        quick->kernel = kernels[seed % kernel_count];
        plain->tries_every_cell = true;
        for (int tick = 0; tick < 200; tick++) {
            command_and_tick(quick, &first, 5);
            world_wake_all(plain);
            command_and_tick(plain, &second, 5);
            if (tick % 4 == 0 && world_hash(quick) != world_hash(plain))
                ck_abort_msg("seed %lu parts by %d", seed, tick);
            sleepers += quick->zones.sealed.count - quick->zones.unused.count > quick->zones.awake.count;
        }
        world_destroy(quick);
        world_destroy(plain);
    }
    ck_assert_uint_gt(sleepers, 1000);
}
END_TEST

static World *heated_room(bool heat) {
    return world_of(formatted("rules: {heat: %d}\n"
                              "rooms: [{name: hab, from: [0, 0, 0], to: [7, 3, 7], gas: air}]\n"
                              "things: [{type: wall_heater, at: [0, 0, 0], logic: {On: 1}}]",
                              heat));
}

// With heat off, a heater warms only its own cell, and mixing does the rest.
START_TEST(a_warmed_room_takes_no_turns_and_loses_only_its_warm_spot) {
    World *shared = heated_room(true), *plain = heated_room(false);
    int ticks_awake = 0;
    for (int tick = 0; tick < 1000; tick++) {
        game_tick(shared);
        game_tick(plain);
        ticks_awake += shared->zones.awake.count > 0;
        assert_near(scene_get(shared, "hab.Temperature"), scene_get(plain, "hab.Temperature"), 1e-12);
        assert_near(scene_get(shared, "hab.Pressure"), scene_get(plain, "hab.Pressure"), 1e-12);
        const double mean_k = scene_get(shared, "hab.Temperature");
        ck_assert_double_eq_tol(scene_get(shared, "cell/7/3/7.Temperature"), mean_k, 5e-4 * mean_k);
        ck_assert_double_eq_tol(scene_get(shared, "cell/0/0/0.Temperature"), scene_get(plain, "cell/0/0/0.Temperature"),
                                1);
    }
    ck_assert_int_eq(ticks_awake, 1000 / 32);
    ck_assert_double_lt(world_ledger_error(shared), 1e-13);
    world_destroy(shared);
    world_destroy(plain);
}
END_TEST

static World *vents_on_mars(void) {
    return world_of("planet: mars\n"
                    "pipes: [{name: line, volume: 100}]\n"
                    "things:\n"
                    "  - {type: passive_vent, at: [0, 0, 0], pipe: line}\n"
                    "  - {type: active_vent, at: [4, 0, 0], pipe: line, logic: {On: 1}}\n");
}

START_TEST(a_steady_flow_does_not_drift_the_ledger) {
    World *world = vents_on_mars();
    scene_run(world, 50000);
    ck_assert_double_lt(world_ledger_error(world), 2e-12);
    world_destroy(world);
}
END_TEST

START_TEST(an_unbooked_leak_just_above_rounding_stays_in_the_ledger) {
    enum { TICKS = 20000 };
    World *world = vents_on_mars();
    for (int tick = 0; tick < TICKS; tick++) {
        game_tick(world);
        atmosphere_add_energy(&world->atmospheres, world->pipes.items[0].atmosphere,
                              -1e-14 * atmosphere_energy_j(&world->atmospheres, world->planet_atmosphere));
    }
    ck_assert_double_gt(world_ledger_error(world), TICKS * 2e-15);
    world_destroy(world);
}
END_TEST

TEST_SUITE("books and sleep", the_flows_add_up_to_each_species_and_the_energy_of_every_holder,
           sleeping_and_ruling_out_change_no_bit, a_warmed_room_takes_no_turns_and_loses_only_its_warm_spot,
           a_steady_flow_does_not_drift_the_ledger, an_unbooked_leak_just_above_rounding_stays_in_the_ledger)
