// atmosd replay and atmosd backup, and what becomes of damage.
#include "common/world/world.h"
#include "server/storage/checkpoint_rows.h"
#include "server/storage/journal.h"
#include "tests/storage/stored.h"

#include <sys/stat.h>

START_TEST(a_replay_verifies_a_live_server) {
    Served served = serve_with_history(leaky());
    const Outcome outcome = run_program(ATMOSD, "replay", served.state_folder);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "verified leaky: ticks 0 to 40, 2 commands");
    assert_state(&served, state_in(run_program(ATMOSD, "replay", served.state_folder, "--json")));
    assert_state(&served, state_in(run_program(ATMOSD, "replay", served.state_folder, "--json", "--from", "35")));
    assert_state(&served,
                 state_in(run_program(ATMOSD, "replay", served.state_folder, "--json", "--at", "2200-01-01 03:00")));
}
END_TEST

START_TEST(a_replay_traces_and_explains_as_a_run_does) {
    const char *world = leaky(), *fields = "hab.Pressure,field.RequiredPower";
    Served served = serve_world(world, "--paused");
    call(&served, "step", "[25]");
    call(&served, "save", "[]");
    call(&served, "step", "[50]");
    const Outcome ran = run_program(ATMOSD, "run", world, "--ticks", "60", "--trace", fields);
    ck_assert_str_eq(run_program(ATMOSD, "replay", served.state_folder, "--to", "60", "--trace", fields).out, ran.out);

    const Outcome late =
        run_program(ATMOSD, "replay", served.state_folder, "--from", "58", "--to", "60", "--trace", fields);
    ck_assert_str_eq(strchr(late.out, '\n'), strstr(ran.out, "\n58,"));

    // No tick is run here, so the answer comes from the checkpoint.
    const char *why =
        run_program(ATMOSD, "replay", served.state_folder, "--from", "25", "--to", "25", "--why", "hab").out;
    assert_contains(why, "passive vent \"outside\"");
    assert_contains(run_program(ATMOSD, "replay", served.state_folder, "--to", "25", "--why", "--of", "oxygen").out,
                    "mol of oxygen a tick");
    ck_assert_int_eq(strncmp(why, run_program(ATMOSD, "run", world, "--ticks", "25", "--why", "hab").out,
                             (size_t)(strstr(why, "verified") - why)),
                     0);
}
END_TEST

START_TEST(what_is_not_there_is_bad_input) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder;
    const struct {
        Outcome outcome;
        const char *cause;
    } cases[] = {
        {run_program(ATMOSD, "replay", folder, "--to", "41"), "from tick 0 to 40"},
        {run_program(ATMOSD, "replay", folder, "--from", "9", "--to", "8"), "--from"},
        {run_program(ATMOSD, "replay", folder, "--at", "1999-01-01 03:00"), "does not reach back"},
        {run_program(ATMOSD, "replay", folder, "--at", "dawn"), "03:00"},
        {run_program(ATMOSD, "replay", folder, "--why", "hub"), "did you mean \"hab\""},
        {run_program(ATMOSD, "replay", temp_path("nowhere")), "no world is stored"},
        {run_program(ATMOSD, "backup", temp_path("nowhere"), temp_path("copy")), "no world is stored"},
        {run_program(ATMOSD, "backup", folder, temp_path("copy"), "--to", "41"), "not kept"},
        {run_program(ATMOSD, "backup", folder, folder), "already holds a world"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(cases[i].outcome, 2);
        assert_contains(cases[i].outcome.err, cases[i].cause);
    }
    ck_assert(!file_exists(temp_path("nowhere")) && !file_exists(temp_path("copy/world.db")));
}
END_TEST

START_TEST(a_backup_taken_live_is_served) {
    const char *world = leaky(), *copy = temp_path("backups/monday");
    Served live = serve_with_history(world);
    call(&live, "rate", "[500]");
    call(&live, "resume", "[]");
    call(&live, "set", "[\"mains.Supply\", 777]");
    const Reply copied = state_in(run_program(ATMOSD, "backup", live.state_folder, copy, "--json"));
    assert_status(run_program(ATMOSD, "replay", copy), 0);
    ck_assert(!file_exists(formatted("%s/world.db-wal", copy))); // reading it wrote nothing

    Served restored = serve_in_folder(copy, ARGUMENTS(world, "--paused"));
    assert_state(&restored, copied);
    ck_assert_double_eq(call(&restored, "get", "[\"mains.Supply\"]").number, 777);
    call(&live, "pause", "[]");
    const Reply later = status_of(&live);
    call(&restored, "step", formatted("[%.0f]", later.number - copied.number));
    assert_state(&restored, later);
}
END_TEST

