// A disk that fails, is full or is read-only, and a clock that is set back. faults.c brings most of these about.
#include "tests/storage/stored.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

// For the programs that this test starts from now on.
static void allow_faults(void) {
    setenv("LD_PRELOAD", ATMOS_FAULTS_LIBRARY, 1);
    setenv("ATMOS_FAULTS", temp_folder(), 1);
    add_sanitizer_options("verify_asan_link_order=0");
}

// The file appears whole, since a server may read it at any moment.
static void switch_on(const char *fault, const char *contents) {
    ck_assert_int_eq(rename(write_temp_file("switch", contents), temp_path(fault)), 0);
}

static double supply_after_a_kill(Served served) {
    process_stop(&served.process, SIGKILL);
    unlink(temp_path("fail-flushes"));
    served = serve_again(served, leaky(), "--paused");
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
    return supply_of(&served);
}

START_TEST(a_command_whose_flush_failed_is_not_found_after_a_kill) {
    allow_faults();
    Served served = serve_with_history(leaky());
    switch_on("fail-one-flush", "");
    ck_assert_str_eq(try_call(&served, "set", "[\"mains.Supply\", 42]").error.code, "storage");
    ck_assert_double_eq(supply_after_a_kill(served), 4000);
}
END_TEST

START_TEST(if_it_cannot_be_voided_the_outcome_is_unknown) {
    allow_faults();
    Served served = serve_with_history(leaky());
    switch_on("fail-flushes", "");
    const Reply reply = try_call(&served, "set", "[\"mains.Supply\", 42]");
    ck_assert_str_eq(reply.error.code, "io");
    assert_contains(reply.error.message, "the outcome is unknown");
    ck_assert_double_eq(supply_of(&served), 4000);
    ck_assert_double_eq(supply_after_a_kill(served), 4000); // only a power cut could bring it back
}
END_TEST

START_TEST(commands_work_again_once_flushes_do) {
    allow_faults();
    Served served = serve_with_history(leaky());
    switch_on("fail-flushes", "");
    ck_assert_str_ne(try_call(&served, "press", "[\"hatch\"]").error.code, "");
    ck_assert_str_eq(try_call(&served, "save", "[]").error.code, "storage");
    unlink(temp_path("fail-flushes"));
    call(&served, "set", "[\"mains.Supply\", 43]");
    call(&served, "save", "[]");
    assert_survives_a_kill(served, leaky());
}
END_TEST

START_TEST(a_rewind_whose_flush_failed_changes_nothing_and_can_be_tried_again) {
    allow_faults();
    Served served = serve_with_history(leaky());
    const Reply before = status_of(&served);
    switch_on("fail-one-flush", "");
    ck_assert_str_eq(try_call(&served, "rewind", "[5]").error.code, "storage");
    assert_state(&served, before);
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, leaky(), "--paused");
    assert_state(&served, before);

    switch_on("fail-flushes", "");
    ck_assert_str_ne(try_call(&served, "rewind", "[5]").error.code, "");
    assert_state(&served, before);
    unlink(temp_path("fail-flushes"));
    call(&served, "rewind", "[5]");
    assert_survives_a_kill(served, leaky());
}
END_TEST

typedef void Obstacle(const char *folder, bool is_there);

static void assert_can_be_read_despite(Obstacle *obstacle) {
    static const int signals[] = {SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Served served = serve_with_history(leaky());
        const Reply last = status_of(&served);
        process_stop(&served.process, signals[i]);
        const char *folder = served.state_folder, *copy = temp_path(formatted("copy-%zu", i));
        unlink(formatted("%s/world.db-shm", folder));
        obstacle(folder, true);
        const Outcome replayed = run_program(ATMOSD, "replay", folder, "--json");
        const Outcome copied = run_program(ATMOSD, "backup", folder, copy);
        obstacle(folder, false);
        assert_status(replayed, 0);
        assert_status(copied, 0);
        ck_assert_uint_eq(state_in(replayed).hash, last.hash);
        served = serve_in_folder(copy, ARGUMENTS("--paused"));
        assert_state(&served, last);
        served = serve_in_folder(folder, ARGUMENTS("--paused"));
        assert_state(&served, last);
    }
}

static void forbid_writing(const char *folder, bool is_there) {
    assert_status(run_program("chmod", "-R", is_there ? "a-w" : "u+w", folder), 0);
}

START_TEST(a_stopped_world_is_read_from_a_read_only_folder) {
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); // or root's programs would write there all the same
    assert_can_be_read_despite(forbid_writing);
}
END_TEST

static void fill_disk(const char *folder, bool is_there) {
    char *real_path = realpath(folder, NULL);
    switch_on("full", is_there ? real_path : "/nowhere");
    free(real_path);
}

START_TEST(a_stopped_world_is_read_from_a_full_disk) {
    allow_faults();
    assert_can_be_read_despite(fill_disk);
}
END_TEST

START_TEST(a_time_is_found_after_the_clock_was_set_back) {
    allow_faults();
    setenv("TZ", "UTC", 1);
    static const int hours[] = {3, 4, 5, 1, 2}; // ticks 10 to 50
    switch_on("clock", "0");
    Served served = serve_world(leaky(), "--paused");
    for (size_t i = 0; i < COUNT_OF(hours); i++) {
        switch_on("clock", formatted("%d", hours[i] * 3600));
        call(&served, "step", "[10]");
    }
    for (size_t i = 0; i < COUNT_OF(hours); i++) {
        const Outcome replayed = run_program(ATMOSD, "replay", served.state_folder, "--json", "--at",
                                             formatted("1970-01-01 0%d:30", hours[i]));
        ck_assert_double_eq(state_in(replayed).number, 10 * (double)(i + 1));
        ck_assert_int_eq(strstr(replayed.err, "clock was set back") != NULL, hours[i] < 5);
    }
}
END_TEST

TEST_SUITE("faults", a_rewind_whose_flush_failed_changes_nothing_and_can_be_tried_again,
           a_command_whose_flush_failed_is_not_found_after_a_kill, if_it_cannot_be_voided_the_outcome_is_unknown,
           commands_work_again_once_flushes_do, a_stopped_world_is_read_from_a_read_only_folder,
           a_stopped_world_is_read_from_a_full_disk, a_time_is_found_after_the_clock_was_set_back)
