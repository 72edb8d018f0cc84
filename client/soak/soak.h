// One soak: a server, the observers that must keep matching it, and all that is done to it meanwhile.
// Everything runs on one libuv loop, and a repeating timer, the beat, moves it from phase to phase.
#pragma once

#include "client/atmos.h"
#include "client/soak/child.h"
#include "client/soak/measures.h"
#include "common/base/random.h"

#include <uv.h>

enum {
    BEAT_MS = 10,
    MOST_PLAYERS = 500,
    PATIENCE_S = 60, // how long anything that must happen may take; a guard against hangs, not a measure of speed
};

typedef struct {
    const char *world;               // NULL for the demo
    const char *server, *token_file; // NULL unless it only observes
    const char *listen;              // NULL unless outside clients are let in
    uint32_t observers, players;
    double seconds, rate_hz;
    uint64_t seed;
    bool chaos;
} Plan;

// Each is a key of the report.
#define SOAK_COUNTS(X)                                                                                                 \
    X(frames)                                                                                                          \
    X(snapshots)                                                                                                       \
    X(ticks_skipped)                                                                                                   \
    X(bytes)                                                                                                           \
    X(hash_mismatches)                                                                                                 \
    X(bad_frames)                                                                                                      \
    X(clone_calls)                                                                                                     \
    X(clone_refused)                                                                                                   \
    X(commands)                                                                                                        \
    X(commands_refused)                                                                                                \
    X(keyed_commands)                                                                                                  \
    X(keyed_applied_once)                                                                                              \
    X(forbidden)                                                                                                       \
    X(rewinds)                                                                                                         \
    X(kills)                                                                                                           \
    X(overruns)                                                                                                        \
    X(resyncs)

typedef struct {
#define X(name) uint64_t name;
    SOAK_COUNTS(X)
#undef X
} Counts;

typedef enum {
    PHASE_SURVEYING, // one observer learns where the world's cells are
    PHASE_RUNNING,
    PHASE_CATCHING_UP, // every observer must reach the server's last tick
    PHASE_OVER,
} SoakPhase;

typedef struct Soak {
    Plan plan;
    uv_loop_t loop;
    SoakPhase phase;
    double ran_s;       // in PHASE_RUNNING
    char failure[1024]; // the first; empty while all is well

    Child child;             // unused with plan.server
    uint64_t last_kill_us;   // on the clock of AtmosFrame.time_us
    uint64_t last_rewind_us; // the same, of the last reply to one
    uint64_t rewinds_sent;
    const char *address;
    char token[TOKEN_BYTES]; // the child's admin token, or the observer token of plan.server
    AtmosClient *control;    // asks for the status, and sends the commands

    LIST(AtmosCoord) cells; // a few cells from each block that held gas at the start; never empty after the survey
    struct Observers *observers;
    struct Commands *commands; // NULL with plan.server
    struct Players *players;   // the same
    struct Guests *guests;     // NULL without plan.listen
    struct Chaos *chaos;       // NULL without plan.chaos

    Counts counts;
    double ledger_error; // the worst seen
    Delays delays;
    Memory memory;
} Soak;

// Runs to the end. False if it could not start, with the cause in `error`; else see `failure`.
bool soak_run(Soak *soak, Error *error);
void soak_free(Soak *soak);

// Keeps the first failure. The soak ends at the next beat.
__attribute__((format(printf, 2, 3))) void soak_fail(Soak *soak, const char *format, ...);

// A generator for the `index`th choice of one kind, so that no choice depends on the timing of those before it.
typedef enum { CHOICE_OBSERVER, CHOICE_COMMAND, CHOICE_CHAOS, CHOICE_REWIND, CHOICE_PLAYER, CHOICE_GUEST } ChoiceKind;
static inline Random soak_random(const Soak *soak, ChoiceKind kind, uint64_t index) {
    return (Random){scramble(scramble(soak->plan.seed) + (index << 3 | kind))};
}

static inline AtmosCoord soak_cell(const Soak *soak, Random *random) {
    return soak->cells.items[random_below(random, soak->cells.count)];
}

#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])