START_TEST(a_backup_can_end_in_the_past) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder, *copy = temp_path("copy");
    assert_status(run_program(ATMOSD, "backup", folder, copy, "--to", "15"), 0);
    Served restored = serve_in_folder(copy, ARGUMENTS("--resume", "--paused"));
    assert_state(&restored, state_in(run_program(ATMOSD, "replay", folder, "--to", "15", "--json")));
    call(&restored, "step", "[30]");
    assert_status(run_program(ATMOSD, "replay", copy), 0);
}
END_TEST

START_TEST(a_damaged_checkpoint_gives_way_to_the_one_before) {
    static const char *const damage[] = {
        "UPDATE checkpoint_parts SET body = flip(body) WHERE checkpoint = 2 AND part = 0",
        "DELETE FROM checkpoint_parts WHERE checkpoint = 2 AND part = 1",
        "UPDATE checkpoints SET tick = tick + 1 WHERE id = 2",
        "UPDATE checkpoints SET journal_id = 0 WHERE id = 2",
    };
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        Reply last;
        Served served = killed_with_history(&last);
        run_sql(served.state_folder, damage[i]);
        const Outcome replayed = run_program(ATMOSD, "replay", served.state_folder);
        assert_status(replayed, 1);
        assert_contains(replayed.out, "damaged leaky: ticks 0 to 40");

        served = serve_again(served, leaky(), "--paused");
        assert_state(&served, last);
        assert_contains(log_of(&served), "is damaged");
        served_stop(&served);
        assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
    }
}
END_TEST

START_TEST(with_every_checkpoint_damaged_nothing_is_served_or_deleted) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder;
    run_sql(folder, "UPDATE checkpoint_parts SET body = flip(body)");
    assert_status(refused_start(folder, ARGUMENTS(leaky())), 1);
    assert_status(run_program(ATMOSD, "backup", folder, temp_path("copy")), 1);
    run_sql(folder, "UPDATE checkpoint_parts SET body = flip(body)");
    ck_assert_uint_eq(state_in(run_program(ATMOSD, "replay", folder, "--json")).hash, last.hash);
}
END_TEST

START_TEST(a_lost_command_stops_the_start_and_names_the_way_on) {
    static const char *const damage[] = {
        "UPDATE journal SET commands = flip(commands) WHERE tick = 30 AND commands IS NOT NULL",
        "DELETE FROM journal WHERE tick = 30 AND commands IS NOT NULL",
    };
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        Reply last;
        const char *folder = killed_with_history(&last).state_folder, *copy = temp_path(formatted("copy-%zu", i));
        run_sql(folder, damage[i]);
        const Outcome refused = refused_start(folder, ARGUMENTS(leaky()));
        assert_status(refused, 1);
        assert_contains(refused.err, "atmosd backup --to 30");
        assert_status(run_program(ATMOSD, "replay", folder), 1);
        assert_status(run_program(ATMOSD, "backup", folder, copy, "--to", "30"), 0);
        Served restored = serve_in_folder(copy, ARGUMENTS(leaky(), "--paused"));
        ck_assert_double_eq(status_of(&restored).number, 30);
    }
}
END_TEST

START_TEST(a_damaged_mark_is_passed_over) {
    Reply last;
    Served served = killed_with_history(&last);
    run_sql(served.state_folder, "UPDATE journal SET tick = 1000000 WHERE tick = 30 AND commands IS NULL");
    served = serve_again(served, leaky(), "--paused");
    assert_state(&served, last);
    assert_contains(log_of(&served), "is damaged");
}
END_TEST

