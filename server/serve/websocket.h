// msgpack-rpc in binary WebSocket messages: one for each message that the server sends.
#pragma once

#include "server/serve/server.h"

#include <libwebsockets.h>

enum { WEBSOCKET_WRITE_BYTES = 32 << 10 };

Connection *websocket_create(Server *server, struct lws *socket, const Peer *peer);

// The callbacks' work. The second is false when the socket should close.
void websocket_received(Connection *connection, const char *bytes, size_t length);
bool websocket_writable(Connection *connection);
