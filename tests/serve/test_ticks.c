#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

static double now_s(void) { return (double)uv_hrtime() / 1e9; }

static void wait_for_status(Wire *wire, const char *key, double least) {
    while (wire_status(wire, key) < least) sleep_ms(5);
}

// A period of 2.5 ms is no whole number of the timer's milliseconds, so a cadence that drifts would lose a sixth.
START_TEST(every_beat_of_the_cadence_is_run_or_counted_as_skipped) {
    const double hz = 400;
    Served served = serve_world(leaky_world(), "--paused", "--rate", "400");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    const double asked = now_s();
    wire_call(&wire, "resume", "[]");
    const double resumed = now_s();
    wait_for_status(&wire, "tick", 200);
    for (int tries = 0;; tries++, sleep_ms(50)) { // a busy machine may catch the server in the middle of catching up
        const double least = (now_s() - resumed) * hz - 3, tick = wire_status(&wire, "tick");
        ck_assert_double_le(tick, (now_s() - asked) * hz);
        if (tick + served_metric(&served, "atmosd_ticks_skipped_total") >= least) break;
        ck_assert_int_lt(tries, 100);
    }
    wire_call(&wire, "pause", "[]");
    const double paused_at = wire_status(&wire, "tick");
    sleep_ms(50);
    ck_assert_double_eq(wire_status(&wire, "tick"), paused_at);
    wire_call(&wire, "rate", "[\"0.5\"]");
    ck_assert_double_eq(wire_status(&wire, "rate"), 0.5);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(a_stall_is_counted_and_not_made_up_in_a_rush) {
    Served served = serve_world(leaky_world(), "--rate", "100");
    Wire wire = wire_open(&served, OVER_TCP);
    wait_for_status(&wire, "tick", 1);
    process_signal(&served.process, SIGSTOP);
    sleep_ms(600);
    process_signal(&served.process, SIGCONT);
    wait_for_status(&wire, "overruns", 1);
    process_wait_for_text(&served.process, "overrun: tick");
    ck_assert_double_ge(served_metric(&served, "atmosd_ticks_skipped_total"), 25);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(the_server_answers_when_ticks_cannot_keep_up) {
    Served served = serve_world(busy_world(), "--rate", "1000000");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wait_for_status(&wire, "overruns", 1);
    wire_call(&wire, "inject", "[\"room-0\", \"air\"]");
    wire_call(&wire, "step", "[3]");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(a_long_step_leaves_the_server_answering_and_can_be_cut_short) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire stepper = wire_open_as_admin(&served, OVER_TCP), other = wire_open_as_admin(&served, OVER_WEBSOCKET);
    wire_send(&stepper, "step", "[1000000000000]");
    wait_for_status(&other, "tick", 1000);
    wire_call(&other, "set", "[\"backup.Supply\", 1]");
    ck_assert_double_gt(wire_status(&other, "steps_left"), 1e11);
    wire_call(&other, "pause", "[]");
    assert_contains(text_at(&wire_reply(&stepper)->error, "message"),
                    formatted("paused after %.0f of", wire_status(&other, "tick")));

    wire_send(&stepper, "step", "[1000000000000]");
    wait_for_status(&other, "steps_left", 1);
    assert_status(process_stop(&served.process, SIGINT), 0);
    assert_contains(text_at(&wire_reply(&stepper)->error, "message"), "stopped after");
    assert_contains(wire_closing(&stepper), "stopping");
    wire_close(&other);
}
END_TEST

START_TEST(a_step_ends_when_its_client_leaves) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire other = wire_open(&served, OVER_TCP);
    EACH_TRANSPORT (over) {
        for (int requests_behind = 0; requests_behind < 2; requests_behind++) {
            Wire stepper = wire_open_as_admin(&served, over);
            wire_send(&stepper, "step", "[1000000000000]");
            if (requests_behind) wire_send(&stepper, "resume", "[]");
            wait_for_status(&other, "steps_left", 1);
            wire_close(&stepper);
            while (wire_status(&other, "steps_left") > 0) sleep_ms(5);
            ck_assert_double_eq(wire_status(&other, "paused"), 1);
        }
    }
    wire_close(&other);
    assert_contains(served_stop(&served).err, "as its client has left");
}
END_TEST

START_TEST(a_step_goes_on_for_a_client_that_has_only_finished_sending) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire stepper = wire_open_as_admin(&served, OVER_TCP), other = wire_open(&served, OVER_TCP);
    wire_send(&stepper, "step", "[1000000000000]");
    shutdown(stepper.socket, SHUT_WR);
    for (int i = 0; i < 3; i++) ck_assert_double_gt(number_of(wire_notification(&stepper, "stepping")), 1e11);
    ck_assert_double_gt(wire_status(&other, "steps_left"), 1e11);
    wire_close(&stepper);
    while (wire_status(&other, "steps_left") > 0) sleep_ms(5);
    wire_close(&other);
    served_stop(&served);
}
END_TEST

