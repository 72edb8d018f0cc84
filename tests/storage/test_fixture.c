// Worlds that an earlier release stored, which every later one must open whole. The scripts in fixtures/ made them.
#include "common/world/world.h"
#include "server/storage/database.h"
#include "tests/storage/stored.h"

#define FIXTURES ATMOS_SOURCE_DIR "/tests/storage/fixtures/"

// Rules 2 keep the values of rules 1 while the four new rules are off, but for the two devices named below.
enum { FIXTURE_RULES = 1, LAST_RULES_WITH_THE_SAME_VALUES = 2 };

static const bool values_are_the_same = (int)RULES_VERSION <= LAST_RULES_WITH_THE_SAME_VALUES;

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

static double tolerance_of(size_t reading) { return readings[reading].is_gas && !values_are_the_same ? 1e-3 : 1e-12; }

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

// The hashes of other rules cannot be compared, but the values can.
START_TEST(its_history_leads_to_the_stored_values) {
    const char *folder = copy_of_fixture();
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        const char *trace = run_program(ATMOSD, "replay", folder, "--trace", readings[i].path).out;
        assert_contains(trace, "\n30,");
        assert_near(strtod(strrchr(trace, ',') + 1, NULL), readings[i].as_stored, tolerance_of(i));
    }
}
END_TEST

// The gas mixer has become faster since 0.1.0, which changes all gas downstream of it. So there are two killed worlds,
// alike but for whether it is on.
typedef struct {
    const char *folder, *world_file;
    bool mixer_is_on;
} Killed;

static const Killed mixer_on = {"killed-format-1", FIXTURES "every-type.yaml", true};
static const Killed mixer_off = {"killed-format-1-mixer-off", FIXTURES "every-type-mixer-off.yaml", false};

static const Killed second_release = {"killed-format-2", FIXTURES "every-type-0.2.0.yaml", false};

static const char *copy_of_killed(const Killed *killed) {
    static const char *const files[] = {"world.db", "world.db-wal"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size = 0;
        const char *bytes = read_whole_file(formatted(FIXTURES "%s/%s", killed->folder, files[i]), &size);
        write_temp_bytes(formatted("killed/%s", files[i]), bytes, size);
    }
    return temp_path("killed");
}

static const char *copy_of_killed_fixture(void) { return copy_of_killed(&mixer_on); }

static bool has_item(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item)) return true;
    return false;
}

// A list has no promised order, and a later release may add to it.
static bool includes(const json_t *found, json_t *recorded, double tolerance) {
    if (json_is_number(recorded)) {
        const double wanted = json_number_value(recorded);
        return json_is_number(found) && fabs(json_number_value(found) - wanted) <= fabs(wanted) * tolerance;
    }
    if (!json_is_array(recorded)) return json_equal(found, recorded);
    for (size_t i = 0; i < json_array_size(recorded); i++)
        if (!has_item(found, json_array_get(recorded, i))) return false;
    return true;
}

// A filtration unit drew 100 W, and works out its draw afresh in the first tick after the checkpoint.
static bool follows_from_filter_draw(unsigned tick, const char *target, const char *key) {
    if (tick <= 23) return false;
    return strcmp(target, "filter") == 0 ? strcmp(key, "RequiredPower") == 0
                                         : strcmp(target, "mains") == 0 && strcmp(key, "Demand") == 0;
}

// Any fraction; power, since a force field draws by the pressure across it; and the count of cells in a plume.
static bool may_follow_from_gas(const char *key, const json_t *found, const json_t *recorded) {
    const bool is_listed = strcmp(key, "Demand") == 0 || strcmp(key, "RequiredPower") == 0 || strcmp(key, "Cells") == 0;
    return json_is_number(found) && (is_listed || json_is_real(found) || json_is_real(recorded));
}

// Each line of the file is a method, a target and what the release that made the fixture answered.
static void assert_as_recorded(const Served *served, const Killed *killed, unsigned tick, double tolerance) {
    ck_assert_double_eq(status_of(served).number, tick);
    char *rest = read_whole_file(formatted(FIXTURES "%s/tick-%u.txt", killed->folder, tick), NULL);
    ck_assert(*rest);
    while (*rest) {
        const char *method = strsep(&rest, " ");
        const char *target = strsep(&rest, " ");
        json_t *recorded = parse_json(strsep(&rest, "\n"));
        json_t *found = parse_json(served_ctl(served, "--json", method, target).out);
        for (void *member = json_object_iter(recorded); member; member = json_object_iter_next(recorded, member)) {
            const char *key = json_object_iter_key(member);
            json_t *wanted = json_object_iter_value(member);
            const json_t *value = json_object_get(found, key);
            if (includes(value, wanted, tolerance) || follows_from_filter_draw(tick, target, key)) continue;
            if (strcmp(key, "lines") == 0) continue; // those that a chip last ran, which are not stored
            if (killed->mixer_is_on && tick > 23 && may_follow_from_gas(key, value, wanted)) continue;
            ck_abort_msg("at tick %u, %s %s gives %s = %s, and gave %s", tick, method, target, key,
                         value ? json_dumps(value, JSON_ENCODE_ANY) : "nothing", json_dumps(wanted, JSON_ENCODE_ANY));
        }
        json_decref(recorded);
        json_decref(found);
    }
}

