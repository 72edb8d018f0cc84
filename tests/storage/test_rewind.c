// Rewinding a real server: where it goes, what it keeps, and what its clients and its stored history then show.
#include "server/storage/retention.h"
#include "server/storage/store.h"
#include "tests/storage/stored.h"
#include "tests/support/wire.h"

#include <signal.h>

static Reply rewind_to(const Served *served, const char *to) { return call(served, "rewind", formatted("[%s]", to)); }

#define assert_rewinds(served, to, wanted)                                                                             \
    do {                                                                                                               \
        ck_assert_uint_eq(rewind_to(served, to).hash, (wanted).hash);                                                  \
        assert_state(served, wanted);                                                                                  \
    } while (0)

static Reply step(const Served *served, int ticks) {
    call(served, "step", formatted("[%d]", ticks));
    return status_of(served);
}

static Reply set_supply(const Served *served, int watts) {
    call(served, "set", formatted("[\"mains.Supply\", %d]", watts));
    return status_of(served);
}

static void assert_refused(const Served *served, const char *to, const char *words) {
    const Reply before = status_of(served);
    const Reply reply = try_call(served, "rewind", formatted("[%s]", to));
    ck_assert_msg(strstr(reply.error.message, words), "%s gave \"%s\"", to, reply.error.message);
    assert_state(served, before);
}

static Reply replayed(const Served *served, const char *tick) {
    const Outcome outcome = run_program(ATMOSD, "replay", served->state_folder, "--to", tick, "--json");
    assert_status(outcome, 0);
    return state_in(outcome);
}

START_TEST(a_rewind_gives_the_end_of_that_tick_and_can_be_undone) {
    Served served = serve_world(leaky(), "--paused");
    const Reply start = status_of(&served);
    step(&served, 10);
    const Reply at_10 = set_supply(&served, 4000);
    const Reply at_30 = step(&served, 20);
    step(&served, 30);
    const Reply first_future = set_supply(&served, 5000);

    assert_rewinds(&served, "10", at_10);
    ck_assert_uint_eq(step(&served, 20).hash, at_30.hash);
    set_supply(&served, 6000);
    const Reply second_future = step(&served, 100);
    assert_rewinds(&served, "\"undo\"", first_future);
    // Tick 30 is now the first future's again, without the command of the second.
    assert_rewinds(&served, "\"15 s\"", at_30);
    assert_rewinds(&served, "0", start);
    assert_rewinds(&served, "\"undo 2\"", second_future);
    assert_survives_a_kill(served, leaky());
}
END_TEST

START_TEST(atmosctl_rewinds_by_game_time) {
    Served served = serve_world(leaky(), "--paused");
    const Reply wanted = step(&served, 50);
    const Reply end = step(&served, 1200);
    assert_contains(served_ctl(&served, "rewind", "1d").err, "the world is not 1d old");
    assert_status(served_ctl(&served, "rewind", "10min"), 0);
    assert_state(&served, wanted);
    assert_status(served_ctl(&served, "rewind", "undo"), 0);
    assert_state(&served, end);
    assert_status(served_ctl(&served, "rewind", "50"), 0);
    assert_state(&served, wanted);
}
END_TEST

START_TEST(what_cannot_be_reached_is_refused_and_changes_nothing) {
    Served served = serve_world(leaky(), "--paused");
    step(&served, 20);
    assert_refused(&served, "21", "still to come");
    assert_refused(&served, "\"1h\"", "not 1h old");
    assert_refused(&served, "\"undo\"", "never been rewound");
    static const char *const malformed[] = {"\"10w\"", "\"-3s\"", "\"\"", "\"soon\"", "\"0s\""};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) assert_refused(&served, malformed[i], "such as 30s");
    static const char *const no_ticks[] = {"-1", "1.5", "[]", "1e300"};
    for (size_t i = 0; i < COUNT_OF(no_ticks); i++) assert_refused(&served, no_ticks[i], "the tick");
    rewind_to(&served, "5");
    assert_refused(&served, "\"undo 2\"", "the number of the rewind");
    assert_refused(&served, "15", "\"undo\" brings back");
    assert_survives_a_kill(served, leaky());
}
END_TEST

START_TEST(what_history_no_longer_keeps_is_refused) {
    const char *world =
        write_temp_file("hall.yaml", "rooms: [{name: hall, from: [0, 0, 0], to: [39, 3, 39], gas: air}]\n"
                                     "events: [{tick: 0, every: 1, inject: [cell/9/1/9, {moles: {helium: 500}}]}]\n");
    Served served = serve_world(world, "--paused", "--history", "1");
    Reply last = step(&served, 30);
    for (int round = 0; round < 12; round++) {
        step(&served, 2);
        rewind_to(&served, "\"0.5s\"");
        last = status_of(&served);
    }
    call(&served, "save", "[]");
    call(&served, "save", "[]");
    assert_refused(&served, "\"undo 1\"", "no longer kept");
    assert_refused(&served, "3", "history begins at tick");
    assert_state(&served, last);
    assert_survives_a_kill(served, world);
}
END_TEST

