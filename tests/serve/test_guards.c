#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const char *token_file(void) { return write_temp_file("observer.token", "\xEF\xBB\xBFsesame\r\n"); }

static double now_s(void) { return (double)uv_hrtime() / 1e9; }

START_TEST(an_observer_token_keeps_strangers_out) {
    Served served = serve_world(leaky_world(), "--observer-token-file", token_file());
    EACH_TRANSPORT (over) {
        Wire wire = wire_open(&served, over);
        wire_call(&wire, "hello", "[]");
        assert_contains(wire_refusal(&wire, "status", "[]"), "forbidden: ");
        assert_contains(wire_refusal(&wire, "subscribe", "[]"), "forbidden: ");
        assert_contains(wire_refusal(&wire, "auth", over ? "[\"sesame2\"]" : "[\"sesam\"]"), "forbidden: ");
        ck_assert_str_eq(text_of(wire_call(&wire, "auth", "[\"sesame\"]")), "observer");
        wire_call(&wire, "status", "[]");
        assert_contains(wire_refusal(&wire, "pause", "[]"), "forbidden: ");
        wire_close(&wire);
    }
    wait_for_guard(&served, "bad_token");
    struct stat token;
    stat(formatted("%s/" STATE_TOKEN_FILE, served.state_folder), &token);
    ck_assert_uint_eq(token.st_mode & 0777, 0600);
    const Outcome outcome = served_stop(&served);
    ck_assert_ptr_null(strstr(formatted("%s%s", outcome.out, outcome.err), "sesam"));
}
END_TEST

START_TEST(wrong_tokens_are_slowed_across_connections_without_locking_out_the_admin) {
    enum { TRIES = 5 };
    Served served = serve_world(leaky_world());
    const double began = now_s();
    Wire wires[TRIES];
    for (int i = 0; i < TRIES; i++) {
        wires[i] = wire_open(&served, OVER_TCP);
        wire_send(&wires[i], "auth", "[\"\"]"); // there is no observer token, and an empty one must not match it
    }
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    for (int i = 0; i < TRIES; i++) {
        ck_assert_str_eq(text_at(&wire_reply(&wires[i])->error, "code"), "forbidden");
        wire_close(&wires[i]);
    }
    ck_assert_double_ge(now_s() - began, (TRIES - 1) * 0.25);
    ck_assert_double_eq(guard_trips(&served, "bad_token"), TRIES);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(a_bad_stream_closes_that_connection_alone) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *why;
    } cases[] = {
        {BYTES("GET / HTTP/1.1\r\n\r\n"), "bad_request: the stream is not msgpack-rpc"},
        {BYTES("\x94\x00\xC1"), "bad_request: the bytes are not msgpack"},
        {BYTES("\x94\x09\x01\xA1x\x90"), "bad_request: the message is not msgpack-rpc"},
        {BYTES("\xDD\xFF\xFF\xFF\xFF"), "limit: a message may have at most 16384 elements"},
        {BYTES("\x94\x00\x01\xDB\x7F\xFF\xFF\xFF"), "limit: a message may have at most 1048576 bytes"},
        {BYTES("\x94\x00\x01\xA1x\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91"), "16 levels"},
    };
    Served served = serve_world(leaky_world());
    Wire bystander = wire_open(&served, OVER_TCP);
    EACH_TRANSPORT (over) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            Wire wire = wire_open(&served, over);
            wire_send_bytes(&wire, cases[i].bytes, cases[i].size);
            assert_contains(wire_closing(&wire), cases[i].why);
        }
    }
    wire_call(&bystander, "status", "[]");
    wait_for_guard(&served, "not_rpc");
    wait_for_guard(&served, "message_size");
    wire_close(&bystander);
    served_stop(&served);
}
END_TEST

START_TEST(the_log_is_bounded) {
    enum { TIMES = 500 };
    Served served = serve_world(leaky_world());
    Wire observer = wire_open(&served, OVER_TCP), admin = wire_open_as_admin(&served, OVER_TCP);
    for (int i = 0; i < TIMES; i++) {
        wire_refusal(&observer, "pause", "[]");
        wire_call(&admin, "rate", formatted("[%d]", 3 + i % 2));
    }
    ck_assert_double_eq(guard_trips(&served, "forbidden"), TIMES);
    ck_assert_double_gt(served_metric(&served, "atmosd_log_lines_dropped_total"), 0);
    int forbidden_lines = 0;
    for (const char *at = served_stop(&served).err; (at = strstr(at, "forbidden: ")); at++) forbidden_lines++;
    ck_assert(forbidden_lines >= 1 && forbidden_lines < 40);
    wire_close(&observer);
    wire_close(&admin);
}
END_TEST

