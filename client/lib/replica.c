// A replica holds what the server published, in the packed form in which it came: entries (replica_entries.c) and
// blocks (replica_blocks.c). Each keeps a running hash, which every frame must match.
//
// One that holds cells also has a World in the client role, and runs game_tick on it for each frame that brings a new
// tick, as the game's client does. Only the run_simulation gate inside game_tick keeps it from simulating. Unpacking
// cells into that World is costly, so it is put off until someone reads them.
#include "client/lib/replica.h"

#include "client/lib/errors.h"
#include "client/lib/replica_blocks.h"
#include "client/lib/replica_entries.h"
#include "client/lib/replica_notices.h"
#include "common/build/create.h"
#include "common/tick/tick.h"
#include "common/values/values.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

_Static_assert((int)ATMOS_SPECIES_COUNT == (int)SPECIES_COUNT, "the public header must count the species");

struct AtmosReplica {
    AtmosListener listener;
    enum { REPLICA_EMPTY, REPLICA_IN_PARTS, REPLICA_FOLLOWING, REPLICA_INTERRUPTED } state;
    AtmosFrame frame;
    ReplicaEntries entries;
    ReplicaBlocks blocks;
    ReplicaNotices notices;
    World *world; // NULL until it holds a cell, or is asked for
    bool world_is_current;
};

// A frame's members, each NULL when it is absent.
enum { SEQ, BASE, TICK, MORE, TIME, HASH, STREAM, PAUSED, RATE, STATE, INDEX, BLOCKS, MARKS, NOTICES, MEMBER_COUNT };
typedef const msgpack_object *Members[MEMBER_COUNT];

AtmosReplica *atmos_replica_create(const AtmosListener *listener) {
    AtmosReplica *replica = allocate_zeroed(1, sizeof *replica);
    if (listener) replica->listener = *listener;
    return replica;
}

static void make_empty(AtmosReplica *replica) {
    replica_entries_free(&replica->entries);
    replica_blocks_free(&replica->blocks);
    replica_notices_free(&replica->notices);
    world_destroy(replica->world);
    *replica = (AtmosReplica){.listener = replica->listener};
}

void atmos_replica_destroy(AtmosReplica *replica) {
    if (replica) make_empty(replica);
    free(replica);
}

void replica_interrupt(AtmosReplica *replica) {
    if (replica->state == REPLICA_IN_PARTS) make_empty(replica);
    if (replica->state == REPLICA_FOLLOWING) replica->state = REPLICA_INTERRUPTED;
}

static bool sort_members(const msgpack_object *params, Members members) {
    static const char *const keys[MEMBER_COUNT] = {"seq",    "base", "tick",  "more",  "time",   "hash",  "stream",
                                                   "paused", "rate", "state", "index", "blocks", "marks", "notices"};
    if (params->type != MSGPACK_OBJECT_ARRAY || !params->via.array.size) return false;
    const msgpack_object *map = &params->via.array.ptr[0];
    if (map->type != MSGPACK_OBJECT_MAP) return false;
    // They come in the order of `keys`, so each search starts where the last one ended.
    for (uint32_t i = 0, key = 0; i < map->via.map.size; i++) {
        int tried = 0;
        for (; tried < MEMBER_COUNT && !object_is_text(&map->via.map.ptr[i].key, keys[key]); tried++)
            key = (key + 1) % MEMBER_COUNT;
        if (tried < MEMBER_COUNT) members[key] = &map->via.map.ptr[i].val;
    }
    return true;
}

static bool whole_of(const msgpack_object *object, uint64_t *whole) {
    if (!object || object->type != MSGPACK_OBJECT_POSITIVE_INTEGER) return false;
    *whole = object->via.u64;
    return true;
}

static bool is_true(const msgpack_object *object) {
    return object && object->type == MSGPACK_OBJECT_BOOLEAN && object->via.boolean;
}

static uint64_t stream_of(const msgpack_object *object, uint64_t unchanged) {
    char digits[17] = "";
    if (!object || object->type != MSGPACK_OBJECT_STR || object->via.str.size >= sizeof digits) return unchanged;
    memcpy(digits, object->via.str.ptr, object->via.str.size);
    return strtoull(digits, NULL, 16);
}

static bool apply_contents(AtmosReplica *replica, Members members) {
    const msgpack_object *blocks = members[BLOCKS];
    if (members[STATE] && !replica_apply_state(&replica->entries, members[STATE], replica->frame.seq)) return false;
    if (members[INDEX] && !replica_apply_index(&replica->entries, members[INDEX])) return false;
    const msgpack_object *marks = members[MARKS];
    if (marks && (marks->type != MSGPACK_OBJECT_BIN ||
                  !replica_apply_marks(&replica->blocks, (const uint8_t *)marks->via.bin.ptr, marks->via.bin.size)))
        return false;
    return !blocks ||
           (blocks->type == MSGPACK_OBJECT_BIN &&
            replica_apply_blocks(&replica->blocks, (const uint8_t *)blocks->via.bin.ptr, blocks->via.bin.size));
}

