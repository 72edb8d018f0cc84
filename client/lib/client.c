// An AtmosClient: it keeps one Link at a time, matches replies to calls by their order, and feeds frames to a replica.
//
//   WAITING     for the timer that starts the next attempt. Calls are kept in `unsent`.
//   CONNECTING  a link is opening. Calls are still kept.
//   OPEN        calls are sent at once. Losing the link fails all but keyed ones, and leads to WAITING or GAVE_UP.
//   GAVE_UP     it will not try again, and every call fails.
//   CLOSED      by atmos_close. No callback runs any more, and the memory goes when the timer has closed.
#include "client/lib/errors.h"
#include "client/lib/link.h"
#include "client/lib/people.h"
#include "client/lib/replica.h"
#include "client/lib/values.h"
#include "proto/packing.h"
#include "proto/state_folder.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

enum { FIRST_RETRY_MS = 100, LONGEST_RETRY_MS = 2000 };
enum { RESEND_S = ONCE_WINDOW_S / 2 }; // leaves the other half for the last try to be held up on its way

// The client's own requests go ahead of the calls that waited, so they are told apart by their ids.
enum { ID_AUTH, ID_SUBSCRIBE, ID_CALL };

typedef struct {
    AtmosReply *reply;
    void *context;
    Text request;        // kept only for a keyed call, to send it again
    int64_t last_send_s; // of `seconds_now`: a keyed call is not sent after this
} Call;

typedef LIST(Call) Calls;

struct AtmosClient {
    AtmosOptions options; // its texts are our copies
    enum { CLIENT_WAITING, CLIENT_CONNECTING, CLIENT_OPEN, CLIENT_GAVE_UP, CLIENT_CLOSED } state;
    uv_timer_t timer;
    Link *link;
    char *address;            // of the present attempt
    AtmosError *close_reason; // why the server said that it is closing, or why the client gave up
    AtmosReplica *replica;
    AtmosSubscription subscription;
    bool is_subscribed, is_stalled;
    Text unsent;
    AtmosPeopleListener people;
    Calls calls;
    uint32_t answered; // calls at the front of the list
    uint32_t retry_ms;
    AtmosCounts counts;
};

static void on_timer(uv_timer_t *timer);

// Unlike the loop's clock, this one goes on while the machine is suspended, as the server's does.
static int64_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec;
}

// The server closes the connection at a request that is too large, and would do so at every try.
static bool is_within_limits(const Text *request) {
    size_t length = 0;
    return scan_message(&(Scanner){0}, &request_limits, request->items, request->count, &length, &(Error){0}) ==
           SCAN_COMPLETE;
}

static bool may_send_again(const Call *call) { return call->request.count && seconds_now() <= call->last_send_s; }

static bool has_expired_call(const AtmosClient *client) {
    for (uint32_t i = client->answered; i < client->calls.count; i++)
        if (client->calls.items[i].request.count && !may_send_again(&client->calls.items[i])) return true;
    return false;
}

// With `keeps_keyed`, keyed calls are left for the next attempt. Calls that these callbacks make go behind them.
static void fail_calls(AtmosClient *client, const AtmosError *why, bool keeps_keyed) {
    Calls failed = {0};
    uint32_t kept = 0;
    list_free(&client->unsent);
    for (uint32_t i = client->answered; i < client->calls.count; i++) {
        Call call = client->calls.items[i];
        if (keeps_keyed && may_send_again(&call) && is_within_limits(&call.request)) {
            text_append(&client->unsent, call.request.items, call.request.count);
            client->calls.items[kept] = call;
            kept++;
        } else {
            list_free(&call.request);
            list_push(&failed, call);
        }
    }
    client->calls.count = kept;
    client->answered = 0;
    for (uint32_t i = 0; i < failed.count && client->state != CLIENT_CLOSED; i++)
        if (failed.items[i].reply) failed.items[i].reply(failed.items[i].context, NULL, why);
    list_free(&failed);
}

static void drop_link(AtmosClient *client) {
    if (client->link) link_close(client->link);
    client->link = NULL;
    free(client->close_reason);
    client->close_reason = NULL;
}

static void keep_close_reason(AtmosClient *client, const AtmosError *why) {
    client->close_reason = reallocate(client->close_reason, 1, sizeof *why);
    *client->close_reason = *why;
}

static bool is_put_out(const AtmosClient *client) {
    return client->close_reason && !strcmp(client->close_reason->code, error_code_word(ERROR_FORBIDDEN));
}

