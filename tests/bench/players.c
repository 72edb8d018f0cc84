// Players who command a world that a crowd is watching. Command N is sent by player N % PLAYERS, and writes N to the
// Setting of that player's own housing, so each delta shows which commands have reached its observer.
#include "client/atmos.h"
#include "proto/rpc.h"
#include "tests/bench/bench.h"
#include "tests/bench/readers.h"

#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

enum { PLAYERS = 30, COMMANDS_A_SECOND = 10 * PLAYERS, COMMANDS = 3 * COMMANDS_A_SECOND, FLOOR_RATE_HZ = 5 };

typedef struct {
    uv_loop_t loop;
    char address[32];
    AtmosClient *players[PLAYERS];
    int player_count, unanswered;
    Readers readers;
    int heard[CROWD][PLAYERS];       // how many of each player's commands each observer has seen
    int reached[COMMANDS], finished; // observers that each has reached, and those that have reached all
    double sent_s[COMMANDS], delays_ms[COMMANDS];
    uint64_t frames;
} Party;

static void on_answer(void *context, __attribute__((unused)) const AtmosValue *result, const AtmosError *error) {
    Party *party = context;
    insist(!error, NULL, error ? error->message : "");
    party->unanswered--;
}

static void on_token(void *context, const AtmosValue *token, const AtmosError *error) {
    Party *party = context;
    on_answer(party, token, error);
    const AtmosOptions options = {.address = party->address, .token = token->string};
    party->players[party->player_count] = atmos_connect(&party->loop, &options, NULL);
    atmos_call(party->players[party->player_count], "status", NULL, 0, on_answer, party);
    party->unanswered++;
    party->player_count++;
}

static void invite_players(Party *party, const Child *child) {
    snprintf(party->address, sizeof party->address, "127.0.0.1:%u", child->port);
    atmosd_metric(child, "atmosd_tick"); // once it answers, its folder has the address and the token
    AtmosClient *admin = atmos_connect(&party->loop, &(AtmosOptions){.state_folder = child->folder}, NULL);
    for (int i = 0; i < PLAYERS; i++) {
        char text[128];
        snprintf(text, sizeof text, "[{\"name\": \"_%d\", \"type\": \"ic_housing\", \"at\": [%d, 0, 100]}]", i, i);
        atmos_call_json(admin, "spawn", text, on_answer, party);
        snprintf(text, sizeof text, "[\"player-%d\", \"player\"]", i);
        atmos_call_json(admin, "add_user", text, on_token, party);
        party->unanswered += 2;
    }
    while (party->unanswered) uv_run(&party->loop, UV_RUN_ONCE);
    atmos_close(admin);
}

static void send_command(Party *party, int number) {
    char path[32];
    snprintf(path, sizeof path, "_%d.Setting", number % PLAYERS);
    const AtmosValue arguments[] = {atmos_string(path), atmos_number(number + 1)}; // never the 0 that it starts with
    party->sent_s[number] = wall_seconds();
    party->unanswered++;
    atmos_call_once(party->players[number % PLAYERS], "set", arguments, 2, on_answer, party);
}

static void note_heard(Party *party, int observer, int latest) {
    const int player = latest % PLAYERS;
    int *heard = &party->heard[observer][player];
    for (int number = *heard * PLAYERS + player; number <= latest; number += PLAYERS) {
        ++*heard;
        party->reached[number]++;
        if (party->reached[number] < CROWD) continue;
        party->delays_ms[number] = 1e3 * (wall_seconds() - party->sent_s[number]);
        party->finished++;
    }
}

static void read_delta(Party *party, int observer, const msgpack_object *message) {
    const msgpack_object_map state = object_member(message->via.array.ptr[2].via.array.ptr, "state")->via.map;
    party->frames++;
    for (const msgpack_object_kv *entry = state.ptr; entry < state.ptr + state.size; entry++) {
        const msgpack_object *setting = entry->key.via.str.ptr[0] == '_' ? object_member(&entry->val, "Setting") : NULL;
        if (setting) note_heard(party, observer, (int)setting->via.u64 - 1);
    }
}