// This callback cannot tell a clearing from new trouble, so it hears of none.
static void announce_notices(const AtmosReplica *replica) {
    for (uint32_t i = 0; i < replica->notices.list.count; i++) {
        const AtmosNotice *notice = &replica->notices.list.items[i];
        if (notice->state && strcmp(notice->state, "cleared") == 0) continue;
        replica->listener.on_notice(replica->listener.context, notice->code, notice->text);
    }
}

const AtmosNotice *atmos_replica_next_notice(const AtmosReplica *replica, uint32_t *cursor) {
    return *cursor < replica->notices.list.count ? &replica->notices.list.items[(*cursor)++] : NULL;
}

static bool refuse(AtmosReplica *replica, AtmosError *error, const char *code, const char *message) {
    make_empty(replica);
    return report(error, code, message);
}

static World *client_world(AtmosReplica *replica) {
    if (!replica->world) {
        replica->world = world_create(ROLE_CLIENT, &(WorldSpec){0});
        replica->world->loading = false;
    }
    assert(replica->world->role == ROLE_CLIENT);
    return replica->world;
}

// A delta may span any number of ticks, of which only the last is run.
static void run_tick(AtmosReplica *replica, uint64_t tick) {
    World *world = client_world(replica);
    world->tick = tick - 1;
    game_tick(world);
}

static bool finish_frame(AtmosReplica *replica, Members members, AtmosError *error) {
    AtmosFrame *frame = &replica->frame;
    uint64_t hash = 0;
    if (!whole_of(members[HASH], &hash)) return refuse(replica, error, "bad_frame", "a frame has no hash");
    if (hash != atmos_replica_hash(replica)) {
        char message[128];
        snprintf(message, sizeof message, "at tick %" PRIu64 " the replica's hash is %08x, and the server's %08" PRIx64,
                 frame->tick, atmos_replica_hash(replica), hash);
        return refuse(replica, error, "bad_hash", message);
    }
    frame->hash = (uint32_t)hash;
    whole_of(members[TIME], &frame->time_us);
    frame->stream = stream_of(members[STREAM], frame->stream);
    if (members[PAUSED]) frame->paused = is_true(members[PAUSED]);
    if (members[RATE]) number_of_object(members[RATE], &frame->rate_hz);
    replica->state = REPLICA_FOLLOWING;
    replica_notices_read(&replica->notices, members[NOTICES]);
    if (replica->listener.on_notice) announce_notices(replica);
    if (replica->listener.on_frame) replica->listener.on_frame(replica->listener.context, frame);
    return true;
}

bool replica_apply_message(AtmosReplica *replica, const RpcMessage *message, size_t size, AtmosError *error) {
    const bool is_snapshot = object_is_text(&message->method, "snapshot");
    if (message->kind != RPC_NOTIFICATION || (!is_snapshot && !object_is_text(&message->method, "delta"))) return true;
    Members members = {0};
    uint64_t seq = 0, tick = 0, base = 0;
    if (!sort_members(&message->params, members) || !whole_of(members[SEQ], &seq) || !whole_of(members[TICK], &tick) ||
        (!is_snapshot && !whole_of(members[BASE], &base)))
        return refuse(replica, error, "bad_frame", "a frame lacks its seq, tick or base");

    AtmosFrame *frame = &replica->frame;
    if (!is_snapshot) {
        if (replica->state != REPLICA_FOLLOWING || base != frame->seq)
            return refuse(replica, error, "bad_base", "a delta does not follow the frame that the replica holds");
        if (replica->blocks.cell_count && tick > frame->tick) run_tick(replica, tick);
        replica_entries_begin_frame(&replica->entries);
        frame->bytes = 0;
    } else if (replica->state != REPLICA_IN_PARTS || seq != frame->seq) {
        make_empty(replica);
    }
    frame->is_snapshot = is_snapshot;
    frame->seq = seq;
    frame->tick = tick;
    frame->bytes += size;
    replica->world_is_current = false;
    if (!apply_contents(replica, members)) return refuse(replica, error, "bad_frame", "a frame is malformed");
    replica->state = REPLICA_IN_PARTS;
    return (is_snapshot && is_true(members[MORE])) || finish_frame(replica, members, error);
}

bool atmos_replica_apply(AtmosReplica *replica, const void *bytes, size_t size, AtmosError *error) {
    msgpack_zone zone;
    msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE);
    bool applied = true;
    for (size_t offset = 0, length = 0; applied && offset < size; offset += length) {
        const char *start = (const char *)bytes + offset;
        Error cause = {.message = "the bytes end inside a message"};
        RpcMessage message;
        if (scan_message(&(Scanner){0}, &server_message_limits, start, size - offset, &length, &cause) ==
                SCAN_COMPLETE &&
            rpc_unpack(start, length, &zone, &message, &cause))
            applied = replica_apply_message(replica, &message, length, error);
        else
            applied = refuse(replica, error, "bad_frame", cause.message);
        msgpack_zone_clear(&zone);
    }
    msgpack_zone_destroy(&zone);
    return applied;
}

