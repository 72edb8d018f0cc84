#include "server/serve/searches.h"

#include "server/serve/server.h"
#include "server/storage/deed_search.h"
#include "server/storage/folder.h"

struct Search {
    uv_work_t work;
    Ticket *ticket;
    DeedSearch wanted;
    char *path;
    JournalEnd end;
    // Results.
    bool is_found;
    Text found;
    Error error;
    uint64_t span;
};

static void start_next(Server *server);

static void search_free(Search *search) {
    free(search->path);
    list_free(&search->end.outcomes);
    list_free(&search->found);
    free(search);
}

static void refuse(Search *search) {
    Error error;
    error_set(&error, ERROR_IO, NULL, "the server is stopping");
    ticket_finish(search->ticket, &error);
}

static void on_thread(uv_work_t *work) {
    Search *search = work->data;
    const uint64_t began = uv_hrtime();
    Error cause;
    Database *database = database_open(search->path, DATABASE_READ, &cause);
    search->is_found = database && deed_search_run(database, &search->wanted, &search->end, &search->found, &cause);
    if (!search->is_found) error_set(&search->error, ERROR_STORAGE, NULL, "cannot read the journal: %s", cause.message);
    database_close(database);
    search->span = uv_hrtime() - began;
}

static void on_searched(uv_work_t *work, __attribute__((unused)) int status) {
    Search *search = work->data;
    Connection *connection = search->ticket->connection;
    Server *server = connection->server;
    server->searches.running = NULL;
    share_charge_time(connection->share, search->span);
    if (atomic_load(&search->wanted.is_cancelled))
        refuse(search);
    else if (search->is_found)
        ticket_finish_with(search->ticket, &search->found);
    else
        ticket_finish(search->ticket, &search->error);
    search_free(search);
    start_next(server);
}

static Search *take_waiting(Searches *searches, uint32_t index) {
    Search **items = searches->waiting.items;
    Search *search = items[index];
    searches->waiting.count--;
    memmove(items + index, items + index + 1, (searches->waiting.count - index) * sizeof(Search *));
    return search;
}

static void drop_waiting(Searches *searches, uint32_t index) {
    Search *search = take_waiting(searches, index);
    refuse(search);
    search_free(search);
}

static Access access_of(const Search *search) { return search->ticket->connection->access; }

// The earliest of the highest role, so that a crowd of observers keeps no player waiting.
static uint32_t choose_next(const Searches *searches) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < searches->waiting.count; i++)
        if (access_of(searches->waiting.items[i]) > access_of(searches->waiting.items[best])) best = i;
    return best;
}

static void start_next(Server *server) {
    Searches *searches = &server->searches;
    if (searches->running || !searches->waiting.count) return;
    Search *search = take_waiting(searches, choose_next(searches));
    search->path = database_path(server->folder);
    search->end = store_journal_end(server->store);
    search->work.data = search;
    searches->running = search;
    uv_queue_work(server->loop, &search->work, on_thread, on_searched);
}

bool searches_add(Connection *connection, uint64_t id, const Value *options, Error *error) {
    Search *search = allocate_zeroed(1, sizeof *search);
    if (!deed_search_from_value(options, &search->wanted, error)) {
        search_free(search);
        return false;
    }
    search->ticket = ticket_take(connection, id, false);
    list_push(&connection->server->searches.waiting, search);
    start_next(connection->server);
    return true;
}

void searches_cancel(Connection *connection) {
    Searches *searches = &connection->server->searches;
    if (!connection->tickets) return;
    if (searches->running && searches->running->ticket->connection == connection)
        atomic_store(&searches->running->wanted.is_cancelled, true);
    uint32_t index = 0;
    while (index < searches->waiting.count && searches->waiting.items[index]->ticket->connection != connection) index++;
    if (index < searches->waiting.count) drop_waiting(searches, index);
}

void searches_stop(Server *server) {
    Searches *searches = &server->searches;
    if (searches->running) atomic_store(&searches->running->wanted.is_cancelled, true);
    while (searches->waiting.count) drop_waiting(searches, searches->waiting.count - 1);
    list_free(&searches->waiting);
}
