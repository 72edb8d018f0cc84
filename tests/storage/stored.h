// What the storage suites share: an admin's connection to a real server, and ways to look at or spoil its database.
#pragma once

#include "client/atmos.h"
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <sqlite3.h>
#include <stdio.h>
#include <uv.h>

// A room that drains through a pair of vents, with a force field whose draw is random, and events still to come.
#define LEAKY_WORLD                                                                                                    \
    "name: leaky\n"                                                                                                    \
    "planet: mars\n"                                                                                                   \
    "rooms: [{name: hab, from: [0, 0, 0], to: [3, 1, 3], gas: air}]\n"                                                 \
    "pipes: [{name: line}]\n"                                                                                          \
    "things:\n"                                                                                                        \
    "  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}\n"                                              \
    "  - {name: outside, type: passive_vent, at: [8, 0, 1], pipe: line}\n"                                             \
    "  - {name: hatch, type: door, at: [3, 0, 1], face: +x}\n"                                                         \
    "  - {name: field, type: force_field_door, at: [0, 0, 1], face: -x, logic: {Open: 0}}\n"                           \
    "events:\n"                                                                                                        \
    "  - {tick: 0, every: 7, inject: [cell/2/1/2, {moles: {helium: 5, water: 2}}]}\n"                                  \
    "  - {tick: 45, set: [hatch.Open, 1]}\n"

static inline const char *leaky(void) { return write_temp_file("leaky.yaml", LEAKY_WORLD); }

typedef struct {
    bool answered;
    AtmosError error; // its code is empty after a success
    double number;    // the result, or a status's tick
    uint64_t hash;    // a status's
} Reply;

static inline void note_reply(void *context, const AtmosValue *result, const AtmosError *error) {
    Reply *reply = context;
    *reply = (Reply){.answered = true};
    if (error) reply->error = *error;
    if (result && result->kind == ATMOS_NUMBER) reply->number = result->number;
    if (!result || result->kind != ATMOS_MAP || !atmos_member(result, "hash")) return;
    reply->number = atmos_member(result, "tick")->number;
    reply->hash = strtoull(atmos_member(result, "hash")->string, NULL, 16);
}

static inline AtmosClient *connect_admin(uv_loop_t *loop, const Served *served) {
    signal(SIGPIPE, SIG_IGN);
    const AtmosOptions options = {.address = served->address, .token = served->admin_token, .no_reconnect = true};
    AtmosError error;
    AtmosClient *client = atmos_connect(loop, &options, &error);
    ck_assert_ptr_nonnull(client);
    return client;
}

static inline void close_loop(uv_loop_t *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(loop), 0);
}

// One call on a connection of its own. `arguments` is a JSON list.
static inline Reply try_call(const Served *served, const char *method, const char *arguments) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosClient *client = connect_admin(&loop, served);
    Reply reply = {0};
    ck_assert(atmos_call_json(client, method, arguments, note_reply, &reply));
    while (!reply.answered) uv_run(&loop, UV_RUN_ONCE);
    atmos_close(client);
    close_loop(&loop);
    return reply;
}

static inline Reply call(const Served *served, const char *method, const char *arguments) {
    const Reply reply = try_call(served, method, arguments);
    ck_assert_msg(!*reply.error.code, "%s: %s", method, reply.error.message);
    return reply;
}

static inline Reply status_of(const Served *served) { return call(served, "status", "[]"); }

#define assert_state(served, wanted)                                                                                   \
    do {                                                                                                               \
        const Reply found_ = status_of(served);                                                                        \
        ck_assert_double_eq(found_.number, (wanted).number);                                                           \
        ck_assert_uint_eq(found_.hash, (wanted).hash);                                                                 \
    } while (0)

#define serve_again(served, ...) serve_in_folder((served).state_folder, ARGUMENTS(__VA_ARGS__))

static inline const char *log_of(const Served *served) { return read_whole_file(served->process.err_path, NULL); }