START_TEST(replay_and_backup_follow_the_present_past) {
    Served served = serve_world(leaky(), "--paused");
    const Reply at_10 = step(&served, 10);
    step(&served, 10);
    set_supply(&served, 4000);
    call(&served, "save", "[]");
    const Reply abandoned = step(&served, 40);
    rewind_to(&served, "15");
    set_supply(&served, 5000);
    const Reply at_25 = step(&served, 10);
    const Reply present = step(&served, 5);

    ck_assert_uint_eq(replayed(&served, "10").hash, at_10.hash);
    ck_assert_uint_eq(replayed(&served, "25").hash, at_25.hash);
    assert_status(run_program(ATMOSD, "replay", served.state_folder, "--to", "50"), 2);
    const Outcome traced = run_program(ATMOSD, "replay", served.state_folder, "--trace", "mains.Supply");
    assert_status(traced, 0);
    const char *line = strchr(traced.out, '\n') + 1;
    for (int tick = 0; tick <= 30; tick++, line = strchr(line, '\n') + 1)
        ck_assert_int_eq(strtol(line, NULL, 10), tick);
    ck_assert_str_eq(line, "");
    ck_assert_ptr_null(strstr(traced.out, ",4000"));

    assert_status(run_program(ATMOSD, "backup", served.state_folder, temp_path("whole")), 0);
    Served whole = serve_in_folder(temp_path("whole"), ARGUMENTS("--paused"));
    assert_state(&whole, present);
    assert_rewinds(&whole, "\"undo\"", abandoned);

    const char *const ticks[] = {"10", "25"};
    const Reply states[] = {at_10, at_25};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        assert_status(run_program(ATMOSD, "backup", served.state_folder, temp_path(ticks[i]), "--to", ticks[i]), 0);
        Served copy = serve_in_folder(temp_path(ticks[i]), ARGUMENTS("--paused"));
        assert_state(&copy, states[i]);
        assert_rewinds(&copy, "10", at_10);
        assert_status(run_program(ATMOSD, "replay", copy.state_folder), 0);
    }
    assert_status(run_program(ATMOSD, "backup", served.state_folder, temp_path("50"), "--to", "50"), 2);
}
END_TEST

START_TEST(a_damaged_fork_loses_no_command) {
    Served served = serve_with_history(leaky());
    rewind_to(&served, "15");
    set_supply(&served, 5000);
    const Reply present = step(&served, 5);
    served_stop(&served);
    run_sql(served.state_folder, "UPDATE checkpoint_parts SET body = flip(body) WHERE part = 0 AND checkpoint = "
                                 "(SELECT id FROM checkpoints WHERE parent >= 0)");
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 1);
    assert_status(run_program(ATMOSD, "backup", served.state_folder, temp_path("copy")), 0);
    assert_status(run_program(ATMOSD, "replay", temp_path("copy")), 0);
    served = serve_again(served, leaky(), "--paused");
    assert_state(&served, present);
}
END_TEST

START_TEST(recovery_never_goes_back_to_an_abandoned_future) {
    Served served = serve_with_history(leaky());
    rewind_to(&served, "15");
    process_stop(&served.process, SIGKILL);
    run_sql(served.state_folder, "UPDATE checkpoints SET hash = hash + 1 WHERE timeline = 1");
    const Outcome refused = refused_start(served.state_folder, ARGUMENTS(leaky()));
    ck_assert_int_ne(refused.status, 0);
    ck_assert_ptr_nonnull(strstr(refused.err, "a rewind whose checkpoint cannot be read"));
}
END_TEST

START_TEST(users_keys_and_history_are_not_rewound) {
    Served served = serve_world(leaky(), "--paused");
    const Reply before = step(&served, 10);
    step(&served, 10);
    call(&served, "add_user", "[\"ada\", \"player\"]");
    static const char keyed[] = "[\"key-1\", \"set\", [\"mains.Supply\", 4000]]";
    call(&served, "once", keyed);
    rewind_to(&served, "10");
    call(&served, "once", keyed);
    assert_state(&served, before);
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, leaky(), "--paused");
    call(&served, "once", keyed);
    assert_state(&served, before);
    assert_contains(served_ctl(&served, "users").out, "ada");
    const char *history = served_ctl(&served, "history").out;
    assert_contains(history, "mains.Supply");
    assert_contains(history, "rewind 10");
}
END_TEST

