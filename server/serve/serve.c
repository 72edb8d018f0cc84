// atmosd serve: starting and stopping.
//
// A start checks the settings, binds the sockets, and only then opens the store. A stop goes the other way: it stops
// listening and ticking, lets the store answer its commands and write a checkpoint, and then closes the clients.
// The process ends when the loop has no handle left.
#include "server/serve/serve.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "server/serve/folder.h"
#include "server/serve/heap.h"
#include "server/serve/http.h"
#include "server/serve/listener.h"
#include "server/serve/opening.h"
#include "server/serve/rewinding.h"
#include "server/serve/systemd.h"
#include "server/serve/tcp.h"
#include "server/threads/thread_pool.h"

#include <assert.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OWN_DESCRIPTORS = 40, // the loop, the listeners and the database, and some to spare
    MAX_HTTP_SOCKETS = 1024,
};

static const struct {
    int number;
    const char *name;
} stop_signals[] = {{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}, {SIGHUP, "SIGHUP"}, {SIGXCPU, "SIGXCPU"}};

typedef struct {
    Server server;
    Opening opening;
    Listener tcp, web;
    Http http;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    uv_timer_t watchdog;
    Announcement announcement;
    bool file_is_at_fault;
    ExitStatus status;
} Daemon;

static bool check_exposure(const Daemon *daemon, Error *error) {
    const Settings *settings = &daemon->server.settings;
    if (settings->observer_token_file || settings->public) return true;
    const char *exposed = !peer_is_loopback(&daemon->tcp.bound)                     ? "--listen reaches beyond loopback"
                          : settings->http && !peer_is_loopback(&daemon->web.bound) ? "--http reaches beyond loopback"
                          : settings->public_url                                    ? "--public-url names a proxy"
                                                                                    : NULL;
    return !exposed ||
           failure(error, ERROR_BAD_REQUEST,
                   "%s, so anyone could watch this world: give --observer-token-file FILE, or --public to allow that",
                   exposed);
}

static bool check_settings(Daemon *daemon, Error *error) {
    const Settings *settings = &daemon->server.settings;
    if (settings->observer_token_file &&
        !token_file_read(settings->observer_token_file, daemon->server.tokens.observer, error))
        return failure(error, ERROR_BAD_REQUEST, "--observer-token-file %s", error->message);
    return listener_resolve(&daemon->tcp, settings->listen, "--listen", error) &&
           (!settings->http || listener_resolve(&daemon->web, settings->http, "--http", error)) &&
           check_exposure(daemon, error);
}

// At the limit on descriptors files would no longer open, so clients are capped below it. The limit is not simply
// raised as far as it goes, since libwebsockets keeps tables of that size.
static bool share_descriptors(Daemon *daemon, Error *error) {
    Settings *settings = &daemon->server.settings;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlim_t wanted = (rlim_t)settings->max_clients + OWN_DESCRIPTORS + MAX_HTTP_SOCKETS;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    // Once there are threads, each doubling of the kernel's table stops the process for many milliseconds. Using the
    // last descriptor now grows it in one step.
    const int last = fcntl(uv_backend_fd(daemon->server.loop), F_DUPFD_CLOEXEC, (int)limit.rlim_cur - 1);
    if (last >= 0) close(last);
    daemon->http.max_timed = MAX_HTTP_SOCKETS;
    if (limit.rlim_cur == wanted) return true;
    if (limit.rlim_cur < OWN_DESCRIPTORS + 8)
        return failure(error, ERROR_IO, "the limit on open files is too low to serve: raise it with ulimit -n");
    const rlim_t shared = limit.rlim_cur - OWN_DESCRIPTORS;
    if (shared / 8 < MAX_HTTP_SOCKETS) daemon->http.max_timed = (uint32_t)(shared / 8);
    const int64_t clients = (int64_t)(shared - daemon->http.max_timed);
    if (clients >= settings->max_clients) return true;
    settings->max_clients = clients;
    log_line(&daemon->server.log, LOG_LEVEL_INFO, "the limit on open files allows %" PRId64 " clients", clients);
    return true;
}

static bool prepare_http(Daemon *daemon, Error *error) {
    Server *server = &daemon->server;
    const Settings *settings = &server->settings;
    if (!settings->http) return true;
    if (!listener_bind(&daemon->web, "--http", error)) return false;
    Site *site = &daemon->http.site;
    site->on_loopback = peer_is_loopback(&daemon->web.bound);
    address_split(settings->http, site->listening_host, &(uint16_t){0}, NULL);
    if (settings->public_url) {
        origin_of_url(settings->public_url, &site->proxy);
        text_printf(&server->viewer_url, "%s%s", settings->public_url,
                    strrchr(settings->public_url, '/')[1] ? "/" : "");
    } else {
        const Peer reachable = peer_reachable_by_others(&daemon->web.bound);
        text_printf(&server->viewer_url, "http://%s/", peer_name(&reachable).text);
    }
    daemon->http.server = server;
    return http_start(&daemon->http, server->loop, error);
}

