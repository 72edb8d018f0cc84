// The atmosd client library: calls to a server, and a replica of its world that checks every frame.
//
// A client lives on a libuv loop of yours, and any number may share one. Use it from that loop's thread.
// Ignore SIGPIPE, as with any program on libuv. Whatever a callback is given is good until it returns.
#ifndef ATMOS_H
#define ATMOS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ATMOS_API __attribute__((visibility("default")))

struct uv_loop_s;
typedef struct AtmosClient AtmosClient;
typedef struct AtmosReplica AtmosReplica;

typedef struct {
    char code[32]; // the server's word, such as "not_found"; "io" for a lost connection; "not_authority" for a clone
    char message[512];
} AtmosError;

typedef struct {
    int32_t x, y, z;
} AtmosCoord;

// Arguments and results.

typedef enum { ATMOS_NIL, ATMOS_BOOL, ATMOS_NUMBER, ATMOS_STRING, ATMOS_LIST, ATMOS_MAP } AtmosKind;

typedef struct AtmosValue {
    AtmosKind kind;
    uint32_t count; // a list's items or a map's pairs
    union {
        bool truth;
        double number;
        const char *string;
        const struct AtmosValue *items; // a map alternates key and value
    };
} AtmosValue;

ATMOS_API AtmosValue atmos_number(double number);
ATMOS_API AtmosValue atmos_string(const char *string);                            // borrows it
ATMOS_API const AtmosValue *atmos_member(const AtmosValue *map, const char *key); // NULL if absent, or `map` is NULL

// The replica.

typedef struct {
    bool is_snapshot, paused;
    uint64_t seq, tick;
    uint64_t time_us; // when the server reached this state, since 1970 by its clock: now minus this is the delay
    uint64_t bytes;   // on the wire, all parts together
    uint32_t hash;
    double rate_hz;
    // Another after a rewind, after --fresh and with another world, and the same after a plain restart. When it
    // changes, what you have gathered from earlier frames is not this world's past.
    uint64_t stream;
} AtmosFrame;

typedef struct {
    const char *name; // such as "Pressure"
    double value;
    uint64_t seq; // of the frame that last set it
} AtmosField;

// A room, network, rocket or thing.
typedef struct {
    const char *name;
    const char *kind, *type; // such as "thing" and "door"; empty without the index, and `type` for all but things
    const AtmosField *fields;
    uint32_t field_count;
    bool gone; // the last delta removed it
} AtmosEntry;

enum { ATMOS_SPECIES_COUNT = 28 };

typedef struct {
    double pressure_kpa, temperature_k, liquid_l;
    double shares[ATMOS_SPECIES_COUNT]; // of all moles
} AtmosSample;

ATMOS_API const char *atmos_species_name(unsigned species); // NULL past the last

typedef struct {
    void *context;
    void (*on_frame)(void *context, const AtmosFrame *frame);             // a whole frame, applied, whose hash matched
    void (*on_notice)(void *context, const char *code, const char *text); // not for the clearing of an alarm
} AtmosListener;

// A client makes its own replica. One made here is fed by hand, as from a recording. `listener` may be NULL.
ATMOS_API AtmosReplica *atmos_replica_create(const AtmosListener *listener);
ATMOS_API void atmos_replica_destroy(AtmosReplica *replica);

// Applies whole messages, and skips those that are not frames. Any bytes are safe to give. After an error
// ("bad_frame", "bad_base" or "bad_hash") the replica is empty, and takes no delta before a snapshot.
ATMOS_API bool atmos_replica_apply(AtmosReplica *replica, const void *bytes, size_t size, AtmosError *error);

ATMOS_API const AtmosFrame *atmos_replica_frame(const AtmosReplica *replica); // the last; NULL without a whole one
ATMOS_API uint32_t atmos_replica_hash(const AtmosReplica *replica);           // worked out from what it holds

// News of the world: a one-off, or an alarm that was raised or cleared.
typedef struct {
    uint64_t id, tick;
    const char *code, *target, *text;
    const char *state; // "raised" or "cleared"; NULL for a one-off
    uint64_t alarm;    // with a state: the id of the notice that raised the alarm
} AtmosNotice;

// The notices of the last frame, good until the next. Start `cursor` at 0; NULL ends the walk.
ATMOS_API const AtmosNotice *atmos_replica_next_notice(const AtmosReplica *replica, uint32_t *cursor);

// Entries are good until the next frame. Start `cursor` at 0; NULL ends the walk.
ATMOS_API const AtmosEntry *atmos_replica_next(const AtmosReplica *replica, uint32_t *cursor);
ATMOS_API const AtmosEntry *atmos_replica_next_changed(const AtmosReplica *replica, uint32_t *cursor);
ATMOS_API const AtmosEntry *atmos_replica_find(const AtmosReplica *replica, const char *name);
ATMOS_API bool atmos_replica_get(const AtmosReplica *replica, const char *name, const char *field, double *value);

// A cell as it was published. False if it has no atmosphere of its own, or is outside the region.
ATMOS_API bool atmos_replica_cell(const AtmosReplica *replica, AtmosCoord at, AtmosSample *sample);

