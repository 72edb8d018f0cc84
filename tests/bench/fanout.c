// Many observers of a real server, on loopback.
#include "common/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/prober.h"

#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

enum { OBSERVERS = 1000, CROWD = 10000, RATE_HZ = 20, SAMPLE_S = 1, HANDSHAKES = 500 };

#define BYTES(literal) literal, sizeof(literal) - 1
#define SUBSCRIBE "\x94\x00\x01\xA9subscribe\x90"

typedef struct {
    int epoll, count, sockets[CROWD];
    uint64_t bytes;
} Readers;

static double wall_seconds(void) { return (double)uv_hrtime() / 1e9; }

static void readers_add(Readers *readers, int count, uint16_t port, const char *greeting, size_t size) {
    if (!readers->count) readers->epoll = epoll_create1(EPOLL_CLOEXEC);
    for (int i = 0; i < count; i++) {
        const int made = readers->sockets[readers->count++] = connect_and_send(port, greeting, size);
        epoll_ctl(readers->epoll, EPOLL_CTL_ADD, made, &(struct epoll_event){EPOLLIN, {.fd = made}});
    }
}

static void observers_add(Readers *readers, int count, const Child *child, bool websocket) {
    static const char handshake[] =
        "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";
    if (!websocket) readers_add(readers, count, child->port, BYTES(SUBSCRIBE));
    for (char reply[512]; websocket && count > 0; count -= HANDSHAKES) {
        readers_add(readers, HANDSHAKES, child->http_port, BYTES(handshake));
        // A binary message of 14 bytes, masked with zeros.
        for (int i = readers->count - HANDSHAKES; i < readers->count; i++)
            insist(read(readers->sockets[i], reply, sizeof reply) > 0 &&
                       write(readers->sockets[i], BYTES("\x82\x8E\0\0\0\0" SUBSCRIBE)) > 0,
                   NULL, "opening a WebSocket");
    }
}

static void readers_read_until(Readers *readers, double end_s) {
    static char bytes[1 << 16];
    struct epoll_event ready[256];
    while (wall_seconds() < end_s) {
        for (int i = epoll_wait(readers->epoll, ready, COUNT_OF(ready), 2); i-- > 0;) {
            const ssize_t size = read(ready[i].data.fd, bytes, sizeof bytes);
            insist(size > 0, NULL, "keeping every reader connected");
            readers->bytes += (uint64_t)size;
        }
    }
}

static void readers_close(Readers *readers) {
    while (readers->count) close(readers->sockets[--readers->count]);
    close(readers->epoll);
}

static void readers_settle(Readers *readers, double seconds) {
    readers_read_until(readers, wall_seconds() + seconds);
    readers->bytes = 0;
}

// The child's microseconds of CPU for each byte received. `publish`, if given, is sent to it at the rate.
static double microseconds_a_byte(const Child *child, Readers *readers, const Text *publish) {
    const int publisher = publish ? connect_and_send(child->port, "", 0) : -1;
    const double began = wall_seconds(), cpu_before = child_cpu_seconds(child);
    for (int beat = 1; beat <= RATE_HZ * SAMPLE_S; beat++) {
        insist(!publish || write(publisher, publish->items, publish->count) > 0, NULL, "publishing");
        readers_read_until(readers, began + (double)beat / RATE_HZ);
    }
    const double spent = child_cpu_seconds(child) - cpu_before;
    if (publish) close(publisher);
    return 1e6 * spent / (double)readers->bytes;
}

// This and the next two give the cost of one frame to one reader. Ours includes the ticks and storing them.
static double atmosd_us(Readers *readers, bool websocket, int *frame_bytes) {
    const Child child = atmosd_start(RATE_HZ);
    observers_add(readers, OBSERVERS, &child, websocket);
    readers_settle(readers, 0.3);
    const double frames_before = atmosd_metric(&child, "atmosd_deltas_total");
    const double bytes_before = atmosd_metric(&child, "atmosd_sent_bytes_total");
    const double cost = microseconds_a_byte(&child, readers, NULL);
    const double size = (atmosd_metric(&child, "atmosd_sent_bytes_total") - bytes_before) /
                        (atmosd_metric(&child, "atmosd_deltas_total") - frames_before);
    readers_close(readers);
    child_stop(&child);
    *frame_bytes = (int)size;
    return cost * (size + (!websocket ? 0 : size < 126 ? 2 : 4)); // with its header
}

