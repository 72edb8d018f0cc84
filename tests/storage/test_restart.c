// Stopping and starting the real server.
#include "tests/storage/stored.h"

#include <sys/resource.h>
#include <sys/stat.h>

START_TEST(a_world_that_is_stopped_and_killed_keeps_step_with_an_unbroken_run) {
    const char *world = leaky();
    Served served = serve_world(world, "--paused");
    const int signals[] = {SIGTERM, SIGKILL, SIGINT, SIGKILL, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        call(&served, "step", "[14]"); // each stop falls on a tick whose event must not apply twice
        process_stop(&served.process, signals[i]);
        served = serve_again(served, world, "--paused");
        assert_state(&served,
                     state_in(run_program(ATMOSD, "run", world, "--json", "--ticks", formatted("%zu", 14 * (i + 1)))));
    }
    served_stop(&served);
    ck_assert(!file_exists(formatted("%s/world.db-wal", served.state_folder)));
    struct stat file;
    ck_assert(stat(formatted("%s/world.db", served.state_folder), &file) == 0 && !(file.st_mode & 077));
}
END_TEST

START_TEST(ticks_are_stored_with_no_command_to_prompt_it) {
    const char *world = leaky();
    Served served = serve_world(world, "--rate", "50");
    while (run_sql(served.state_folder, "SELECT max(tick) FROM journal") < 10) sleep_ms(50);
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, world, "--paused");
    const Reply state = status_of(&served);
    ck_assert_double_ge(state.number, 10);
    assert_state(&served,
                 state_in(run_program(ATMOSD, "run", world, "--json", "--ticks", formatted("%.0f", state.number))));
}
END_TEST

START_TEST(a_paused_server_writes_nothing) {
    Served served = serve_world(leaky(), "--paused");
    call(&served, "step", "[3]");
    const int64_t rows = run_sql(served.state_folder, "SELECT count(*) FROM journal");
    sleep_ms(1000);
    ck_assert_int_eq(run_sql(served.state_folder, "SELECT count(*) FROM journal"), rows);
}
END_TEST

START_TEST(a_second_server_is_refused) {
    const char *world = leaky();
    Served served = serve_with_history(world);
    const Reply before = status_of(&served);
    remove_tree(formatted("%s/address", served.state_folder)); // so that only the lock stands in its way
    const Outcome second = refused_start(served.state_folder, ARGUMENTS(world, "--fresh"));
    ck_assert_int_ne(second.status, 0);
    assert_contains(second.err, "already running");
    assert_state(&served, before);
    ck_assert_uint_eq(worlds_set_aside(&served, NULL), 0);
}
END_TEST

START_TEST(a_changed_file_needs_resume_or_fresh) {
    Served served = serve_with_history(leaky());
    const Reply before = status_of(&served);
    process_stop(&served.process, SIGKILL);

    served = serve_again(served, write_temp_file("leaky.yaml", "# a comment\n" LEAKY_WORLD), "--paused");
    assert_state(&served, before);
    process_stop(&served.process, SIGKILL);

    const char *changed = write_temp_file("leaky.yaml", "seed: 9\n" LEAKY_WORLD);
    const Outcome refused = refused_start(served.state_folder, ARGUMENTS(changed));
    assert_status(refused, 2);
    assert_contains(refused.err, "--resume");
    assert_contains(refused.err, "--fresh");

    served = serve_again(served, changed, "--paused", "--resume");
    assert_state(&served, before);
    call(&served, "press", "[\"hatch\"]");
    const Reply last = status_of(&served);
    process_stop(&served.process, SIGKILL);

    served = serve_again(served, changed, "--paused", "--fresh");
    ck_assert_double_eq(status_of(&served).number, 0);
    const char *aside = NULL;
    ck_assert_uint_eq(worlds_set_aside(&served, &aside), 1);
    ck_assert(!file_exists(formatted("%s-wal", aside)));
    ck_assert_uint_eq(state_in(run_program(ATMOSD, "replay", aside, "--json")).hash, last.hash);
    served_stop(&served);

    served = serve_again(served, changed, "--paused", "--fresh");
    ck_assert_uint_eq(worlds_set_aside(&served, NULL), 2);
}
END_TEST

