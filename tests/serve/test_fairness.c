// Who is served first when many requests wait. The server is stopped while they are sent, so that they all arrive
// together, and the kernel's stamps on the replies give their order however busy the machine is.
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <sys/socket.h>

enum { CROWD = 100, VENTS_ALONG = 80 };

// A hall that drains through so many vents that `why` is far more costly than `get`.
static Served serve_costly_world(void) {
    Text text = {0};
    text_printf(&text, "rooms: [{name: hall, from: [0, 0, 0], to: [%d, 0, %d], gas: air}]\n", VENTS_ALONG, VENTS_ALONG);
    text_printf(&text, "pipes: [{name: line}]\nthings:\n");
    text_printf(&text, "  - {name: outside, type: passive_vent, at: [-5, 0, 0], pipe: line}\n");
    for (int i = 0; i < VENTS_ALONG * VENTS_ALONG; i++)
        text_printf(&text, "  - {name: v%d, type: passive_vent, at: [%d, 0, %d], pipe: line}\n", i, i / VENTS_ALONG,
                    i % VENTS_ALONG);
    Served served = serve_world(write_temp_file("hall.yaml", text.items), "--paused");
    list_free(&text);
    assert_status(served_ctl(&served, "step", "2"), 0);
    return served;
}

static Wire stamped(Wire wire) {
    ck_assert_int_eq(setsockopt(wire.socket, SOL_SOCKET, SO_TIMESTAMPNS, &(int){1}, sizeof(int)), 0);
    wire_call(&wire, "hello", "[]");
    return wire;
}

// Reads a reply, which must be a success, and gives the time at which it began to arrive.
static int64_t reply_time_ns(Wire *wire) {
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ck_assert_int_eq(recvmsg(wire->socket, &message, MSG_PEEK), 1);
    ck_assert_uint_gt(message.msg_controllen, 0);
    struct timespec time;
    memcpy(&time, CMSG_DATA((struct cmsghdr *)control), sizeof time);
    ck_assert(rpc_reply_succeeded(wire_reply(wire), NULL));
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

START_TEST(an_admin_and_a_cheap_request_overtake_a_crowd_of_costly_ones) {
    Served served = serve_costly_world();
    Wire crowd[CROWD];
    for (int i = 0; i < CROWD; i++) crowd[i] = stamped(wire_open(&served, OVER_TCP));
    Wire reader = stamped(wire_open(&served, OVER_TCP)), admin = stamped(wire_open_as_admin(&served, OVER_TCP));
    for (int round = 0; round < 2; round++) {
        process_freeze(&served.process);
        for (int i = 0; i < CROWD; i++) wire_send(&crowd[i], "why", "[\"hall\"]");
        wire_send(&reader, "get", "[\"world.Tick\"]");
        wire_send(&admin, "why", "[\"hall\"]");
        process_signal(&served.process, SIGCONT);
        const int64_t reader_ns = reply_time_ns(&reader), admin_ns = reply_time_ns(&admin);
        int before_reader = 0, before_admin = 0;
        for (int i = 0; i < CROWD; i++) {
            const int64_t time_ns = reply_time_ns(&crowd[i]);
            before_reader += time_ns < reader_ns;
            before_admin += time_ns < admin_ns;
        }
        ck_assert_int_lt(before_reader, CROWD / 4);
        ck_assert_int_lt(before_admin, CROWD / 4);
    }
    for (int i = 0; i < CROWD; i++) wire_close(&crowd[i]);
    wire_close(&reader);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(clients_may_leave_the_queue_and_the_rest_are_answered_in_order) {
    enum { REQUESTS = 3 };
    Served served = serve_costly_world();
    Wire crowd[CROWD];
    for (int i = 0; i < CROWD; i++) crowd[i] = wire_open(&served, (WireTransport)(i % TRANSPORT_COUNT));
    process_freeze(&served.process);
    for (int i = 0; i < CROWD; i++)
        for (int request = 0; request < REQUESTS; request++)
            wire_send(&crowd[i], (i + request) % 2 ? "why" : "inspect", "[\"hall\"]");
    process_signal(&served.process, SIGCONT);
    wire_reply(&crowd[0]);
    for (int i = 0; i < CROWD; i += 3) {
        setsockopt(crowd[i].socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        wire_close(&crowd[i]);
    }
    for (int i = 0; i < CROWD; i++) {
        if (i % 3 == 0) continue;
        for (uint64_t id = 1; id <= REQUESTS; id++) ck_assert_uint_eq(wire_reply(&crowd[i])->id, id);
        wire_close(&crowd[i]);
    }
    while (served_metric(&served, "atmosd_clients") > 0) sleep_ms(5);
    ck_assert_double_eq(served_metric(&served, "atmosd_clients_waiting"), 0);
    served_stop(&served);
}
END_TEST

TEST_SUITE("fairness", an_admin_and_a_cheap_request_overtake_a_crowd_of_costly_ones,
           clients_may_leave_the_queue_and_the_rest_are_answered_in_order)