// The reader of its trace stops reading, which holds the replay in mid-history for as long as the test needs.
START_TEST(a_slow_replay_holds_up_neither_the_log_nor_a_stop) {
    Served served = serve_world(leaky(), "--paused");
    call(&served, "spawn", "[{\"name\": \"chip\", \"type\": \"ic_housing\", \"at\": [0, 0, 0]}]");
    call(&served, "step", "[5000]");
    const char *pipe_path = temp_path("trace");
    ck_assert_int_eq(mkfifo(pipe_path, 0600), 0);
    Process replay = process_start(
        ARGUMENTS("sh", "-c", "exec \"$0\" replay \"$1\" --trace hab.Pressure,hab.Temperature,line.Pressure >\"$2\"",
                  ATMOSD, served.state_folder, pipe_path),
        NULL);
    FILE *trace = fopen(pipe_path, "re");
    ck_assert(trace && fgetc(trace) != EOF);

    const char *long_script = formatted("[\"chip\", \"#%060000d\"]", 0);
    for (int i = 0; i < 200; i++) call(&served, "program", long_script);
    struct stat log;
    ck_assert_int_eq(stat(formatted("%s/world.db-wal", served.state_folder), &log), 0);
    ck_assert_int_lt(log.st_size, 6 << 20);

    call(&served, "step", "[1]");
    const Reply last = status_of(&served);
    served_stop(&served);
    ck_assert(process_is_running(&replay));
    Served alone = serve_in_folder(copy_of_world(served.state_folder, "alone"), ARGUMENTS("--paused"));
    assert_state(&alone, last);
    while (fgetc(trace) != EOF) continue;
    fclose(trace);
    assert_status(process_wait(&replay), 0);
}
END_TEST

typedef struct {
    Database *copy;
    uint32_t rules;
} Forgery;

static bool rewrite_row(void *context, const JournalRow *row, bool intact) {
    const Forgery *rewrite = context;
    JournalRow changed = *row;
    changed.rules = rewrite->rules;
    changed.has_hash = true;
    changed.hash++;
    ck_assert(intact && journal_append(rewrite->copy, &changed, NULL));
    return true;
}

// The same history with sound checksums, but with other hashes, as a release with these rules would have stored it.
static const char *history_under_rules(uint32_t rules) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder, *copy = temp_path("other");
    assert_status(run_program(ATMOSD, "backup", folder, copy), 0);
    run_sql(copy, "DELETE FROM journal");
    run_sql(copy, "DELETE FROM checkpoints");
    Database *source = database_open(formatted("%s/world.db", folder), DATABASE_READ, NULL);
    Forgery rewrite = {database_open(formatted("%s/world.db", copy), DATABASE_WRITE, NULL), rules};
    Checkpoints checkpoints = {0};
    ck_assert(journal_scan(source, 0, rewrite_row, &rewrite, NULL) && checkpoints_read(source, &checkpoints, NULL));
    for (uint32_t i = 0; i < checkpoints.count; i++) {
        checkpoints.items[i].rules = rules;
        checkpoints.items[i].hash += rules != RULES_VERSION;
        ck_assert(checkpoint_seal(rewrite.copy, &checkpoints.items[i], NULL));
    }
    list_free(&checkpoints);
    database_close(source);
    database_close(rewrite.copy);
    return copy;
}

START_TEST(history_from_other_rules_is_unverified_and_goes_on) {
    const char *folder = history_under_rules(RULES_VERSION + 1);
    Outcome replayed = run_program(ATMOSD, "replay", folder);
    assert_status(replayed, 0);
    assert_contains(replayed.out, "unverified leaky: ticks 0 to 40");

    Served served = serve_in_folder(folder, ARGUMENTS(leaky(), "--paused"));
    assert_contains(log_of(&served), "unverified");
    call(&served, "step", "[10]");
    served_stop(&served);
    replayed = run_program(ATMOSD, "replay", folder, "--from", "50");
    ck_assert_int_eq(strncmp(replayed.out, "verified", strlen("verified")), 0);
    assert_status(run_program(ATMOSD, "replay", folder), 0);
}
END_TEST

START_TEST(a_hash_that_differs_under_the_same_rules_fails_the_replay) {
    const Outcome replayed = run_program(ATMOSD, "replay", history_under_rules(RULES_VERSION));
    assert_status(replayed, 1);
    assert_contains(replayed.out, "diverged");
    assert_contains(replayed.err, "the replayed world has hash");
}
END_TEST

TEST_SUITE("history", a_replay_verifies_a_live_server, a_replay_traces_and_explains_as_a_run_does,
           what_is_not_there_is_bad_input, a_backup_taken_live_is_served, a_backup_can_end_in_the_past,
           a_damaged_checkpoint_gives_way_to_the_one_before, with_every_checkpoint_damaged_nothing_is_served_or_deleted,
           a_lost_command_stops_the_start_and_names_the_way_on, a_damaged_mark_is_passed_over,
           a_slow_replay_holds_up_neither_the_log_nor_a_stop, history_from_other_rules_is_unverified_and_goes_on,
           a_hash_that_differs_under_the_same_rules_fails_the_replay)
