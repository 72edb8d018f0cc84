// One seed gives one hash, in every build type and on every machine. A change that moves it is a change of the
// rules: raise RULES_VERSION with it.
#include "common/world/world.h"
#include "tests/support/process.h"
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

TEST_SUITE("pinned", a_seeded_world_ends_in_its_pinned_hash)