START_TEST(a_stranger_has_few_bytes_and_little_time) {
    Served served = serve_world(leaky_world(), "--observer-token-file", token_file(), "--client-timeout", "1");
    Wire large = wire_open(&served, OVER_TCP);
    wire_send_bytes(&large, BYTES("\x94\x00\x01\xDA\x20\x00"));
    assert_contains(wire_closing(&large), "at most 4096 bytes");
    Wire idle[] = {wire_open(&served, OVER_TCP), wire_open(&served, OVER_WEBSOCKET)};
    EACH_TRANSPORT (over) assert_contains(wire_closing(&idle[over]), "limit: no token came within 1 s");
    wait_for_guard(&served, "auth_timeout");
    served_stop(&served);
}
END_TEST

START_TEST(a_message_must_be_finished_in_time_but_silence_is_free) {
    Served served = serve_world(leaky_world(), "--client-timeout", "1");
    Wire silent = wire_open(&served, OVER_WEBSOCKET),
         halves[] = {wire_open(&served, OVER_TCP), wire_open(&served, OVER_WEBSOCKET)};
    Wire http = {.socket = connect_to_port(served_http_port(&served))};
    wire_send_bytes(&http, BYTES("GET / HT"));
    EACH_TRANSPORT (over) wire_send_bytes(&halves[over], BYTES("\x94\x00\x01\xA6sta"));
    EACH_TRANSPORT (over) assert_contains(wire_closing(&halves[over]), "limit: a message was still unfinished");
    ck_assert_str_eq(wire_closing(&http), "");
    wait_for_guard(&served, "message_timeout");
    sleep_ms(200);
    wire_call(&silent, "status", "[]");
    wire_close(&silent);
    served_stop(&served);
}
END_TEST

START_TEST(time_for_which_the_server_was_stopped_is_not_held_against_a_client) {
    Served served = serve_world(leaky_world(), "--observer-token-file", token_file(), "--client-timeout", "2");
    Wire http = {.socket = connect_to_port(served_http_port(&served))};
    Wire stranger = wire_open(&served, OVER_TCP);
    Wire halves[] = {wire_open_as_admin(&served, OVER_TCP), wire_open_as_admin(&served, OVER_WEBSOCKET)};
    EACH_TRANSPORT (over) wire_send_bytes(&halves[over], BYTES("\x94\x00\x01\xA6sta"));
    wire_call(&stranger, "hello", "[]");
    process_freeze(&served.process);
    EACH_TRANSPORT (over) wire_send_bytes(&halves[over], BYTES("tus\x90"));
    wire_send(&stranger, "auth", "[\"sesame\"]");
    wire_send_bytes(&http, BYTES("GET /healthz HTTP/1.0\r\nAuthorization: Bearer sesame\r\n\r\n"));
    sleep_ms(2200);
    process_signal(&served.process, SIGCONT);

    EACH_TRANSPORT (over) {
        ck_assert_str_eq(text_at(&wire_reply(&halves[over])->result, "role"), "admin");
        wire_close(&halves[over]);
    }
    ck_assert_str_eq(text_of(&wire_reply(&stranger)->result), "observer");
    char status[13] = "";
    recv(http.socket, status, sizeof status - 1, MSG_WAITALL);
    ck_assert_str_eq(status, "HTTP/1.1 200");
    wire_close(&http);
    wire_close(&stranger);
    served_stop(&served);
}
END_TEST

START_TEST(a_full_server_turns_clients_away_until_one_leaves) {
    Served served = serve_world(leaky_world(), "--max-clients", "2");
    Wire first = wire_open_as_admin(&served, OVER_TCP), second = wire_open_as_admin(&served, OVER_WEBSOCKET);
    EACH_TRANSPORT (over) {
        Wire third = wire_open(&served, over);
        assert_contains(wire_closing(&third), "limit: the server is full");
    }
    wait_for_guard(&served, "max_clients");
    wire_close(&second);
    while (wire_status(&first, "clients") != 1) sleep_ms(5);
    second = wire_open_as_admin(&served, OVER_TCP);
    wire_close(&first);
    wire_close(&second);
    served_stop(&served);
}
END_TEST

