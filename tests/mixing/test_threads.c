// No result depends on the number of threads. .ci/run also runs this under ThreadSanitizer.
#include "common/state/hash.h"
#include "common/state/save.h"
#include "server/storage/checkpoint.h"
#include "server/threads/thread_pool.h"
#include "tests/support/halls.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <xxhash.h>

enum { TICKS = 4 };

#define AIR (SPECIES_BIT(OXYGEN) | SPECIES_BIT(NITROGEN) | SPECIES_BIT(CARBON_DIOXIDE))

// Rooms of 2 to 4,913 cells in a row. Every third one is open to the next, and one to the outdoors.
static World *rooms(SpeciesSet species_set, double temperature_k) {
    static const int32_t sides[] = {10, 2, 3, 1, 17, 7, 5, 12, 2, 4};
    World *world = halls_begin();
    int32_t x = -100, ends[30];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const int32_t side = sides[i % COUNT_OF(sides)];
        char name[16];
        snprintf(name, sizeof name, "r%zu", i);
        ends[i] = x + (side > 1 ? side - 1 : 1);
        scene_room(world, name, AT(x, 0, 0), AT(ends[i], side - 1, side - 1), 0);
        x = ends[i] + 1;
    }
    halls_stir(world, &(Random){1}, species_set, temperature_k, true);
    scene_finish(world);
    for (size_t i = 2; i < COUNT_OF(ends); i += 3) {
        char face[32];
        snprintf(face, sizeof face, "face/%d/0/0/+x", ends[i]);
        scene_remove(world, face);
    }
    return world;
}

// One zone of three named rooms, which meet along and across the planes.
static World *hall(int32_t first_x, SpeciesSet species_set, double temperature_k, bool rough) {
    World *world = halls_begin();
    scene_room(world, "west", AT(first_x, 0, 0), AT(first_x + 29, 19, 9), 0);
    scene_room(world, "east", AT(first_x + 30, 0, 0), AT(first_x + 61, 19, 9), 0);
    scene_room(world, "south", AT(first_x, 0, 10), AT(first_x + 61, 19, 19), 0);
    halls_stir(world, &(Random){2}, species_set, temperature_k, rough);
    scene_finish(world);
    for (int32_t i = 0; i < 62; i++) {
        char face[32];
        snprintf(face, sizeof face, "face/%d/%d/9/+z", first_x + i, i % 20);
        scene_remove(world, face);
        snprintf(face, sizeof face, "face/%d/%d/%d/+x", first_x + 29, i % 20, i / 20);
        scene_remove(world, face);
    }
    return world;
}

static World *lit(World *world, const char *target) {
    assert_accepted(target_spark(world, scene_target(world, target), &error));
    return world;
}

static World *make_world(int which) {
    switch (which) {
    case 0: return rooms(AIR, 290);
    case 1: return rooms(AIR | SPECIES_BIT(WATER) | SPECIES_BIT(POLLUTANT), 270);
    case 2: return lit(rooms(ALL_GASES & ~SPECIES_BIT(HELIUM) & ~SPECIES_BIT(HYDRAZINE), 290), "r4");
    case 3: return hall(-31, AIR, 290, false);
    case 4: return hall(0, AIR | SPECIES_BIT(WATER), 350, true);
    default: return lit(hall(-61, AIR | SPECIES_BIT(METHANE) | SPECIES_BIT(HYDROGEN), 290, true), "cell/-32/9/9");
    }
}

// Of all that is saved, which takes in the ledger and each flow of the last tick, in order.
static uint64_t digest_of_state(const World *world) {
    Bytes saved = {0};
    ck_assert(world_save_part(world, &(SaveCursor){0}, &saved, SIZE_MAX));
    const uint64_t digest = XXH3_64bits(saved.items, saved.count);
    list_free(&saved);
    return digest;
}

static unsigned most_threads_used;

static void run_and_count(Job *job, void *context, uint32_t job_count, unsigned threads) {
    if (threads > most_threads_used) most_threads_used = threads;
    thread_pool()->run(job, context, job_count, threads);
}

static void run_on(unsigned threads, int which, uint64_t digests[TICKS]) {
    World *world = make_world(which);
    thread_pool_set_size(threads);
    world->workers = &(Workers){threads, run_and_count};
    // One thread also tries each rule on every cell, so this shows that no plane goes unexamined.
    world->tries_every_cell = threads == 1;
    most_threads_used = 1;
    for (int tick = 0; tick < TICKS; tick++) {
        game_tick(world);
        digests[tick] = digest_of_state(world) ^ world_hash(world);
    }
    ck_assert_uint_eq(most_threads_used, threads);
    ck_assert_uint_gt(world->books.last_tick_flows.count, 10);
    ck_assert_double_lt(world_ledger_error(world), 1e-12);
    world_destroy(world);
}