static void disconnect(AtmosClient *client, const AtmosError *why, bool may_retry) {
    const bool was_put_out = is_put_out(client);
    drop_link(client);
    replica_interrupt(client->replica);
    const bool retrying = may_retry && !client->options.no_reconnect;
    client->state = retrying ? CLIENT_WAITING : CLIENT_GAVE_UP;
    if (retrying) {
        // Spread at random, so that the clients of a restarted server do not all come back at once.
        const uint32_t half_ms = client->retry_ms / 2;
        uv_timer_start(&client->timer, on_timer, half_ms + scramble(uv_hrtime()) % half_ms, 0);
        client->retry_ms = client->retry_ms * 2 < LONGEST_RETRY_MS ? client->retry_ms * 2 : LONGEST_RETRY_MS;
    } else {
        keep_close_reason(client, why);
    }
    AtmosError for_calls = *why;
    // Calls that were sent with a token that was refused did nothing. After a kick, they may have.
    if (may_retry || was_put_out) report(&for_calls, "io", why->message);
    fail_calls(client, &for_calls, retrying);
    if (client->state != CLIENT_CLOSED && client->options.on_disconnect)
        client->options.on_disconnect(client->options.listener.context, why, retrying);
}

static void disconnect_for(AtmosClient *client, const Error *error, bool may_retry) {
    AtmosError why;
    report_error(&why, error);
    disconnect(client, &why, may_retry);
}

static void pack_corner(msgpack_packer *packer, AtmosCoord at) {
    const int32_t along[] = {at.x, at.y, at.z};
    msgpack_pack_array(packer, COUNT_OF(along));
    for (size_t axis = 0; axis < COUNT_OF(along); axis++) msgpack_pack_int32(packer, along[axis]);
}

static void pack_subscription(const AtmosClient *client, Text *out) {
    const AtmosSubscription *wanted = &client->subscription;
    msgpack_packer packer = packer_into(out);
    rpc_pack_request(&packer, ID_SUBSCRIBE, client->is_subscribed ? "subscribe" : "unsubscribe", client->is_subscribed);
    if (!client->is_subscribed) return;
    msgpack_pack_map(&packer, 3U + wanted->has_region + (client->people.on_command != NULL));
    if (client->people.on_command) {
        pack_text(&packer, "commands");
        pack_bool(&packer, true);
    }
    pack_text(&packer, "cells");
    pack_bool(&packer, wanted->cells);
    pack_text(&packer, "index");
    pack_bool(&packer, wanted->index || wanted->cells);
    pack_text(&packer, "every");
    msgpack_pack_uint32(&packer, wanted->every ? wanted->every : 1);
    if (!wanted->has_region) return;
    pack_text(&packer, "region");
    msgpack_pack_array(&packer, 2);
    pack_corner(&packer, wanted->from);
    pack_corner(&packer, wanted->to);
}

// Another program may have taken the port of a server that has just stopped, so the folder is asked again.
static bool folder_token(const AtmosClient *client, char token[TOKEN_BYTES], Error *error) {
    char address[ADDRESS_BYTES];
    if (!state_folder_address(client->options.state_folder, address, error)) return false;
    if (strcmp(address, client->address) != 0) return failure(error, ERROR_IO, "the server has moved to %s", address);
    token[0] = '\0';
    // Who may not read the token is an observer.
    state_folder_token(client->options.state_folder, token, NULL);
    return true;
}

static void on_open(void *owner) {
    AtmosClient *client = owner;
    assert(client->state == CLIENT_CONNECTING);
    char found[TOKEN_BYTES];
    Error error;
    if (client->options.state_folder && !folder_token(client, found, &error)) {
        disconnect_for(client, &error, true);
        return;
    }
    if (has_expired_call(client)) {
        error_set(&error, ERROR_IO, NULL, "connecting to %s took too long to send a command again", client->address);
        disconnect_for(client, &error, true);
        return;
    }
    const char *token = client->options.state_folder ? found : client->options.token;
    Text first = {0};
    if (token && token[0]) {
        msgpack_packer packer = packer_into(&first);
        rpc_pack_request(&packer, ID_AUTH, "auth", 1);
        pack_text(&packer, token);
    }
    if (client->is_subscribed) pack_subscription(client, &first);
    if (client->unsent.count) text_append(&first, client->unsent.items, client->unsent.count);
    list_free(&client->unsent);
    if (first.count) link_send(client->link, &first);
    link_set_reading(client->link, !client->is_stalled);
    client->state = CLIENT_OPEN;
    client->counts.connections++;
    if (client->options.on_connect) client->options.on_connect(client->options.listener.context);
}

