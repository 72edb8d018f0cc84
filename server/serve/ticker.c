// While the server runs, a tick is due at each beat of a fixed cadence. A `step` overrides the cadence: steps wait in
// a queue, and their ticks run back to back, a slice at a time. Either kind of tick is held back while the store is
// committing commands, and while a delta of the last tick is still being prepared.
#include "server/serve/ticker.h"

#include "server/serve/folder.h"
#include "server/serve/server.h"
#include "server/threads/thread_pool.h"

#include <assert.h>
#include <inttypes.h>

#define HEARTBEAT SECOND
#define LONGEST_CATCH_UP (250 * MILLISECOND) // beats that are older are skipped, so that a stall ends in no rush
#define TIMER_SLACK (2 * MILLISECOND)        // libuv's timers count whole milliseconds
#define QUIET_SPAN (60 * SECOND)             // between two warnings of overruns
#define PROBE_PERIOD (100 * MILLISECOND)

// A longer step does not wait for every subscriber to be sent each tick: their deltas then span several.
enum { LONGEST_WATCHED_STEP = 1000 };

static uint64_t period_of(const Ticker *ticker) { return span_of(1 / ticker->rate_hz); }

static void add_beats(Ticker *ticker, uint64_t beats) {
    ticker->beats += beats;
    ticker->due = ticker->origin + span_of((double)ticker->beats / ticker->rate_hz);
}

static void restart_cadence(Ticker *ticker) {
    ticker->origin = uv_hrtime();
    ticker->beats = 0;
    add_beats(ticker, 1);
}

static uint64_t beats_behind(const Ticker *ticker, uint64_t now) {
    return now > ticker->due ? (uint64_t)(seconds_of(now - ticker->due) * ticker->rate_hz) : 0;
}

static void on_timer(uv_timer_t *timer) { server_wake(timer->data); }

static void set_timer(Server *server, uint64_t now) {
    Ticker *ticker = &server->ticker;
    const uint64_t next = ticker->paused ? server->fanout.published + HEARTBEAT : ticker->due;
    uv_update_time(server->loop);
    uv_timer_start(&ticker->timer, on_timer, next > now ? (next - now + MILLISECOND - 1) / MILLISECOND : 1, 0);
}

static void on_phase(void *context, TickPhase phase) {
    Ticker *ticker = context;
    const uint64_t now = uv_hrtime();
    if (ticker->phase != PHASE_COUNT) ticker->phase_spans[ticker->phase] += now - ticker->phase_began;
    ticker->phase = phase;
    ticker->phase_began = now;
}

void ticker_start(Server *server) {
    Ticker *ticker = &server->ticker;
    ticker->is_paused_by_admin = folder_is_marked_paused(server->folder);
    ticker->paused = server->settings.paused || ticker->is_paused_by_admin;
    ticker->rate_hz = server->settings.rate_hz;
    ticker->phase = PHASE_COUNT;
    STAILQ_INIT(&ticker->steps);
    uv_timer_init(server->loop, &ticker->timer);
    ticker->timer.data = server;
    ticker_take_world(server);
}

static Step take_step(Ticker *ticker, Step *queued) {
    const Step step = *queued;
    STAILQ_REMOVE(&ticker->steps, queued, Step, next);
    free(queued);
    assert(ticker->steps_left >= step.left);
    ticker->steps_left -= step.left;
    return step;
}

static void cut_steps_short(Ticker *ticker, const char *cause) {
    while (!STAILQ_EMPTY(&ticker->steps)) {
        const Step step = take_step(ticker, STAILQ_FIRST(&ticker->steps));
        Error error;
        error_set(&error, ERROR_LIMIT, NULL, "the server was %s after %" PRIu64 " of the %" PRIu64 " ticks", cause,
                  step.ticks - step.left, step.ticks);
        ticket_finish(step.ticket, &error);
    }
}