const AtmosFrame *atmos_replica_frame(const AtmosReplica *replica) {
    return replica->state >= REPLICA_FOLLOWING ? &replica->frame : NULL;
}

uint32_t atmos_replica_hash(const AtmosReplica *replica) { return replica->entries.hash + replica->blocks.hash; }

const AtmosEntry *atmos_replica_next(const AtmosReplica *replica, uint32_t *cursor) {
    const AtmosEntry *entry = NULL;
    for (; !entry && *cursor < replica->entries.entries.count; (*cursor)++)
        entry = replica_entry(&replica->entries, *cursor, false);
    return entry;
}

const AtmosEntry *atmos_replica_next_changed(const AtmosReplica *replica, uint32_t *cursor) {
    const AtmosEntry *entry = NULL;
    for (; !entry && *cursor < replica->entries.changed.count; (*cursor)++)
        entry = replica_entry(&replica->entries, replica->entries.changed.items[*cursor], true);
    return entry;
}

const AtmosEntry *atmos_replica_find(const AtmosReplica *replica, const char *name) {
    return replica_entry(&replica->entries, replica_entry_id(&replica->entries, name, strlen(name)), false);
}

bool atmos_replica_get(const AtmosReplica *replica, const char *name, const char *field, double *value) {
    const AtmosEntry *entry = atmos_replica_find(replica, name);
    for (uint32_t i = 0; entry && i < entry->field_count; i++) {
        if (strcasecmp(entry->fields[i].name, field) != 0) continue;
        *value = entry->fields[i].value;
        return true;
    }
    return false;
}

const char *atmos_species_name(unsigned species) {
    return species < SPECIES_COUNT ? species_table[species].name : NULL;
}

static Coord coord_of(AtmosCoord at) { return (Coord){at.x, at.y, at.z}; }

bool atmos_replica_cell(const AtmosReplica *replica, AtmosCoord at, AtmosSample *sample) {
    PublishedCell cell;
    if (!replica_cell(&replica->blocks, coord_of(at), &cell)) return false;
    *sample = (AtmosSample){cell.pressure_kpa, cell.temperature_k, cell.liquid_l, {0}};
    for (int species = 0; species < SPECIES_COUNT; species++)
        sample->shares[species] = cell.shares[species] * (species < GAS_COUNT ? 1 - cell.wet : cell.wet);
    return true;
}

AtmosMarks atmos_replica_marks(const AtmosReplica *replica, AtmosCoord at) {
    const Marks *marks = replica_marks(&replica->blocks, coord_of(at));
    const unsigned slot = coord_slot(coord_of(at));
    if (!marks) return (AtmosMarks){0};
    return (AtmosMarks){.burning = marks->burning >> slot & 1,
                        .ice_moles = marks->icy >> slot & 1 ? marks->ice_moles[slot] : 0};
}

static void take_planet(World *world, const GasSpec *planet) {
    world->planet = gas_from_spec(planet, CELL_VOLUME_L, &(Gas){0});
    atmosphere_write(&world->atmospheres, world->planet_atmosphere, &world->planet);
}

World *replica_world(AtmosReplica *replica) {
    if (replica->world_is_current) return replica->world;
    World *world = client_world(replica);
    world->tick = replica->frame.tick;
    GasSpec planet = replica->entries.planet;
    atmos_replica_get(replica, "world", "Temperature", &planet.temperature_k); // which a world with a day keeps sending
    take_planet(world, &planet);
    replica_blocks_mirror(&replica->blocks, world);
    replica->world_is_current = true;
    return world;
}

void atmos_sample_global_atmosphere(AtmosReplica *replica, AtmosCoord at, AtmosSample *sample) {
    Sample found;
    sample_global_atmosphere(replica_world(replica), coord_of(at), &found);
    *sample = (AtmosSample){found.pressure_kpa, found.temperature_k, found.liquid_l, {0}};
    for (int species = 0; found.total_moles > 0 && species < SPECIES_COUNT; species++)
        sample->shares[species] = found.gas.moles[species] / found.total_moles;
}

bool atmos_clone_global_atmosphere(AtmosReplica *replica, AtmosCoord at, AtmosError *error) {
    Error refusal;
    World *world = replica_world(replica);
    return clone_global_atmosphere(world, grid_find(&world->grid, coord_of(at)), &refusal) != NO_ID ||
           report_error(error, &refusal);
}

bool atmos_run_simulation(AtmosReplica *replica) { return run_simulation(replica_world(replica)); }

uint64_t atmos_game_tick(AtmosReplica *replica) {
    World *world = replica_world(replica);
    game_tick(world);
    return world->tick;
}
