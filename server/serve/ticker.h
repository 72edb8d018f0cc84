// When ticks run: on the cadence, or as fast as they go for `step`.
#pragma once

#include "server/serve/clock.h"
#include "server/serve/connection.h"
#include "server/serve/histogram.h"

#define MAX_STEP_TICKS 1000000000000

typedef struct Step {
    Ticket *ticket;
    uint64_t ticks, left;
    STAILQ_ENTRY(Step) next;
} Step;

typedef struct {
    uv_timer_t timer;
    bool paused;
    bool is_paused_by_admin; // unlike --paused, this holds for the next start too
    double rate_hz;
    // Beat N is due N periods after the origin, so that no error adds up.
    uint64_t origin, beats, due;
    uint64_t last_end, last_span; // of the last run of ticks
    STAILQ_HEAD(, Step) steps;
    uint64_t next_probe; // when next to test that the clients of steps are still there
    uint64_t steps_left; // the ticks of them all
    uint64_t overruns, skipped, quiet_until;
    Histogram durations, lateness;
    TickPhase phase; // PHASE_COUNT between ticks
    uint64_t phase_began, phase_spans[PHASE_COUNT];
} Ticker;

void ticker_start(Server *server);
void ticker_stop(Server *server);
void ticker_take_world(Server *server); // after a rewind: cuts steps short, and starts the cadence again

void ticker_pause(Server *server); // also cuts steps short
void ticker_resume(Server *server);
void ticker_store_pause(Server *server); // in the state folder
void ticker_set_rate(Server *server, double hz);
void ticker_step(Server *server, uint64_t ticks, Ticket *ticket);
void ticker_cancel_step(Connection *connection); // its client has left; does nothing if it has no step

// Runs the ticks that are due, for about a slice. True if more can run at once.
bool ticker_work(Server *server);
bool ticker_can_run(const Server *server, uint64_t now);

// libuv runs no timer while it works through ready sockets, and there may be thousands. So each socket's callback
// starts with this, which runs a tick that has come due.
void ticker_keep_time(Server *server);