static const char *next_stream(Wire *wire, double tick) {
    const RpcMessage *message = wire_next(wire);
    while (!object_is_text(&message->method, "snapshot")) message = wire_next(wire);
    const msgpack_object *frame = message->params.via.array.ptr;
    if (tick >= 0) ck_assert_double_eq(number_at(frame, "tick"), tick);
    return formatted("%s", text_at(frame, "stream"));
}

static const char *stream_of(Served *served) {
    Wire wire = wire_open(served, OVER_TCP);
    wire_call(&wire, "subscribe", "[]");
    const char *stream = next_stream(&wire, -1);
    wire_close(&wire);
    return stream;
}

START_TEST(the_stream_changes_with_the_story_and_not_with_a_restart) {
    Served served = serve_with_history(leaky());
    Wire wire = wire_open(&served, OVER_WEBSOCKET);
    wire_call(&wire, "subscribe", "[{\"cells\": true, \"every\": 1000}]");
    const char *first = next_stream(&wire, 40);
    rewind_to(&served, "15");
    const char *second = next_stream(&wire, 15);
    ck_assert_str_ne(second, first);
    wire_close(&wire);

    process_stop(&served.process, SIGKILL);
    served = serve_again(served, leaky(), "--paused");
    ck_assert_str_eq(stream_of(&served), second);
    served_stop(&served);
    assert_status(run_program(ATMOSD, "backup", served.state_folder, temp_path("copy")), 0);
    Served copy = serve_in_folder(temp_path("copy"), ARGUMENTS("--paused"));
    ck_assert_str_ne(stream_of(&copy), second);
    served = serve_again(served, leaky(), "--paused", "--fresh");
    ck_assert_str_ne(stream_of(&served), first);
    ck_assert_str_ne(stream_of(&served), second);
}
END_TEST

static void note_frame(void *last, const AtmosFrame *frame) { *(AtmosFrame *)last = *frame; }

START_TEST(a_replica_follows_a_running_world_through_rewinds) {
    Served served = serve_world(leaky(), "--rate", "200");
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosFrame last = {0};
    const AtmosOptions options = {
        .address = served.address, .no_reconnect = true, .listener = {.context = &last, .on_frame = note_frame}};
    AtmosClient *client = atmos_connect(&loop, &options, NULL);
    atmos_subscribe(client, &(AtmosSubscription){.cells = true});
    for (int round = 0; round < 4; round++) {
        while (last.tick < 30 || last.is_snapshot) uv_run(&loop, UV_RUN_ONCE);
        const AtmosFrame before = last;
        rewind_to(&served, "20");
        while (last.stream == before.stream) uv_run(&loop, UV_RUN_ONCE);
        ck_assert_uint_gt(last.seq, before.seq);
        ck_assert(!last.paused);
    }
    ck_assert_uint_eq(atmos_counts(client).connections, 1);
    atmos_close(client);
    close_loop(&loop);
}
END_TEST

START_TEST(recent_checkpoints_stay_close_however_many_there_have_been) {
    Checkpoints kept = {0};
    for (int64_t id = 1; id <= 100000; id++) {
        list_push(&kept,
                  (Checkpoint){.id = id, .bytes = 1000, .journal_bytes = (uint64_t)id * 100, .is_fork = id == 500});
        const uint32_t index = checkpoint_to_forget(&kept, DEFAULT_HISTORY_BYTES);
        if (index == NO_ID) continue;
        kept.count--;
        memmove(kept.items + index, kept.items + index + 1, (kept.count - index) * sizeof *kept.items);
    }
    ck_assert_uint_eq(kept.count, MOST_CHECKPOINTS + 1);
    ck_assert_int_eq(kept.items[0].id, 1);
    for (uint32_t i = 1; i < kept.count; i++)
        ck_assert_int_le(kept.items[i].id - kept.items[i - 1].id, 1 + (100000 - kept.items[i].id) / 2);
    list_free(&kept);
}
END_TEST

TEST_SUITE("rewind", users_keys_and_history_are_not_rewound, recent_checkpoints_stay_close_however_many_there_have_been,
           a_rewind_gives_the_end_of_that_tick_and_can_be_undone, atmosctl_rewinds_by_game_time,
           what_cannot_be_reached_is_refused_and_changes_nothing, what_history_no_longer_keeps_is_refused,
           replay_and_backup_follow_the_present_past, a_damaged_fork_loses_no_command,
           recovery_never_goes_back_to_an_abandoned_future, the_stream_changes_with_the_story_and_not_with_a_restart,
           a_replica_follows_a_running_world_through_rewinds)
