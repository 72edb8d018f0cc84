#include "tests/bench/served.h"

#include "common/base/random.h"
#include "common/base/text.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define GAS "{moles: {oxygen: %u, nitrogen: %u, carbon_dioxide: %u, pollutant: %u}, temperature: %u}"

typedef struct {
    int x, y, z;
} Corner;

static Corner corner_of(int room, int side) {
    return (Corner){room % 10 * side, room / 100 * side, room / 10 % 10 * side};
}

static void write_rooms(FILE *file, int rooms, int side) {
    fputs("rooms:\n", file);
    for (int i = 0; i < rooms; i++) {
        const Corner at = corner_of(i, side);
        fprintf(file, "- {name: r%d, from: [%d, %d, %d], to: [%d, %d, %d], gas: " GAS "}\n", i, at.x, at.y, at.z,
                at.x + side - 1, at.y + side - 1, at.z + side - 1, 70U, 200U, 30U, 20U, 293U);
    }
    fputs("events:\n", file);
    for (int i = 0; i < rooms; i++) {
        const Corner at = corner_of(i, side);
        fprintf(file, "- {every: 1, inject: [cell/%d/%d/%d, " GAS "]}\n", at.x + side / 2, at.y + side / 2,
                at.z + side / 2, 90U, 10U, 50U, 5U, 350U);
    }
}

static void write_cells(FILE *file, int count) {
    Random random = {1};
    fputs("cells:\n", file);
    for (int i = 0; i < count; i++) {
        const Corner at = corner_of(i / 1000, 10);
        uint32_t drawn[5];
        for (size_t n = 0; n < COUNT_OF(drawn); n++) drawn[n] = 20 + random_below(&random, 80);
        fprintf(file, "- {at: [%d, %d, %d], gas: " GAS "}\n", at.x + i / 100 % 10, at.y + i / 10 % 10, at.z + i % 10,
                drawn[0], drawn[1], drawn[2], drawn[3], 240 + drawn[4]);
    }
}

static void write_things(FILE *file, int count, bool chips) {
    static const char *const others[] = {"light", "gas_sensor", "lever", "memory", "door, face: +x"};
    static const char chip[] = "ic_housing, source: \"add r0 r0 1\\ns db Setting r0\\nyield\\nj 0\"";
    fputs("things:\n", file);
    for (int i = 0; i < count; i++) {
        const Corner at = corner_of(i % 1000, 5);
        const int nth = i / 1000;
        fprintf(file, "- {name: t%d, at: [%d, %d, %d], type: %s}\n", i, at.x + nth / 25, at.y + nth / 5 % 5,
                at.z + nth % 5, chips ? chip : others[nth % 5]);
    }
}

void served_create(Served *served, WorldShape shape, int size) {
    *served = (Served){.folder = "/tmp/atmos-bench-XXXXXX"};
    insist(mkdtemp(served->folder) && !uv_loop_init(&served->loop), NULL, "making a folder");
    if (shape == WORLD_DEMO) {
        served_run(served, "cp '" ATMOS_SOURCE_DIR "/deploy/worlds/demo.yaml' world.yaml");
        return;
    }
    char path[64];
    snprintf(path, sizeof path, "%s/world.yaml", served->folder);
    FILE *file = fopen(path, "we");
    insist(file, NULL, path);
    if (shape == WORLD_ROOMS || shape == WORLD_CELLS) write_rooms(file, size / 1000, 10);
    if (shape == WORLD_CELLS) write_cells(file, size);
    if (shape == WORLD_HALL) write_rooms(file, 1, size);
    if (shape == WORLD_THINGS || shape == WORLD_CHIPS) {
        write_rooms(file, 1000, 5);
        write_things(file, size, shape == WORLD_CHIPS);
    }
    insist(file && !fclose(file), NULL, path);
}

void served_destroy(Served *served) {
    uv_run(&served->loop, UV_RUN_DEFAULT);
    uv_loop_close(&served->loop);
    remove_folder(served->folder);
}

double served_run(const Served *served, const char *command) {
    const pid_t pid = fork();
    if (!pid) {
        if (!chdir(served->folder))
            execlp("sh", "sh", "-c", "PATH=$0:$PATH; eval \"exec $1\" >/dev/null", ATMOS_BIN_DIR, command, NULL);
        _exit(127);
    }
    int status = 1;
    struct rusage used = {0};
    insist(wait4(pid, &status, 0, &used) == pid && !status, NULL, command);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static void on_disconnect(__attribute__((unused)) void *context, const AtmosError *why,
                          __attribute__((unused)) bool retrying) {
    insist(false, NULL, why->message);
}

static void on_frame(void *caller, const AtmosFrame *frame) {
    ((Caller *)caller)->has_frame = true;
    ((Caller *)caller)->frame_tick = frame->tick;
}

static void on_reply(void *caller, __attribute__((unused)) const AtmosValue *result, const AtmosError *error) {
    if (error) insist(false, NULL, error->message);
    ((Caller *)caller)->unanswered--;
}

static void connect_caller(Served *served, Caller *caller, const char *state_folder) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", served->child.port);
    const AtmosOptions options = {.address = state_folder ? NULL : address,
                                  .state_folder = state_folder,
                                  .listener = {.context = caller, .on_frame = on_frame},
                                  .on_disconnect = on_disconnect};
    *caller = (Caller){.client = atmos_connect(&served->loop, &options, NULL)};
    insist(caller->client, NULL, "connecting");
}

void served_start(Served *served) {
    Text text = {0};
    text_printf(&text,
                "exec '" ATMOS_BIN_DIR "/atmosd' serve %s/world.yaml --state %s/state --paused "
                "--listen 127.0.0.1:$1 --http 127.0.0.1:$2 2>log",
                served->folder, served->folder);
    served->child = child_start(text.items);
    // The port opens before the folder has the address and the token, so a stranger asks first.
    connect_caller(served, &served->admin, NULL);
    served_call(served, "hello", "[]");
    caller_leave(&served->admin);
    text.count = 0;
    text_printf(&text, "%s/state", served->folder);
    connect_caller(served, &served->admin, text.items);
    served_call(served, "hello", "[]");
    list_free(&text);
}

void served_kill(Served *served) {
    caller_leave(&served->admin);
    child_stop(&served->child);
}

void served_forget_state(Served *served) { served_run(served, "rm -r state"); }

void served_pipeline(Served *served, int count, const char *method, const char *arguments) {
    Caller *admin = &served->admin;
    admin->unanswered = (uint64_t)count;
    for (int i = 0; i < count; i++)
        insist(atmos_call_json(admin->client, method, arguments, on_reply, admin), NULL, arguments);
    while (admin->unanswered) uv_run(&served->loop, UV_RUN_ONCE);
}

void served_call(Served *served, const char *method, const char *arguments) {
    served_pipeline(served, 1, method, arguments);
}

void caller_join(Served *served, Caller *observer, const AtmosSubscription *subscription) {
    connect_caller(served, observer, NULL);
    atmos_subscribe(observer->client, subscription);
}

void caller_await_tick(Served *served, const Caller *observer, uint64_t tick) {
    while (!observer->has_frame || observer->frame_tick < tick) uv_run(&served->loop, UV_RUN_ONCE);
}

void caller_leave(Caller *observer) { atmos_close(observer->client); }

void served_unpack_save(const Served *served, const char *path) {
    insist(setenv("SAVE", path, 1) == 0, NULL, path);
    served_run(served, "sh -c 'gzip -dcf \"$SAVE\" >save.xml'");
}