static double floor_us(Readers *readers, int frame_bytes) {
    char command[1024];
    snprintf(command, sizeof command, "exec '" ATMOS_BIN_DIR "/fanout_floor' $1 %d %d 60", frame_bytes, RATE_HZ);
    const Child child = child_start(command);
    readers_add(readers, OBSERVERS, child.port, "", 0);
    readers_settle(readers, 0.3);
    const double cost = microseconds_a_byte(&child, readers, NULL);
    readers_close(readers);
    child_stop(&child);
    return cost * frame_bytes;
}

static double redis_us(Readers *readers, int frame_bytes) {
    const Child child = child_start("exec redis-server --bind 127.0.0.1 --port $1 --save ''");
    readers_add(readers, OBSERVERS, child.port, BYTES("SUBSCRIBE w\r\n"));
    readers_settle(readers, 0.3);
    // What a subscriber receives is as long as this, with "message" for "PUBLISH".
    Text publish = {0};
    text_printf(&publish, "*3\r\n$7\r\nPUBLISH\r\n$1\r\nw\r\n$%d\r\n%*s\r\n", frame_bytes, frame_bytes, "");
    const double cost = microseconds_a_byte(&child, readers, &publish) * publish.count;
    list_free(&publish);
    readers_close(readers);
    child_stop(&child);
    return cost;
}

void bench_fanout(void) {
    static Readers readers;
    const bool has_redis = is_installed("redis-server");
    double ours[SAMPLES], web[SAMPLES], floors[SAMPLES], redis[SAMPLES];
    for (int i = 0, frame_bytes; i < SAMPLES; i++) {
        web[i] = atmosd_us(&readers, true, &frame_bytes);
        ours[i] = atmosd_us(&readers, false, &frame_bytes);
        floors[i] = floor_us(&readers, frame_bytes);
        redis[i] = has_redis ? redis_us(&readers, frame_bytes) : 0;
    }
    const char *what = "Fan-out to 1,000 observers at 20 Hz", *unit = "µs a frame";
    report((Result){what, unit, median(ours, SAMPLES), "bare writes", median(floors, SAMPLES), 1.15});
    if (has_redis)
        report((Result){what, unit, median(ours, SAMPLES), "Redis pub/sub", median(redis, SAMPLES), 0});
    else
        printf("| %s | | redis-server is not installed | | |\n", what);
    report((Result){"The same by WebSocket", unit, median(web, SAMPLES), "bare writes", median(floors, SAMPLES), 1.15});
}

// These are waits, so they are in wall time, and want a quiet machine. Memory is the growth of the resident set.
static void crowd(bool websocket) {
    static Readers readers;
    double late_ms[SAMPLES], get_ms[SAMPLES], join_s[SAMPLES], bytes_each[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const Child child = atmosd_start(2);
        const double memory_before = atmosd_metric(&child, "process_resident_memory_bytes");
        Prober prober = {.child = &child, .path = "hab.Pressure"};
        prober_start(&prober);
        uv_sleep(400); // so that a tick falls while they join
        const double began = wall_seconds();
        observers_add(&readers, CROWD, &child, websocket);
        while (atmosd_metric(&child, "atmosd_snapshots_total") < CROWD) uv_sleep(5);
        join_s[i] = wall_seconds() - began;
        readers_settle(&readers, SAMPLE_S);
        get_ms[i] = prober_stop(&prober, 0.99);
        late_ms[i] = 1e3 * atmosd_metric(&child, "atmosd_tick_lateness_max_seconds");
        bytes_each[i] = (atmosd_metric(&child, "process_resident_memory_bytes") - memory_before) / CROWD;
        readers_close(&readers);
        child_stop(&child);
    }
    report((Result){websocket ? "10,000 joining by WebSocket, 500 handshakes at a time"
                              : "10,000 observers joining at once, until all have a snapshot",
                    "s", median(join_s, SAMPLES), .most = 0});
    report((Result){"The latest tick, as they join and watch at 2 Hz", "ms", median(late_ms, SAMPLES), .most = 10});
    report((Result){"`get` meanwhile, p99", "ms", median(get_ms, SAMPLES), .most = 10});
    report((Result){"Memory for each of them", "B", median(bytes_each, SAMPLES), .most = 2048});
}

void bench_crowd(void) {
    crowd(false);
    crowd(true);
}
