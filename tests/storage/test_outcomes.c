// What the journal keeps about each command, and history that another release wrote.
#include "server/storage/batch.h"
#include "server/storage/checkpoint.h"
#include "server/storage/journal.h"
#include "tests/storage/stored.h"

static Database *open_to_write(const char *folder) {
    Database *database = database_open(formatted("%s/world.db", folder), DATABASE_WRITE, NULL);
    ck_assert(database && database_begin_writing(database, NULL));
    return database;
}

// Appends a row at tick 40.
static void append_row(const char *folder, Bytes commands, Bytes outcomes) {
    JournalRow row = journal_mark(run_sql(folder, "SELECT max(id) + 1 FROM journal"), 40);
    row.commands = commands.items;
    row.command_bytes = commands.count;
    row.outcomes = outcomes.items;
    row.outcome_bytes = outcomes.count;
    Database *database = open_to_write(folder);
    ck_assert(journal_append(database, &row, NULL));
    database_close(database);
    list_free(&commands);
    list_free(&outcomes);
}

static void put_set(Bytes *batch, const char *path, double number) {
    const Value arguments[] = {{.kind = VALUE_STRING, .count = (uint32_t)strlen(path), .string = path},
                               {.kind = VALUE_NUMBER, .number = number}};
    batch_put(batch, (Sender){.user = "ada"}, "set", &(Value){.kind = VALUE_LIST, .count = 2, .items = arguments});
}

START_TEST(a_refusal_is_stored_with_its_sender_before_it_is_sent) {
    Served served = serve_world(leaky(), "--paused");
    ck_assert_str_eq(try_call(&served, "press", "[\"nobody\"]").error.code, "not_found");
    process_stop(&served.process, SIGKILL);
    ck_assert_int_eq(run_sql(served.state_folder,
                             "SELECT count(*) FROM journal AS this JOIN journal AS next ON next.id = this.id + 1"
                             " WHERE instr(this.commands, CAST('admin' AS BLOB))"
                             " AND instr(next.outcomes, CAST('not_found' AS BLOB))"),
                     1);
}
END_TEST

START_TEST(replies_keep_their_order_around_a_refusal) {
    Served served = serve_world(leaky(), "--paused");
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosClient *client = connect_admin(&loop, &served);
    Reply replies[9] = {0};
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        atmos_call_json(client, "press", i % 3 == 1 ? "[\"nobody\"]" : "[\"hatch\"]", note_reply, &replies[i]);
    while (!replies[COUNT_OF(replies) - 1].answered) uv_run(&loop, UV_RUN_ONCE);
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        ck_assert(replies[i].answered);
        ck_assert_str_eq(replies[i].error.code, i % 3 == 1 ? "not_found" : "");
    }
    atmos_close(client);
    close_loop(&loop);
}
END_TEST

START_TEST(what_another_release_refused_stays_refused) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder, *copy = temp_path("copy");
    Bytes commands = {0}, outcomes = {0};
    put_set(&commands, "mains.Supply", 5);
    outcome_put(&outcomes, NULL);
    put_set(&commands, "mains.Supply", 6);
    outcome_put(&outcomes, &(Error){.code = ERROR_LIMIT, .message = "6 W is too much"});
    append_row(folder, commands, (Bytes){0});
    append_row(folder, (Bytes){0}, outcomes);

    assert_status(run_program(ATMOSD, "backup", folder, copy, "--to", "40"), 0);
    const char *const folders[] = {folder, copy};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Served served = serve_in_folder(folders[i], ARGUMENTS("--paused"));
        ck_assert_double_eq(supply_of(&served), 5);
        assert_state(&served, state_in(run_program(ATMOSD, "replay", folders[i], "--json")));
    }
}
END_TEST

START_TEST(a_crash_before_the_outcome_leaves_it_to_the_next_start) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder;
    Bytes commands = {0};
    put_set(&commands, "mains.Supply", 5);
    put_set(&commands, "nobody.On", 1);
    append_row(folder, commands, (Bytes){0});
    Served served = serve_in_folder(folder, ARGUMENTS("--paused"));
    ck_assert_double_eq(supply_of(&served), 5);
    served_stop(&served);
    ck_assert_int_eq(run_sql(folder, "SELECT count(*) FROM journal WHERE instr(outcomes, CAST('not_found' AS BLOB))"),
                     1);
}
END_TEST

START_TEST(an_accepted_command_that_a_replay_refuses_is_reported) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder;
    Bytes commands = {0}, outcomes = {0};
    put_set(&commands, "nobody.On", 1);
    outcome_put(&outcomes, NULL);
    append_row(folder, commands, (Bytes){0});
    append_row(folder, (Bytes){0}, outcomes);
    const Outcome replayed = run_program(ATMOSD, "replay", folder);
    assert_status(replayed, 1);
    assert_contains(replayed.err, "was accepted, but the replay refuses it");
}
END_TEST

START_TEST(an_entry_of_an_unknown_kind_stops_the_start) {
    Reply last;
    const char *folder = killed_with_history(&last).state_folder;
    Bytes entries = {0};
    put_whole(&entries, 99);
    put_text(&entries, "from the future");
    append_row(folder, entries, (Bytes){0});
    const Outcome refused = refused_start(folder, ARGUMENTS("--paused"));
    assert_status(refused, 1);
    assert_contains(refused.err, "from a newer release");
}
END_TEST

START_TEST(a_sound_checkpoint_that_cannot_be_read_stops_the_start_and_is_kept) {
    for (uint32_t newer = 0; newer <= 1; newer++) {
        Reply last;
        const char *folder = killed_with_history(&last).state_folder;
        const Checkpoint checkpoint = {.id = 3,
                                       .tick = 40,
                                       .journal_id = run_sql(folder, "SELECT max(id) FROM journal"),
                                       .rules = RULES_VERSION,
                                       .format = STATE_FORMAT + newer,
                                       .part_count = 1};
        uint8_t unknown_part[] = {99, 1, 2, 3};
        Database *database = open_to_write(folder);
        ck_assert(checkpoint_write_part(database, 3, 0, &(Bytes){unknown_part, sizeof unknown_part, 0}, NULL));
        ck_assert(checkpoint_seal(database, &checkpoint, NULL));
        database_close(database);

        const Outcome refused = refused_start(folder, ARGUMENTS(leaky()));
        assert_status(refused, 1);
        assert_contains(refused.err, "is not damaged, but this release cannot read it");
        ck_assert_int_eq(run_sql(folder, "SELECT count(*) FROM checkpoints WHERE id = 3"), 1);
        ck_assert_int_eq(run_sql(folder, "SELECT count(*) FROM checkpoint_parts WHERE checkpoint = 3 AND part = 0"), 1);
    }
}
END_TEST

TEST_SUITE("outcomes", a_refusal_is_stored_with_its_sender_before_it_is_sent, replies_keep_their_order_around_a_refusal,
           what_another_release_refused_stays_refused, a_crash_before_the_outcome_leaves_it_to_the_next_start,
           an_accepted_command_that_a_replay_refuses_is_reported, an_entry_of_an_unknown_kind_stops_the_start,
           a_sound_checkpoint_that_cannot_be_read_stops_the_start_and_is_kept)
