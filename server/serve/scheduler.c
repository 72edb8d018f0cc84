// A request cannot be interrupted, and one may cost a microsecond or a tenth of a second. An admin's requests are
// handled as they arrive. For all others, three rules hold:
//
// 1. One budget. Together they run for a slice. Then ticks, frames and admins' commands, if there are any to work
//    on, go first for as long as that slice really took.
// 2. Fair order. Requests that do not fit in the slice wait in a weighted fair queue. Each is stamped with the time
//    that its share will have used once it is done, judging by what its method has cost lately, and the least stamp
//    goes first. So a cheap request overtakes any number of costly ones, and busy clients get equal time. A share
//    that has been idle starts from the virtual clock, so it cannot save up time.
// 3. A rate limit for each share, which holds even on an idle server, and a much lower one for its commands, since
//    they take room in the journal.
//
// While the queue is empty and the slice is not used up, a request is handled at once, in its socket's callback.
#include "server/serve/scheduler.h"

#include "server/serve/requests.h"
#include "server/serve/server.h"

#include <assert.h>

#define RATE_ALLOWANCE SECOND
#define COMMAND_ALLOWANCE (10 * SECOND)
#define BATCH_SPAN (SLICE / 4) // lets a client's pipelined requests share one write

enum {
    RATE_COST_FACTOR = 4, // one share may have a quarter of the server's time, however few its requests
    AGEING_DIVISOR = 8,
    BYTES_IN_A_COMMAND = 1024, // a larger one counts as several
};

static void put_at(Scheduler *scheduler, uint32_t position, Connection *connection) {
    scheduler->queue.items[position - 1] = connection;
    connection->queued.position = position;
}

static uint64_t finish_at(const Scheduler *scheduler, uint32_t position) {
    return scheduler->queue.items[position - 1]->queued.finish;
}

// Puts `connection` into the heap, which has a gap at `position`.
static void fill_gap(Scheduler *scheduler, uint32_t position, Connection *connection) {
    const uint64_t finish = connection->queued.finish;
    while (position > 1 && finish < finish_at(scheduler, position / 2)) {
        put_at(scheduler, position, scheduler->queue.items[position / 2 - 1]);
        position /= 2;
    }
    while (2 * position <= scheduler->queue.count) {
        uint32_t child = 2 * position;
        if (child < scheduler->queue.count && finish_at(scheduler, child + 1) < finish_at(scheduler, child)) child++;
        if (finish <= finish_at(scheduler, child)) break;
        put_at(scheduler, position, scheduler->queue.items[child - 1]);
        position = child;
    }
    put_at(scheduler, position, connection);
}

static void add_to_share(const Scheduler *scheduler, Share *share, uint64_t cost) {
    share->used = later_of(share->used, scheduler->virtual_now) + cost;
}

static void enqueue(Scheduler *scheduler, Connection *connection, Method method) {
    assert(connection->state == CONNECTION_OPEN && connection->access != ACCESS_ADMIN);
    const uint64_t cost = scheduler->expected_costs[method];
    add_to_share(scheduler, connection->share, cost);
    connection->queued = (QueuedRequest){.method = method, .expected_cost = cost, .finish = connection->share->used};
    list_push(&scheduler->queue, connection);
    fill_gap(scheduler, scheduler->queue.count, connection);
    server_wake(connection->server);
}

void scheduler_remove(Connection *connection) {
    Scheduler *scheduler = &connection->server->scheduler;
    const uint32_t position = connection->queued.position;
    if (!position) return;
    assert(scheduler->queue.items[position - 1] == connection);
    connection->queued.position = 0;
    connection->share->used -= connection->queued.expected_cost;
    scheduler->queue.count--;
    Connection *last = scheduler->queue.items[scheduler->queue.count];
    if (last != connection) fill_gap(scheduler, position, last);
}

static bool must_yield(const Server *server, uint64_t now) {
    return now < server->scheduler.yield_until &&
           (server->connections.tickets || fanout_has_work(server) || ticker_can_run(server, now));
}

bool scheduler_admit(Connection *connection, Method method, uint64_t now) {
    Scheduler *scheduler = &connection->server->scheduler;
    if (connection->queued.position) return false;
    if (connection->access == ACCESS_ADMIN) return true;
    if (connection == scheduler->chosen && scheduler->expected_costs[method] < scheduler->grant) return true;
    if (!scheduler->queue.count && scheduler->spent < scheduler->slice && !must_yield(connection->server, now))
        return true;
    enqueue(scheduler, connection, method);
    return false;
}

bool scheduler_is_within_rate(const Connection *connection, uint64_t now) {
    return connection->access == ACCESS_ADMIN || connection->share->paid_until <= now + RATE_ALLOWANCE;
}