START_TEST(only_a_server_that_writes_raises_the_format) {
    const char *folder = copy_of_killed_fixture();
    assert_status(run_program(ATMOSD, "replay", folder), 0);
    assert_status(run_program(ATMOSD, "backup", folder, temp_path("copy")), 0);
    assert_status(refused_start(folder, ARGUMENTS(leaky())), 2);
    ck_assert_int_eq(run_sql(folder, "PRAGMA user_version"), 1);

    Served served = serve_in_folder(folder, ARGUMENTS("--paused"));
    call(&served, "press", "[\"hatch\"]");
    process_stop(&served.process, SIGKILL);
    ck_assert_int_eq(run_sql(folder, "PRAGMA user_version"), STORAGE_FORMAT);
    ck_assert_int_eq(run_sql(folder, "SELECT max(format) FROM checkpoints WHERE tick <= 23"), 1);
}
END_TEST

// No tick is run here, so this holds exactly under any rules.
START_TEST(a_checkpoint_of_every_type_opens_whole) {
    const char *copy = temp_path("copy");
    assert_status(run_program(ATMOSD, "backup", copy_of_killed_fixture(), copy, "--to", "23"), 0);
    Served served = serve_in_folder(copy, ARGUMENTS(FIXTURES "every-type.yaml", "--paused"));
    assert_as_recorded(&served, &mixer_on, 23, 0);
}
END_TEST

static void assert_opens_and_goes_on(const Killed *killed) {
    const double tolerance = values_are_the_same ? 0 : 1e-3;
    Served served = serve_in_folder(copy_of_killed(killed), ARGUMENTS(killed->world_file, "--paused"));
    assert_contains(log_of(&served), "from the checkpoint of tick 23 and 5 later commands");
    assert_as_recorded(&served, killed, 30, tolerance);
    call(&served, "step", "[15]");
    ck_assert_ptr_null(strstr(served_stop(&served).err, "Z error: "));
    ck_assert_int_eq(run_sql(served.state_folder, "PRAGMA user_version"), STORAGE_FORMAT);

    // The database now holds checkpoints and rows of both releases.
    served = serve_again(served, killed->world_file, "--paused");
    call(&served, "step", "[25]");
    assert_as_recorded(&served, killed, 70, tolerance);
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
}

START_TEST(a_killed_world_of_every_type_opens_whole_and_goes_on) { assert_opens_and_goes_on(&mixer_off); }
END_TEST

START_TEST(so_does_one_whose_mixer_runs_but_for_its_gas) { assert_opens_and_goes_on(&mixer_on); }
END_TEST

START_TEST(a_killed_world_of_the_second_release_opens_whole) {
    const char *folder = copy_of_killed(&second_release);
    assert_status(run_program(ATMOSD, "replay", folder), 0);
    Served served = serve_in_folder(folder, ARGUMENTS(second_release.world_file, "--paused"));
    assert_contains(log_of(&served), "from the checkpoint of tick 23 and 5 later commands");
    assert_as_recorded(&served, &second_release, 30, values_are_the_same ? 0 : 1e-3);
    ck_assert_ptr_null(strstr(served_stop(&served).err, "Z error: "));
}
END_TEST

START_TEST(a_world_of_the_first_release_has_the_new_rules_off_until_told) {
    Served served = serve_in_folder(copy_of_killed_fixture(), ARGUMENTS(FIXTURES "every-type.yaml", "--paused"));
    assert_contains(log_of(&served), "stored by 0.1.0, so these rules are off: heat, phase_change, fire, damage");
    assert_status(served_ctl(&served, "rule", "fire", "on"), 0);
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, FIXTURES "every-type.yaml", "--paused");
    json_t *status = parse_json(served_ctl(&served, "--json", "status").out);
    ck_assert(json_is_true(json_object_get(status, "fire")) && json_is_false(json_object_get(status, "heat")));
    json_decref(status);
}
END_TEST

START_TEST(its_journal_hands_out_the_ids_that_the_first_release_did) {
    Served served = serve_in_folder(copy_of_killed(&(Killed){.folder = "reused-id-format-1"}), ARGUMENTS("--paused"));
    ck_assert_double_eq(call(&served, "get", "[\"new.Setting\"]").number, 42);
    call(&served, "spawn", "[{\"name\": \"brief\", \"type\": \"lever\", \"at\": [0, 0, 0], \"id\": 2}]");
    call(&served, "remove", "[\"brief\"]");
    call(&served, "spawn", "[{\"name\": \"next\", \"type\": \"lever\", \"at\": [0, 0, 0]}]");
    ck_assert_double_eq(call(&served, "get", "[\"next.ReferenceId\"]").number, 3);
}
END_TEST

START_TEST(a_tick_that_other_rules_ran_cannot_be_rewound_to) {
    Served served = serve_in_folder(copy_of_killed_fixture(), ARGUMENTS("--paused"));
    call(&served, "save", "[]");
    const Reply upgraded = status_of(&served);
    call(&served, "step", "[5]");
    assert_contains(try_call(&served, "rewind", "[25]").error.message, "was run under rules version 1");
    call(&served, "rewind", "[30]");
    assert_state(&served, upgraded);
}
END_TEST

TEST_SUITE("fixture", a_killed_world_of_the_second_release_opens_whole,
           its_journal_hands_out_the_ids_that_the_first_release_did, a_tick_that_other_rules_ran_cannot_be_rewound_to,
           a_world_of_the_first_release_has_the_new_rules_off_until_told, it_is_served_with_its_file_and_goes_on,
           its_history_replays, its_history_leads_to_the_stored_values, only_a_server_that_writes_raises_the_format,
           a_checkpoint_of_every_type_opens_whole, so_does_one_whose_mixer_runs_but_for_its_gas,
           a_killed_world_of_every_type_opens_whole_and_goes_on)
