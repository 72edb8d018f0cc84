// Empty blocks are released and their indexes reused, and nothing that users can see depends on it.
#include "common/questions/why.h"
#include "common/state/hash.h"
#include "common/state/save.h"
#include "common/world/empty_blocks.h"
#include "tests/support/observer.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#define require(property, ...) ((property) ? (void)0 : ck_abort_msg(__VA_ARGS__))

static Coord far_place(int number) { return AT(40 + 4 * (number % 200), 0, 4 * (number / 200)); }
static void put_wall(World *world, Coord at) { scene_spawn(world, scene_spec(THING_WALL, NULL, at, FACE_PLUS_X)); }

static void take_wall(World *world, Coord at) {
    char target[48];
    snprintf(target, sizeof target, "face/%d/%d/%d/+x", at.x, at.y, at.z);
    scene_remove(world, target);
}

static uint32_t holding_count_once_restored(const World *world) {
    Bytes saved = {0};
    world_save_part(world, &(SaveCursor){0}, &saved, SIZE_MAX);
    Restorer *restorer = restorer_create(STATE_FORMAT);
    assert_accepted(restorer_read(restorer, saved.items, saved.count, &error));
    World *restored = restorer_finish(restorer, NULL);
    require(restored, "it cannot be restored");
    const uint32_t count = blocks_holding_count(restored);
    world_destroy(restored);
    list_free(&saved);
    return count;
}

static void assert_same_why(World *world, World *twin) {
    Arena arena = {0};
    for (uint32_t room = 0; room < world->rooms.count; room++) {
        Why first, second;
        assert_accepted(world_why(world, world->rooms.items[room].name, &arena, &first, &error));
        assert_accepted(world_why(twin, world->rooms.items[room].name, &arena, &second, &error));
        require(first.route_count == second.route_count && fabs(first.change - second.change) < 1e-6, "%s\n%s",
                first.text, second.text);
    }
    arena_free(&arena);
}

// Walls that come and go far away take up the indexes that were released.
static void step(World *world, Random *random, int number, bool releases) {
    for (uint32_t i = random_below(random, 4); i > 0; i--) {
        random_command(world, random);
        if (releases) empty_blocks_release(world);
    }
    put_wall(world, far_place(number));
    if (number >= 3) take_wall(world, far_place(number - 3));
    if (random_below(random, 4)) game_tick(world);
    if (releases) empty_blocks_release(world);
}

START_TEST(releasing_at_every_chance_changes_nothing) {
    uint32_t saved_blocks = 0;
    for (uint64_t seed = 1; seed <= 16; seed++) {
        World *worlds[2] = {random_station(seed), random_station(seed)};
        Random randoms[2] = {{seed}, {seed}};
        Publisher *publishers[2];
        Observer observers[2];
        for (int i = 0; i < 2; i++) {
            publishers[i] = publisher_create(worlds[i]);
            Subscription subscription = all_cells();
            subscription.index = false; // it has the world's corners
            observers[i] = observer_join(publishers[i], subscription);
        }
        for (int number = 0; number < 60; number++) {
            for (int i = 0; i < 2; i++) {
                step(worlds[i], &randoms[i], number, i == 0);
                publisher_advance(publishers[i], (Moment){.for_everyone = true});
            }
            // Each reader sometimes misses steps, so that indexes are reused between its looks.
            if ((uint64_t)number % (1 + seed % 7)) continue;
            for (int i = 0; i < 2; i++) require(observer_receive(publishers[i], &observers[i]), "no frame came");
            require(atmos_replica_hash(observers[0].replica) == atmos_replica_hash(observers[1].replica),
                    "seed %lu, step %d: observers differ", seed, number);
            require(world_hash(worlds[0]) == world_hash_afresh(worlds[1]), "seed %lu, step %d", seed, number);
            require(world_ledger_error(worlds[0]) < 1e-12, "seed %lu, step %d: the ledger", seed, number);
            require(blocks_holding_count(worlds[0]) == blocks_holding_count(worlds[1]), "the counts differ");
            assert_accepted(world_validate(worlds[0], &error));
            assert_same_why(worlds[0], worlds[1]);
        }
        ck_assert_uint_eq(blocks_holding_count(worlds[1]), holding_count_once_restored(worlds[1]));
        saved_blocks += worlds[1]->grid.blocks.count - worlds[0]->grid.blocks.count;
        for (int i = 0; i < 2; i++) {
            observer_leave(publishers[i], &observers[i]);
            publisher_destroy(publishers[i]);
            world_destroy(worlds[i]);
        }
    }
    ck_assert_uint_gt(saved_blocks, 500);
}
END_TEST

static bool mirror_has_wall(const Observer *observer, Coord at) {
    const Grid *grid = &replica_world(observer->replica)->grid;
    return structure_at(grid, mount_of_face(grid, at, FACE_PLUS_X));
}

START_TEST(observers_follow_a_wall_that_wanders) {
    enum { PLACES = 20000, AT_ONCE = 100 };
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_finish(world);
    Publisher *publisher = publisher_create(world);
    Observer prompt = observer_join(publisher, all_cells()), stalled = observer_join(publisher, all_cells());
    uint32_t snapshots = 0;
    for (int number = 0; number < PLACES; number++) {
        put_wall(world, far_place(number));
        if (number >= AT_ONCE) take_wall(world, far_place(number - AT_ONCE));
        if ((number + 1) % AT_ONCE) continue;
        game_tick(world);
        publisher_advance(publisher, (Moment){0});
        require(observer_receive(publisher, &prompt), "no frame came");
        snapshots += prompt.last.is_snapshot;
        if (number < AT_ONCE) ck_assert(observer_receive(publisher, &stalled));
        require(mirror_has_wall(&prompt, far_place(number)) && !mirror_has_wall(&prompt, far_place(number - AT_ONCE)),
                "the mirror is wrong at %d", number);
    }
    ck_assert_uint_eq(snapshots, 1);
    ck_assert(observer_receive(publisher, &stalled) && stalled.last.is_snapshot);
    ck_assert(!mirror_has_wall(&stalled, far_place(0)) && mirror_has_wall(&stalled, far_place(PLACES - 1)));
    ck_assert_uint_eq(atmos_replica_hash(stalled.replica), atmos_replica_hash(prompt.replica));
    ck_assert_uint_eq(blocks_holding_count(world), AT_ONCE);
    ck_assert_uint_gt(grid_live_count(&world->grid), AT_ONCE); // some empty ones remain, and do not count
    ck_assert(blocks_check_limit(world, MAX_BLOCKS - AT_ONCE, NULL, NULL));
    ck_assert(!blocks_check_limit(world, MAX_BLOCKS - AT_ONCE + 1, NULL, NULL));
    ck_assert_uint_lt(world->grid.blocks.count, 2500);
    ck_assert_uint_lt(replica_world(prompt.replica)->grid.blocks.count, 2500);
    observer_leave(publisher, &prompt);
    observer_leave(publisher, &stalled);
    publisher_destroy(publisher);
    world_destroy(world);
}
END_TEST

TEST_SUITE("empty blocks", releasing_at_every_chance_changes_nothing, observers_follow_a_wall_that_wanders)
