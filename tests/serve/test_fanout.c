#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

typedef struct {
    Wire wire;
    double seq, tick, hash;
    int snapshots;
} Observer;

static void note_frame(Observer *observer, const msgpack_object *frame) {
    observer->seq = number_at(frame, "seq");
    observer->tick = number_at(frame, "tick");
    observer->hash = number_at(frame, "hash");
}

// Reads one whole snapshot or one delta, which must follow on from the frame before.
static const msgpack_object *next_frame(Observer *observer) {
    for (;;) {
        const RpcMessage *message = wire_next(&observer->wire);
        ck_assert(message && message->kind == RPC_NOTIFICATION);
        const msgpack_object *frame = message->params.via.array.ptr;
        if (object_member(frame, "more")) continue;
        if (object_is_text(&message->method, "snapshot"))
            observer->snapshots++;
        else
            ck_assert_double_eq(number_at(frame, "base"), observer->seq);
        note_frame(observer, frame);
        return frame;
    }
}

static Observer observe(Served *served, WireTransport over, const char *params) {
    Observer observer = {.wire = wire_open(served, over)};
    wire_send(&observer.wire, "subscribe", params);
    ck_assert_double_eq(number_of(&wire_next(&observer.wire)->result), 1);
    next_frame(&observer);
    ck_assert_int_eq(observer.snapshots, 1);
    return observer;
}

static void follow_to(Observer *observer, double tick) {
    while (observer->tick < tick) next_frame(observer);
}

static void follow_each_tick_to(Observer *observer, double tick) {
    while (observer->tick < tick) {
        const double before = observer->tick;
        next_frame(observer);
        ck_assert_double_le(observer->tick, before + 1);
    }
}

// Few subscribers are served as each tick ends, and many in a pass.
START_TEST(every_subscriber_gets_every_tick_of_a_step) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    Observer observers[40];
    size_t count = 0;
    for (size_t wanted = 2; wanted <= COUNT_OF(observers); wanted *= 20) {
        for (; count < wanted; count++)
            observers[count] = observe(&served, (WireTransport)(count % TRANSPORT_COUNT), "[{}]");
        wire_call(&admin, "step", "[20]");
        const double tick = wire_status(&admin, "tick");
        for (size_t i = 0; i < count; i++) {
            follow_each_tick_to(&observers[i], tick);
            ck_assert_double_eq(observers[i].hash, observers[0].hash);
        }
    }
    for (size_t i = 0; i < count; i++) wire_close(&observers[i].wire);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

