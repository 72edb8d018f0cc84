#include "proto/stale_targets.h"

// What can be watched: a block, by its key, which leaves the top bit free; a pipe network; the planet; or every frame.
#define WATCH_PIPE (1ULL << 63)
#define WATCH_PLANET (UINT64_MAX - 1)
#define WATCH_ALWAYS UINT64_MAX

void stale_add(StaleTargets *stale, TargetKind kind, uint32_t index) {
    while (stale->is_queued[kind].count <= index) list_push(&stale->is_queued[kind], false);
    if (stale->is_queued[kind].items[index]) return;
    stale->is_queued[kind].items[index] = true;
    list_push(&stale->queues[kind], index);
}

void stale_add_all(StaleTargets *stale, const World *world) {
    const uint32_t counts[PUBLISHED_KINDS] = {world->rooms.count, world->pipes.count, world->cables.count,
                                              world->rockets.count, world->things.slots};
    // Backwards, so that a snapshot lists names in the world's order.
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++)
        for (uint32_t index = counts[kind]; index-- > 0;) stale_add(stale, (TargetKind)kind, index);
}

uint32_t stale_count(const StaleTargets *stale) {
    uint32_t count = 0;
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++) count += stale->queues[kind].count;
    return count;
}

bool stale_take(StaleTargets *stale, Target *target) {
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++) {
        IdList *queue = &stale->queues[kind];
        if (!queue->count) continue;
        *target = (Target){.kind = (TargetKind)kind, .index = queue->items[--queue->count]};
        stale->is_queued[kind].items[target->index] = false;
        return true;
    }
    return false;
}

static void watch(StaleTargets *stale, uint64_t watched, const Thing *thing) {
    if (!stale->unused_watchers.count) {
        list_push(&stale->unused_watchers, stale->watchers.count);
        list_push(&stale->watchers, (Watcher){0});
    }
    const uint32_t id = stale->unused_watchers.items[--stale->unused_watchers.count];
    stale->watchers.items[id] = (Watcher){thing_ref(thing), id_map_get(&stale->first_watcher, watched)};
    id_map_put(&stale->first_watcher, watched, id);
}

void stale_watch_readings(StaleTargets *stale, const World *world, const Thing *thing) {
    const ThingType *type = thing->type;
    bool reads_pipes = false, reads_cell = false; // when its vessel changes, the world marks the thing itself
    for (int ending = 0; ending < PIPE_PORT_COUNT; ending++) {
        const ReadingSource source = type->readings[ending];
        reads_pipes |= source.is_offered && source.port < PIPE_PORT_COUNT;
        reads_cell |= source.is_offered && source.port == PORT_CELL;
    }
    for (int port = 0; reads_pipes && port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] != NO_ID) watch(stale, WATCH_PIPE | thing->pipes[port], thing);
    if (!reads_cell) return;
    watch(stale, thing->rocket != NO_ID ? WATCH_ALWAYS : block_key(thing_coord(world, thing)), thing);
    if (sky_moves(&world->sky)) watch(stale, WATCH_PLANET, thing);
    stale->watches_cells = true;
}

// Also forgets the watchers that have been removed.
static void wake_watchers(StaleTargets *stale, const World *world, uint64_t watched) {
    const uint32_t was_first = id_map_get(&stale->first_watcher, watched);
    uint32_t first = was_first;
    for (uint32_t *link = &first; *link != NO_ID;) {
        Watcher *watcher = &stale->watchers.items[*link];
        if (thing_of(&world->things, watcher->thing)) {
            stale_add(stale, TARGET_THING, watcher->thing.index);
            link = &watcher->next;
        } else {
            list_push(&stale->unused_watchers, *link);
            *link = watcher->next;
        }
    }
    if (first == was_first) return;
    if (first == NO_ID)
        id_map_remove(&stale->first_watcher, watched);
    else
        id_map_put(&stale->first_watcher, watched, first);
}

void stale_take_changes(StaleTargets *stale, World *world, IdList changed_gas) {
    static const ChangeKind logs[PUBLISHED_KINDS] = {CHANGED_ROOM, CHANGED_PIPE, CHANGED_CABLE, CHANGED_ROCKET,
                                                     CHANGED_THING};
    for (uint32_t i = 0; stale->watches_cells && i < changed_gas.count; i++)
        wake_watchers(stale, world, block_key(world->grid.blocks.items[changed_gas.items[i]]->origin));
    wake_watchers(stale, world, WATCH_ALWAYS);
    if (stale->planet_changes != world->sky.planet_changes) wake_watchers(stale, world, WATCH_PLANET);
    stale->planet_changes = world->sky.planet_changes;
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++) {
        const IdList changed = world_take_changes(world, READER_PUBLISHER, logs[kind]);
        for (uint32_t i = 0; i < changed.count; i++) {
            const uint32_t index = changed.items[i];
            stale_add(stale, (TargetKind)kind, index);
            if (kind == TARGET_PIPE) wake_watchers(stale, world, WATCH_PIPE | index);
            if (kind != TARGET_ROCKET) continue;
            FOR_EACH_LISTED (rider, &world->things, &world->rockets.items[index].riders)
                stale_add(stale, TARGET_THING, rider->index);
        }
    }
}

void stale_free(StaleTargets *stale) {
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++) {
        list_free(&stale->queues[kind]);
        list_free(&stale->is_queued[kind]);
    }
    id_map_free(&stale->first_watcher);
    list_free(&stale->watchers);
    list_free(&stale->unused_watchers);
}
