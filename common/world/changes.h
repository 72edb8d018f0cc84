// What has changed since each reader last looked, so that nothing has to scan a resting world.
#pragma once

#include "common/base/memory.h"

typedef struct World World;

typedef enum {
    // A block's index may by now be that of a block elsewhere: see empty_blocks.c.
    CHANGED_GAS,      // by block index: contents, flags or presence of cells
    CHANGED_GEOMETRY, // by block index: structures, rooms, rock, volumes or indoors
    CHANGED_ROOM,
    CHANGED_PIPE,
    CHANGED_CABLE,
    CHANGED_ROCKET,
    // By thing index, which may by now be free or reused: compare serials. Readings follow the atmospheres that
    // they read without marking the thing, so poll the things whose type has `reading_ports`.
    CHANGED_THING,
    CHANGE_KIND_COUNT
} ChangeKind;

typedef enum {
    READER_HASH,
    READER_LEDGER,
    READER_PUBLISHER,
    READER_CHECKPOINT,
    READER_ROOMS,
    READER_BLOCK_COUNT,
    READER_ALARMS,
    READER_COUNT
} Reader;

_Static_assert(READER_COUNT <= 8, "each reader has a bit of a byte");

typedef struct {
    LIST(uint8_t) unseen; // for each id, a bit for each reader whose list holds it
    IdList ids[READER_COUNT];
    uint8_t readers; // a bit for each that has ever taken changes; no list is kept for the others
} ChangeLog;

typedef struct {
    ChangeLog logs[CHANGE_KIND_COUNT];
    // Rises whenever a reader takes changes. While it stands still, a zone that has marked its blocks need not again.
    uint64_t read_count;
    uint64_t mark_count; // rises with every mark
} Changes;

void change_log_add(ChangeLog *log, uint32_t id);

static inline void mark_changed(Changes *changes, ChangeKind kind, uint32_t id) {
    ChangeLog *log = &changes->logs[kind];
    changes->mark_count++;
    if (log->readers && (id >= log->unseen.count || log->unseen.items[id] != log->readers)) change_log_add(log, id);
}

// The ids changed since this reader last took them, in no set order; at its first call, every id.
// The list is good until the world next changes.
IdList world_take_changes(World *world, Reader reader, ChangeKind kind);

void changes_free(Changes *changes);
