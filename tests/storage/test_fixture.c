// A world that an earlier release stored, which every later one must open whole. fixtures/make made it.
#include "common/world/world.h"
#include "tests/storage/stored.h"

#define FIXTURES ATMOS_SOURCE_DIR "/tests/storage/fixtures/"

enum { FIXTURE_RULES = 1 };

static const char *copy_of_fixture(void) {
    size_t size = 0;
    const char *bytes = read_whole_file(FIXTURES "format-1-rules-1.db", &size);
    write_temp_bytes("stored/world.db", bytes, size);
    return temp_path("stored");
}

static double field_of(const Served *served, const char *path) {
    return call(served, "get", formatted("[\"%s\"]", path)).number;
}

// Gas may move a little differently under later rules; what was built, written and counted may not.
static const struct {
    const char *path;
    double as_stored, at_tick_70;
    bool is_gas;
} readings[] = {
    {"hab.Pressure", 83.15650002184843, 32.26557998315387, true},
    {"hab.VolumeOfLiquid", 15.873795429269885, 12.611496917929646, true},
    {"lock.TotalMoles", 356.92415239553105, 154.2909105746449, true},
    {"store.RatioMethane", 0.074181533685595949, 0.037300912941487338, true},
    {"bottle.Pressure", 3500.2535353150001, 7587.9836452509999, true},
    {"cabin.TotalMoles", 332.57207997241755, 332.57207997241755, true},
    {"lifter.Altitude", 78, 198, false},
    {"face/1/0/2/+z.Health", 70, 70, false},
    {"thing/4000.Open", 1, 1, false},
    {"dock.ArmState", 2, 2, false},
    {"logger.r2", 90, 210, false},
    {"gauge.Setting", 46.16957773330207, 103.55474339602478, false},
    {"spare.r7", 20, 60, false},
    {"field.CanAirPass", 0, 1, false},
    {"world.Pool", 14, 15, false},
};

static double tolerance_of(size_t reading) {
    return readings[reading].is_gas && (int)RULES_VERSION != FIXTURE_RULES ? 1e-3 : 1e-12;
}

START_TEST(it_is_served_with_its_file_and_goes_on) {
    Served served = serve_in_folder(copy_of_fixture(), ARGUMENTS(FIXTURES "station.yaml", "--paused"));
    ck_assert_double_eq(status_of(&served).number, 30);
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_near(field_of(&served, readings[i].path), readings[i].as_stored, tolerance_of(i));
    call(&served, "step", "[40]");
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_near(field_of(&served, readings[i].path), readings[i].at_tick_70, tolerance_of(i));
    ck_assert_ptr_null(strstr(served_stop(&served).err, "error"));
}
END_TEST

// If this fails as "diverged", results have changed, and RULES_VERSION must rise.
START_TEST(its_history_replays) {
    const Outcome replayed = run_program(ATMOSD, "replay", copy_of_fixture());
    assert_status(replayed, 0);
    assert_contains(replayed.out, (int)RULES_VERSION == FIXTURE_RULES
                                      ? "verified fixture: ticks 0 to 30, 8 commands, 15 stored hashes matched"
                                      : "unverified fixture: ticks 0 to 30, 8 commands");
}
END_TEST

TEST_SUITE("fixture", it_is_served_with_its_file_and_goes_on, its_history_replays)
