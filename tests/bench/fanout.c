// Many observers of a real server, on loopback.
#include "common/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/prober.h"
#include "tests/bench/readers.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { OBSERVERS = 1000, RATE_HZ = 20 };

// This and the next give the cost of one frame to one reader. Ours includes the ticks and storing them.
static double atmosd_us(Readers *readers, bool websocket, int *frame_bytes) {
    const Child child = atmosd_start(RATE_HZ);
    observers_add(readers, OBSERVERS, &child, websocket);
    readers_settle(readers, 0.3);
    const double frames_before = atmosd_metric(&child, "atmosd_deltas_total");
    const double bytes_before = atmosd_metric(&child, "atmosd_sent_bytes_total");
    const double cost = microseconds_a_byte(&child, readers, RATE_HZ, NULL);
    const double size = (atmosd_metric(&child, "atmosd_sent_bytes_total") - bytes_before) /
                        (atmosd_metric(&child, "atmosd_deltas_total") - frames_before);
    readers_close(readers);
    child_stop(&child);
    *frame_bytes = (int)size;
    return cost * (size + (!websocket ? 0 : size < 126 ? 2 : 4)); // with its header
}

static double redis_us(Readers *readers, int frame_bytes) {
    const Child child = child_start("exec redis-server --bind 127.0.0.1 --port $1 --save ''");
    readers_add(readers, OBSERVERS, child.port, BYTES("SUBSCRIBE w\r\n"));
    readers_settle(readers, 0.3);
    // What a subscriber receives is as long as this, with "message" for "PUBLISH".
    Text publish = {0};
    text_printf(&publish, "*3\r\n$7\r\nPUBLISH\r\n$1\r\nw\r\n$%d\r\n%*s\r\n", frame_bytes, frame_bytes, "");
    const double cost = microseconds_a_byte(&child, readers, RATE_HZ, &publish) * publish.count;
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
        floors[i] = floor_us(&readers, OBSERVERS, RATE_HZ, frame_bytes);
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