START_TEST(strangers_cannot_fill_the_server) {
    Served served = serve_world(leaky_world(), "--max-clients", "1", "--observer-token-file", token_file());
    Wire stranger = wire_open(&served, OVER_TCP), admin = wire_open_as_admin(&served, OVER_TCP);
    assert_contains(wire_closing(&stranger), "the server is full");
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(a_low_limit_on_open_files_caps_clients_and_leaves_the_disk_working) {
    enum { CROWD = 110 };
    Served served = {.state_folder = temp_path("state")};
    served.process =
        process_start(ARGUMENTS("sh", "-c", "ulimit -n 100 && exec \"$@\"", "sh", (ATMOSD), "serve", leaky_world(),
                                "--state", served.state_folder, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"),
                      NULL);
    const uint16_t http_port = served_http_port(&served);
    ck_assert(state_folder_address(served.state_folder, served.address, NULL) &&
              state_folder_token(served.state_folder, served.admin_token, NULL));
    ck_assert(address_split(served.address, (char[ADDRESS_BYTES]){0}, &served.port, NULL));
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    int crowd[2 * CROWD];
    for (int i = 0; i < 2 * CROWD; i++) crowd[i] = connect_to_port(i < CROWD ? served.port : http_port);
    process_wait_for_text(&served.process, "max_clients: ");
    process_wait_for_text(&served.process, "http_clients: ");
    ck_assert_double_lt(wire_status(&admin, "clients"), 60);
    wire_call(&admin, "press", "[\"hatch\"]");
    wire_call(&admin, "save", "[]");
    for (int i = 0; i < 2 * CROWD; i++) close(crowd[i]);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(unfinished_messages_cannot_fill_the_memory) {
    static char start[700000] = "\x94\x00\x01\xDB\x00\x0F\x00\x00";
    Served served = serve_world(leaky_world(), "--max-input", "1");
    Wire wires[] = {wire_open(&served, OVER_TCP), wire_open(&served, OVER_WEBSOCKET)};
    EACH_TRANSPORT (over) wire_send_bytes(&wires[over], start, sizeof start);
    wait_for_guard(&served, "max_input");
    EACH_TRANSPORT (over) wire_close(&wires[over]);
    while (served_metric(&served, "atmosd_input_bytes") > 0) sleep_ms(5);
    served_stop(&served);
}
END_TEST

static void send_many(Wire *wire, int count, const char *method, const char *params) {
    Text batch = {0};
    for (int i = 0; i < count; i++) wire_pack(wire, &batch, method, params);
    wire_send_bytes(wire, batch.items, batch.count);
    list_free(&batch);
}

static void read_replies_in_order(Wire *wire, uint64_t count) {
    for (uint64_t id = wire->last_id - count + 1; id <= wire->last_id; id++)
        if (wire_reply(wire)->id != id || !rpc_reply_succeeded(&wire->message, NULL))
            ck_abort_msg("reply %d is wrong", (int)id);
}

START_TEST(requests_past_the_rate_are_delayed_and_not_lost) {
    Served served = serve_world(leaky_world(), "--max-request-rate", "1000");
    EACH_TRANSPORT (over) {
        Wire wire = wire_open(&served, over);
        const double began = now_s();
        send_many(&wire, 1400, "get", "[\"hab.Pressure\"]");
        read_replies_in_order(&wire, 1400);
        ck_assert_double_ge(now_s() - began, 0.39);
        wire_close(&wire);
    }
    wait_for_guard(&served, "request_rate");
    served_stop(&served);
}
END_TEST

START_TEST(a_client_that_reads_no_replies_is_not_read_either) {
    enum { REQUESTS = 4000 };
    EACH_TRANSPORT (over) {
        Served served = serve_world(leaky_world(), "--paused");
        Wire wire = wire_open_as_admin(&served, over);
        send_many(&wire, REQUESTS, "inspect", "[\"hab\"]");
        wait_for_guard(&served, "unread_replies");
        ck_assert_double_lt(served_metric(&served, "atmosd_output_bytes"), 400e3);
        ck_assert_double_lt(served_metric(&served, "atmosd_requests_total"), REQUESTS);
        read_replies_in_order(&wire, REQUESTS);
        wire_call(&wire, "status", "[]");
        wire_close(&wire);
        served_stop(&served);
    }
}
END_TEST

TEST_SUITE("guards", an_observer_token_keeps_strangers_out,
           wrong_tokens_are_slowed_across_connections_without_locking_out_the_admin,
           a_bad_stream_closes_that_connection_alone, the_log_is_bounded, a_stranger_has_few_bytes_and_little_time,
           a_message_must_be_finished_in_time_but_silence_is_free,
           time_for_which_the_server_was_stopped_is_not_held_against_a_client,
           a_full_server_turns_clients_away_until_one_leaves, strangers_cannot_fill_the_server,
           a_low_limit_on_open_files_caps_clients_and_leaves_the_disk_working,
           unfinished_messages_cannot_fill_the_memory, requests_past_the_rate_are_delayed_and_not_lost,
           a_client_that_reads_no_replies_is_not_read_either)