static void on_store_log(void *context, StoreLogLevel level, const char *text) {
    static const LogLevel levels[] = {[STORE_LOG_INFO] = LOG_LEVEL_INFO,
                                      [STORE_LOG_WARNING] = LOG_LEVEL_WARNING,
                                      [STORE_LOG_ERROR] = LOG_LEVEL_ERROR};
    Daemon *daemon = context;
    log_line(&daemon->server.log, levels[level], "%s", text);
}

static void on_ticks_released(void *context) {
    Daemon *daemon = context;
    Server *server = &daemon->server;
    if (server->started && ticker_work(server)) server_wake(server);
}

static void on_folder_restored(void *context) {
    Daemon *daemon = context;
    Error error;
    Server *server = &daemon->server;
    const Users *users = &server->tokens.users;
    if (!folder_restore(server->folder, &daemon->announcement, server->tokens.admin, &error) ||
        (users->named.count && !users_save(users, &error)))
        log_line(&server->log, LOG_LEVEL_ERROR, "%s", error.message);
    ticker_store_pause(server);
}

static void on_command_tried(void *context, const Deed *deed, uint64_t spent_ns) {
    Daemon *daemon = context;
    server_note_command(&daemon->server, deed, spent_ns);
}

static void on_world_replaced(void *context) {
    Daemon *daemon = context;
    rewinding_take_world(&daemon->server);
}

static bool open_world(Daemon *daemon, Error *error) {
    Server *server = &daemon->server;
    const StoreCallbacks callbacks = {daemon,           on_store_log,     on_ticks_released, on_folder_restored,
                                      on_command_tried, on_world_replaced};
    server->folder = daemon->opening.folder.items;
    if (!users_load(&server->tokens.users, server->folder, error)) return false;
    server->store = opening_open(&daemon->opening, &server->settings, server->loop, callbacks, error);
    if (!server->store) return false;
    server->world = store_world(server->store);
    server->stream = store_stream(server->store);
    server->durable = daemon->opening.start != STORE_SCRATCH;

    // A new world does not inherit the pause of the one that was here before.
    if (!store_counters(server->store)->recovered && !folder_mark_paused(server->folder, false, error)) return false;

    bool was_exposed = false;
    if (!folder_admin_token(daemon->opening.folder.items, server->tokens.admin, &was_exposed, error)) return false;
    if (was_exposed)
        log_line(&server->log, LOG_LEVEL_WARNING,
                 "every user could read " STATE_TOKEN_FILE
                 ". It is private now; for a new token, delete it and restart");
    return strcmp(server->tokens.admin, server->tokens.observer) != 0 ||
           failure(error, ERROR_BAD_REQUEST,
                   "the observer token is the admin token, so every observer would be an admin");
}

static void print_addresses(const Daemon *daemon) {
    const Server *server = &daemon->server;
    const PeerName tcp = peer_name(&daemon->tcp.bound), web = peer_name(&daemon->web.bound);
    const char *http = server->settings.http ? web.text : NULL, *folder = daemon->opening.folder.items;
    if (server->settings.json) {
        print_json(json_pack("{ss sI ss ss? ss? so si}", "name", server->world->name, "tick",
                             (json_int_t)server->world->tick, "listen", tcp.text, "http", http, "viewer",
                             server->viewer_url.items, "state", json_of_text(folder), "pid", getpid()));
    } else {
        print_line(stdout, STYLE_BOLD, "serving %s from tick %" PRIu64 "%s", server->world->name, server->world->tick,
                   server->ticker.paused ? ", paused" : "");
        print_line(stdout, STYLE_PLAIN, "listening on %s", tcp.text);
        if (http && server->settings.public_url) print_line(stdout, STYLE_PLAIN, "proxy to http://%s/", http);
        if (http) print_line(stdout, STYLE_PLAIN, "viewer at %s", server->viewer_url.items);
        if (http && !server->settings.public_url && peer_is_any(&daemon->web.bound))
            print_line(stdout, STYLE_PLAIN, "if others reach this machine by another address, give it as --public-url");
        print_line(stdout, STYLE_PLAIN, "state in %s%s", folder, server->durable ? "" : " (starts afresh each time)");
    }
    fflush(stdout);
    clearerr(stdout); // the exit status tells of the world, not of whether anyone took these lines
}

