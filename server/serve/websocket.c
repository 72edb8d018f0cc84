#include "server/serve/websocket.h"

#include "server/serve/requests.h"

#include <assert.h>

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

bool websocket_write_output(Connection *connection) {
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
void websocket_send(Connection *connection) {
    if (!websocket_write_output(connection)) connection_close(connection, NULL);
}

void websocket_set_reading(Connection *connection, bool reading) {
    lws_rx_flow_control(connection->link,
                        LWS_RXFLOW_REASON_USER_BOOL | LWS_RXFLOW_REASON_FLAG_PROCESS_NOW |
                            (reading ? LWS_RXFLOW_REASON_APPLIES_ENABLE : LWS_RXFLOW_REASON_APPLIES_DISABLE));
}

void websocket_received(Connection *connection, const char *bytes, size_t length) {
    if (lws_frame_is_binary(connection->link)) {
        requests_receive(connection, bytes, length);
    } else if (connection->state == CONNECTION_OPEN) {
        Error error;
        error_set(&error, ERROR_BAD_REQUEST, NULL, "msgpack-rpc goes in binary WebSocket messages, not text");
        connection_trip_and_close(connection, GUARD_NOT_RPC, &error);
    }
}

// The frame is made here, since Debian's build of the library drops the socket before it has sent its own.
bool websocket_write_close_frame(Connection *connection) {
    assert(connection->state == CONNECTION_CLOSING && output_is_empty(&connection->output));
    enum { FINAL_CLOSE_FRAME = 0x88, STATUS_BYTES = 2 };
    const unsigned status =
        connection->server->stopping ? LWS_CLOSE_STATUS_GOINGAWAY : LWS_CLOSE_STATUS_POLICY_VIOLATION;
    const uint8_t frame[] = {FINAL_CLOSE_FRAME, STATUS_BYTES, (uint8_t)(status >> 8), (uint8_t)status};
    uint8_t padded[LWS_PRE + sizeof frame];
    memcpy(padded + LWS_PRE, frame, sizeof frame);
    return lws_write(connection->link, padded + LWS_PRE, sizeof frame, LWS_WRITE_RAW) >= 0;
}
