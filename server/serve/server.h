// One running server: its world and its clients, without the sockets that bring them.
#pragma once

#include "server/serve/fanout.h"
#include "server/serve/searches.h"
#include "server/serve/settings.h"
#include "server/serve/ticker.h"
#include "server/storage/store.h"

struct Server {
    uv_loop_t *loop;
    Settings settings;
    const char *folder; // its state folder
    Store *store;
    World *world;    // changed only through the store
    uint64_t stream; // the identity of this world's frames, which a rewind changes
    bool durable;    // it outlasts this process
    bool stopping;
    bool has_news; // a command, a pause or a new rate, of which subscribers have yet to hear
    uint64_t started;
    Text viewer_url; // empty without HTTP
    uint64_t logged_notice_id;
    uint64_t next_trim; // of the heap

    Log log;
    Guards guards;
    Tokens tokens;
    Connections connections;
    Scheduler scheduler;
    Fanout fanout;
    Ticker ticker;
    Searches searches;
    uv_idle_t work;            // runs while there is work that did not fit in its slice
    uv_timer_t timeout_checks; // runs while a connection waits on the clock
};

// With `loop`, `settings`, `folder`, `tokens`, `store` and `world` set.
void server_start(Server *server);

// Stops ticking, publishing and taking requests. Requests that the store holds are still answered.
void server_stop(Server *server);
void server_close(Server *server); // then closes every connection
void server_free(Server *server);  // once the loop has drained

void server_wake(Server *server); // there is work for the next iteration of the loop
void server_start_timeout_checks(Server *server);
void server_publish(Server *server, bool for_everyone); // after a tick, or for news

// Subscribers hear of it in this turn of the loop or the next, so that a batch of commands shares a frame.
void server_note_news(Server *server);

void server_note_command(Server *server, const Deed *deed, uint64_t spent); // the store has tried it