// Each pass takes several turns of the loop. A step that then waited for a timer would not end within the test's time.
START_TEST(a_step_goes_on_when_a_long_pass_ends) {
    static Observer observers[700];
    Served served = serve_world(leaky_world(), "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    for (size_t i = 0; i < COUNT_OF(observers); i++) observers[i] = observe(&served, OVER_TCP, "[]");
    wire_call(&admin, "step", "[200]");
    follow_each_tick_to(&observers[COUNT_OF(observers) - 1], 200);
    for (size_t i = 0; i < COUNT_OF(observers); i++) wire_close(&observers[i].wire);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(while_paused_a_delta_follows_each_command_and_each_second) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    Observer observer = observe(&served, OVER_TCP, "[{\"every\": 100}]");
    wire_call(&admin, "set", "[\"backup.Supply\", 7]");
    const msgpack_object *backup = NULL;
    while (!backup) backup = object_member(object_member(next_frame(&observer), "state"), "backup");
    ck_assert_double_eq(number_at(backup, "Supply"), 7);
    ck_assert_uint_eq(object_member(next_frame(&observer), "state")->via.map.size, 0);

    wire_call(&observer.wire, "unsubscribe", "[]");
    wire_call(&admin, "set", "[\"backup.Supply\", 8]");
    wire_send(&observer.wire, "status", "[]");
    ck_assert_double_eq(number_at(&wire_next(&observer.wire)->result, "subscribers"), 0);
    wire_close(&observer.wire);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(a_snapshot_of_megabytes_arrives_whole) {
    Served served = serve_world(
        write_temp_file("hall.yaml", "rooms: [{name: hall, from: [0, 0, 0], to: [399, 0, 399], gas: air}]\n"),
        "--paused");
    Observer tcp = observe(&served, OVER_TCP, "[{\"cells\": true}]"),
             web = observe(&served, OVER_WEBSOCKET, "[{\"cells\": true}]");
    ck_assert_double_eq(tcp.hash, web.hash);
    ck_assert_double_gt(served_metric(&served, "atmosd_sent_bytes_total"), 1e6);
    wire_close(&tcp.wire);
    wire_close(&web.wire);
    served_stop(&served);
}
END_TEST

START_TEST(a_stalled_client_holds_nobody_up_and_starts_again) {
    Served served = serve_world(busy_world(), "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    EACH_TRANSPORT (over) {
        Observer stalled = observe(&served, over, "[]"), healthy = observe(&served, over, "[]");
        const double resyncs = wire_status(&admin, "resyncs");
        for (int ticks_after = 0; ticks_after<100; ticks_after += wire_status(&admin, "resyncs")> resyncs ? 10 : 0) {
            wire_call(&admin, "step", "[10]");
            follow_each_tick_to(&healthy, healthy.tick + 10);
            ck_assert_double_lt(healthy.tick, 5000);
        }
        ck_assert_double_lt(served_metric(&served, "atmosd_output_bytes"), 400e3);
        follow_to(&stalled, healthy.tick);
        ck_assert_int_eq(stalled.snapshots, 2);
        ck_assert_int_eq(healthy.snapshots, 1);
        ck_assert_double_eq(stalled.hash, healthy.hash);
        ck_assert_double_eq(served_metric(&served, "atmosd_output_bytes"), 0);
        wire_close(&stalled.wire);
        wire_close(&healthy.wire);
    }
    wait_for_guard(&served, "slow_client");
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(past_the_limit_on_all_output_the_stalled_are_closed) {
    Served served = serve_world(busy_world(), "--paused", "--max-output", "1");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    Observer healthy = observe(&served, OVER_TCP, "[]"), stalled[12];
    // Each wants other cells, so that they share no frames.
    for (int i = 0; i < (int)COUNT_OF(stalled); i++)
        stalled[i] = observe(&served, (WireTransport)(i % TRANSPORT_COUNT),
                             formatted("[{\"cells\": true, \"region\": [[%d, 0, 0], [%d, 0, 0]]}]", 8 * i, 8 * i));
    while (wire_status(&admin, "clients") > 2 + 4) {
        wire_call(&admin, "step", "[5]");
        follow_each_tick_to(&healthy, healthy.tick + 5);
        ck_assert_double_lt(healthy.tick, 5000);
    }
    wait_for_guard(&served, "max_output");
    ck_assert_double_le(served_metric(&served, "atmosd_output_bytes"), 1 << 20);
    for (size_t i = 0; i < COUNT_OF(stalled); i++) wire_close(&stalled[i].wire);
    wire_close(&healthy.wire);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(subscribing_over_and_over_piles_up_no_snapshots) {
    enum { TIMES = 500 };
    Served served = serve_world(busy_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    for (int i = 0; i < TIMES; i++) wire_send(&wire, "subscribe", "[]");
    while (served_metric(&served, "atmosd_requests_total") < TIMES) sleep_ms(10);
    ck_assert_double_lt(served_metric(&served, "atmosd_output_bytes"), 200e3);
    for (int i = 0; i < TIMES; i++) wire_reply(&wire);
    wire_notification(&wire, "snapshot");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

// Its deltas are prepared over many turns of the loop, in which commands come and observers leave.
START_TEST(every_subscriber_gets_every_tick_of_a_large_world) {
    Served served =
        serve_world(write_temp_file("hall.yaml", "rooms: [{name: hall, from: [0, 0, 0], to: [99, 0, 99], gas: air}]\n"
                                                 "events: [{every: 1, inject: [hall, air]}]\n"),
                    "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    Observer observers[20];
    size_t count = 0;
    for (size_t wanted = 2; wanted <= COUNT_OF(observers); wanted *= 10) {
        for (; count < wanted; count++)
            observers[count] = observe(&served, (WireTransport)(count % TRANSPORT_COUNT), "[{\"cells\": true}]");
        wire_call(&admin, "step", "[5]");
        const double tick = wire_status(&admin, "tick");
        for (size_t i = 0; i < count; i++) {
            follow_each_tick_to(&observers[i], tick);
            ck_assert_double_eq(observers[i].hash, observers[0].hash);
        }
    }
    wire_call(&admin, "rate", "[1000]");
    wire_call(&admin, "resume", "[]");
    Observer late = observe(&served, OVER_TCP, "[{\"cells\": true, \"region\": [[0, 0, 0], [90, 0, 90]]}]");
    wire_close(&late.wire);
    while (count) {
        wire_call(&admin, "inject", "[\"hall\", \"air\"]");
        count--;
        follow_to(&observers[count], wire_status(&admin, "tick") + 1);
        wire_close(&observers[count].wire);
    }
    wire_call(&admin, "step", "[2]");
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

TEST_SUITE("fanout", every_subscriber_gets_every_tick_of_a_step, every_subscriber_gets_every_tick_of_a_large_world,
           a_step_goes_on_when_a_long_pass_ends, while_paused_a_delta_follows_each_command_and_each_second,
           a_snapshot_of_megabytes_arrives_whole, a_stalled_client_holds_nobody_up_and_starts_again,
           past_the_limit_on_all_output_the_stalled_are_closed, subscribing_over_and_over_piles_up_no_snapshots)