void ticker_take_world(Server *server) {
    Ticker *ticker = &server->ticker;
    server->world->on_phase = on_phase;
    server->world->on_phase_context = ticker;
    cut_steps_short(ticker, "rewound");
    restart_cadence(ticker);
    server_wake(server);
}

// The ticks of a step take the place of the beats that came due meanwhile, so those are not overruns.
static void pass_over_due_beats(Ticker *ticker, uint64_t now) {
    add_beats(ticker, beats_behind(ticker, now));
    if (now > ticker->due) add_beats(ticker, 1);
}

void ticker_cancel_step(Connection *connection) {
    assert(connection->state == CONNECTION_CLOSING);
    if (!connection->tickets) return;
    Server *server = connection->server;
    Step *queued = STAILQ_FIRST(&server->ticker.steps);
    while (queued && queued->ticket->connection != connection) queued = STAILQ_NEXT(queued, next);
    if (!queued) return;
    const Step step = take_step(&server->ticker, queued);
    log_line(&server->log, LOG_LEVEL_INFO,
             "tick %" PRIu64 ": a step ends after %" PRIu64 " of its %" PRIu64 " ticks, as its client has left",
             server->world->tick, step.ticks - step.left, step.ticks);
    ticket_finish(step.ticket, NULL);
    pass_over_due_beats(&server->ticker, uv_hrtime());
    server_wake(server);
}

// A client that has only finished sending still wants its replies, and TCP shows it just like one that has left.
// Writing tells them apart, as it fails for the second. The same goes for a client that is not being read.
static void probe_step_clients(Ticker *ticker, uint64_t now) {
    if (!ticker->steps_left || now < ticker->next_probe) return;
    ticker->next_probe = now + PROBE_PERIOD;
    for (const Step *step = STAILQ_FIRST(&ticker->steps); step; step = STAILQ_NEXT(step, next)) {
        Connection *connection = step->ticket->connection;
        if (connection->reading || !output_is_empty(&connection->output)) continue;
        msgpack_packer *packer = connection_begin_message(connection);
        rpc_pack_notification(packer, "stepping", 1);
        msgpack_pack_uint64(packer, step->left);
        connection_queue_message(connection);
        connection_defer(connection);
    }
}

void ticker_stop(Server *server) {
    cut_steps_short(&server->ticker, "stopped");
    uv_close((uv_handle_t *)&server->ticker.timer, NULL);
}

static void announce(Server *server) {
    const Ticker *ticker = &server->ticker;
    log_line(&server->log, LOG_LEVEL_INFO, "tick %" PRIu64 ": %s, at %g ticks a second", server->world->tick,
             ticker->paused ? "paused" : "running", ticker->rate_hz);
    server_note_news(server);
}

void ticker_store_pause(Server *server) {
    Error error;
    if (!folder_mark_paused(server->folder, server->ticker.is_paused_by_admin, &error))
        log_line(&server->log, LOG_LEVEL_WARNING, "%s", error.message);
}

static void note_admins_choice(Server *server, bool is_paused) {
    server->ticker.is_paused_by_admin = is_paused;
    ticker_store_pause(server);
}

void ticker_pause(Server *server) {
    note_admins_choice(server, true);
    cut_steps_short(&server->ticker, "paused");
    if (server->ticker.paused) return;
    server->ticker.paused = true;
    announce(server);
}

void ticker_resume(Server *server) {
    note_admins_choice(server, false);
    if (!server->ticker.paused) return;
    server->ticker.paused = false;
    restart_cadence(&server->ticker);
    announce(server);
}

void ticker_set_rate(Server *server, double hz) {
    if (hz == server->ticker.rate_hz) return;
    server->ticker.rate_hz = hz;
    restart_cadence(&server->ticker);
    announce(server);
}

