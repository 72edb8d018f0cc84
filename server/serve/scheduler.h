// Shares the server's time among the requests of everyone who is not an admin. scheduler.c explains how.
#pragma once

#include "common/base/memory.h"
#include "proto/rpc_methods.h"
#include "server/serve/clock.h"

#include <stdbool.h>

typedef struct Server Server;
typedef struct Connection Connection;

// The account that requests are charged to. Connections that point at one Share are served as one client.
// All zeros is ready.
typedef struct {
    uint64_t used;       // the time that its requests have taken, on the scheduler's virtual clock
    uint64_t paid_until; // for its rate limit: each request moves this on, and it may be only so far ahead of now
    uint64_t commands_paid_until; // the same, for its limit on commands
    uint32_t commands_under_way;  // submitted, and not yet answered
} Share;

// A connection's next request, while it is in the queue.
typedef struct {
    uint32_t position; // in the heap, from 1; 0 while it is not queued
    Method method;
    uint64_t expected_cost; // added to its share in advance
    uint64_t finish;        // the virtual time by which the queue is ordered
} QueuedRequest;

typedef struct {
    LIST(Connection *) queue; // a binary heap, with the least `finish` first
    uint64_t virtual_now;
    uint64_t expected_costs[METHOD_COUNT + 1]; // moving averages; the last is for commands and unknown methods
    uint64_t slice, spent;                     // what requests may take before other work is done, and have taken
    uint64_t repaid_at;                        // when other work will have had as long as `spent`
    uint64_t yield_until;                      // other work goes first until then
    uv_timer_t yield_timer;
    Connection *chosen; // has been taken from the queue, and is being served
    uint64_t grant;     // the time that `chosen` has left
} Scheduler;

void scheduler_start(Server *server);
void scheduler_close(Server *server); // once every connection is closed

// False if the connection's share is past its own rate limit, and must wait for time to pass.
bool scheduler_is_within_rate(const Connection *connection, uint64_t now);

// True if the connection may make this request now. Otherwise it is queued, and requests_resume is called later.
// `method` is METHOD_COUNT for anything that is not in the table of methods.
bool scheduler_admit(Connection *connection, Method method, uint64_t now);

void scheduler_charge_request(Connection *connection, Method method, uint64_t began, uint64_t ended);
void scheduler_charge_snapshot(Connection *connection, uint64_t began, uint64_t ended);

// For work that was done for a share outside its request, such as applying a command. It counts towards the rate limit.
void share_charge_time(Share *share, uint64_t span);

// False if the connection's next command must wait for time to pass. One that is submitted is charged by its size.
bool scheduler_is_within_command_rate(const Connection *connection, uint64_t now);
void scheduler_charge_command(Connection *connection, size_t bytes, uint64_t now);

void scheduler_remove(Connection *connection); // from the queue, if it is there

// Serves the queue for about `slice`. True if it should be called again at once.
bool scheduler_work(Server *server, uint64_t slice);
