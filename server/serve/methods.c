// method_call finds the method or command, checks the client's role and the parameters, and then runs it. Most methods
// pack their result at once. Commands, and methods that wait for the disk or for ticks, take a Ticket and are answered
// later. Replies must keep their order, so while a ticket is out only further commands are taken.
#include "server/serve/methods.h"

#include "common/commands/schedule.h"
#include "common/questions/inspect.h"
#include "common/state/hash.h"
#include "common/things/target.h"
#include "common/values/quantities.h"
#include "common/values/values.h"
#include "proto/describe.h"
#include "server/serve/answers.h"
#include "server/serve/script_answers.h"
#include "server/serve/server.h"

#include <inttypes.h>

enum { MAX_PIPELINED_COMMANDS = 4096, MAX_UNCOMMITTED_BYTES = 16 << 20, MAX_TARGET_BYTES = 1024 };

typedef struct {
    Server *server;
    Connection *connection;
    uint64_t id;
    const Value *argument; // NULL if it was left out
    const char *parameter; // its name
    Arena *arena;
    msgpack_packer *result;
    bool answers_later; // set by a method that packs no result now
    Handling handling;
} Call;

static Ticket *answer_later(Call *call) {
    call->answers_later = true;
    return ticket_take(call->connection, call->id, false);
}

static bool answer_true(Call *call) {
    msgpack_pack_true(call->result);
    return true;
}

static bool text_argument(const Call *call, const char **text, Error *error) {
    return read_text(call->argument, call->parameter, MAX_TARGET_BYTES, text, error);
}

static bool call_hello(Call *call, __attribute__((unused)) Error *error) {
    msgpack_pack_map(call->result, 3);
    pack_whole_member(call->result, "protocol", PROTOCOL_VERSION);
    pack_text_member(call->result, "version", ATMOS_VERSION);
    pack_text(call->result, "methods");
    msgpack_pack_array(call->result, METHOD_COUNT + COMMAND_COUNT);
    for (size_t i = 0; i < METHOD_COUNT; i++) pack_text(call->result, method_table[i].name);
    for (size_t i = 0; i < COMMAND_COUNT; i++) pack_text(call->result, command_table[i].name);
    return true;
}

static bool call_auth(Call *call, Error *error) {
    // Not read_text, whose errors quote the value.
    if (call->argument->kind != VALUE_STRING) return failure(error, ERROR_BAD_REQUEST, "token must be text");
    Access access = ACCESS_ANYONE;
    const TokenVerdict verdict = token_try(&call->server->tokens, &call->server->guards, &call->connection->peer,
                                           call->argument->string, &access);
    if (verdict == TOKEN_WRONG) return failure(error, ERROR_FORBIDDEN, "wrong token");
    if (verdict == TOKEN_WAIT) {
        call->handling = WAITS_FOR_CLOCK;
        call->answers_later = true;
        return true;
    }
    connection_set_access(call->connection, access);
    pack_text(call->result, access_word(access));
    return true;
}

static bool call_status(Call *call, __attribute__((unused)) Error *error) {
    Server *server = call->server;
    World *world = server->world;
    msgpack_packer *result = call->result;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, world_hash(world));
    msgpack_pack_map(result, 20 + RULE_COUNT);
    pack_text_member(result, "name", world->name);
    pack_whole_member(result, "tick", world->tick);
    pack_bool_member(result, "paused", server->ticker.paused);
    pack_real_member(result, "rate", server->ticker.rate_hz);
    pack_whole_member(result, "steps_left", server->ticker.steps_left);
    pack_whole_member(result, "overruns", server->ticker.overruns);
    pack_bool_member(result, "run_simulation", run_simulation(world));
    for (int rule = 0; rule < RULE_COUNT; rule++) pack_bool_member(result, rule_names[rule], world->rules.is_on[rule]);
    pack_whole_member(result, "cells", world->cell_count);
    pack_whole_member(result, "things", world->things.count);
    pack_whole_member(result, "pool", world->pool.members.count);
    pack_whole_member(result, "refused_registrations", world->pool.refused);
    pack_text_member(result, "hash", hash);
    pack_real_member(result, "ledger_error", world_ledger_error(world));
    pack_whole_member(result, "clients", clients_count(server, CLIENTS_OPEN));
    pack_whole_member(result, "subscribers", clients_count(server, CLIENTS_SUBSCRIBERS));
    pack_whole_member(result, "resyncs", server->fanout.resyncs);
    pack_bool_member(result, "durable", server->durable);
    pack_text_member(result, "role", access_word(call->connection->access));
    pack_text_member(result, "viewer", server->viewer_url.items);
    pack_whole_member(result, "uptime", (uv_hrtime() - server->started) / SECOND);
    return true;
}