static void answer_call(AtmosClient *client, const RpcMessage *reply) {
    Call call = client->calls.items[client->answered];
    list_free(&call.request);
    client->answered++;
    if (client->answered * 2 >= client->calls.count) {
        client->calls.count -= client->answered;
        memmove(client->calls.items, client->calls.items + client->answered, client->calls.count * sizeof call);
        client->answered = 0;
    }
    if (!call.reply) return;
    Arena arena = {0};
    Value value;
    Error error;
    if (rpc_reply_succeeded(reply, &error) && value_of_object(&reply->result, &arena, &value, &error)) {
        const AtmosValue result = public_value(&value, &arena);
        call.reply(call.context, &result, NULL);
    } else {
        AtmosError refusal;
        report_error(&refusal, &error);
        call.reply(call.context, NULL, &refusal);
    }
    arena_free(&arena);
}

static void on_reply(AtmosClient *client, const RpcMessage *reply) {
    Error error;
    if (reply->id < ID_CALL) {
        if (!rpc_reply_succeeded(reply, &error)) disconnect_for(client, &error, error.code == ERROR_LIMIT);
    } else if (client->answered < client->calls.count) {
        client->retry_ms = FIRST_RETRY_MS;
        answer_call(client, reply);
    } else {
        error_set(&error, ERROR_IO, NULL, "the server answered a request that was never made");
        disconnect_for(client, &error, true);
    }
}

static void on_message(void *owner, const RpcMessage *message, size_t size) {
    AtmosClient *client = owner;
    assert(client->state == CLIENT_OPEN);
    AtmosError why;
    client->counts.bytes_received += size;
    if (message->kind == RPC_REPLY) {
        on_reply(client, message);
    } else if (object_is_text(&message->method, "closing") && message->params.type == MSGPACK_OBJECT_ARRAY &&
               message->params.via.array.size) {
        Error error;
        error_of_object(&message->params.via.array.ptr[0], &error);
        report_error(&why, &error);
        keep_close_reason(client, &why);
    } else if (!people_hear(&client->people, message) && !replica_apply_message(client->replica, message, size, &why)) {
        if (strcmp(why.code, "bad_hash") == 0)
            client->counts.hash_mismatches++;
        else
            client->counts.bad_frames++;
        disconnect(client, &why, true);
    }
}

static void on_lost(void *owner, const Error *cause) {
    AtmosClient *client = owner;
    const bool was_open = client->state == CLIENT_OPEN;
    Error error;
    error_set(&error, ERROR_IO, NULL, "%s %s: %s", was_open ? "lost the connection to" : "cannot connect to",
              client->address, client->close_reason ? client->close_reason->message : cause->message);
    client->counts.bad_frames += cause->code != ERROR_IO;
    if (is_put_out(client)) error.code = ERROR_FORBIDDEN;
    disconnect_for(client, &error, !is_put_out(client));
}

static void attempt(AtmosClient *client) {
    static const LinkEvents events = {on_open, on_message, on_lost};
    assert(client->state == CLIENT_WAITING && !client->link);
    char found[ADDRESS_BYTES], host[ADDRESS_BYTES];
    const char *address = client->options.state_folder ? found : client->options.address;
    uint16_t port = 0;
    Error error;
    if ((client->options.state_folder && !state_folder_address(client->options.state_folder, found, &error)) ||
        !address_split(address, host, &port, &error)) {
        disconnect_for(client, &error, true);
        return;
    }
    free(client->address);
    client->address = copy_string(address);
    client->state = CLIENT_CONNECTING;
    client->link = link_open(client->timer.loop, host, port, &events, client);
}

static void on_timer(uv_timer_t *timer) {
    AtmosClient *client = timer->data;
    if (client->state == CLIENT_WAITING) {
        attempt(client);
        return;
    }
    assert(client->state == CLIENT_GAVE_UP);
    AtmosError why;
    report(&why, "io", client->close_reason->message);
    fail_calls(client, &why, false);
}

static void on_frame(void *context, const AtmosFrame *frame) {
    AtmosClient *client = context;
    client->counts.frames++;
    client->counts.snapshots += frame->is_snapshot;
    if (!frame->is_snapshot) client->retry_ms = FIRST_RETRY_MS;
    const AtmosListener *listener = &client->options.listener;
    if (client->state != CLIENT_CLOSED && listener->on_frame) listener->on_frame(listener->context, frame);
}

static void on_notice(void *context, const char *code, const char *text) {
    const AtmosClient *client = context;
    if (client->state != CLIENT_CLOSED)
        client->options.listener.on_notice(client->options.listener.context, code, text);
}

