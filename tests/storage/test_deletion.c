// The state folder's files are deleted or replaced under a running server.
#include "tests/storage/stored.h"

#include <unistd.h>

static const char *path_in(const Served *served, const char *name) {
    return formatted("%s/%s", served->state_folder, name);
}

// Moving it first keeps the server from making it again while it is half deleted.
static void delete_folder(const Served *served) {
    ck_assert_int_eq(rename(served->state_folder, temp_path("deleted")), 0);
    remove_tree(temp_path("deleted"));
}

START_TEST(what_is_acknowledged_after_a_deletion_is_kept_with_its_history) {
    static const char *const files[] = {NULL, "world.db", "world.db-wal", "world.db-shm"};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        Served served = serve_with_history(leaky());
        if (files[i / 2])
            ck_assert_int_eq(unlink(path_in(&served, files[i / 2])), 0);
        else
            delete_folder(&served);
        if (i % 2) call(&served, "save", "[]");
        call(&served, "set", "[\"mains.Supply\", 42]");
        assert_contains(log_of(&served), "wrote it afresh");
        assert_contains(served_ctl(&served, "get", "mains.Supply").out, "42");
        assert_contains(run_program(ATMOSD, "replay", served.state_folder).out, "ticks 0 to 40, 3 commands");
        assert_survives_a_kill(served, leaky());
    }
}
END_TEST

START_TEST(a_rewind_and_its_undoing_outlast_a_deletion) {
    Served served = serve_with_history(leaky());
    const Reply before = status_of(&served);
    ck_assert_int_eq(unlink(path_in(&served, "world.db")), 0);
    call(&served, "rewind", "[5]");
    call(&served, "save", "[]");
    ck_assert_int_eq(unlink(path_in(&served, "world.db")), 0);
    call(&served, "rewind", "[\"undo\"]");
    assert_state(&served, before);
    assert_survives_a_kill(served, leaky());
}
END_TEST

START_TEST(an_emptied_file_is_written_afresh) {
    static const char *const files[] = {"world.db", "world.db-wal"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Served served = serve_with_history(leaky());
        ck_assert_int_eq(truncate(path_in(&served, files[i]), 0), 0);
        call(&served, "set", "[\"mains.Supply\", 42]");
        assert_survives_a_kill(served, leaky());
    }
}
END_TEST

START_TEST(a_paused_server_notices_by_itself_and_guards_its_folder_again) {
    Served served = serve_with_history(leaky());
    delete_folder(&served);
    for (int waits = 0; !file_exists(path_in(&served, "address")); waits++) {
        ck_assert_int_lt(waits, 1000);
        sleep_ms(20);
    }
    assert_status(refused_start(served.state_folder, ARGUMENTS(leaky())), 1);
    assert_survives_a_kill(served, leaky());
}
END_TEST

START_TEST(a_stop_just_after_a_deletion_keeps_the_world) {
    Served served = serve_with_history(leaky());
    call(&served, "save", "[]");
    const Reply last = status_of(&served);
    delete_folder(&served);
    served_stop(&served);
    served = serve_again(served, leaky(), "--paused");
    assert_state(&served, last);
}
END_TEST

START_TEST(a_second_server_that_takes_the_path_is_left_alone) {
    Served first = serve_with_history(leaky());
    process_signal(&first.process, SIGSTOP);
    delete_folder(&first);
    Served second = serve_again(first, leaky(), "--paused");
    call(&second, "set", "[\"mains.Supply\", 2]");
    process_signal(&first.process, SIGCONT);

    ck_assert_str_eq(try_call(&first, "set", "[\"mains.Supply\", 1]").error.code, "storage");
    ck_assert_str_eq(try_call(&first, "save", "[]").error.code, "storage");
    ck_assert_double_eq(supply_of(&first), 4000);
    ck_assert_int_eq(process_stop(&first.process, SIGTERM).status, 1);
    assert_status(served_ctl(&second, "set", "mains.Supply", "3"), 0);
    assert_survives_a_kill(second, leaky());
}
END_TEST

START_TEST(a_world_that_is_moved_into_its_place_is_left_whole) {
    Served served = serve_with_history(leaky());
    const Reply copied =
        state_in(run_program(ATMOSD, "backup", served.state_folder, temp_path("copy"), "--to", "5", "--json"));
    ck_assert_int_eq(rename(temp_path("copy/world.db"), path_in(&served, "world.db")), 0);
    ck_assert_str_eq(try_call(&served, "set", "[\"mains.Supply\", 1]").error.code, "storage");
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, leaky(), "--paused");
    assert_state(&served, copied);
}
END_TEST

TEST_SUITE("deletion", a_rewind_and_its_undoing_outlast_a_deletion,
           what_is_acknowledged_after_a_deletion_is_kept_with_its_history, an_emptied_file_is_written_afresh,
           a_paused_server_notices_by_itself_and_guards_its_folder_again, a_stop_just_after_a_deletion_keeps_the_world,
           a_second_server_that_takes_the_path_is_left_alone, a_world_that_is_moved_into_its_place_is_left_whole)
