#include "server/serve/websocket.h"

enum { CLOSING_GRACE_S = 1 };

// A large message goes in fragments, as the library keeps its own copy of whatever the kernel does not take.
static bool write_fragment(Connection *connection, struct iovec rest) {
    uint8_t fragment[LWS_PRE + WEBSOCKET_WRITE_BYTES];
    const size_t length = rest.iov_len < WEBSOCKET_WRITE_BYTES ? rest.iov_len : WEBSOCKET_WRITE_BYTES;
    memcpy(fragment + LWS_PRE, rest.iov_base, length);
    const int flags = lws_write_ws_flags(LWS_WRITE_BINARY, connection->output.sent == 0, length == rest.iov_len);
    if (lws_write(connection->link, fragment + LWS_PRE, length, (enum lws_write_protocol)flags) < 0) return false;
    connection_sent(connection, length);
    return true;
}

// False if the connection is broken.
static bool write_output(Connection *connection) {
    uint64_t deadline = 0;
    for (struct iovec rest; output_peek(&connection->output, &rest, 1);) {
        if (lws_partial_buffered(connection->link) || (deadline && uv_hrtime() >= deadline)) {
            lws_callback_on_writable(connection->link);
            break;
        }
        if (!write_fragment(connection, rest)) return false;
        if (!deadline && !output_is_empty(&connection->output)) deadline = uv_hrtime() + SLICE;
    }
    return true;
}

// Waiting to be called back as writable would add two changes to the poll set for each frame, and double its cost.
static void websocket_send(Connection *connection) {
    if (!write_output(connection)) connection_close(connection, NULL);
}

static void websocket_set_reading(Connection *connection, bool reading) {
    lws_rx_flow_control(connection->link,
                        LWS_RXFLOW_REASON_USER_BOOL | LWS_RXFLOW_REASON_FLAG_PROCESS_NOW |
                            (reading ? LWS_RXFLOW_REASON_APPLIES_ENABLE : LWS_RXFLOW_REASON_APPLIES_DISABLE));
}

static void websocket_close(Connection *connection) {
    lws_set_timeout(connection->link, PENDING_TIMEOUT_USER_OK, CLOSING_GRACE_S);
    lws_callback_on_writable(connection->link);
}

Connection *websocket_create(Server *server, struct lws *socket, const Peer *peer) {
    static const Transport transport = {websocket_send, websocket_set_reading, websocket_close};
    return connection_create(server, &transport, socket, peer);
}

void websocket_received(Connection *connection, const char *bytes, size_t length) {
    if (lws_frame_is_binary(connection->link)) {
        connection_receive(connection, bytes, length);
    } else if (connection->state == CONNECTION_OPEN) {
        Error error;
        error_set(&error, ERROR_BAD_REQUEST, NULL, "msgpack-rpc goes in binary WebSocket messages, not text");
        connection_trip_and_close(connection, GUARD_NOT_RPC, &error);
    }
}

bool websocket_writable(Connection *connection) {
    if (!write_output(connection)) return false;
    if (connection->state == CONNECTION_OPEN || !output_is_empty(&connection->output)) return true;
    lws_close_reason(connection->link, LWS_CLOSE_STATUS_GOINGAWAY, NULL, 0);
    return false;
}
