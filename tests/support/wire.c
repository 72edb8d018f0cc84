#include "tests/support/wire.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum {
    FINAL = 0x80,
    MASKED = 0x80,
    OPCODE_BINARY = 2,
    OPCODE_CLOSE = 8,
    OPCODE_PONG = 10,
    LENGTH_16 = 126,
    LENGTH_64 = 127
};

int connect_to_port(uint16_t port) {
    const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // Small, so that a client that stops reading soon shows it.
    setsockopt(made, SOL_SOCKET, SO_RCVBUF, &(int){128 << 10}, sizeof(int));
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    const struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    ck_assert_int_eq(connect(made, (const struct sockaddr *)&address, sizeof address), 0);
    return made;
}

static bool send_all(int socket, const void *bytes, size_t size) {
    return send(socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    return !size || recv(socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

int wire_upgrade(Wire *wire, uint16_t port, const char *path, const char *headers) {
    *wire = (Wire){.socket = connect_to_port(port), .transport = OVER_WEBSOCKET};
    const char *request = formatted("GET %s HTTP/1.1\r\n%sConnection: Upgrade\r\nUpgrade: websocket\r\n"
                                    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                                    path, headers);
    send_all(wire->socket, request, strlen(request));
    char head[2048] = {0};
    for (size_t i = 0; i < sizeof head - 1 && !strstr(head, "\r\n\r\n") && receive_all(wire->socket, head + i, 1);) i++;
    const int status = (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
    if (status != 101) wire_close(wire);
    return status;
}

Wire wire_open(Served *served, WireTransport transport) {
    if (transport == OVER_TCP) return (Wire){.socket = connect_to_port(served->port)};
    Wire wire;
    ck_assert_int_eq(wire_upgrade(&wire, served_http_port(served), "/ws", "Host: localhost\r\n"), 101);
    return wire;
}

Wire wire_open_as_admin(Served *served, WireTransport transport) {
    Wire wire = wire_open(served, transport);
    ck_assert_str_eq(text_of(wire_call(&wire, "auth", formatted("[\"%s\"]", served->admin_token))), "admin");
    return wire;
}

void wire_close(Wire *wire) {
    close(wire->socket);
    list_free(&wire->received);
    msgpack_zone_free(wire->zone);
    wire->zone = NULL;
}

bool wire_send_bytes(Wire *wire, const void *bytes, size_t size) {
    if (wire->transport == OVER_WEBSOCKET) {
        // The mask is all zeros, which leaves the bytes as they are.
        uint8_t head[14] = {FINAL | OPCODE_BINARY};
        const size_t length_bytes = size < LENGTH_16 ? 0 : size <= UINT16_MAX ? 2 : 8;
        head[1] = (uint8_t)(MASKED | (!length_bytes ? size : length_bytes == 2 ? LENGTH_16 : LENGTH_64));
        for (size_t i = 0; i < length_bytes; i++) head[1 + length_bytes - i] = (uint8_t)(size >> 8 * i);
        if (!send_all(wire->socket, head, 6 + length_bytes)) return false;
    }
    return send_all(wire->socket, bytes, size);
}

static void pack_json(msgpack_packer *packer, json_t *json) {
    size_t index;
    const char *key;
    json_t *item;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        msgpack_pack_map(packer, json_object_size(json));
        json_object_foreach(json, key, item) {
            pack_text(packer, key);
            pack_json(packer, item);
        }
        break;
    case JSON_ARRAY:
        msgpack_pack_array(packer, json_array_size(json));
        json_array_foreach(json, index, item) pack_json(packer, item);
        break;
    case JSON_INTEGER: msgpack_pack_int64(packer, json_integer_value(json)); break;
    case JSON_REAL: msgpack_pack_double(packer, json_real_value(json)); break;
    case JSON_TRUE:
    case JSON_FALSE: pack_bool(packer, json_is_true(json)); break;
    default: pack_text(packer, json_string_value(json));
    }
}

static int append_to_text(void *text, const char *bytes, size_t length) {
    text_append(text, bytes, length);
    return 0;
}

void wire_pack(Wire *wire, Text *batch, const char *method, const char *params) {
    msgpack_packer packer = {batch, append_to_text};
    json_t *list = json_loads(params, 0, NULL);
    if (!list) ck_abort_msg("not JSON: %.200s", params);
    rpc_pack_request(&packer, ++wire->last_id, method, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) pack_json(&packer, json_array_get(list, i));
    json_decref(list);
}

void wire_send(Wire *wire, const char *method, const char *params) {
    Text batch = {0};
    wire_pack(wire, &batch, method, params);
    wire_send_bytes(wire, batch.items, batch.count);
    list_free(&batch);
}

void wire_send_ping(Wire *wire) { send_all(wire->socket, "\x89\x80\0\0\0\0", 6); }
void wire_send_close(Wire *wire) { send_all(wire->socket, "\x88\x82\0\0\0\0\x03\xE8", 8); }

void wire_wait_for_pong(Wire *wire) {
    uint8_t head[2] = {0};
    ck_assert(receive_all(wire->socket, head, sizeof head));
    ck_assert_uint_eq(head[0], FINAL | OPCODE_PONG);
    ck_assert_uint_eq(head[1], 0);
}

static bool receive_websocket_message(Wire *wire) {
    for (uint8_t head[2] = {0}; !(head[0] & FINAL);) {
        uint8_t more[8];
        if (!receive_all(wire->socket, head, 2)) return false;
        if ((head[0] & 0x0F) == OPCODE_CLOSE) {
            if (head[1] == 2 && receive_all(wire->socket, more, 2)) wire->close_status = more[0] * 256U + more[1];
            return false;
        }
        const size_t length_bytes = head[1] < LENGTH_16 ? 0 : head[1] == LENGTH_16 ? 2 : 8;
        size_t length = length_bytes ? 0 : head[1];
        if (!receive_all(wire->socket, more, length_bytes)) return false;
        for (size_t i = 0; i < length_bytes; i++) length = length << 8 | more[i];
        list_reserve(&wire->received, wire->received.count + length);
        if (!receive_all(wire->socket, wire->received.items + wire->received.count, length)) return false;
        wire->received.count += (uint32_t)length;
    }
    return true;
}

static bool receive_more(Wire *wire) {
    Text *received = &wire->received;
    if (wire->used) memmove(received->items, received->items + wire->used, received->count -= (uint32_t)wire->used);
    wire->used = 0;
    if (wire->transport == OVER_WEBSOCKET) {
        if (received->count) ck_abort_msg("a WebSocket message was not one whole msgpack message");
        return receive_websocket_message(wire);
    }
    char bytes[1 << 16];
    const ssize_t count = recv(wire->socket, bytes, sizeof bytes, 0);
    if (count > 0) text_append(received, bytes, (size_t)count);
    return count > 0;
}

const RpcMessage *wire_next(Wire *wire) {
    size_t length = 0;
    Error error = {0};
    for (ScanResult result = SCAN_INCOMPLETE; result != SCAN_COMPLETE;) {
        if (wire->used < wire->received.count)
            result = scan_message(&wire->scanner, &server_message_limits, wire->received.items + wire->used,
                                  wire->received.count - wire->used, &length, &error);
        if (result == SCAN_REFUSED) ck_abort_msg("%s", error.message);
        if (result == SCAN_INCOMPLETE && !receive_more(wire)) return NULL;
    }
    if (!wire->zone) wire->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_zone_clear(wire->zone);
    if (!rpc_unpack(wire->received.items + wire->used, length, wire->zone, &wire->message, &error))
        ck_abort_msg("%s", error.message);
    wire->used += length;
    if (wire->transport == OVER_WEBSOCKET && wire->used != wire->received.count)
        ck_abort_msg("a WebSocket message held more than one msgpack message");
    return &wire->message;
}

const RpcMessage *wire_reply(Wire *wire) {
    while (wire_next(wire))
        if (wire->message.kind == RPC_REPLY) return &wire->message;
    ck_abort_msg("the server closed the connection before it replied");
    abort();
}

const msgpack_object *wire_notification(Wire *wire, const char *method) {
    if (!wire_next(wire) || !object_is_text(&wire->message.method, method)) ck_abort_msg("no %s came next", method);
    return wire->message.params.via.array.ptr;
}

static const char *error_text(const msgpack_object *error) {
    return formatted("%s: %s", text_at(error, "code"), text_at(error, "message"));
}

const msgpack_object *wire_call(Wire *wire, const char *method, const char *params) {
    wire_send(wire, method, params);
    const RpcMessage *reply = wire_reply(wire);
    ck_assert_uint_eq(reply->id, wire->last_id);
    if (reply->error.type != MSGPACK_OBJECT_NIL) ck_abort_msg("%s: %s", method, error_text(&reply->error));
    return &reply->result;
}

const char *wire_refusal(Wire *wire, const char *method, const char *params) {
    wire_send(wire, method, params);
    const RpcMessage *reply = wire_reply(wire);
    ck_assert_msg(reply->error.type != MSGPACK_OBJECT_NIL, "%s %.200s succeeded", method, params);
    return error_text(&reply->error);
}

const char *wire_closing(Wire *wire) {
    const char *why = "";
    while (wire_next(wire))
        if (object_is_text(&wire->message.method, "closing")) why = error_text(wire->message.params.via.array.ptr);
    wire_close(wire);
    return why;
}

double wire_status(Wire *wire, const char *key) { return number_at(wire_call(wire, "status", "[]"), key); }

double number_of(const msgpack_object *object) {
    Arena arena = {0};
    Value value = {0};
    value_of_object(object, &arena, &value, NULL);
    arena_free(&arena);
    if (value.kind != VALUE_NUMBER && value.kind != VALUE_BOOL) ck_abort_msg("not a number");
    return value.kind == VALUE_BOOL ? value.boolean : value.number;
}

static const msgpack_object *member(const msgpack_object *map, const char *key) {
    const msgpack_object *found = object_member(map, key);
    if (found) return found;
    ck_abort_msg("no member \"%s\"", key);
    abort();
}

double number_at(const msgpack_object *map, const char *key) { return number_of(member(map, key)); }

const char *text_of(const msgpack_object *object) {
    ck_assert_int_eq(object->type, MSGPACK_OBJECT_STR);
    return formatted("%.*s", (int)object->via.str.size, object->via.str.ptr);
}

const char *text_at(const msgpack_object *map, const char *key) { return text_of(member(map, key)); }

const char *http_exchange(uint16_t port, const char *request) {
    Wire wire = {.socket = connect_to_port(port)};
    send_all(wire.socket, request, strlen(request));
    text_append(&wire.received, "", 0);
    while (receive_more(&wire)) continue;
    const char *response = formatted("%s", wire.received.items);
    wire_close(&wire);
    return response;
}

const char *http_get(Served *served, const char *path, const char *headers) {
    return http_exchange(served_http_port(served),
                         formatted("GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\n%s\r\n", path, headers));
}

double served_metric(Served *served, const char *sample) {
    const char *page = http_get(served, "/metrics", formatted("Authorization: Bearer %s\r\n", served->admin_token));
    const char *line = strstr(page, formatted("\n%s ", sample));
    if (line) return strtod(line + strlen(sample) + 2, NULL);
    ck_abort_msg("no %s in:\n%.300s", sample, page);
    abort();
}

double guard_trips(Served *served, const char *guard) {
    return served_metric(served, formatted("atmosd_guard_trips_total{guard=\"%s\"}", guard));
}

void wait_for_guard(Served *served, const char *guard) {
    process_wait_for_text(&served->process, formatted("warning: %s: 127.0.0.1:", guard));
    ck_assert_double_ge(guard_trips(served, guard), 1);
}