static inline Outcome refused_start(const char *folder, const char *const *arguments) {
    Process process = serve_start(folder, arguments);
    return process_wait(&process);
}

static inline sqlite3 *open_stored(const char *folder) {
    sqlite3 *database = NULL;
    ck_assert_int_eq(sqlite3_open_v2(formatted("%s/world.db", folder), &database, SQLITE_OPEN_READWRITE, NULL),
                     SQLITE_OK);
    sqlite3_busy_timeout(database, 10000);
    return database;
}

static inline void flip_a_bit(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    const int size = sqlite3_value_bytes(arguments[0]);
    uint8_t *bytes = memcpy(reallocate(NULL, (size_t)size, 1), sqlite3_value_blob(arguments[0]), (size_t)size);
    bytes[size * 2 / 3] ^= 1;
    sqlite3_result_blob(context, bytes, size, free);
}

// Runs one statement, which may call flip(blob), and returns the first number of its result.
static inline int64_t run_sql(const char *folder, const char *sql) {
    sqlite3 *database = open_stored(folder);
    sqlite3_create_function(database, "flip", 1, SQLITE_UTF8, NULL, flip_a_bit, NULL, NULL);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    const int status = sqlite3_step(statement);
    ck_assert_msg(status == SQLITE_ROW || status == SQLITE_DONE, "%s: %s", sql, sqlite3_errmsg(database));
    const int64_t number = status == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return number;
}

// The tick and hash of the JSON that `run`, `replay` or `backup` printed.
static inline Reply state_in(Outcome outcome) {
    json_t *json = parse_json(outcome.out);
    const json_t *tick = json_object_get(json, json_object_get(json, "ticks") ? "ticks" : "tick");
    const char *hash = json_string_value(json_object_get(json, "hash"));
    ck_assert_msg(tick && hash, "%.1000s%.1000s", outcome.out, outcome.err);
    const Reply state = {.number = json_number_value(tick), .hash = strtoull(hash, NULL, 16)};
    json_decref(json);
    return state;
}

// A paused server with a checkpoint at tick 20, commands at ticks 10 and 30, and the present at tick 40.
static inline Served serve_with_history(const char *world_path) {
    Served served = serve_world(world_path, "--paused");
    call(&served, "step", "[10]");
    call(&served, "set", "[\"mains.Supply\", 4000]");
    call(&served, "step", "[10]");
    call(&served, "save", "[]");
    call(&served, "step", "[10]");
    call(&served, "inject", "[\"hab\", {\"moles\": {\"methane\": 3}}]");
    call(&served, "step", "[10]");
    return served;
}

static inline Served killed_with_history(Reply *last) {
    Served served = serve_with_history(leaky());
    *last = status_of(&served);
    process_stop(&served.process, SIGKILL);
    return served;
}

static inline void assert_survives_a_kill(Served served, const char *world) {
    const Reply before = status_of(&served);
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, world, "--paused");
    assert_state(&served, before);
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
}

static inline double supply_of(const Served *served) { return call(served, "get", "[\"mains.Supply\"]").number; }

// A new folder that holds world.db alone.
static inline const char *copy_of_world(const char *folder, const char *name) {
    size_t size = 0;
    const char *bytes = read_whole_file(formatted("%s/world.db", folder), &size);
    write_temp_bytes(formatted("%s/world.db", name), bytes, size);
    return temp_path(name);
}

static inline size_t worlds_set_aside(const Served *served, const char **last) {
    glob_t found = {0};
    glob(formatted("%s/world-*.db", served->state_folder), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    if (count && last) *last = formatted("%s", found.gl_pathv[count - 1]);
    globfree(&found);
    return count;
}

// Adds to the options of whichever sanitizer the programs were built with.
static inline void add_sanitizer_options(const char *options) {
    static const char *const variables[] = {"ASAN_OPTIONS", "TSAN_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *given = getenv(variables[i]);
        setenv(variables[i], formatted("%s:%s", given ? given : "", options), 1);
    }
}
