#include "server/serve/rewinding.h"

#include "common/cli/times.h"
#include "common/state/hash.h"
#include "common/values/quantities.h"
#include "proto/packing.h"
#include "server/serve/answers.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum { MAX_TARGET_BYTES = 64 };

typedef struct {
    Server *server;
    Ticket *ticket;
    char *user;
    uint64_t from_tick;
} Pending;

static bool refuse_form(const char *text, Error *error) {
    return failure(error, ERROR_BAD_REQUEST,
                   "rewind takes a tick, a span of game time such as 30s, 10min or 2h, or \"undo\", not \"%s\"", text);
}

static bool read_undo(const Server *server, const char *text, RewindTarget *target, Error *error) {
    const uint32_t count = store_rewind_count(server->store);
    if (!count) return failure(error, ERROR_NOT_FOUND, "this world has never been rewound");
    const char *rest = text + strlen("undo");
    rest += strspn(rest, " ");
    int64_t number = count;
    const Value given = value_of_text(rest);
    if (*rest && !read_whole(&given, "the number of the rewind", 1, count, &number, error)) return false;
    target->undone = (uint32_t)number;
    return true;
}

static bool read_span(const Server *server, const char *text, RewindTarget *target, Error *error) {
    double seconds = 0;
    if (!seconds_of_text(text, &seconds) || !(seconds > 0)) return refuse_form(text, error);
    const uint64_t present = server->world->tick;
    const double ticks = ceil(seconds / TICK_SECONDS);
    if (ticks > (double)present)
        return failure(error, ERROR_NOT_FOUND, "the world is not %s old: it is at tick %" PRIu64 ", of %g s each", text,
                       present, TICK_SECONDS);
    target->tick = present - (uint64_t)ticks;
    return true;
}

bool rewinding_read_target(const Server *server, const Value *to, RewindTarget *target, Error *error) {
    *target = (RewindTarget){0};
    if (store_is_rewinding(server->store)) return failure(error, ERROR_CONFLICT, "another rewind is under way");
    if (to->kind == VALUE_STRING) {
        const char *text = NULL;
        if (!read_text(to, "to", MAX_TARGET_BYTES, &text, error)) return false;
        if (strncasecmp(text, "undo", strlen("undo")) == 0) return read_undo(server, text, target, error);
        double number = 0;
        const char *unit = scan_number(text, &number);
        if (!unit) return refuse_form(text, error);
        if (*unit) return read_span(server, text, target, error);
    }
    int64_t tick = 0;
    if (!read_whole(to, "the tick", 0, MAX_TICK, &tick, error)) return false;
    target->tick = (uint64_t)tick;
    return target->tick <= server->world->tick ||
           failure(error, ERROR_NOT_FOUND, "tick %" PRIu64 " is still to come: the world is at tick %" PRIu64 "%s",
                   target->tick, server->world->tick,
                   store_rewind_count(server->store) ? ". \"undo\" brings back what a rewind left behind" : "");
}

static void pack_result(msgpack_packer *packer, const Pending *pending) {
    World *world = pending->server->world;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, world_hash(world));
    msgpack_pack_map(packer, 4);
    pack_whole_member(packer, "rewind", store_rewind_count(pending->server->store));
    pack_whole_member(packer, "from", pending->from_tick);
    pack_whole_member(packer, "tick", world->tick);
    pack_text_member(packer, "hash", hash);
}

static void on_rewound(void *context, const Error *error) {
    Pending *pending = context;
    Server *server = pending->server;
    if (error) {
        ticket_finish(pending->ticket, error);
    } else {
        log_line(&server->log, LOG_LEVEL_INFO, "rewind %u: %s took the world from tick %" PRIu64 " to tick %" PRIu64,
                 store_rewind_count(server->store), pending->user, pending->from_tick, server->world->tick);
        Text result = {0};
        msgpack_packer packer = packer_into(&result);
        pack_result(&packer, pending);
        ticket_finish_with(pending->ticket, &result);
        list_free(&result);
    }
    free(pending->user);
    free(pending);
}

void rewinding_start(Server *server, const char *user, RewindTarget target, Ticket *ticket) {
    Pending *pending = allocate_zeroed(1, sizeof *pending);
    *pending = (Pending){server, ticket, copy_string(user), server->world->tick};
    store_rewind(server->store, user, target, on_rewound, pending);
}

void rewinding_take_world(Server *server) {
    server->world = store_world(server->store);
    server->stream = store_stream(server->store);
    notices_drop_all(&server->world->notices);
    server->logged_notice_id = server->world->notices.last_id;
    if (server->stopping) return;
    ticker_take_world(server);
    fanout_take_world(server);
}
