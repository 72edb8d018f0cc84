#include "server/serve/server.h"

#include "common/state/hash.h"

#include <inttypes.h>

enum { SWEEP_MS = 25 };

// Each job gets a slice, and sockets are polled between turns.
static void on_turn(uv_idle_t *turn) {
    Server *server = turn->data;
    uv_idle_stop(turn);
    const bool ticks_left = ticker_work(server);
    // While ticks run back to back, slow ones must not leave the clients a mere slice between them.
    const uint64_t share = ticks_left ? later_of(SLICE, server->ticker.last_span / 4) : SLICE;
    const bool connections_left = connections_work(server, uv_hrtime() + share);
    const bool frames_left = fanout_work(server, uv_hrtime() + share);
    // Asked afresh, since a step may have been waiting for the pass that has just ended.
    if (connections_left || frames_left || ticker_can_run(server, uv_hrtime())) server_wake(server);
}

void server_wake(Server *server) {
    if (!uv_is_closing((uv_handle_t *)&server->turn)) uv_idle_start(&server->turn, on_turn);
}

static void on_sweep(uv_timer_t *sweep) {
    if (!connections_sweep(sweep->data)) uv_timer_stop(sweep);
}

void server_watch_clock(Server *server) {
    if (!uv_is_active((uv_handle_t *)&server->sweep)) uv_timer_start(&server->sweep, on_sweep, SWEEP_MS, SWEEP_MS);
}

static void log_notices(Server *server) {
    const Notices *notices = &server->world->notices;
    for (; server->notices_logged < notices->list.count; server->notices_logged++) {
        const Notice *notice = &notices->list.items[server->notices_logged];
        log_line(&server->log, LOG_LEVEL_NOTICE, "tick %" PRIu64 ": %s: %s", notice->tick, notice->code, notice->text);
    }
}

void server_world_changed(Server *server, bool for_everyone) {
    if (server->stopping) return;
    log_notices(server);
    fanout_publish(server, for_everyone);
}

void server_start(Server *server) {
    // The first call of each reads the whole world. Better now than between two ticks, for someone's `status`.
    world_hash(server->world);
    world_ledger_error(server->world);
    server->started = uv_hrtime();
    server->guards.log = &server->log;
    uv_idle_init(server->loop, &server->turn);
    uv_timer_init(server->loop, &server->sweep);
    server->turn.data = server->sweep.data = server;
    connections_init(&server->connections);
    ticker_start(server);
    fanout_start(server);
    log_notices(server);
}

void server_stop(Server *server) {
    server->stopping = true;
    ticker_stop(server);
    fanout_stop(server);
}

void server_close(Server *server) {
    Error why;
    error_set(&why, ERROR_IO, NULL, "the server is stopping");
    while (roll_count(server, ROLL_OPEN)) connection_close(roll_first(server, ROLL_OPEN), &why);
    uv_close((uv_handle_t *)&server->turn, NULL);
    uv_close((uv_handle_t *)&server->sweep, NULL);
}

void server_free(Server *server) {
    if (server->started) connections_free(&server->connections);
    list_free(&server->viewer_url);
    arena_free(&server->settings.arena);
}
