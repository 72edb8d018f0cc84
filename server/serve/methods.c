// method_call finds the method or command, checks the client's role and the parameters, and then runs it. Most methods
// pack their result at once. Commands, and methods that wait for the disk or for ticks, take a Ticket and are answered
// later. Replies must keep their order, so while a ticket is out only further commands are taken.
#include "server/serve/methods.h"

#include "common/commands/schedule.h"
#include "common/questions/inspect.h"
#include "common/questions/why_value.h"
#include "common/state/hash.h"
#include "common/things/target.h"
#include "common/values/quantities.h"
#include "common/values/values.h"
#include "proto/describe.h"
#include "server/serve/answers.h"
#include "server/serve/rewinding.h"
#include "server/serve/script_answers.h"
#include "server/serve/server.h"
#include "server/serve/submit.h"
#include "server/serve/user_methods.h"

#include <inttypes.h>

enum { MAX_TARGET_BYTES = 1024, MAX_KEY_BYTES = 64 };

static Ticket *answer_later(Call *call) {
    call->answers_later = true;
    return ticket_take(call->connection, call->id, false);
}

static bool text_argument(const Call *call, const char **text, Error *error) {
    return read_text(call->argument, call->parameter, MAX_TARGET_BYTES, text, error);
}

static bool call_hello(Call *call, __attribute__((unused)) Error *error) {
    msgpack_pack_map(call->result, 4);
    pack_whole_member(call->result, "protocol", PROTOCOL_VERSION);
    pack_text_member(call->result, "version", ATMOS_VERSION);
    pack_text(call->result, "methods");
    msgpack_pack_array(call->result, METHOD_COUNT + COMMAND_COUNT);
    for (size_t i = 0; i < METHOD_COUNT; i++) pack_text(call->result, method_table[i].name);
    for (size_t i = 0; i < COMMAND_COUNT; i++) pack_text(call->result, command_table[i].name);
    pack_text(call->result, "roles");
    msgpack_pack_map(call->result, METHOD_COUNT + COMMAND_COUNT);
    for (size_t i = 0; i < METHOD_COUNT; i++)
        pack_text_member(call->result, method_table[i].name, access_word(method_table[i].access));
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        pack_text_member(call->result, command_table[i].name, access_word(command_table[i].access));
    return true;
}

static bool call_status(Call *call, __attribute__((unused)) Error *error) {
    Server *server = call->server;
    World *world = server->world;
    msgpack_packer *result = call->result;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, world_hash(world));
    msgpack_pack_map(result, 21 + RULE_COUNT);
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
    pack_text_member(result, "user", call->connection->user->name);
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

static bool call_alarms(Call *call, Error *error) {
    (void)error;
    pack_alarms(call->result, &call->server->world->alarms);
    return true;
}

static bool call_why(Call *call, Error *error) {
    const char *texts[] = {NULL, NULL}; // the target, and what to follow
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const char *name = method_table[METHOD_WHY].parameters[i].name;
        const Value *argument = &call->argument[i];
        if (argument->kind != VALUE_NIL && !read_text(argument, name, MAX_TARGET_BYTES, &texts[i], error)) return false;
    }
    Why why;
    if (!world_why_of(call->server->world, texts[0], texts[1], call->arena, &why, error)) return false;
    const Value answer = why_value(&why, call->arena);
    pack_with_reals(call->result, &answer);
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

static bool call_history(Call *call, Error *error) {
    call->answers_later = true;
    return searches_add(call->connection, call->id, call->argument, error);
}

// check_request has turned it into its command.
static bool call_once(__attribute__((unused)) Call *call, __attribute__((unused)) Error *error) { abort(); }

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

static bool call_rewind(Call *call, Error *error) {
    RewindTarget target;
    if (!rewinding_read_target(call->server, call->argument, &target, error)) return false;
    rewinding_start(call->server, call->connection->user->name, target, answer_later(call));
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
#define X(constant, name, ...) call_##name,
    RPC_METHODS(X)
#undef X
};

typedef struct {
    Method method; // METHOD_COUNT for a command
    const Command *command;
    Value arguments;
    const char *key; // of a command that came by `once`
} Parsed;

static bool find_method(const Value *name, Parsed *parsed, Error *error) {
    if (name->kind != VALUE_STRING) return failure(error, ERROR_BAD_REQUEST, "a method's name must be text");
    parsed->method = method_find(name->string);
    if (parsed->method != METHOD_COUNT) return true;
    parsed->command = command_find(name->string, error);
    if (parsed->command) return true;
    Nearest nearest = {.typed = name->string};
    for (size_t i = 0; i < METHOD_COUNT; i++) nearest_offer(&nearest, method_table[i].name);
    for (size_t i = 0; i < COMMAND_COUNT; i++) nearest_offer(&nearest, command_table[i].name);
    return failure(error, ERROR_NOT_FOUND, "unknown method \"%.80s\"%s", name->string, nearest_hint(&nearest));
}

