#include "server/serve/user_methods.h"

#include "common/values/values.h"
#include "proto/packing.h"
#include "server/serve/answers.h"
#include "server/serve/server.h"

#include <ctype.h>
#include <time.h>

enum { MAX_ANNOUNCEMENT_BYTES = 500 };

#define FOR_EACH_CLIENT(connection, server)                                                                            \
    TAILQ_FOREACH (connection, &(server)->connections.lists[CLIENTS_OPEN].members, links[CLIENTS_OPEN])

bool call_auth(Call *call, Error *error) {
    // Not read_text, whose errors quote the value.
    if (call->argument->kind != VALUE_STRING) return failure(error, ERROR_BAD_REQUEST, "token must be text");
    User *user = NULL;
    const TokenVerdict verdict =
        token_try(&call->server->tokens, &call->server->guards, &call->connection->peer, call->argument->string, &user);
    if (verdict == TOKEN_WRONG) return failure(error, ERROR_FORBIDDEN, "wrong token");
    if (verdict == TOKEN_WAIT) {
        call->handling = WAITS_FOR_CLOCK;
        call->answers_later = true;
        return true;
    }
    connection_set_user(call->connection, user);
    pack_text(call->result, access_word(user->access));
    return true;
}

static void pack_user(msgpack_packer *packer, const User *user) {
    msgpack_pack_map(packer, 3);
    pack_text_member(packer, "name", user->name);
    pack_text_member(packer, "role", access_word(user->access));
    pack_whole_member(packer, "connections", user->connections);
}

bool call_users(Call *call, __attribute__((unused)) Error *error) {
    const Users *users = &call->server->tokens.users;
    msgpack_pack_array(call->result, users->named.count);
    for (uint32_t i = 0; i < users->named.count; i++) pack_user(call->result, users->named.items[i]);
    return true;
}

bool call_who(Call *call, __attribute__((unused)) Error *error) {
    const Users *users = &call->server->tokens.users;
    LIST(const User *) present = {0};
    if (users->admin.connections) list_push(&present, &users->admin);
    for (uint32_t i = 0; i < users->named.count; i++)
        if (users->named.items[i]->connections) list_push(&present, users->named.items[i]);
    if (users->observer.connections) list_push(&present, &users->observer);
    msgpack_pack_array(call->result, present.count);
    for (uint32_t i = 0; i < present.count; i++) pack_user(call->result, present.items[i]);
    list_free(&present);
    return true;
}

bool call_clients(Call *call, __attribute__((unused)) Error *error) {
    msgpack_pack_array(call->result, clients_count(call->server, CLIENTS_OPEN));
    const Connection *connection;
    FOR_EACH_CLIENT (connection, call->server) {
        msgpack_pack_map(call->result, 4);
        pack_text_member(call->result, "user", connection->user ? connection->user->name : NULL);
        pack_text_member(call->result, "role", connection->user ? access_word(connection->access) : NULL);
        pack_text_member(call->result, "address", peer_name(&connection->peer).text);
        pack_bool_member(call->result, "subscribed", connection_is_on(connection, CLIENTS_SUBSCRIBERS));
    }
    return true;
}

bool call_add_user(Call *call, Error *error) {
    Users *users = &call->server->tokens.users;
    char token[TOKEN_BYTES];
    if (!users_add(users, &call->argument[0], &call->argument[1], token, error)) return false;
    const User *added = users->named.items[users->named.count - 1];
    log_line(&call->server->log, LOG_LEVEL_INFO, "%s added the %s %s", call->connection->user->name,
             access_word(added->access), added->name);
    pack_text(call->result, token);
    return true;
}

static bool read_user(const Call *call, User **user, Error *error) {
    Users *users = &call->server->tokens.users;
    const char *name = NULL;
    if (!read_name(call->argument, "a user's name", &name, error)) return false;
    *user = users_find(users, name);
    if (*user) return true;
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < users->named.count; i++) nearest_offer(&nearest, users->named.items[i]->name);
    return failure(error, ERROR_NOT_FOUND, "there is no user named \"%s\"%s", name, nearest_hint(&nearest));
}

// Answers first, since the caller's own connection may be among those that close.
static void answer_and_put_out(Call *call, const User *user, const char *verb) {
    connection_queue_outcome(call->connection, call->id, NULL);
    call->answers_later = true;
    Error why;
    error_set(&why, ERROR_FORBIDDEN, NULL, "%s %s %s", call->connection->user->name, verb, user->name);
    log_line(&call->server->log, LOG_LEVEL_INFO, "%s", why.message);
    Connection *next = clients_first(call->server, CLIENTS_OPEN);
    while (next) {
        Connection *connection = next;
        next = TAILQ_NEXT(connection, links[CLIENTS_OPEN]);
        if (connection->user == user) connection_close(connection, &why);
    }
}

bool call_kick(Call *call, Error *error) {
    User *user = NULL;
    if (!read_user(call, &user, error)) return false;
    answer_and_put_out(call, user, "kicked");
    return true;
}

bool call_remove_user(Call *call, Error *error) {
    User *user = NULL;
    if (!read_user(call, &user, error)) return false;
    user_hold(user);
    const bool is_removed = users_remove(&call->server->tokens.users, user, error);
    if (is_removed) answer_and_put_out(call, user, "removed");
    user_release(user);
    return is_removed;
}

static bool read_line(const Value *value, const char **text, Error *error) {
    if (!read_text(value, "the text", MAX_ANNOUNCEMENT_BYTES, text, error)) return false;
    bool is_line = **text != '\0';
    for (const char *at = *text; *at; at++) is_line &= !iscntrl((uint8_t)*at);
    return is_line || failure(error, ERROR_BAD_REQUEST, "the text must be one line, with no control characters");
}

bool call_announce(Call *call, Error *error) {
    const char *text = NULL;
    if (!read_line(call->argument, &text, error)) return false;
    const char *name = call->connection->user->name;
    log_line(&call->server->log, LOG_LEVEL_INFO, "%s announces: %s", name, text);
    Text packed = {0};
    msgpack_packer packer = packer_into(&packed);
    rpc_pack_notification(&packer, "announcement", 1);
    msgpack_pack_map(&packer, 3);
    pack_text_member(&packer, "user", name);
    pack_text_member(&packer, "text", text);
    pack_whole_member(&packer, "time", (uint64_t)time(NULL));
    Frame *frame = frame_create(packed.count);
    memcpy(frame_bytes(frame), packed.items, packed.count);
    list_free(&packed);

    Connection *connection;
    FOR_EACH_CLIENT (connection, call->server) {
        if (!connection->user) continue;
        output_push(&connection->output, frame_retain(frame), OUTPUT_REPLY);
        connection_defer(connection);
    }
    frame_release(frame);
    return answer_true(call);
}
