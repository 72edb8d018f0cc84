// The store on a loop of its own, for what takes too long to reach through a socket.
#include "common/state/hash.h"
#include "common/values/values.h"
#include "server/storage/pace.h"
#include "server/storage/retention.h"
#include "server/storage/store.h"
#include "server/worldfile/world_file.h"
#include "tests/storage/stored.h"

static uv_loop_t loop;
static unsigned awaited;

static void count_done(void *context, const Error *error) {
    (void)context;
    if (error) ck_abort_msg("%s", error->message);
    awaited--;
}

static StoreDone *await(void) {
    awaited++;
    return count_done;
}

static void wait_for_all(void) {
    while (awaited) uv_run(&loop, UV_RUN_ONCE);
}

static Store *open_store(const char *text, StoreStart start, uint64_t history_bytes) {
    WorldFile file;
    Error error = {0};
    ck_assert(world_file_load(&(WorldSource){.bytes = text, .length = strlen(text)}, &file, &error));
    uv_loop_init(&loop);
    const StoreOptions options = {temp_folder(),  start,       file.world,
                                  &file.schedule, file.digest, .history_bytes = history_bytes};
    Store *store = store_open(&loop, &options, &error);
    ck_assert_msg(store, "%s", error.message);
    file.world = NULL;
    world_file_free(&file);
    return store;
}

static uint64_t close_store(Store *store) {
    const uint64_t hash = world_hash(store_world(store));
    store_close(store, await(), NULL);
    close_loop(&loop);
    ck_assert_uint_eq(awaited, 0);
    return hash;
}

static void tick_once(Store *store) {
    while (!store_may_tick(store)) uv_run(&loop, UV_RUN_ONCE);
    store_tick(store);
}

static void set_supply(Store *store, double supply_w) {
    const Value arguments[] = {value_of_text("mains.Supply"), {.kind = VALUE_NUMBER, .number = supply_w}};
    store_submit(store, (Sender){.user = "admin"}, "set", &(Value){.kind = VALUE_LIST, .count = 2, .items = arguments},
                 await(), NULL);
}

START_TEST(commands_share_a_commit_and_wait_for_it) {
    Store *store = open_store(LEAKY_WORLD, STORE_CONTINUE, 0);
    for (int i = 1; i <= 100; i++) set_supply(store, i);
    while (store_may_tick(store) && awaited) uv_run(&loop, UV_RUN_NOWAIT);
    ck_assert_double_eq(store_world(store)->cables.items[0].supply_w, awaited ? 1e9 : 100);
    wait_for_all();
    ck_assert_uint_eq(store_counters(store)->commits, 1);
    ck_assert_uint_eq(store_counters(store)->queued_bytes, 0);
    // Closing finishes what was asked for.
    for (int i = 1; i <= 10000; i++) set_supply(store, i);
    store_save(store, await(), NULL);
    close_store(store);
    store = open_store(LEAKY_WORLD, STORE_CONTINUE, 0);
    ck_assert_double_eq(store_world(store)->cables.items[0].supply_w, 10000);
    close_store(store);
}
END_TEST

START_TEST(history_is_bounded_and_what_is_left_replays) {
    enum { BUDGET = 256 << 10 };
    Store *store = open_store(LEAKY_WORLD, STORE_CONTINUE, BUDGET);
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 1000; i++) set_supply(store, 5000 + i);
        wait_for_all();
        tick_once(store);
    }
    ck_assert_uint_gt(store_counters(store)->bytes_written, 8 * BUDGET);
    ck_assert_uint_gt(store_counters(store)->oldest_tick, 50);
    const uint64_t hash = close_store(store);
    ck_assert_int_lt(run_sql(temp_folder(), "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"),
                     3 * BUDGET);
    const Outcome replayed = run_program(ATMOSD, "replay", temp_folder(), "--json");
    assert_status(replayed, 0);
    ck_assert_uint_eq(state_in(replayed).hash, hash);
    assert_status(run_program(ATMOSD, "replay", temp_folder(), "--to", "1"), 2);
}
END_TEST

START_TEST(many_saves_are_thinned_and_history_keeps_its_start) {
    Store *store = open_store(LEAKY_WORLD, STORE_CONTINUE, 0);
    for (int round = 0; round < 3 * MOST_CHECKPOINTS; round++) {
        tick_once(store);
        store_save(store, await(), NULL);
        wait_for_all();
    }
    close_store(store);
    ck_assert_int_eq(run_sql(temp_folder(), "SELECT count(DISTINCT checkpoint) FROM checkpoint_parts"),
                     MOST_CHECKPOINTS);
    assert_status(run_program(ATMOSD, "replay", temp_folder(), "--to", "0"), 0);
}
END_TEST

START_TEST(a_long_replay_brings_a_checkpoint) {
    Store *store = open_store(LEAKY_WORLD, STORE_CONTINUE, 0);
    while (store_counters(store)->checkpoints < 2) {
        for (int i = 0; i < 20; i++) tick_once(store);
        uv_run(&loop, UV_RUN_NOWAIT);
    }
    ck_assert_uint_gt(store_counters(store)->checkpoint_tick, 0);
    close_store(store);
}
END_TEST

static uint64_t copy_ms_after(uint64_t interval_ms, uint64_t wanted_ms) {
    Pace pace = {0};
    pace_note_tick(&pace, 10000 - interval_ms);
    pace_note_tick(&pace, 10000);
    return pace_plan_copy(&pace, 10000 + wanted_ms) - 10000;
}