static bool call_get(Call *call, Error *error) {
    const char *path;
    double value;
    if (!text_argument(call, &path, error) || !world_get(call->server->world, path, &value, error)) return false;
    msgpack_pack_double(call->result, value);
    return true;
}

static bool answer_for_target(Call *call, void (*pack)(msgpack_packer *, World *, Target), Error *error) {
    const char *text;
    Target target;
    if (!text_argument(call, &text, error) || !target_find(call->server->world, text, &target, error)) return false;
    pack(call->result, call->server->world, target);
    return true;
}

static bool call_inspect(Call *call, Error *error) { return answer_for_target(call, pack_inspection, error); }
static bool call_describe(Call *call, Error *error) { return answer_for_target(call, describe_for_answer, error); }

static bool call_why(Call *call, Error *error) {
    const char *room;
    Why why;
    if (!text_argument(call, &room, error) || !world_why(call->server->world, room, call->arena, &why, error))
        return false;
    pack_why(call->result, &why);
    return true;
}

static bool call_check_script(Call *call, Error *error) {
    const char *source;
    if (!read_text(call->argument, call->parameter, MAX_SCRIPT_BYTES, &source, error)) return false;
    pack_script_check(call->result, call->server->world, source);
    return true;
}

static bool call_script_words(Call *call, __attribute__((unused)) Error *error) {
    pack_script_words(call->result);
    return true;
}

static bool call_subscribe(Call *call, Error *error) {
    Subscription subscription;
    if (!subscription_from_value(call->argument, &subscription, error)) return false;
    fanout_subscribe(call->connection, &subscription);
    call->handling = HANDLED_AND_YIELDS;
    return answer_true(call);
}

static bool call_unsubscribe(Call *call, __attribute__((unused)) Error *error) {
    fanout_unsubscribe(call->connection);
    return answer_true(call);
}

static bool call_pause(Call *call, __attribute__((unused)) Error *error) {
    ticker_pause(call->server);
    store_sync(call->server->store, ticket_finish, answer_later(call));
    return true;
}

static bool call_resume(Call *call, __attribute__((unused)) Error *error) {
    ticker_resume(call->server);
    return answer_true(call);
}

static bool call_rate(Call *call, Error *error) {
    double hz;
    if (!read_quantity(call->argument, call->parameter, UNIT_NONE, MIN_RATE_HZ, MAX_RATE_HZ, &hz, error)) return false;
    ticker_set_rate(call->server, hz);
    return answer_true(call);
}

static bool call_save(Call *call, __attribute__((unused)) Error *error) {
    store_save(call->server->store, ticket_finish, answer_later(call));
    return true;
}

static bool call_step(Call *call, Error *error) {
    int64_t ticks = 1;
    if (!read_whole(call->argument, call->parameter, 0, MAX_STEP_TICKS, &ticks, error)) return false;
    ticker_step(call->server, (uint64_t)ticks, answer_later(call));
    return true;
}

// Each packs one result, or fails, or answers later.
static bool (*const handlers[METHOD_COUNT])(Call *call, Error *error) = {
#define X(constant, name, access, parameter, optional, help) call_##name,
    RPC_METHODS(X)
#undef X
};

typedef struct {
    Method method; // METHOD_COUNT for a command
    const Command *command;
    Value arguments;
} Parsed;

