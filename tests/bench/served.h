// A generated world file, the real server on it, and a client of the library that waits for each answer.
#pragma once

#include "client/atmos.h"
#include "tests/bench/child.h"

#include <uv.h>

typedef enum {
    WORLD_DEMO,
    WORLD_ROOMS,  // `size` four-gas cells in rooms of 1,000, which an injection at each tick keeps awake
    WORLD_CELLS,  // the same, and every cell has its own entry and its own gas
    WORLD_HALL,   // the same in one room, whose side is `size`
    WORLD_THINGS, // `size` things in 1,000 small rooms that are awake
    WORLD_CHIPS,  // `size` chips, each of which writes its housing's Setting at every tick
} WorldShape;

typedef struct {
    AtmosClient *client;
    uint64_t unanswered, frame_tick;
    bool has_frame;
} Caller;

typedef struct {
    char folder[32]; // holds world.yaml, and the state
    uv_loop_t loop;
    Child child;
    Caller admin;
} Served;

// Every world but the demo has a room named r0.
void served_create(Served *served, WorldShape shape, int size);
void served_destroy(Served *served);

// Starts it paused, with all else as by default, and returns once it has answered. It recovers any stored state.
void served_start(Served *served);
void served_kill(Served *served);
void served_forget_state(Served *served);

// The CPU time of a shell command, which runs in the world's folder and finds our programs by name.
double served_run(const Served *served, const char *command);

void served_unpack_save(const Served *served, const char *path); // as save.xml, in the world's folder

// `arguments` is a JSON list. Any error ends the benchmark.
void served_call(Served *served, const char *method, const char *arguments);
void served_pipeline(Served *served, int count, const char *method, const char *arguments);

void caller_join(Served *served, Caller *observer, const AtmosSubscription *subscription); // does not wait
void caller_await_tick(Served *served, const Caller *observer, uint64_t tick);
void caller_leave(Caller *observer);