// Closes all that is still open, so that the loop drains.
static void close_rest(Daemon *daemon) {
    listener_close(&daemon->tcp);
    listener_close(&daemon->web);
    if (daemon->server.started) server_close(&daemon->server);
    http_stop(&daemon->http);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        if (daemon->signals[i].data) uv_close((uv_handle_t *)&daemon->signals[i], NULL);
}

static void on_store_closed(void *context, const Error *error) {
    Daemon *daemon = context;
    if (error) {
        log_line(&daemon->server.log, LOG_LEVEL_ERROR, "the last ticks could not be stored: %s", error->message);
        daemon->status = STATUS_FAILED;
    }
    close_rest(daemon);
}

static void on_signal(uv_signal_t *handle, __attribute__((unused)) int number) {
    Daemon *daemon = handle->data;
    Server *server = &daemon->server;
    if (!server->started || server->stopping) return;
    log_line(&server->log, LOG_LEVEL_INFO, "%s: stopping at tick %" PRIu64, stop_signals[handle - daemon->signals].name,
             server->world->tick);
    systemd_stopping(&daemon->watchdog);
    // The address goes before the port is given up, so that no client sends the token to whoever takes the port next.
    folder_withdraw(daemon->opening.folder.items, &daemon->announcement);
    listener_close(&daemon->tcp);
    listener_close(&daemon->web);
    server_stop(server);
    store_close(server->store, on_store_closed, daemon);
}

static void catch_signals(Daemon *daemon) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        const int number = stop_signals[i].number;
        struct sigaction inherited;
        sigaction(number, NULL, &inherited);
        if (number == SIGHUP && inherited.sa_handler == SIG_IGN) continue; // as under nohup
        uv_signal_init(daemon->server.loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, number);
    }
}

// Whatever can fail without touching the disk comes first, so that a start that fails moves no world aside.
static bool start(Daemon *daemon, Error *error) {
    Server *server = &daemon->server;
    if (!check_settings(daemon, error) ||
        !opening_prepare(&server->settings, &daemon->opening, &daemon->file_is_at_fault, error) ||
        !share_descriptors(daemon, error) || !listener_bind(&daemon->tcp, "--listen", error) ||
        !prepare_http(daemon, error))
        return false;
    catch_signals(daemon);
    if (!open_world(daemon, error)) return false;
    const Peer reachable = peer_reachable(&daemon->tcp.bound);
    if (!folder_announce(daemon->opening.folder.items, peer_name(&reachable).text, &daemon->announcement, error))
        return false;

    server_start(server);
    listener_start(&daemon->tcp, server, tcp_accepted, server);
    if (server->settings.http) listener_start(&daemon->web, server, http_accepted, &daemon->http);
    print_addresses(daemon);
    systemd_ready(server->loop, &daemon->watchdog);
    return true;
}

static void abandon_start(Daemon *daemon, const Error *error) {
    const Settings *settings = &daemon->server.settings;
    const char *file = daemon->file_is_at_fault ? settings->world : NULL;
    print_error(file, error);
    if (settings->json) print_json(json_pack("{so}", "error", json_of_error(file, error)));
    daemon->status = daemon->file_is_at_fault || error->code == ERROR_BAD_REQUEST ? STATUS_BAD_INPUT : STATUS_FAILED;
    if (daemon->server.store)
        store_close(daemon->server.store, on_store_closed, daemon);
    else
        close_rest(daemon);
}

int serve_main(int argc, char **argv) {
    uv_loop_t loop;
    Daemon daemon = {.server.loop = &loop, .tcp.socket = -1, .web.socket = -1};
    if (!settings_read(argc, argv, &daemon.server.settings)) {
        arena_free(&daemon.server.settings.arena);
        return STATUS_BAD_INPUT;
    }
    heap_share();
    thread_pool_set_size((unsigned)daemon.server.settings.threads);
    // Either would end the process, where the write that caused it should only fail.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // Log rotation sends these to other servers, and by default they too end a process.
    signal(SIGUSR1, SIG_IGN);
    signal(SIGUSR2, SIG_IGN);
    const int status = uv_loop_init(&loop);
    if (status) {
        print_line(stderr, STYLE_PLAIN, "atmosd: cannot make an event loop: %s", uv_strerror(status));
        return STATUS_FAILED;
    }

    Error error = {0};
    if (!start(&daemon, &error)) abandon_start(&daemon, &error);
    uv_run(&loop, UV_RUN_DEFAULT);
    http_free(&daemon.http);
    const int still_open = uv_loop_close(&loop);
    assert(!still_open);
    (void)still_open;
    server_free(&daemon.server);
    opening_free(&daemon.opening);
    return (int)daemon.status;
}
