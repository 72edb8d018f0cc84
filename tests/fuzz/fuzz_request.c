// Whatever a client sends: through the scanner and the readers of values, then through an observer's connection.
#include "common/commands/commands.h"
#include "common/state/hash.h"
#include "common/tick/tick.h"
#include "server/serve/requests.h"
#include "server/serve/server.h"
#include "server/worldfile/world_file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/building.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

static World *load_world(void) {
    static const char text[] = "rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 1], gas: air}]\n"
                               "pipes: [{name: line}]\n"
                               "things: [{name: vent, type: passive_vent, at: [0, 0, 0], pipe: line},\n"
                               "         {name: hatch, type: door, at: [0, 0, 1], face: -x}]\n";
    WorldFile file;
    fuzz_require(world_file_load(&(WorldSource){.bytes = text, .length = sizeof text - 1}, &file, &(Error){0}));
    World *world = file.world;
    file.world = NULL;
    world_file_free(&file);
    return world;
}

// The scanner gives one verdict however the bytes are split, and msgpack-c agrees on where the message ends.
static size_t check_scanner(const char *bytes, size_t size) {
    Scanner whole = {0}, split = {0};
    size_t length = 0, split_length = 0, unpacked_length = 0;
    const ScanResult result = scan_message(&whole, &request_limits, bytes, size, &length, NULL);
    ScanResult split_result = SCAN_INCOMPLETE;
    for (size_t seen = 0; seen <= size && split_result == SCAN_INCOMPLETE; seen++)
        split_result = scan_message(&split, &request_limits, bytes, seen, &split_length, NULL);
    fuzz_require(result == split_result && length == split_length);
    if (result != SCAN_COMPLETE) return 0;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    fuzz_require(msgpack_unpack_next(&unpacked, bytes, size, &unpacked_length) == MSGPACK_UNPACK_SUCCESS);
    fuzz_require(unpacked_length == length);
    msgpack_unpacked_destroy(&unpacked);
    return length;
}

static msgpack_sbuffer packed(const Value *value) {
    msgpack_sbuffer buffer = {0};
    pack_value(&(msgpack_packer){&buffer, msgpack_sbuffer_write}, value);
    return buffer;
}

// A value survives being stored, and a command that fails changes nothing.
static void check_as_admin(World *world, const char *bytes, size_t length) {
    Arena arena = {0};
    Value message, again;
    Error error;
    if (value_unpack(bytes, length, &arena, &message, NULL)) {
        msgpack_sbuffer first = packed(&message);
        fuzz_require(value_unpack(first.data, first.size, &arena, &again, NULL));
        msgpack_sbuffer second = packed(&again);
        fuzz_require(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
        msgpack_sbuffer_destroy(&first);
        msgpack_sbuffer_destroy(&second);

        const bool is_call = message.kind == VALUE_LIST && message.count == 4 &&
                             message.items[2].kind == VALUE_STRING && message.items[3].kind == VALUE_LIST;
        const Command *command = is_call ? command_find(message.items[2].string, &error) : NULL;
        const uint64_t before = world_hash(world);
        if (command && !command_apply(world, command, &message.items[3], &error))
            fuzz_require(world_hash_afresh(world) == before);
    }
    arena_free(&arena);
}

// Takes all the output, each piece of which must be one whole message.
static void take_output(Connection *connection) {
    for (struct iovec piece; output_peek(&connection->output, &piece, 1);) {
        size_t length = 0;
        fuzz_require(scan_message(&(Scanner){0}, &server_message_limits, piece.iov_base, piece.iov_len, &length,
                                  NULL) == SCAN_COMPLETE);
        fuzz_require(length == piece.iov_len);
        connection_sent(connection, length);
    }
}

static void ignore_reading(__attribute__((unused)) Connection *connection, __attribute__((unused)) bool reading) {}

static char folder[] = "/tmp/atmos-fuzz-XXXXXX";
static uv_loop_t store_loop;
static Store *store;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void on_store_closed(void *context, const Error *error) {
    (void)context;
    fuzz_require(!error);
}

static void close_store(void) {
    store_close(store, on_store_closed, NULL);
    uv_run(&store_loop, UV_RUN_DEFAULT);
    uv_loop_close(&store_loop);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

// An observer can search the history. It cannot change it, so one store serves every input.
static Store *store_to_search(void) {
    if (store) return store;
    fuzz_require(mkdtemp(folder) && uv_loop_init(&store_loop) == 0);
    const StoreOptions options = {.directory = folder, .world = load_world(), .schedule = &(Schedule){.queue_tick = 0}};
    store = store_open(&store_loop, &options, &(Error){0});
    fuzz_require(store && atexit(close_store) == 0);
    return store;
}

static void check_as_observer(World *world, const char *bytes, size_t size) {
    static const Transport transport = {take_output, ignore_reading, take_output};
    uv_loop_t loop;
    fuzz_require(uv_loop_init(&loop) == 0);
    Server server = {.loop = &loop,
                     .world = world,
                     .store = store_to_search(),
                     .folder = folder,
                     .log.paid_until = UINT64_MAX, // silent
                     .settings = {.paused = true,
                                  .rate_hz = 2,
                                  .client_timeout_s = 10,
                                  .max_clients = 1,
                                  .max_request_rate = 1000000,
                                  .max_input_mib = 64,
                                  .max_output_mib = 64}};
    const uint64_t before = world_hash(world);
    fuzz_require(users_load(&server.tokens.users, folder, NULL));
    server_start(&server);
    Connection *connection = connection_create(&server, &transport, NULL, &(Peer){.v4.sin_family = AF_INET});
    connection_admit(connection);
    const size_t piece = size % 23 + 1;
    for (size_t at = 0; at < size; at += piece) {
        requests_receive(connection, bytes + at, piece < size - at ? piece : size - at);
        while (connections_work(&server, UINT64_MAX) || scheduler_work(&server, SLICE) ||
               fanout_work(&server, UINT64_MAX))
            continue;
    }
    server_stop(&server);
    server_close(&server);
    connection_gone(connection);
    fuzz_require(server.connections.input_bytes == 0 && server.connections.backlogs.bytes == 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    fuzz_require(uv_loop_close(&loop) == 0);
    server_free(&server);
    world->on_phase = NULL;
    fuzz_require(world_hash_afresh(world) == before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    World *world = load_world();
    for (size_t at = 0, length; at < size && (length = check_scanner(bytes + at, size - at)); at += length)
        check_as_admin(world, bytes + at, length);
    game_tick(world);
    check_as_observer(world, bytes, size);
    world_destroy(world);
    return 0;
}
