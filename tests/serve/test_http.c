#include "server/web/files.h"
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *body_of(const char *response) {
    assert_contains(response, "\r\n\r\n");
    return strstr(response, "\r\n\r\n") + 4;
}

static int upgrade_status(uint16_t port, const char *path, const char *headers) {
    Wire wire;
    const int status = wire_upgrade(&wire, port, path, headers);
    if (status == 101) wire_close(&wire);
    return status;
}

START_TEST(pages_are_served_under_a_strict_policy) {
    Served served = serve_world(leaky_world());
    const uint16_t port = served_http_port(&served);
    const char *health = http_get(&served, "/healthz", "");
    assert_contains(health, "HTTP/1.1 200 ");
    ck_assert_str_eq(body_of(health), "ok\n");
    ck_assert_str_eq(body_of(http_exchange(port, "HEAD /healthz HTTP/1.0\r\n\r\n")), "");
    assert_contains(http_exchange(port, "POST /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n"),
                    " 405 ");
    assert_contains(http_get(&served, "/admin.token", ""), " 404 ");
    assert_contains(http_get(&served, "/ws", ""), " 426 ");
    ck_assert_int_eq(upgrade_status(port, "/other", "Host: localhost\r\n"), 404);

    const char *page = http_get(&served, "/", "");
    assert_contains(page, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_contains(page, "X-Content-Type-Options: nosniff");
    assert_contains(page, web_file_find("/") ? "Content-Type: text/html" : "built without the viewer");
    for (const WebFile *file = web_files; file->path; file++) {
        const char *body = body_of(http_get(&served, file->path, ""));
        ck_assert(strlen(body) == file->size && memcmp(body, file->bytes, file->size) == 0);
    }
    served_stop(&served);
}
END_TEST

START_TEST(metrics_follow_the_world) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "step", "[25]");
    ck_assert_double_eq(served_metric(&served, "atmosd_tick"), 25);
    ck_assert_double_eq(served_metric(&served, "atmosd_tick_duration_seconds_bucket{le=\"+Inf\"}"), 25);
    ck_assert_double_gt(served_metric(&served, "atmosd_tick_phase_seconds_total{phase=\"mixing\"}"), 0);
    ck_assert_double_eq(served_metric(&served, "atmosd_cells"), wire_status(&wire, "cells"));
    ck_assert_double_eq(served_metric(&served, "atmosd_clients"), 1);
    ck_assert_double_gt(served_metric(&served, "process_resident_memory_bytes"), 1e6);

    // Every sample belongs to the family that was last declared.
    char family[128] = "", *rest = formatted("%s", body_of(http_get(&served, "/metrics", "")));
    for (char *line; (line = strtok_r(rest, "\n", &rest));) {
        if (sscanf(line, "# TYPE %127s", family) == 1 || strncmp(line, "# HELP ", 7) == 0) continue;
        char *end;
        ck_assert_msg(isfinite(strtod(strrchr(line, ' '), &end)) && !*end && family[0] &&
                          !strncmp(line, family, strlen(family)),
                      "%s", line);
    }
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(http_follows_the_observers_rule) {
    Served served = serve_world(leaky_world(), "--observer-token-file", write_temp_file("token", "sesame\n"));
    const uint16_t port = served_http_port(&served);
    assert_contains(http_get(&served, "/metrics", ""), " 401 ");
    assert_contains(http_get(&served, "/healthz", ""), "WWW-Authenticate: Bearer");
    assert_contains(http_get(&served, "/metrics?token=sesame", ""), " 401 ");
    assert_contains(http_get(&served, "/metrics", "Authorization: Bearer wrong\r\n"), " 401 ");
    // These come too soon after a wrong token, so they are delayed, and then succeed.
    assert_contains(http_get(&served, "/metrics", "Authorization: bearer sesame\r\n"), "atmosd_cells ");
    ck_assert_int_eq(upgrade_status(port, "/ws", "Host: localhost\r\nAuthorization: Bearer wrong\r\n"), 401);
    Wire wire;
    ck_assert_int_eq(wire_upgrade(&wire, port, "/ws", "Host: localhost\r\nAuthorization: Bearer sesame\r\n"), 101);
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "role"), "observer");
    wire_close(&wire);
    ck_assert_int_eq(wire_upgrade(&wire, port, "/ws",
                                  formatted("Host: localhost\r\nAuthorization: Bearer %s\r\n", served.admin_token)),
                     101);
    wire_call(&wire, "pause", "[]");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

typedef struct {
    const char *host, *origin;
    int status;
} SiteCase;

static void check_sites(Served *served, uint16_t port, const SiteCase *cases, size_t count) {
    for (const SiteCase *site = cases; site < cases + count; site++) {
        const char *headers =
            formatted("Host: %s\r\n%s", site->host, site->origin ? formatted("Origin: %s\r\n", site->origin) : "");
        ck_assert_msg(upgrade_status(port, "/ws", headers) == site->status, "not %d for %s", site->status, headers);
        assert_contains(http_exchange(port, formatted("GET /metrics HTTP/1.1\r\n%s\r\n", headers)),
                        site->status == 101 ? " 200 " : " 403 ");
    }
    wait_for_guard(served, "foreign_host");
    wait_for_guard(served, "foreign_origin");
    ck_assert_ptr_null(strchr(served_stop(served).err, '\033'));
}

