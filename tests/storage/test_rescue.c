// A world that cannot simply be started: each page of its file zeroed in turn, and a command that uses up all memory.
#include "tests/storage/stored.h"

#include <sys/resource.h>

enum { PAGE_BYTES = 4096, LAST_TICK = 60 };

// Each tick ends with a command, and they are long enough to spread the journal over several pages. The supply is
// the tick, so it tells whether a rescued world has all its commands.
static const char *folder_with_long_history(int stop_signal, Reply *last) {
    Served served = serve_world(leaky(), "--paused");
    for (int tick = 1; tick <= LAST_TICK; tick++) {
        call(&served, "step", "[1]");
        call(&served, "set", formatted("[\"mains.Supply\", \"%d.%0200d\"]", tick, 0));
        if (tick % 20 == 15) call(&served, "save", "[]");
    }
    *last = status_of(&served);
    process_stop(&served.process, stop_signal);
    run_sql(served.state_folder, "PRAGMA wal_checkpoint(TRUNCATE)");
    return served.state_folder;
}

static void overwrite_with_zeros(const char *folder, int64_t first_page, int pages) {
    static const char zeros[PAGE_BYTES];
    FILE *file = fopen(formatted("%s/world.db", folder), "r+e");
    ck_assert(file && fseek(file, (first_page - 1) * PAGE_BYTES, SEEK_SET) == 0);
    for (int i = 0; i < pages; i++) ck_assert_uint_eq(fwrite(zeros, sizeof zeros, 1, file), 1);
    fclose(file);
}

static const char *copy_with_page_zeroed(const char *folder, int64_t page) {
    const char *copy = copy_of_world(folder, formatted("page-%d", (int)page));
    overwrite_with_zeros(copy, page, 1);
    return copy;
}

static bool starts(const char *folder, Served *served) {
    Process process = serve_start(folder, ARGUMENTS(leaky(), "--paused"));
    *served = (Served){.process = process, .state_folder = folder};
    while (!state_folder_address(folder, served->address, NULL)) {
        if (!process_is_running(&served->process)) return false;
        sleep_ms(2);
    }
    ck_assert(state_folder_token(folder, served->admin_token, NULL));
    return true;
}