typedef struct {
    bool burning;
    double ice_moles; // rounded up to a whole mole
} AtmosMarks;

// A cell's fire and ice; neither for one outside the region. Ice can lie where there is no atmosphere.
ATMOS_API AtmosMarks atmos_replica_marks(const AtmosReplica *replica, AtmosCoord at);

// The simulation's own functions, run on the replica's world in the client role. Sampling gives the planet where
// there is no cell. Cloning always fails. A tick advances only the counter, which it returns.
ATMOS_API void atmos_sample_global_atmosphere(AtmosReplica *replica, AtmosCoord at, AtmosSample *sample);
ATMOS_API bool atmos_clone_global_atmosphere(AtmosReplica *replica, AtmosCoord at, AtmosError *error);
ATMOS_API bool atmos_run_simulation(AtmosReplica *replica);
ATMOS_API uint64_t atmos_game_tick(AtmosReplica *replica);

// The client.

typedef struct {
    const char *address; // HOST:PORT, or [IPV6]:PORT
    const char *token;   // sent first on every connection; may be NULL
    // In place of those two: the state folder of a server on this machine. Its address and admin token are read
    // afresh for every connection, and the token goes only to the running server that owns the folder.
    const char *state_folder;
    bool no_reconnect;
    AtmosListener listener; // its context goes to these two as well
    void (*on_connect)(void *context);
    // An attempt failed, the connection was lost, or a frame was wrong. With `retrying` the client tries again by
    // itself. It gives up when the server refuses its token or its subscription, or kicks its user.
    void (*on_disconnect)(void *context, const AtmosError *why, bool retrying);
} AtmosOptions;

typedef struct {
    bool cells, index, has_region; // `cells` implies `index`
    AtmosCoord from, to;
    uint32_t every; // 0 means 1
} AtmosSubscription;

typedef struct {
    uint64_t bytes_received, frames, snapshots; // frames include snapshots
    uint64_t hash_mismatches, bad_frames;       // bad: malformed, or not following the frame before
    uint64_t connections;
} AtmosCounts;

// Starts to connect, and copies the options. NULL if the address is malformed.
ATMOS_API AtmosClient *atmos_connect(struct uv_loop_s *loop, const AtmosOptions *options, AtmosError *error);

// May be called from any callback; none follows. The memory is released as the loop runs on.
ATMOS_API void atmos_close(AtmosClient *client);

// One of `result` and `error` is NULL.
typedef void AtmosReply(void *context, const AtmosValue *result, const AtmosError *error);

// Calls are pipelined, and answered in order. One made while there is no connection waits for the next attempt.
// When that fails or the connection is lost it gets the error "io", and is never sent again. `reply` may be NULL.
ATMOS_API void atmos_call(AtmosClient *client, const char *method, const AtmosValue *arguments, uint32_t count,
                          AtmosReply *reply, void *context);

// The same, with the arguments as a JSON list. False, with no reply to come, if they are not one.
ATMOS_API bool atmos_call_json(AtmosClient *client, const char *method, const char *arguments, AtmosReply *reply,
                               void *context);

// For a command that must happen exactly once. It goes with a random key, and if the connection is lost it is sent
// again on the next, for up to five minutes. Only after that, or if the client gives up, does it get the error "io"
// here.
ATMOS_API void atmos_call_once(AtmosClient *client, const char *command, const AtmosValue *arguments, uint32_t count,
                               AtmosReply *reply, void *context);

// Loads a script, by atmos_call_once. Unless `replaces` is NULL, it gets "conflict" if the housing holds another.
ATMOS_API void atmos_program(AtmosClient *client, const char *housing, const char *source, const char *replaces,
                             AtmosReply *reply, void *context);

// The result is {error, warnings}. Nothing is loaded.
ATMOS_API void atmos_check_script(AtmosClient *client, const char *source, AtmosReply *reply, void *context);

// What other people do. Either function may be NULL. Names and texts are users' own, so escape them before showing
// them.
typedef struct {
    void *context;
    void (*on_announcement)(void *context, const char *user, const char *text);
    // Each accepted command, as `history` lists it, while the client subscribes. `missed` counts those just before it
    // that the server left out, as the client was too far behind.
    void (*on_command)(void *context, const AtmosValue *command, uint64_t missed);
} AtmosPeopleListener;

// Call it before atmos_subscribe, which asks for commands only if there is an `on_command`.
ATMOS_API void atmos_listen_to_people(AtmosClient *client, const AtmosPeopleListener *listener);

// Replaces any earlier subscription, and is renewed on every connection. NULL unsubscribes.
ATMOS_API void atmos_subscribe(AtmosClient *client, const AtmosSubscription *subscription);

ATMOS_API void atmos_set_reading(AtmosClient *client, bool reading); // false leaves what arrives in the socket
ATMOS_API AtmosReplica *atmos_replica(AtmosClient *client);
ATMOS_API AtmosCounts atmos_counts(const AtmosClient *client);

#ifdef __cplusplus
}
#endif
#endif
