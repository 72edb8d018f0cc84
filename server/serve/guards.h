// Each way in which the server protects itself has a name, a counter and a log line.
#pragma once

#include "server/serve/log.h"
#include "server/serve/peer.h"

#define GUARDS(X)                                                                                                      \
    X(MAX_CLIENTS, max_clients)                                                                                        \
    X(HTTP_CLIENTS, http_clients)                                                                                      \
    X(BAD_TOKEN, bad_token)                                                                                            \
    X(FORBIDDEN, forbidden)                                                                                            \
    X(AUTH_TIMEOUT, auth_timeout)                                                                                      \
    X(NOT_RPC, not_rpc)                                                                                                \
    X(MESSAGE_SIZE, message_size)                                                                                      \
    X(MESSAGE_TIMEOUT, message_timeout)                                                                                \
    X(MAX_INPUT, max_input)                                                                                            \
    X(REQUEST_RATE, request_rate)                                                                                      \
    X(COMMAND_RATE, command_rate)                                                                                      \
    X(UNREAD_REPLIES, unread_replies)                                                                                  \
    X(SLOW_CLIENT, slow_client)                                                                                        \
    X(MAX_OUTPUT, max_output)                                                                                          \
    X(FOREIGN_HOST, foreign_host)                                                                                      \
    X(FOREIGN_ORIGIN, foreign_origin)

typedef enum {
#define X(constant, name) GUARD_##constant,
    GUARDS(X)
#undef X
        GUARD_COUNT
} Guard;

extern const char *const guard_names[GUARD_COUNT];

typedef struct {
    Log *log;
    struct {
        uint64_t trips, trips_logged, quiet_until;
    } of[GUARD_COUNT];
} Guards;

// Counts every trip, and logs one in every few seconds for each guard.
void guard_trip(Guards *guards, Guard guard, const Peer *peer, const char *why);
