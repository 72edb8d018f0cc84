// msgpack-rpc in binary WebSocket messages: one for each message that the server sends.
// The `link` of such a connection is its `struct lws`.
#pragma once

#include "server/serve/server.h"

#include <libwebsockets.h>

enum { WEBSOCKET_WRITE_BYTES = 32 << 10 };

// For its Transport.
void websocket_send(Connection *connection);
void websocket_set_reading(Connection *connection, bool reading);

void websocket_received(Connection *connection, const char *bytes, size_t length);

// Both return false if the connection is broken.
bool websocket_write_output(Connection *connection);
bool websocket_write_close_frame(Connection *connection); // nothing may be written after it
