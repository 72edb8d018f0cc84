#include "common/world/changes.h"

#include "common/world/world.h"

#include <string.h>

void change_log_add(ChangeLog *log, uint32_t id) {
    if (id >= log->unseen.count) {
        list_reserve(&log->unseen, id + 1);
        memset(log->unseen.items + log->unseen.count, 0, id + 1 - log->unseen.count);
        log->unseen.count = id + 1;
    }
    FOR_EACH_BIT (reader, (unsigned)(log->readers & ~log->unseen.items[id])) list_push(&log->ids[reader], id);
    log->unseen.items[id] = log->readers;
}

static uint32_t id_count(const World *world, ChangeKind kind) {
    switch (kind) {
    case CHANGED_ROOM: return world->rooms.count;
    case CHANGED_PIPE: return world->pipes.count;
    case CHANGED_CABLE: return world->cables.count;
    case CHANGED_ROCKET: return world->rockets.count;
    case CHANGED_THING: return world->things.slots;
    default: return world->grid.blocks.count;
    }
}

IdList world_take_changes(World *world, Reader reader, ChangeKind kind) {
    ChangeLog *log = &world->changes.logs[kind];
    IdList *ids = &log->ids[reader];
    const uint8_t bit = (uint8_t)(1U << reader);
    if (log->readers & bit) {
        for (uint32_t i = 0; i < ids->count; i++) log->unseen.items[ids->items[i]] &= (uint8_t)~bit;
    } else {
        log->readers |= bit;
        for (uint32_t id = 0, count = id_count(world, kind); id < count; id++) list_push(ids, id);
    }
    const IdList taken = *ids;
    ids->count = 0;
    world->changes.read_count++;
    return taken;
}

void changes_free(Changes *changes) {
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        list_free(&changes->logs[kind].unseen);
        for (int reader = 0; reader < READER_COUNT; reader++) list_free(&changes->logs[kind].ids[reader]);
    }
}