static void charge(Connection *connection, uint64_t began, uint64_t cost, uint64_t least_rate_cost) {
    Scheduler *scheduler = &connection->server->scheduler;
    Share *share = connection->share;
    if (began >= scheduler->repaid_at) scheduler->spent = 0;
    scheduler->spent += cost;
    scheduler->repaid_at = began + cost + scheduler->spent;
    scheduler->grant -= earlier_of(scheduler->grant, cost);
    add_to_share(scheduler, share, cost);
    if (scheduler->queue.count) {
        // The clock creeps on, or a stream of new connections could overtake a waiting request for ever.
        scheduler->virtual_now += cost / AGEING_DIVISOR / scheduler->queue.count;
    } else {
        // Time that nobody else wanted is not held against the share.
        scheduler->virtual_now = share->used;
    }
    // One request that the machine held up must not cost more than the whole allowance.
    const uint64_t rate_cost = earlier_of(later_of(least_rate_cost, cost * RATE_COST_FACTOR), RATE_ALLOWANCE);
    share->paid_until = later_of(share->paid_until, began) + rate_cost;
}

void scheduler_charge_request(Connection *connection, Method method, uint64_t began, uint64_t ended) {
    if (connection->access == ACCESS_ADMIN) return;
    Server *server = connection->server;
    // The limit keeps a stopped process from counting as a costly request.
    const uint64_t cost = earlier_of(ended - began, SECOND);
    uint64_t *expected = &server->scheduler.expected_costs[method];
    *expected = (3 * *expected + cost) / 4;
    charge(connection, began, cost, SECOND / (uint64_t)server->settings.max_request_rate);
}

void scheduler_charge_snapshot(Connection *connection, uint64_t began, uint64_t ended) {
    if (connection->access != ACCESS_ADMIN) charge(connection, began, earlier_of(ended - began, SECOND), 0);
}

void share_charge_time(Share *share, uint64_t span) {
    share->paid_until = later_of(share->paid_until, uv_hrtime() - span) + earlier_of(span, SECOND) * RATE_COST_FACTOR;
}

bool scheduler_is_within_command_rate(const Connection *connection, uint64_t now) {
    return connection->access == ACCESS_ADMIN || connection->share->commands_paid_until < now + COMMAND_ALLOWANCE;
}

void scheduler_charge_command(Connection *connection, size_t bytes, uint64_t now) {
    if (connection->access == ACCESS_ADMIN) return;
    Share *share = connection->share;
    const uint64_t count = 1 + bytes / BYTES_IN_A_COMMAND;
    const uint64_t cost = count * SECOND / (uint64_t)connection->server->settings.max_command_rate;
    share->commands_paid_until = later_of(share->commands_paid_until, now) + cost;
}

// The virtual clock follows the earliest time at which any waiting request can have been stamped.
static void advance_virtual_clock(Scheduler *scheduler, uint64_t least_finish) {
    uint64_t longest = 0;
    for (size_t i = 0; i < COUNT_OF(scheduler->expected_costs); i++)
        longest = later_of(longest, scheduler->expected_costs[i]);
    if (least_finish > scheduler->virtual_now + longest) scheduler->virtual_now = least_finish - longest;
}

static void serve_first(Scheduler *scheduler) {
    Connection *connection = scheduler->queue.items[0];
    advance_virtual_clock(scheduler, connection->queued.finish);
    scheduler_remove(connection);
    scheduler->chosen = connection;
    scheduler->grant = scheduler->expected_costs[connection->queued.method] + BATCH_SPAN;
    requests_resume(connection);
    scheduler->chosen = NULL;
}

static void on_yield_over(uv_timer_t *timer) { server_wake(timer->data); }

bool scheduler_work(Server *server, uint64_t slice) {
    Scheduler *scheduler = &server->scheduler;
    const uint64_t now = uv_hrtime();
    if (scheduler->spent >= scheduler->slice) {
        scheduler->yield_until = scheduler->repaid_at;
        scheduler->spent = 0;
    }
    scheduler->slice = slice;
    if (!scheduler->queue.count) return false;
    if (must_yield(server, now)) {
        const uint64_t wait_ms = (scheduler->yield_until - now) / MILLISECOND + 1;
        uv_timer_start(&scheduler->yield_timer, on_yield_over, wait_ms, 0);
        return false;
    }
    // Here the slice also pays for writing the replies.
    const uint64_t spent_before = scheduler->spent;
    while (scheduler->queue.count && scheduler->spent < slice) {
        serve_first(scheduler);
        const uint64_t served_at = uv_hrtime();
        scheduler->spent = spent_before + earlier_of(served_at - now, SECOND);
        scheduler->repaid_at = served_at + scheduler->spent;
    }
    return scheduler->queue.count > 0;
}

void scheduler_start(Server *server) {
    Scheduler *scheduler = &server->scheduler;
    scheduler->slice = SLICE;
    uv_timer_init(server->loop, &scheduler->yield_timer);
    scheduler->yield_timer.data = server;
}

void scheduler_close(Server *server) {
    Scheduler *scheduler = &server->scheduler;
    assert(!scheduler->queue.count);
    list_free(&scheduler->queue);
    uv_close((uv_handle_t *)&scheduler->yield_timer, NULL);
}