START_TEST(foreign_pages_are_refused) {
    static const SiteCase cases[] = {
        {"other\033[2J.example", NULL, 403},
        {"127.0.0.1:7451", "http://127.0.0.1:7451", 101},
        {"LocalHost:9000", "http://localhost:9000", 101},
        {"[::1]", "http://[::1]:80", 101},
        {"localhost:7451", "http://localhost:8000", 403},
        {"localhost:7451", "https://localhost:7451", 403},
        {"localhost:7451", "http://other.example", 403},
        {"localhost:7451", "null", 403},
        {"other.example:7451", "http://other.example:7451", 403},
        {"localhost.other.example", NULL, 403},
        {"127.0.0.1.other.example", NULL, 403},
    };
    Served served = serve_world(leaky_world());
    check_sites(&served, served_http_port(&served), cases, COUNT_OF(cases));
}
END_TEST

START_TEST(a_named_proxy_is_let_in) {
    static const SiteCase cases[] = {
        {"atmos.example", "https://atmos.example", 101},
        {"127.0.0.1:7451", "https://atmos.example:443", 101},
        {"atmos.example", "http://atmos.example", 403},
        {"atmos.example", "https://atmos.example.other.example", 403},
        {"other.example", NULL, 403},
    };
    Served served = serve_world(leaky_world(), "--public", "--public-url", "https://Atmos.example/base");
    Wire wire = wire_open(&served, OVER_TCP);
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "viewer"), "https://Atmos.example/base/");
    wire_close(&wire);
    check_sites(&served, served_http_port(&served), cases, COUNT_OF(cases));
}
END_TEST

START_TEST(an_offer_of_http_2_is_answered_in_http_1) {
    static const char offer[] = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n";
    Served served = serve_world(leaky_world(), "--observer-token-file", write_temp_file("token", "sesame\n"));
    assert_contains(http_get(&served, "/healthz", offer), "HTTP/1.1 401 ");
    const char *with_token = formatted("%sAuthorization: Bearer sesame\r\n", offer);
    ck_assert_str_eq(body_of(http_get(&served, "/healthz", with_token)), "ok\n");
    assert_contains(http_get(&served, "/metrics", with_token), "\natmosd_uptime_seconds ");
    served_stop(&served);
}
END_TEST

START_TEST(silent_sockets_do_not_shut_out_a_request) {
    enum { SILENT = 1100 };
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    Served served = serve_world(leaky_world(), "--client-timeout", "600");
    const uint16_t port = served_http_port(&served);
    int silent[SILENT];
    for (int i = 0; i < SILENT; i++) silent[i] = connect_to_port(port);
    assert_contains(http_get(&served, "/healthz", ""), "HTTP/1.1 200 ");
    char byte;
    ck_assert_int_eq(recv(silent[0], &byte, 1, 0), 0);
    ck_assert_int_eq(recv(silent[SILENT - 1], &byte, 1, MSG_DONTWAIT), -1);
    wait_for_guard(&served, "http_clients");
    served_stop(&served);
    for (int i = 0; i < SILENT; i++) close(silent[i]);
}
END_TEST

START_TEST(a_stop_sends_closing_and_then_a_close_frame) {
    Served served = serve_world(leaky_world(), "--rate", "100");
    Wire wire = wire_open(&served, OVER_WEBSOCKET), deaf = wire_open(&served, OVER_WEBSOCKET);
    wire_call(&wire, "subscribe", "[]");
    process_signal(&served.process, SIGTERM);
    assert_contains(wire_closing(&wire), "the server is stopping");
    ck_assert_uint_eq(wire.close_status, 1001);
    assert_status(process_wait(&served.process), 0); // though one client never answers
    wire_close(&deaf);
}
END_TEST

START_TEST(either_side_may_begin_the_closing_handshake) {
    Served served = serve_world(leaky_world());
    Wire leaving = wire_open(&served, OVER_WEBSOCKET), refused = wire_open(&served, OVER_WEBSOCKET);
    wire_send_close(&leaving);
    ck_assert_str_eq(wire_closing(&leaving), "");
    ck_assert_uint_eq(leaving.close_status, 1000);

    wire_send_bytes(&refused, "nonsense", 8);
    wire_notification(&refused, "closing");
    ck_assert_ptr_null(wire_next(&refused));
    ck_assert_uint_eq(refused.close_status, 1008);
    wire_send_close(&refused);
    ck_assert_int_le(recv(refused.socket, &(char){0}, 1, 0), 0); // and no second Close frame
    wire_close(&refused);
    served_stop(&served);
}
END_TEST

START_TEST(a_ping_is_answered_while_requests_wait_behind_a_step) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_WEBSOCKET);
    wire_send(&wire, "step", "[1000000000000]");
    for (int i = 0; i < 3; i++) {
        for (int request = 0; request < 100; request++) wire_send(&wire, "status", "[]");
        wire_send_ping(&wire);
        wire_wait_for_pong(&wire);
    }
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(a_text_message_closes_a_websocket) {
    Served served = serve_world(leaky_world());
    Wire wire = wire_open(&served, OVER_WEBSOCKET);
    send(wire.socket, "\x81\x82\0\0\0\0{}", 8, MSG_NOSIGNAL);
    assert_contains(wire_closing(&wire), "binary WebSocket messages");
    served_stop(&served);
}
END_TEST

TEST_SUITE("http", pages_are_served_under_a_strict_policy, metrics_follow_the_world, http_follows_the_observers_rule,
           foreign_pages_are_refused, a_named_proxy_is_let_in, an_offer_of_http_2_is_answered_in_http_1,
           silent_sockets_do_not_shut_out_a_request, a_stop_sends_closing_and_then_a_close_frame,
           either_side_may_begin_the_closing_handshake, a_ping_is_answered_while_requests_wait_behind_a_step,
           a_text_message_closes_a_websocket)
