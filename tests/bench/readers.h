// Many sockets on loopback that only read.
#pragma once

#include "common/base/text.h"
#include "tests/bench/child.h"

enum { CROWD = 10000, SAMPLE_S = 1 };

#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct {
    int epoll, count, sockets[CROWD];
    uint64_t bytes;
} Readers;

void readers_add(Readers *readers, int count, uint16_t port, const char *greeting, size_t size);
void observers_add(Readers *readers, int count, const Child *child, bool websocket); // each subscribes
void readers_read_until(Readers *readers, double end_s);
void readers_settle(Readers *readers, double seconds); // reads, and then counts from zero
void readers_close(Readers *readers);

// The child's microseconds of CPU for each byte received. `publish`, if given, is sent to it at the rate.
double microseconds_a_byte(const Child *child, Readers *readers, int rate_hz, const Text *publish);

// What one bare write to one of `count` readers costs.
double floor_us(Readers *readers, int count, int rate_hz, int frame_bytes);
