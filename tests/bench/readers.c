#include "tests/bench/readers.h"

#include "tests/bench/bench.h"

#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

enum { HANDSHAKES = 500 };

#define SUBSCRIBE "\x94\x00\x01\xA9subscribe\x90"

void readers_add(Readers *readers, int count, uint16_t port, const char *greeting, size_t size) {
    if (!readers->count) readers->epoll = epoll_create1(EPOLL_CLOEXEC);
    for (int i = 0; i < count; i++) {
        const int made = readers->sockets[readers->count++] = connect_and_send(port, greeting, size);
        epoll_ctl(readers->epoll, EPOLL_CTL_ADD, made, &(struct epoll_event){EPOLLIN, {.fd = made}});
    }
}

void observers_add(Readers *readers, int count, const Child *child, bool websocket) {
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

void readers_read_until(Readers *readers, double end_s) {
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

void readers_close(Readers *readers) {
    while (readers->count) close(readers->sockets[--readers->count]);
    close(readers->epoll);
}

void readers_settle(Readers *readers, double seconds) {
    readers_read_until(readers, wall_seconds() + seconds);
    readers->bytes = 0;
}

double microseconds_a_byte(const Child *child, Readers *readers, int rate_hz, const Text *publish) {
    const int publisher = publish ? connect_and_send(child->port, "", 0) : -1;
    const double began = wall_seconds(), cpu_before = child_cpu_seconds(child);
    for (int beat = 1; beat <= rate_hz * SAMPLE_S; beat++) {
        insist(!publish || write(publisher, publish->items, publish->count) > 0, NULL, "publishing");
        readers_read_until(readers, began + (double)beat / rate_hz);
    }
    const double spent = child_cpu_seconds(child) - cpu_before;
    if (publish) close(publisher);
    return 1e6 * spent / (double)readers->bytes;
}

double floor_us(Readers *readers, int count, int rate_hz, int frame_bytes) {
    char command[1024];
    snprintf(command, sizeof command, "exec '" ATMOS_BIN_DIR "/fanout_floor' $1 %d %d 60", frame_bytes, rate_hz);
    const Child child = child_start(command);
    readers_add(readers, count, child.port, "", 0);
    readers_settle(readers, 0.3);
    const double cost = microseconds_a_byte(&child, readers, rate_hz, NULL);
    readers_close(readers);
    child_stop(&child);
    return cost * frame_bytes;
}