static void read_observer(Party *party, int observer, msgpack_zone *zone) {
    static char bytes[1 << 18];
    const ssize_t size = read(party->readers.sockets[observer], bytes, sizeof bytes);
    insist(size > 0, NULL, "keeping every observer connected");
    party->readers.bytes += (uint64_t)size;
    for (size_t used = 0; used < (size_t)size;) {
        msgpack_object message;
        insist(msgpack_unpack(bytes, (size_t)size, &used, zone, &message) > 0, NULL, "reading whole deltas");
        read_delta(party, observer, &message);
        msgpack_zone_clear(zone);
    }
}

static void play(Party *party) {
    Readers *readers = &party->readers;
    for (int i = 0; i < CROWD; i++)
        epoll_ctl(readers->epoll, EPOLL_CTL_MOD, readers->sockets[i], &(struct epoll_event){EPOLLIN, {.fd = i}});
    msgpack_zone *zone = msgpack_zone_new(1 << 16);
    const double began = wall_seconds();
    for (int sent = 0; party->finished < COMMANDS || party->unanswered;) {
        insist(wall_seconds() < began + 60, NULL, "reaching every observer");
        for (; sent < COMMANDS && sent < (wall_seconds() - began) * COMMANDS_A_SECOND; sent++)
            send_command(party, sent);
        uv_run(&party->loop, UV_RUN_NOWAIT);
        struct epoll_event ready[128];
        const int count = epoll_wait(readers->epoll, ready, COUNT_OF(ready), 1);
        for (int i = 0; i < count; i++) read_observer(party, ready[i].data.fd, zone);
    }
    msgpack_zone_free(zone);
}

// These are waits, so they are in wall time, and want a quiet machine with two cores.
void bench_players(void) {
    static Party party;
    double delay_ms[SAMPLES], pass_ms[SAMPLES], our_pass_ms[SAMPLES], late_ms[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        memset(&party, 0, sizeof party);
        uv_loop_init(&party.loop);
        const Child child = atmosd_start(2);
        invite_players(&party, &child);
        observers_add(&party.readers, CROWD, &child, false);
        while (atmosd_metric(&child, "atmosd_snapshots_total") < CROWD) uv_sleep(5);
        readers_settle(&party.readers, 1);
        const double cpu_before = child_cpu_seconds(&child);
        play(&party);
        our_pass_ms[i] = 1e3 * (child_cpu_seconds(&child) - cpu_before) / (double)party.frames * CROWD;
        late_ms[i] = 1e3 * atmosd_metric(&child, "atmosd_tick_lateness_max_seconds");
        median(party.delays_ms, COMMANDS); // sorts them
        delay_ms[i] = party.delays_ms[COMMANDS * 99 / 100];
        const int frame_bytes = (int)(party.readers.bytes / party.frames);
        for (int player = 0; player < PLAYERS; player++) atmos_close(party.players[player]);
        uv_run(&party.loop, UV_RUN_DEFAULT);
        uv_loop_close(&party.loop);
        readers_close(&party.readers);
        child_stop(&child);
        pass_ms[i] = floor_us(&party.readers, CROWD, FLOOR_RATE_HZ, frame_bytes) * CROWD / 1e3;
    }
    report((Result){"30 players at 10 commands a second: from a command to the last of 10,000 observers, p99", "ms",
                    median(delay_ms, SAMPLES), "one pass of bare writes", median(pass_ms, SAMPLES), 2.5});
    report((Result){"The server's CPU time meanwhile, for each pass over them all", "ms", median(our_pass_ms, SAMPLES),
                    "one pass of bare writes", median(pass_ms, SAMPLES), 0});
    report((Result){"The latest tick meanwhile, at 2 Hz", "ms", median(late_ms, SAMPLES), .most = 10});
}