// The one place where a role is checked.
static bool check_access(Connection *connection, const Parsed *parsed, Error *error) {
    const Command *command = parsed->command;
    const Access needed = command ? command_access(command, &parsed->arguments) : method_table[parsed->method].access;
    if (connection->access >= needed) return true;
    const char *name = command ? command->name : method_table[parsed->method].name;
    const char *which = command && needed > command->access ? " of this field" : "";
    if (!connection->user)
        error_set(error, ERROR_FORBIDDEN, NULL, "%s needs a token: call auth first", name);
    else if (connection->user == &connection->server->tokens.users.observer)
        error_set(error, ERROR_FORBIDDEN, NULL, "%s%s needs %s token: call auth first", name, which,
                  needed == ACCESS_ADMIN     ? "the admin"
                  : needed == ACCESS_BUILDER ? "a builder's or the admin"
                                             : "a player's or the admin");
    else
        error_set(error, ERROR_FORBIDDEN, NULL, "%s%s needs the role %s, and %s has the role %s", name, which,
                  access_word(needed), connection->user->name, access_word(connection->access));
    guard_trip(&connection->server->guards, GUARD_FORBIDDEN, &connection->peer, error->message);
    return false;
}

static bool check_arguments(const Parsed *parsed, Error *error) {
    if (parsed->arguments.kind != VALUE_LIST) return failure(error, ERROR_BAD_REQUEST, "parameters must be an array");
    if (parsed->command) return command_check(parsed->command, &parsed->arguments, error);
    const MethodInfo *info = &method_table[parsed->method];
    const uint32_t most = method_most_params(info);
    if (parsed->arguments.count >= info->least_params && parsed->arguments.count <= most) return true;
    static const char *const counts[MAX_PARAMETERS + 1] = {"no parameters",
                                                           "one parameter:", "two parameters:", "three parameters:"};
    Text names = {0};
    text_printf(&names, "%s", counts[most]);
    for (uint32_t i = 0; i < most; i++) text_printf(&names, "%s %s", i ? "," : "", info->parameters[i].name);
    error_set(error, ERROR_BAD_REQUEST, NULL, "%s takes %s", info->name, names.items);
    list_free(&names);
    return false;
}

// Turns a call of `once` into the command that it holds.
static bool unwrap_once(Parsed *parsed, Error *error) {
    const Value *key = &parsed->arguments.items[0];
    const Value *name = &parsed->arguments.items[1];
    const Value arguments = parsed->arguments.items[2];
    if (!read_text(key, "the key", MAX_KEY_BYTES, &parsed->key, error) || !find_method(name, parsed, error))
        return false;
    if (!parsed->key[0]) return failure(error, ERROR_BAD_REQUEST, "the key is empty");
    parsed->arguments = arguments;
    return parsed->command ||
           failure(error, ERROR_BAD_REQUEST, "once takes a command, and %s is not one", name->string);
}

static bool check_request(Connection *connection, Parsed *parsed, Error *error) {
    if (!check_access(connection, parsed, error) || !check_arguments(parsed, error)) return false;
    return parsed->method != METHOD_ONCE || (unwrap_once(parsed, error) && check_request(connection, parsed, error));
}

static bool parse_request(const RpcMessage *request, Arena *arena, Parsed *parsed, Error *error) {
    Value name;
    if (!value_of_object(&request->method, arena, &name, NULL)) name = (Value){.kind = VALUE_NIL};
    return find_method(&name, parsed, error) && value_of_object(&request->params, arena, &parsed->arguments, error);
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
    const bool valid = parse_request(request, arena, &parsed, &error) && check_request(connection, &parsed, &error);
    if (valid && parsed.command)
        return submit_command(connection, &(Submission){request->id, parsed.command, &parsed.arguments, parsed.key});
    if (connection->tickets) return WAITS_FOR_TICKETS;
    if (!valid) {
        connection_queue_outcome(connection, request->id, &error);
        return HANDLED;
    }

    Call call = {.server = connection->server,
                 .connection = connection,
                 .id = request->id,
                 .argument = parsed.arguments.count ? parsed.arguments.items : NULL,
                 .argument_count = parsed.arguments.count,
                 .parameter = method_table[parsed.method].parameters[0].name,
                 .arena = arena,
                 .result = connection_begin_message(connection)};
    rpc_pack_reply(call.result, request->id);
    if (!handlers[parsed.method](&call, &error))
        connection_queue_outcome(connection, request->id, &error);
    else if (!call.answers_later)
        connection_queue_message(connection);
    return call.handling;
}
