// One seed gives one hash, in every build type and on every machine. A change that moves it is a change of the
// rules: raise RULES_VERSION with it.
#include "common/mixing/turns.h"
#include "common/state/hash.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

START_TEST(a_seeded_world_ends_in_its_pinned_hash) {
    const Outcome outcome = run_program(ATMOSD, "run", "--json", ATMOS_SOURCE_DIR "/tests/world/pinned.yaml");
    assert_status(outcome, 0);
    json_t *result = parse_json(outcome.out);
    ck_assert_int_eq(RULES_VERSION, 2);
    ck_assert_str_eq(json_string_value(json_object_get(result, "hash")), "25bae322919a34fa");
    json_decref(result);
}
END_TEST

START_TEST(a_world_that_boils_burns_and_bursts_ends_in_one_hash_on_each_kernel) {
    const TurnKernel *kernels[MAX_TURN_KERNELS];
    const unsigned count = turn_kernels(kernels);
    for (unsigned i = 0; i < count; i++) {
        World *world = world_of(read_whole_file(ATMOS_SOURCE_DIR "/tests/world/wrecked.yaml", NULL));
        world->kernel = kernels[i];
        scene_run(world, 150);
        ck_assert_double_gt(scene_get(world, "boiler.RatioSteam"), 0.01);
        ck_assert_double_gt(scene_get(world, "cellar.Ice"), 100);
        ck_assert_uint_ge(count_notices(world, "fire"), 2);
        ck_assert_uint_ge(count_notices(world, "burst"), 1);
        ck_assert_double_lt(world_ledger_error(world), 1e-13);
        ck_assert_str_eq(formatted("%016lx", world_hash(world)), "79722a7e6898e7b0");
        world_destroy(world);
    }
}
END_TEST

TEST_SUITE("pinned", a_seeded_world_ends_in_its_pinned_hash,
           a_world_that_boils_burns_and_bursts_ends_in_one_hash_on_each_kernel)