static bool find_method(const msgpack_object *name, Arena *arena, Parsed *parsed, Error *error) {
    Value text;
    if (!value_of_object(name, arena, &text, NULL) || text.kind != VALUE_STRING)
        return failure(error, ERROR_BAD_REQUEST, "a method's name must be text");
    parsed->method = method_find(text.string);
    if (parsed->method != METHOD_COUNT) return true;
    parsed->command = command_find(text.string, error);
    if (parsed->command) return true;
    Nearest nearest = {.typed = text.string};
    for (size_t i = 0; i < METHOD_COUNT; i++) nearest_offer(&nearest, method_table[i].name);
    for (size_t i = 0; i < COMMAND_COUNT; i++) nearest_offer(&nearest, command_table[i].name);
    return failure(error, ERROR_NOT_FOUND, "unknown method \"%.80s\"%s", text.string, nearest_hint(&nearest));
}

static bool check_access(Connection *connection, const Parsed *parsed, Error *error) {
    const Access needed = parsed->command ? ACCESS_ADMIN : method_table[parsed->method].access;
    if (connection->access >= needed) return true;
    error_set(error, ERROR_FORBIDDEN, NULL, "%s needs %s token: call auth first",
              parsed->command ? parsed->command->name : method_table[parsed->method].name,
              needed == ACCESS_ADMIN ? "the admin" : "a");
    guard_trip(&connection->server->guards, GUARD_FORBIDDEN, &connection->peer, error->message);
    return false;
}

static bool read_arguments(const msgpack_object *params, Arena *arena, Parsed *parsed, Error *error) {
    if (params->type != MSGPACK_OBJECT_ARRAY) return failure(error, ERROR_BAD_REQUEST, "parameters must be an array");
    if (!value_of_object(params, arena, &parsed->arguments, error)) return false;
    if (parsed->command) return command_check(parsed->command, &parsed->arguments, error);
    const MethodInfo *info = &method_table[parsed->method];
    if (parsed->arguments.count >= info->least_params && parsed->arguments.count <= info->most_params) return true;
    if (!info->parameter) return failure(error, ERROR_BAD_REQUEST, "%s takes no parameters", info->name);
    return failure(error, ERROR_BAD_REQUEST, "%s takes one parameter: %s", info->name, info->parameter);
}

static void command_done(void *ticket, const Error *error) {
    Server *server = ((Ticket *)ticket)->connection->server;
    ticket_finish(ticket, error);
    if (!error) server_world_changed(server, server->ticker.paused);
}

// Commands are answered in the order of submission, so a run of them need not wait, and shares a commit.
static Handling submit_command(Connection *connection, uint64_t id, const Parsed *parsed) {
    Store *store = connection->server->store;
    if (connection->tickets >= MAX_PIPELINED_COMMANDS ||
        (connection->tickets && store_counters(store)->queued_bytes > MAX_UNCOMMITTED_BYTES))
        return WAITS_FOR_TICKETS;
    store_submit(store, access_word(connection->access), parsed->command->name, &parsed->arguments, command_done,
                 ticket_take(connection, id, true));
    return HANDLED;
}

Method method_of_message(const RpcMessage *message) {
    if (message->kind != RPC_REQUEST) return METHOD_COUNT;
    Method method = 0;
    while (method < METHOD_COUNT && !object_is_text(&message->method, method_table[method].name)) method++;
    return method;
}

Handling method_call(Connection *connection, const RpcMessage *request, Arena *arena) {
    Parsed parsed = {0};
    Error error;
    const bool valid = find_method(&request->method, arena, &parsed, &error) &&
                       check_access(connection, &parsed, &error) &&
                       read_arguments(&request->params, arena, &parsed, &error);
    if (valid && parsed.command) return submit_command(connection, request->id, &parsed);
    if (connection->tickets) return WAITS_FOR_TICKETS;
    if (!valid) {
        connection_queue_outcome(connection, request->id, &error);
        return HANDLED;
    }

    Call call = {.server = connection->server,
                 .connection = connection,
                 .id = request->id,
                 .argument = parsed.arguments.count ? parsed.arguments.items : NULL,
                 .parameter = method_table[parsed.method].parameter,
                 .arena = arena,
                 .result = connection_begin_message(connection)};
    rpc_pack_reply(call.result, request->id);
    if (!handlers[parsed.method](&call, &error))
        connection_queue_outcome(connection, request->id, &error);
    else if (!call.answers_later)
        connection_queue_message(connection);
    return call.handling;
}