START_TEST(a_signal_loses_nothing) {
    const char *world = leaky_world();
    Served served = serve_world(world, "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "step", "[33]");
    wire_call(&wire, "press", "[\"hatch\"]");
    const char *hash = text_at(wire_call(&wire, "status", "[]"), "hash");
    const Outcome outcome = served_stop(&served);
    ck_assert_ptr_null(strstr(formatted("%s%s", outcome.out, outcome.err), served.admin_token));
    ck_assert(!file_exists(formatted("%s/" STATE_ADDRESS_FILE, served.state_folder)));
    wire_close(&wire);

    // A folder alone serves what it holds.
    Served again = serve_in_folder(served.state_folder, ARGUMENTS("--paused"));
    ck_assert_str_eq(again.admin_token, served.admin_token);
    wire = wire_open(&again, OVER_TCP);
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "hash"), hash);
    wire_close(&wire);
    served_stop(&again);
}
END_TEST

START_TEST(a_notice_is_logged_and_streamed) {
    Served served = serve_world(write_temp_file("w.yaml", "things: [{name: d, type: door, at: [0, 0, 0], face: +x}]\n"
                                                          "events: [{tick: 1, remove: d}, {tick: 2, press: d}]\n"),
                                "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "subscribe", "[]");
    wire_notification(&wire, "snapshot");
    wire_send(&wire, "step", "[2]");
    const msgpack_object *notices = NULL;
    while (!notices) notices = object_member(wire_notification(&wire, "delta"), "notices");
    ck_assert_str_eq(text_at(notices->via.array.ptr, "code"), "event_refused");
    process_wait_for_text(&served.process, "notice: tick 2: event_refused: ");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

static void wait_for_datagram(int receiver, const char *wanted) {
    for (char text[64] = ""; strcmp(text, wanted) != 0;) {
        const ssize_t count = recv(receiver, text, sizeof text - 1, 0);
        ck_assert_int_gt(count, 0);
        text[count] = '\0';
    }
}

START_TEST(systemd_hears_that_it_is_ready_alive_and_stopping) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int length = snprintf(address.sun_path, sizeof address.sun_path, "@atmosd-test-%d", getpid());
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    setenv("WATCHDOG_USEC", "300000", 1);
    address.sun_path[0] = '\0';
    const int receiver = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(receiver, (struct sockaddr *)&address,
                          (socklen_t)(offsetof(struct sockaddr_un, sun_path) + (size_t)length)),
                     0);
    Served served = serve_world(leaky_world(), "--paused");
    wait_for_datagram(receiver, "READY=1");
    wait_for_datagram(receiver, "WATCHDOG=1");
    wait_for_datagram(receiver, "WATCHDOG=1");
    process_signal(&served.process, SIGTERM);
    wait_for_datagram(receiver, "STOPPING=1");
    assert_status(process_wait(&served.process), 0);
    close(receiver);
}
END_TEST

TEST_SUITE("ticks", every_beat_of_the_cadence_is_run_or_counted_as_skipped,
           a_stall_is_counted_and_not_made_up_in_a_rush, the_server_answers_when_ticks_cannot_keep_up,
           a_long_step_leaves_the_server_answering_and_can_be_cut_short, a_step_ends_when_its_client_leaves,
           a_step_goes_on_for_a_client_that_has_only_finished_sending, a_signal_loses_nothing,
           a_notice_is_logged_and_streamed, systemd_hears_that_it_is_ready_alive_and_stopping)
