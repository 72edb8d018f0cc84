#include "proto/rpc.h"

#include <stdio.h>

const ScanLimits request_limits = {.bytes = 1 << 20, .elements = 1 << 14, .depth = 16};
// Deeper, since `history` quotes requests.
const ScanLimits server_message_limits = {.bytes = 1 << 30, .elements = 1 << 26, .depth = 20};

bool rpc_unpack(const char *bytes, size_t length, msgpack_zone *zone, RpcMessage *message, Error *error) {
    msgpack_object root;
    if (msgpack_unpack(bytes, length, NULL, zone, &root) == MSGPACK_UNPACK_SUCCESS &&
        root.type == MSGPACK_OBJECT_ARRAY && root.via.array.size >= 3 &&
        root.via.array.ptr[0].type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        const msgpack_object *parts = root.via.array.ptr;
        const uint64_t kind = parts[0].via.u64;
        const bool has_id = root.via.array.size == 4 && parts[1].type == MSGPACK_OBJECT_POSITIVE_INTEGER;
        if (kind == RPC_REQUEST && has_id) {
            *message = (RpcMessage){RPC_REQUEST, parts[1].via.u64, .method = parts[2], .params = parts[3]};
            return true;
        }
        if (kind == RPC_REPLY && has_id) {
            *message = (RpcMessage){RPC_REPLY, parts[1].via.u64, .error = parts[2], .result = parts[3]};
            return true;
        }
        if (kind == RPC_NOTIFICATION && root.via.array.size == 3) {
            *message = (RpcMessage){RPC_NOTIFICATION, .method = parts[1], .params = parts[2]};
            return true;
        }
    }
    return failure(error, ERROR_BAD_REQUEST, "the message is not msgpack-rpc");
}

bool rpc_reply_succeeded(const RpcMessage *reply, Error *error) {
    if (reply->error.type == MSGPACK_OBJECT_NIL) return true;
    error_of_object(&reply->error, error);
    return false;
}

void rpc_pack_request(msgpack_packer *packer, uint64_t id, const char *method, size_t param_count) {
    msgpack_pack_array(packer, 4);
    msgpack_pack_uint8(packer, RPC_REQUEST);
    msgpack_pack_uint64(packer, id);
    pack_text(packer, method);
    msgpack_pack_array(packer, param_count);
}

void rpc_pack_notification(msgpack_packer *packer, const char *method, size_t param_count) {
    msgpack_pack_array(packer, 3);
    msgpack_pack_uint8(packer, RPC_NOTIFICATION);
    pack_text(packer, method);
    msgpack_pack_array(packer, param_count);
}

static void pack_reply_head(msgpack_packer *packer, uint64_t id) {
    msgpack_pack_array(packer, 4);
    msgpack_pack_uint8(packer, RPC_REPLY);
    msgpack_pack_uint64(packer, id);
}

void rpc_pack_reply(msgpack_packer *packer, uint64_t id) {
    pack_reply_head(packer, id);
    msgpack_pack_nil(packer);
}

void rpc_pack_error(msgpack_packer *packer, uint64_t id, const Error *error) {
    pack_reply_head(packer, id);
    pack_error(packer, error);
    msgpack_pack_nil(packer);
}

void pack_error(msgpack_packer *packer, const Error *error) {
    msgpack_pack_map(packer, 2);
    pack_text(packer, "code");
    pack_text(packer, error_code_word(error->code));
    pack_text(packer, "message");
    pack_text(packer, error->message);
}

void error_of_object(const msgpack_object *object, Error *error) {
    const msgpack_object *word = object_member(object, "code"), *text = object_member(object, "message");
    char spelling[32] = "";
    if (word && word->type == MSGPACK_OBJECT_STR)
        snprintf(spelling, sizeof spelling, "%.*s", (int)word->via.str.size, word->via.str.ptr);
    const ErrorCode code = error_code_of_word(spelling);
    if (text && text->type == MSGPACK_OBJECT_STR)
        error_set(error, code, NULL, "%.*s", (int)text->via.str.size, text->via.str.ptr);
    else
        error_set(error, code, NULL, "the server gave no reason");
}