START_TEST(a_large_copy_waits_only_for_a_tick_that_is_near) {
    ck_assert_uint_eq(copy_ms_after(500, 20), 20);
    ck_assert_uint_eq(copy_ms_after(500, 450), 550);
    ck_assert_uint_eq(copy_ms_after(500, 600), 600); // the world has been paused
    ck_assert_uint_eq(copy_ms_after(5000, 450), 450);
    ck_assert_uint_eq(copy_ms_after(50, 20), 20);
    Pace pace = {.last_tick_ms = 1000, .interval_ms = 500};
    ck_assert_uint_eq(pace_plan_copy(&pace, 1400), 1550);
    pace_note_tick(&pace, 1500);
    ck_assert_uint_eq(pace_plan_copy(&pace, 1900), 1500); // however late the store gets round to it
}
END_TEST

START_TEST(a_save_that_waits_for_a_tick_is_made_whether_or_not_the_tick_comes) {
    Store *store = open_store("rooms: [{name: hall, from: [0, 0, 0], to: [69, 59, 69], gas: air}]", STORE_CONTINUE, 0);
    for (int tick_comes = 0; tick_comes < 2; tick_comes++) {
        for (int i = 0; i < 2; i++) {
            uv_sleep(250);
            uv_update_time(&loop);
            tick_once(store);
        }
        store_save(store, await(), NULL);
        uv_run(&loop, UV_RUN_NOWAIT);
        if (tick_comes) tick_once(store);
        wait_for_all();
        ck_assert_uint_ge(store_counters(store)->checkpoint_tick, tick_comes ? 4 : 2);
    }
    close_store(store);
}
END_TEST

START_TEST(a_large_world_is_held_still_while_it_is_copied_in_slices) {
    static const char hall[] = "rooms: [{name: hall, from: [0, 0, 0], to: [69, 59, 69], gas: {mix: "
                               "{oxygen: 1, nitrogen: 1, methane: 1, helium: 1, ozone: 1}}}]";
    Store *store = open_store(hall, STORE_CONTINUE, 0);
    World *world = store_world(store);
    // Cells that are alike would take a byte each.
    for (AtmosphereId id = 0; id < world->atmospheres.count; id++)
        if (world->cells[id].place != NO_ID) atmosphere_add_energy(&world->atmospheres, id, id);
    store_save(store, await(), NULL);
    while (store_may_tick(store) && awaited) uv_run(&loop, UV_RUN_ONCE);
    ck_assert(!store_may_tick(store));
    set_supply(store, 5);
    tick_once(store);
    wait_for_all();
    const uint64_t hash = world_hash_afresh(world);
    close_store(store);
    run_sql(temp_folder(), "DELETE FROM checkpoints WHERE id <> 2");
    store = open_store(hall, STORE_CONTINUE, 0);
    ck_assert_uint_eq(close_store(store), hash);
}
END_TEST

START_TEST(ticks_wait_for_a_disk_that_has_stalled) {
    Store *store = open_store(LEAKY_WORLD, STORE_CONTINUE, 0);
    store_save(store, await(), NULL);
    wait_for_all();
    sqlite3 *obstacle = open_stored(temp_folder());
    ck_assert_int_eq(sqlite3_exec(obstacle, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    // A machine that is busy enough may see the write time out first.
    while (store_may_tick(store) && !store_counters(store)->failing) {
        store_tick(store);
        sleep_ms(20);
        uv_run(&loop, UV_RUN_NOWAIT);
    }
    ck_assert_uint_le(store_world(store)->tick, 1000 / 20);
    sqlite3_close(obstacle);
    tick_once(store);
    close_store(store);
}
END_TEST

START_TEST(only_a_scratch_world_is_ever_replaced) {
    const char *count_files = formatted("ls '%s' | grep -c '^world.*db$'", temp_folder());
    const struct {
        StoreStart start;
        uint64_t tick;
        const char *files;
    } starts[] = {{STORE_SCRATCH, 0, "1\n"}, {STORE_SCRATCH, 0, "1\n"},  {STORE_RESUME, 1, "1\n"},
                  {STORE_SCRATCH, 0, "2\n"}, {STORE_CONTINUE, 0, "2\n"}, {STORE_CONTINUE, 1, "2\n"},
                  {STORE_FRESH, 0, "3\n"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        Store *store = open_store(LEAKY_WORLD, starts[i].start, 0);
        ck_assert_uint_eq(store_world(store)->tick, starts[i].tick);
        tick_once(store);
        close_store(store);
        ck_assert_str_eq(run_program("sh", "-c", count_files).out, starts[i].files);
    }
}
END_TEST

TEST_SUITE("store", ticks_wait_for_a_disk_that_has_stalled, commands_share_a_commit_and_wait_for_it,
           history_is_bounded_and_what_is_left_replays, many_saves_are_thinned_and_history_keeps_its_start,
           a_long_replay_brings_a_checkpoint, a_large_copy_waits_only_for_a_tick_that_is_near,
           a_save_that_waits_for_a_tick_is_made_whether_or_not_the_tick_comes,
           a_large_world_is_held_still_while_it_is_copied_in_slices, only_a_scratch_world_is_ever_replaced)