START_TEST(a_newer_format_is_refused_by_name) {
    const char *world = leaky();
    Served served = serve_world(world, "--paused");
    served_stop(&served);
    run_sql(served.state_folder, "PRAGMA user_version = 77");
    const Outcome outcomes[] = {refused_start(served.state_folder, ARGUMENTS(world)),
                                run_program(ATMOSD, "replay", served.state_folder),
                                run_program(ATMOSD, "backup", served.state_folder, temp_path("copy"))};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        ck_assert_int_ne(outcomes[i].status, 0);
        assert_contains(outcomes[i].err, "format version 77");
    }
}
END_TEST

START_TEST(a_foreign_file_is_left_alone) {
    const char *path = write_temp_file("folder/world.db", "These are someone's notes, and not a database at all.\n");
    const Outcome refused = refused_start(temp_path("folder"), ARGUMENTS(leaky()));
    ck_assert_int_ne(refused.status, 0);
    assert_contains(refused.err, "not a database");
    assert_contains(read_whole_file(path, NULL), "someone's notes");
}
END_TEST

static void limit_file_size(const Served *served, rlim_t bytes) {
    ck_assert_int_eq(prlimit(served->process.pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL), 0);
}

static void fill_the_disk(const Served *served) {
    limit_file_size(served, 96 << 10);
    double supply = call(served, "get", "[\"mains.Supply\"]").number;
    while (!*try_call(served, "set", formatted("[\"mains.Supply\", %g]", supply + 1)).error.code)
        ck_assert_double_lt(++supply, 4200);
    // Having failed once, the store makes what room it can.
    limit_file_size(served, 4096);
    const Reply refused = try_call(served, "set", "[\"mains.Supply\", 1]");
    ck_assert_str_eq(refused.error.code, "storage");
    ck_assert_str_eq(try_call(served, "save", "[]").error.code, "storage");
    ck_assert_double_eq(call(served, "get", "[\"mains.Supply\"]").number, supply);
}

START_TEST(a_full_disk_refuses_commands_and_leaves_the_world_whole) {
    const char *world = leaky();
    Served served = serve_with_history(world);
    fill_the_disk(&served);
    assert_contains(log_of(&served), "cannot write");
    assert_survives_a_kill(served, world);
}
END_TEST

START_TEST(commands_work_again_once_there_is_room) {
    const char *world = leaky();
    Served served = serve_with_history(world);
    fill_the_disk(&served);
    ck_assert_str_eq(try_call(&served, "step", "[5]").error.code, "storage");
    limit_file_size(&served, RLIM_INFINITY);
    call(&served, "set", "[\"mains.Supply\", 2]");
    call(&served, "save", "[]");
    assert_contains(log_of(&served), "can be written again");
    assert_survives_a_kill(served, world);
}
END_TEST

START_TEST(a_stop_that_cannot_store_its_ticks_says_so) {
    Served served = serve_with_history(leaky());
    fill_the_disk(&served);
    try_call(&served, "step", "[5]");
    ck_assert_int_eq(process_stop(&served.process, SIGTERM).status, 1);
    ck_assert_double_eq(state_in(run_program(ATMOSD, "replay", served.state_folder, "--json")).number, 40);
}
END_TEST

TEST_SUITE("restart", a_world_that_is_stopped_and_killed_keeps_step_with_an_unbroken_run,
           ticks_are_stored_with_no_command_to_prompt_it, a_paused_server_writes_nothing, a_second_server_is_refused,
           a_changed_file_needs_resume_or_fresh, a_newer_format_is_refused_by_name, a_foreign_file_is_left_alone,
           a_full_disk_refuses_commands_and_leaves_the_world_whole, commands_work_again_once_there_is_room,
           a_stop_that_cannot_store_its_ticks_says_so)