START_TEST(one_two_and_four_threads_give_the_same_state_ledger_and_flows) {
    for (int which = 0; which < 6; which++) {
        uint64_t alone[TICKS], shared[TICKS];
        run_on(1, which, alone);
        for (unsigned threads = 2; threads <= 4; threads *= 2) {
            run_on(threads, which, shared);
            for (int tick = 0; tick < TICKS; tick++)
                if (alone[tick] != shared[tick]) ck_abort_msg("world %d, %u threads, tick %d", which, threads, tick);
        }
    }
}
END_TEST

// A trace in a single plane is found wherever that plane lies, seams and ends included.
START_TEST(every_plane_of_a_hall_is_examined) {
    thread_pool_set_size(4);
    World *world = halls_begin();
    scene_room(world, "hall", AT(-20, 0, 0), AT(20, 24, 24), 100);
    scene_finish(world);
    world->workers = thread_pool();
    for (int32_t x = -20; x <= 20; x++) {
        char cell[32];
        snprintf(cell, sizeof cell, "cell/%d/5/5", x);
        scene_inject(world, cell, SPECIES_OXYGEN, 1);
        scene_inject(world, cell, SPECIES_HELIUM, TRACE_MOLES / 2);
        game_tick(world);
        ck_assert_double_eq(room_sample(world, 0)->gas.moles[SPECIES_HELIUM], 0);
    }
    world_destroy(world);
}
END_TEST

START_TEST(a_small_world_calls_no_thread) {
    World *world = halls_begin();
    scene_room(world, "room", AT(0, 0, 0), AT(19, 19, 9), 0);
    scene_room(world, "other", AT(20, 0, 0), AT(29, 9, 9), 0);
    halls_stir(world, &(Random){3}, AIR, 290, false);
    scene_finish(world);
    world->workers = &(Workers){4, run_and_count};
    most_threads_used = 0;
    scene_run(world, 3);
    ck_assert_uint_eq(world->zones.awake.count, 2);
    ck_assert_uint_eq(most_threads_used, 0);
    world_destroy(world);
}
END_TEST

static World *crowded_hall(void) {
    Text yaml = {0};
    text_printf(&yaml, "rooms: [{name: hall, from: [0, 0, 0], to: [31, 31, 31], gas: air}]\nthings:\n");
    for (int i = 0; i < 9000; i++) {
        text_printf(&yaml, "- {at: [%d, %d, %d], type: ", i % 32, i / 32 % 32, i / 1024);
        // Some slices need more than one part, and most begin among chips that share a script.
        if (i % 3)
            text_printf(&yaml, "light}\n");
        else
            text_printf(&yaml, "ic_housing, source: \"move sp %d\\npush 1\\nyield\"}\n", i < 4000 ? 300 : 2);
    }
    World *world = world_of(yaml.items);
    list_free(&yaml);
    scene_inject(world, "cell/9/9/9", SPECIES_OXYGEN, 500);
    scene_run(world, 2);
    return world;
}

START_TEST(a_checkpoint_made_on_four_threads_restores_the_world) {
    const Simulation saved = {.world = crowded_hall()};
    thread_pool_set_size(4);
    most_threads_used = 0;
    Checkpoint checkpoint = {0};
    Parts parts = {0};
    for (CheckpointCursor cursor = {0}; !cursor.is_done;)
        checkpoint_next_parts(&saved, &(Workers){4, run_and_count}, &cursor, &checkpoint, &parts);
    ck_assert_uint_eq(most_threads_used, 4);
    ck_assert_uint_eq(checkpoint.part_count, parts.count);
    ck_assert_uint_eq(checkpoint.hash, world_hash(saved.world));

    Simulation restored = {0};
    Restorer *restorer = restorer_create(STATE_FORMAT);
    for (uint32_t i = 0; i < parts.count; i++)
        assert_accepted(checkpoint_take_part(restorer, &restored, parts.items[i].items, parts.items[i].count, &error));
    restored.world = restorer_finish(restorer, NULL);
    ck_assert_ptr_nonnull(restored.world);
    ck_assert_uint_eq(world_hash(restored.world), checkpoint.hash);
    simulation_free(&restored);
    world_destroy(saved.world);
    parts_clear(&parts);
}
END_TEST

static void count_job(void *context, uint32_t index) { ((uint32_t *)context)[index]++; }

START_TEST(each_job_runs_once_whether_the_threads_watch_or_sleep) {
    enum { JOBS = 37, RUNS = 5000 };
    uint32_t counts[JOBS] = {0};
    thread_pool_set_size(5);
    for (unsigned run = 0; run < RUNS; run++) {
        workers_run(thread_pool(), 1 + run % 5, count_job, counts, JOBS);
        if (run % 3) thread_pool_rest();
    }
    for (int job = 0; job < JOBS; job++) ck_assert_uint_eq(counts[job], RUNS);
}
END_TEST

TEST_SUITE("threads", one_two_and_four_threads_give_the_same_state_ledger_and_flows, every_plane_of_a_hall_is_examined,
           a_small_world_calls_no_thread, a_checkpoint_made_on_four_threads_restores_the_world,
           each_job_runs_once_whether_the_threads_watch_or_sleep)