void ticker_step(Server *server, uint64_t ticks, Ticket *ticket) {
    if (!ticks) {
        store_sync(server->store, ticket_finish, ticket);
        return;
    }
    if (!server->ticker.steps_left) server->ticker.next_probe = uv_hrtime() + PROBE_PERIOD;
    Step *step = allocate_zeroed(1, sizeof *step);
    *step = (Step){.ticket = ticket, .ticks = ticks, .left = ticks};
    STAILQ_INSERT_TAIL(&server->ticker.steps, step, next);
    server->ticker.steps_left += ticks;
    server_wake(server);
}

static void count_beat(Server *server, uint64_t now) {
    Ticker *ticker = &server->ticker;
    const uint64_t late = now - ticker->due;
    histogram_add(&ticker->lateness, late);
    if (late >= later_of(period_of(ticker), TIMER_SLACK)) {
        ticker->overruns++;
        if (now >= ticker->quiet_until) {
            log_line(&server->log, LOG_LEVEL_WARNING,
                     "overrun: tick %" PRIu64 " began %.0f ms late, when the next was already due (%" PRIu64 " so far)",
                     server->world->tick + 1, seconds_of(late) * 1e3, ticker->overruns);
            ticker->quiet_until = now + QUIET_SPAN;
        }
    }
    const uint64_t skipped = late > LONGEST_CATCH_UP ? beats_behind(ticker, now) : 0;
    ticker->skipped += skipped;
    add_beats(ticker, 1 + skipped);
}

static void count_step(Server *server, uint64_t now) {
    Ticker *ticker = &server->ticker;
    ticker->steps_left--;
    Step *first = STAILQ_FIRST(&ticker->steps);
    first->left--;
    if (first->left) return;
    const Step done = take_step(ticker, first);
    store_sync(server->store, ticket_finish, done.ticket);
    pass_over_due_beats(ticker, now);
}

bool ticker_can_run(const Server *server, uint64_t now) {
    const Ticker *ticker = &server->ticker;
    if (server->stopping) return false;
    const bool wanted = ticker->steps_left ? ticker->steps_left > LONGEST_WATCHED_STEP || !server->fanout.tick_pass_left
                                           : !ticker->paused && now >= ticker->due;
    return wanted && store_may_tick(server->store) && !publisher_is_preparing_delta(server->fanout.publisher);
}

static uint64_t run_tick(Server *server, uint64_t began) {
    Ticker *ticker = &server->ticker;
    const bool stepping = ticker->steps_left;
    if (!stepping) count_beat(server, began);
    store_tick(server->store);
    thread_pool_rest();
    histogram_add(&ticker->durations, uv_hrtime() - began);
    server_publish(server, false);
    // While paused, news is due even to those who asked for fewer frames.
    if (!ticker->paused) server->has_news = false;
    server->fanout.tick_pass_left = server->fanout.pass_left;
    const uint64_t now = uv_hrtime();
    if (stepping) count_step(server, now);
    return now;
}

bool ticker_work(Server *server) {
    Ticker *ticker = &server->ticker;
    if (server->stopping) return false;
    const uint64_t began = uv_hrtime();
    uint64_t now = began;
    while (now < began + SLICE && ticker_can_run(server, now)) {
        now = run_tick(server, now);
        ticker->last_end = now;
        ticker->last_span = now - began;
        if (server->fanout.pass_left && !ticker->steps_left) break; // a late tick's frame still leaves before the next
    }
    if (server->has_news || (ticker->paused && now >= server->fanout.published + HEARTBEAT)) {
        server->has_news = false;
        server_publish(server, ticker->paused);
    }
    probe_step_clients(ticker, now);
    set_timer(server, now);
    return ticker_can_run(server, now);
}

void ticker_keep_time(Server *server) {
    const Ticker *ticker = &server->ticker;
    if (ticker->paused || ticker->steps_left) return;
    // When ticks cannot keep up one is always due, and sockets then get as much time as ticks do.
    const uint64_t now = uv_hrtime();
    if (now >= ticker->due && now >= ticker->last_end + ticker->last_span && ticker_work(server)) server_wake(server);
}
