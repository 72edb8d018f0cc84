// A bare msgpack-rpc client over TCP or WebSocket, and a bare HTTP client: for tests that control every byte.
// Anything unexpected fails the test. What is returned lives until the wire's next message.
#pragma once

#include "proto/rpc.h"
#include "tests/support/served.h"

typedef enum { OVER_TCP, OVER_WEBSOCKET, TRANSPORT_COUNT } WireTransport;

typedef struct {
    int socket;
    WireTransport transport;
    uint64_t last_id;
    unsigned close_status; // of the server's Close frame; 0 until one comes
    Text received;         // from `used` on, not yet returned
    size_t used;
    Scanner scanner;
    msgpack_zone *zone;
    RpcMessage message;
} Wire;

int connect_to_port(uint16_t port);
Wire wire_open(Served *served, WireTransport transport);
Wire wire_open_as_admin(Served *served, WireTransport transport);
void wire_close(Wire *wire);

// `headers` are whole lines. Returns the HTTP status; after 101 the wire is open, and otherwise it is closed.
int wire_upgrade(Wire *wire, uint16_t port, const char *path, const char *headers);

bool wire_send_bytes(Wire *wire, const void *bytes, size_t size); // false if the server has closed

void wire_send_ping(Wire *wire);
void wire_send_close(Wire *wire);    // a WebSocket Close frame, with status 1000
void wire_wait_for_pong(Wire *wire); // which must come next

// `params` is a JSON array. The first only appends to `batch`.
void wire_pack(Wire *wire, Text *batch, const char *method, const char *params);
void wire_send(Wire *wire, const char *method, const char *params);

const RpcMessage *wire_next(Wire *wire);                                 // NULL once the server has closed
const RpcMessage *wire_reply(Wire *wire);                                // passes over notifications
const msgpack_object *wire_notification(Wire *wire, const char *method); // the next message; gives its parameter

const msgpack_object *wire_call(Wire *wire, const char *method, const char *params); // must succeed
const char *wire_refusal(Wire *wire, const char *method, const char *params);        // "code: message"
const char *wire_closing(Wire *wire); // reads to the end; "code: message" of `closing`, or empty
double wire_status(Wire *wire, const char *key);

double number_of(const msgpack_object *object); // a boolean is 0 or 1
double number_at(const msgpack_object *map, const char *key);
const char *text_of(const msgpack_object *object);
const char *text_at(const msgpack_object *map, const char *key);

// The whole response, head included. http_get sends a loopback Host and then `headers`.
const char *http_exchange(uint16_t port, const char *request);
const char *http_get(Served *served, const char *path, const char *headers);

// One sample of /metrics, by its name and labels.
double served_metric(Served *served, const char *sample);
double guard_trips(Served *served, const char *guard);

// Waits until the guard has both counted a trip and logged one.
void wait_for_guard(Served *served, const char *guard);