static void assert_no_damage_lasts(Served *served) {
    call(served, "press", "[\"hatch\"]");
    call(served, "save", "[]");
    served_stop(served);
    ck_assert_int_eq(run_sql(served->state_folder, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    assert_status(run_program(ATMOSD, "replay", served->state_folder), 0);
}

typedef enum { STARTED_WHOLE, RESCUED_WHOLE, RESCUED_IN_PART, FATE_COUNT } Fate;

static Fate rescue(const char *folder, const Reply *last) {
    const char *copy = formatted("%s-copy", folder);
    const Outcome copied = run_program(ATMOSD, "backup", folder, copy, "--json");
    Served served;
    if (starts(folder, &served)) {
        assert_state(&served, *last);
        assert_no_damage_lasts(&served);
        ck_assert_uint_eq(state_in(copied).hash, last->hash);
        assert_status(run_program(ATMOSD, "replay", copy), 0);
        return STARTED_WHOLE;
    }
    const char *advice = strstr(log_of(&served), "atmosd backup --to ");
    if (!advice) {
        assert_contains(log_of(&served), "\"atmosd backup\" copies what can be rescued");
        assert_status(copied, 0);
        ck_assert(starts(copy, &served));
        assert_state(&served, *last);
        assert_no_damage_lasts(&served);
        return RESCUED_WHOLE;
    }
    const long tick = strtol(advice + strlen("atmosd backup --to "), NULL, 10);
    assert_status(run_program(ATMOSD, "backup", folder, copy, "--to", formatted("%ld", tick)), 0);
    ck_assert(starts(copy, &served));
    ck_assert_double_eq(status_of(&served).number, (double)tick);
    ck_assert_double_ge(supply_of(&served), (double)tick - 1); // that tick's own command may be the one that is lost
    assert_no_damage_lasts(&served);
    return RESCUED_IN_PART;
}

static void zero_each_page(int stop_signal, unsigned fates[FATE_COUNT]) {
    Reply last;
    const char *folder = folder_with_long_history(stop_signal, &last);
    const int64_t pages = run_sql(folder, "PRAGMA page_count");
    for (int64_t page = 1; page <= pages; page++) fates[rescue(copy_with_page_zeroed(folder, page), &last)]++;
    printf("%d pages: %u started whole, %u rescued whole, %u rescued in part\n", (int)pages, fates[STARTED_WHOLE],
           fates[RESCUED_WHOLE], fates[RESCUED_IN_PART]);
}

START_TEST(after_a_clean_stop_no_page_of_the_journal_is_needed) {
    unsigned fates[FATE_COUNT] = {0};
    zero_each_page(SIGTERM, fates);
    ck_assert_uint_eq(fates[RESCUED_IN_PART], 0);
}
END_TEST

START_TEST(after_a_kill_the_world_starts_whole_or_the_advice_works) {
    unsigned fates[FATE_COUNT] = {0};
    zero_each_page(SIGKILL, fates);
    ck_assert_uint_gt(fates[RESCUED_IN_PART], 0);
}
END_TEST

// The second has large pages. Both have commands that are only in the log.
START_TEST(a_lost_first_page_is_replaced_without_losing_the_log) {
    const char *const worlds[] = {
        leaky(), write_temp_file("hall.yaml", "rooms: [{name: hall, from: [0, 0, 0], to: [40, 40, 40], gas: air}]")};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        Served served = serve_world(worlds[i], "--paused");
        call(&served, "set", "[\"mains.Supply\", 42]");
        const Reply last = status_of(&served);
        process_stop(&served.process, SIGKILL);
        overwrite_with_zeros(served.state_folder, 1, 1);
        const Outcome copied =
            run_program(ATMOSD, "backup", served.state_folder, formatted("%s-copy", served.state_folder), "--json");
        ck_assert_uint_eq(state_in(copied).hash, last.hash);
    }
}
END_TEST

START_TEST(damage_that_a_running_server_meets_is_replaced) {
    Reply last;
    const char *folder = folder_with_long_history(SIGTERM, &last);
    Served served = serve_in_folder(folder, ARGUMENTS(leaky(), "--paused", "--history", "1"));
    call(&served, "save", "[]");
    overwrite_with_zeros(folder, 8, 8);
    // Enough journal that the oldest history has to go.
    call(&served, "spawn", "[{\"name\": \"chip\", \"type\": \"ic_housing\", \"at\": [0, 0, 0]}]");
    for (int i = 0; i < 30; i++) call(&served, "program", formatted("[\"chip\", \"#%060000d\"]", i));
    assert_no_damage_lasts(&served);
    ck_assert_int_gt(run_sql(folder, "SELECT min(tick) FROM checkpoints"), 0);
    ck_assert_uint_eq(worlds_set_aside(&served, NULL), 1);
}
END_TEST

// For the programs that this test starts from now on.
static void limit_memory(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    add_sanitizer_options("allocator_may_return_null=1:max_allocation_size_mb=100");
#else
    ck_assert_int_eq(setrlimit(RLIMIT_DATA, &(struct rlimit){300 << 20, 300 << 20}), 0);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

START_TEST(a_command_that_uses_up_memory_is_named_and_can_be_left_out) {
    limit_memory();
    const char *world =
        write_temp_file("open.yaml", "rooms: [{name: field, from: [0, 0, 0], to: [99, 99, 99], walls: false}]\n"
                                     "cables: [{name: early}, {name: late}]\n");
    Served served = serve_world(world, "--paused");
    call(&served, "set", "[\"early.Supply\", 1]");
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosClient *client = connect_admin(&loop, &served);
    Reply ready = {0}, replies[12] = {0};
    atmos_call_json(client, "status", "[]", note_reply, &ready);
    while (!ready.answered) uv_run(&loop, UV_RUN_ONCE);
    // They are sent while it is stopped, so that they share a commit.
    process_signal(&served.process, SIGSTOP);
    for (int i = 0; i < 10; i++) atmos_call_json(client, "set", "[\"mains.Supply\", 2]", note_reply, &replies[i]);
    atmos_call_json(client, "inject",
                    "[\"field\", {\"moles\": {\"oxygen\": 9, \"nitrogen\": 1, \"methane\": 1, \"helium\": 1, "
                    "\"ozone\": 1, \"steam\": 1, \"water\": 1}}]",
                    note_reply, &replies[10]);
    atmos_call_json(client, "set", "[\"late.Supply\", 3]", note_reply, &replies[11]);
    for (int turn = 0; turn < 3; turn++) uv_run(&loop, UV_RUN_NOWAIT);
    process_signal(&served.process, SIGCONT);
    assert_contains(process_wait(&served.process).err, "out of memory");
    atmos_close(client);
    close_loop(&loop);

    assert_contains(refused_start(served.state_folder, ARGUMENTS(world)).err, "out of memory");
    const char *named =
        strstr(refused_start(served.state_folder, ARGUMENTS(world)).err, "warning: the last start ended");
    ck_assert_ptr_nonnull(named);
    assert_contains(named, "inject [\"field\", ");
    assert_contains(named, "from admin");
    char command[32];
    ck_assert_int_eq(sscanf(strstr(named, "--without "), "--without %31[0-9.]", command), 1);

    const char *copy = temp_path("copy");
    assert_status(run_program(ATMOSD, "backup", served.state_folder, copy, "--without", "seven"), 2);
    assert_status(run_program(ATMOSD, "backup", served.state_folder, copy, "--without", command, "--without", "999.1"),
                  2);
    assert_status(run_program(ATMOSD, "backup", served.state_folder, copy, "--without", command), 0);
    served = serve_in_folder(copy, ARGUMENTS(world, "--paused"));
    ck_assert_double_eq(call(&served, "get", "[\"early.Supply\"]").number, 1);
    ck_assert_double_eq(supply_of(&served), 2);
    ck_assert_double_eq(call(&served, "get", "[\"late.Supply\"]").number, 3);
    ck_assert_double_eq(call(&served, "get", "[\"field.TotalMoles\"]").number, 0);
}
END_TEST

TEST_SUITE("rescue", after_a_clean_stop_no_page_of_the_journal_is_needed,
           after_a_kill_the_world_starts_whole_or_the_advice_works,
           a_lost_first_page_is_replaced_without_losing_the_log, damage_that_a_running_server_meets_is_replaced,
           a_command_that_uses_up_memory_is_named_and_can_be_left_out)