AtmosClient *atmos_connect(uv_loop_t *loop, const AtmosOptions *options, AtmosError *error) {
    char host[ADDRESS_BYTES];
    uint16_t port = 0;
    Error malformed;
    if (!options->state_folder && !address_split(options->address ? options->address : "", host, &port, &malformed)) {
        report_error(error, &malformed);
        return NULL;
    }
    AtmosClient *client = allocate_zeroed(1, sizeof *client);
    client->options = *options;
    client->options.address = copy_string(options->address);
    client->options.token = copy_string(options->token);
    client->options.state_folder = copy_string(options->state_folder);
    client->retry_ms = FIRST_RETRY_MS;
    client->replica =
        atmos_replica_create(&(AtmosListener){client, on_frame, options->listener.on_notice ? on_notice : NULL});
    uv_timer_init(loop, &client->timer);
    client->timer.data = client;
    uv_timer_start(&client->timer, on_timer, 0, 0);
    return client;
}

static void on_closed(uv_handle_t *timer) {
    AtmosClient *client = timer->data;
    atmos_replica_destroy(client->replica);
    list_free(&client->unsent);
    for (uint32_t i = client->answered; i < client->calls.count; i++) list_free(&client->calls.items[i].request);
    list_free(&client->calls);
    free(client->address);
    free((char *)client->options.address);
    free((char *)client->options.token);
    free((char *)client->options.state_folder);
    free(client);
}

void atmos_close(AtmosClient *client) {
    if (!client || client->state == CLIENT_CLOSED) return;
    client->state = CLIENT_CLOSED;
    client->people = (AtmosPeopleListener){0};
    drop_link(client);
    uv_close((uv_handle_t *)&client->timer, on_closed);
}

static void pack_call(Text *out, const char *method, const AtmosValue *arguments, uint32_t count) {
    msgpack_packer packer = packer_into(out);
    rpc_pack_request(&packer, ID_CALL, method, count);
    Arena arena = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Value argument = private_value(&arguments[i], &arena);
        pack_value(&packer, &argument);
    }
    arena_free(&arena);
}

// Its request is at the end of `unsent`.
static void add_call(AtmosClient *client, Call call) {
    list_push(&client->calls, call);
    if (client->state == CLIENT_OPEN) link_send(client->link, &client->unsent);
    // No reply ever comes from within a call.
    if (client->state == CLIENT_GAVE_UP) uv_timer_start(&client->timer, on_timer, 0, 0);
}

void atmos_call(AtmosClient *client, const char *method, const AtmosValue *arguments, uint32_t count, AtmosReply *reply,
                void *context) {
    if (client->state == CLIENT_CLOSED) return;
    pack_call(&client->unsent, method, arguments, count);
    add_call(client, (Call){.reply = reply, .context = context});
}

void atmos_call_once(AtmosClient *client, const char *command, const AtmosValue *arguments, uint32_t count,
                     AtmosReply *reply, void *context) {
    if (client->state == CLIENT_CLOSED) return;
    uint64_t random[2];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL)) abort();
    char key[2 * sizeof random + 1];
    snprintf(key, sizeof key, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    const AtmosValue wrapped[] = {atmos_string(key), atmos_string(command), {ATMOS_LIST, count, .items = arguments}};
    Call call = {.reply = reply, .context = context, .last_send_s = seconds_now() + RESEND_S};
    pack_call(&call.request, "once", wrapped, COUNT_OF(wrapped));
    text_append(&client->unsent, call.request.items, call.request.count);
    add_call(client, call);
}

bool atmos_call_json(AtmosClient *client, const char *method, const char *arguments, AtmosReply *reply, void *context) {
    json_t *json = json_loads(arguments, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);
    const bool is_list = json_is_array(json);
    if (is_list) {
        Arena arena = {0};
        const AtmosValue list = public_value_of_json(json, &arena);
        atmos_call(client, method, list.items, list.count, reply, context);
        arena_free(&arena);
    }
    json_decref(json);
    return is_list;
}

void atmos_subscribe(AtmosClient *client, const AtmosSubscription *subscription) {
    client->is_subscribed = subscription != NULL;
    if (subscription) client->subscription = *subscription;
    if (client->state != CLIENT_OPEN) return;
    pack_subscription(client, &client->unsent);
    link_send(client->link, &client->unsent);
}

void atmos_listen_to_people(AtmosClient *client, const AtmosPeopleListener *listener) {
    client->people = listener ? *listener : (AtmosPeopleListener){0};
}

void atmos_set_reading(AtmosClient *client, bool reading) {
    client->is_stalled = !reading;
    if (client->state == CLIENT_OPEN) link_set_reading(client->link, reading);
}

AtmosReplica *atmos_replica(AtmosClient *client) { return client->replica; }
AtmosCounts atmos_counts(const AtmosClient *client) { return client->counts; }
