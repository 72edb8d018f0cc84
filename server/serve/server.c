// One thread does everything, so no job may keep it for long. Each of the four kinds of work (ticks, connections that
// are ready, queued requests, and frames) gets a slice from an idle handle, and libuv polls the sockets in between.
// The handle runs only while work is left, so a server with nothing to do sleeps.
#include "server/serve/server.h"

#include "common/state/hash.h"
#include "server/serve/heap.h"

#include <assert.h>
#include <inttypes.h>

enum { TIMEOUT_CHECK_MS = 25 };

static void on_work(uv_idle_t *work) {
    Server *server = work->data;
    uv_idle_stop(work);
    const bool ticks_left = ticker_work(server);
    // While slow ticks run back to back, the clients get longer slices between them.
    const uint64_t slice = ticks_left ? later_of(SLICE, server->ticker.last_span / 4) : SLICE;
    const bool connections_left = connections_work(server, uv_hrtime() + slice);
    const bool requests_left = scheduler_work(server, slice);
    const bool frames_left = fanout_work(server, uv_hrtime() + slice);
    // The ticker is asked again, since a step may have been waiting for the frames that have just been sent.
    if (connections_left || requests_left || frames_left || ticker_can_run(server, uv_hrtime()))
        server_wake(server);
    else if (uv_hrtime() >= server->next_trim)
        server->next_trim = heap_trim();
}

void server_wake(Server *server) {
    if (!uv_is_closing((uv_handle_t *)&server->work)) uv_idle_start(&server->work, on_work);
}

static void on_timeout_check(uv_timer_t *timer) {
    if (!connections_check_timeouts(timer->data)) uv_timer_stop(timer);
}

void server_start_timeout_checks(Server *server) {
    if (!uv_is_active((uv_handle_t *)&server->timeout_checks))
        uv_timer_start(&server->timeout_checks, on_timeout_check, TIMEOUT_CHECK_MS, TIMEOUT_CHECK_MS);
}

static void log_notices(Server *server) {
    const NoticeSpan fresh = notices_take(&server->world->notices, &server->logged_notice_id);
    for (uint32_t i = 0; i < fresh.count; i++) {
        const Notice *notice = &fresh.items[i];
        log_line(&server->log, LOG_LEVEL_NOTICE, "tick %" PRIu64 ": %s: %s", notice->tick, notice->code, notice->text);
    }
}

void server_publish(Server *server, bool for_everyone) {
    assert(!server->stopping);
    log_notices(server);
    fanout_publish(server, for_everyone);
}

void server_note_news(Server *server) {
    server->has_news = true;
    server_wake(server);
}

void server_note_command(Server *server, const Deed *deed, uint64_t spent) {
    if (server->stopping) return;
    char name[MAX_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)(deed->entry.user.end - deed->entry.user.at), deed->entry.user.at);
    User *sender = users_find(&server->tokens.users, name);
    if (sender && sender->access != ACCESS_ADMIN) share_charge_time(&sender->share, spent);
    if (deed->outcome != OUTCOME_ACCEPTED) return;
    feed_add(&server->fanout.feed, deed);
    server_note_news(server);
}

void server_start(Server *server) {
    assert(run_simulation(server->world) && !server->started);
    // The first call of each reads the whole world, which would otherwise delay a tick at the first `status`.
    world_hash(server->world);
    world_ledger_error(server->world);
    server->started = uv_hrtime();
    server->guards.log = &server->log;
    uv_idle_init(server->loop, &server->work);
    uv_timer_init(server->loop, &server->timeout_checks);
    server->work.data = server;
    server->timeout_checks.data = server;
    connections_init(&server->connections);
    scheduler_start(server);
    ticker_start(server);
    fanout_start(server);
    log_notices(server);
}

void server_stop(Server *server) {
    assert(server->started && !server->stopping);
    server->stopping = true;
    ticker_stop(server);
    searches_stop(server);
    fanout_stop(server);
}

void server_close(Server *server) {
    assert(server->stopping);
    Error why;
    error_set(&why, ERROR_IO, NULL, "the server is stopping");
    while (clients_count(server, CLIENTS_OPEN)) connection_close(clients_first(server, CLIENTS_OPEN), &why);
    scheduler_close(server);
    uv_close((uv_handle_t *)&server->work, NULL);
    uv_close((uv_handle_t *)&server->timeout_checks, NULL);
}

void server_free(Server *server) {
    if (server->started) connections_free(&server->connections);
    users_free(&server->tokens.users);
    list_free(&server->viewer_url);
    arena_free(&server->settings.arena);
}
