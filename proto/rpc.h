// msgpack-rpc: requests, replies, errors and notifications.
#pragma once

#include "proto/rpc_scan.h"
#include "proto/rpc_value.h"

enum { PROTOCOL_VERSION = 1 };
enum { ONCE_WINDOW_S = 600 }; // for how long a server remembers a key of `once`

typedef enum { RPC_REQUEST, RPC_REPLY, RPC_NOTIFICATION } RpcKind;

extern const ScanLimits request_limits;        // on what a client sends
extern const ScanLimits server_message_limits; // on what a server sends

// Members that its kind lacks are nil.
typedef struct {
    RpcKind kind;
    uint64_t id;
    msgpack_object method, params; // as sent: a request whose method or parameters are wrong can still be answered
    msgpack_object error, result;
} RpcMessage;

// Unpacks bytes that scan_message found complete. The message points into both `bytes` and `zone`, which the caller
// clears (msgpack_zone_clear) when done. False if they are not msgpack-rpc.
bool rpc_unpack(const char *bytes, size_t length, msgpack_zone *zone, RpcMessage *message, Error *error);

// False for a reply that holds an error, which is put in `error`.
bool rpc_reply_succeeded(const RpcMessage *reply, Error *error);

// Each starts a message. The caller then packs `param_count` parameters, or the one result.
void rpc_pack_request(msgpack_packer *packer, uint64_t id, const char *method, size_t param_count);
void rpc_pack_notification(msgpack_packer *packer, const char *method, size_t param_count);
void rpc_pack_reply(msgpack_packer *packer, uint64_t id);

// A whole reply.
void rpc_pack_error(msgpack_packer *packer, uint64_t id, const Error *error);

// The {code, message} of an error, and the way back.
void pack_error(msgpack_packer *packer, const Error *error);
void error_of_object(const msgpack_object *object, Error *error);
