#include "client/soak/observers.h"

#include "client/lib/replica.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_TAKING_ALL_CELLS = 16,
    CELLS_SURVEYED_PER_BLOCK = 4,
    FRAMES_PER_CLONE = 32, // a clone brings the replica's World up to date, which would add to every delay
};

typedef struct {
    Soak *soak;
    AtmosClient *client;
    AtmosCoord home; // a cell of its block
    uint64_t frames, tick;
    uint64_t stream, stream_changes;
    uint64_t time_us; // of its last frame; 0 if it has had none on this connection
} Observer;

struct Observers {
    uint32_t joined;
    Observer each[];
};

static uint32_t number_of(const Observer *observer) { return (uint32_t)(observer - observer->soak->observers->each); }

static bool follows_present_server(const Observer *observer) {
    return observer->time_us > observer->soak->last_kill_us;
}

static void survey(Soak *soak, AtmosReplica *replica) {
    const Grid *grid = &replica_world(replica)->grid;
    for (uint32_t i = 0; i < grid->blocks.count; i++) {
        const Block *block = grid->blocks.items[i];
        const unsigned stride = 1 + (unsigned)__builtin_popcountll(block->present) / CELLS_SURVEYED_PER_BLOCK;
        unsigned seen = 0;
        FOR_EACH_BIT (slot, block->present) {
            const Coord at = block_coord(block, slot);
            if (seen % stride == 0) list_push(&soak->cells, (AtmosCoord){at.x, at.y, at.z});
            seen++;
        }
    }
    if (!soak->cells.count) list_push(&soak->cells, (AtmosCoord){0, 0, 0});
}

static void try_to_clone(Observer *observer, AtmosCoord at) {
    Soak *soak = observer->soak;
    AtmosError error = {0};
    soak->counts.clone_calls++;
    if (!atmos_clone_global_atmosphere(atmos_replica(observer->client), at, &error) &&
        strcmp(error.code, error_code_word(ERROR_NOT_AUTHORITY)) == 0)
        soak->counts.clone_refused++;
    else
        soak_fail(soak, "observer %u was not refused CloneGlobalAtmosphere(%d, %d, %d)", number_of(observer), at.x,
                  at.y, at.z);
}

static void on_frame(void *context, const AtmosFrame *frame) {
    Observer *observer = context;
    Soak *soak = observer->soak;
    AtmosReplica *replica = atmos_replica(observer->client);
    if (!soak->cells.count) survey(soak, replica);

    const uint64_t now_us = wall_clock_us();
    if (!frame->is_snapshot) delays_add(&soak->delays, now_us > frame->time_us ? now_us - frame->time_us : 0);
    soak->counts.frames++;
    soak->counts.snapshots += frame->is_snapshot;
    soak->counts.bytes += frame->bytes;
    const bool is_rewound = observer->frames && frame->stream != observer->stream;
    observer->stream_changes += is_rewound;
    observer->stream = frame->stream;
    if (observer->time_us && frame->tick < observer->tick && !is_rewound)
        soak_fail(soak, "observer %u went back from tick %" PRIu64 " to %" PRIu64, number_of(observer), observer->tick,
                  frame->tick);
    if (!frame->is_snapshot && frame->tick > observer->tick)
        soak->counts.ticks_skipped += frame->tick - observer->tick - 1;
    observer->tick = frame->tick;
    observer->time_us = frame->time_us;

    observer->frames++;
    if ((observer->frames + number_of(observer)) % FRAMES_PER_CLONE != 0 && !frame->is_snapshot) return;
    // A cell that held gas at the start, and one far overhead that has none.
    try_to_clone(observer, observer->home);
    try_to_clone(observer, (AtmosCoord){observer->home.x, MAX_COORDINATE, observer->home.z});
}

bool note_replica_error(Soak *soak, const char *who, const AtmosError *error) {
    if (strcmp(error->code, "bad_hash") == 0)
        soak->counts.hash_mismatches++;
    else if (strcmp(error->code, "bad_frame") == 0 || strcmp(error->code, "bad_base") == 0)
        soak->counts.bad_frames++;
    else
        return false;
    soak_fail(soak, "%s got a wrong frame: %s", who, error->message);
    return true;
}

static void on_disconnect(void *context, const AtmosError *why, bool retrying) {
    Observer *observer = context;
    Soak *soak = observer->soak;
    char who[32];
    snprintf(who, sizeof who, "observer %u", number_of(observer));
    const bool is_due_to_a_kill = retrying && soak->counts.kills && !follows_present_server(observer);
    if (!note_replica_error(soak, who, why) && !is_due_to_a_kill)
        soak_fail(soak, "%s %s: %s", who, observer->frames ? "lost its connection" : "could not join", why->message);
    observer->time_us = 0;
}

static void join(Soak *soak, AtmosCoord home, bool takes_all_cells) {
    Observer *observer = &soak->observers->each[soak->observers->joined];
    soak->observers->joined++;
    *observer = (Observer){.soak = soak, .home = home};
    const AtmosOptions options = {.address = soak->address,
                                  .token = soak->plan.token_file ? soak->token : NULL,
                                  .listener = {.context = observer, .on_frame = on_frame},
                                  .on_disconnect = on_disconnect};
    observer->client = atmos_connect(&soak->loop, &options, NULL); // the address was checked at the start
    atmos_subscribe(observer->client,
                    &(AtmosSubscription){.cells = true, .has_region = !takes_all_cells, .from = home, .to = home});
}

void observers_survey(Soak *soak) {
    soak->observers = allocate_zeroed(1, sizeof *soak->observers + soak->plan.observers * sizeof(Observer));
    join(soak, (AtmosCoord){0, 0, 0}, true);
}

void observers_join(Soak *soak) {
    for (uint32_t i = 1; i < soak->plan.observers; i++) {
        Random random = soak_random(soak, CHOICE_OBSERVER, i);
        // One in four, so that a small soak has both kinds.
        join(soak, soak_cell(soak, &random), i % 4 == 0 && i / 4 < MOST_TAKING_ALL_CELLS);
    }
}

const AtmosReplica *observers_whole_world(const Soak *soak) {
    const Observer *first = &soak->observers->each[0];
    const AtmosReplica *replica = atmos_replica(first->client);
    return follows_present_server(first) && atmos_replica_frame(replica) ? replica : NULL;
}

uint32_t observers_behind(const Soak *soak, uint64_t tick) {
    uint32_t behind = 0;
    for (uint32_t i = 0; i < soak->observers->joined; i++) {
        const Observer *observer = &soak->observers->each[i];
        behind +=
            !follows_present_server(observer) || observer->time_us < soak->last_rewind_us || observer->tick < tick;
    }
    return behind;
}

void observers_check_streams(Soak *soak) {
    const Observer *all = soak->observers->each;
    for (uint32_t i = 0; i < soak->observers->joined; i++) {
        if (all[i].stream != all[0].stream) soak_fail(soak, "observers 0 and %u follow different streams", i);
        if (all[i].stream_changes > soak->rewinds_sent)
            soak_fail(soak, "observer %u saw its stream change more often than the world was rewound", i);
    }
    if (soak->counts.rewinds && !all[0].stream_changes) soak_fail(soak, "no rewind changed the stream");
}

void observers_close(Soak *soak) {
    if (!soak->observers) return;
    for (uint32_t i = 0; i < soak->observers->joined; i++) atmos_close(soak->observers->each[i].client);
    free(soak->observers);
    soak->observers = NULL;
}
