#include "server/storage/checkpoint.h"

#include <time.h>

enum { PART_OF_WORLD = 1, PART_OF_EVENTS };

// Small enough that a commit which finds one being written waits for well under a millisecond.
enum { PART_BYTES = 224 << 10, PART_SLACK_BYTES = 32 << 10 };
enum { SLICES_AT_ONCE = 32 };

static bool put_events(const Simulation *simulation, uint32_t *next, Bytes *part) {
    const Schedule *schedule = &simulation->schedule;
    for (; *next < schedule->events.count && part->count < PART_BYTES; ++*next) {
        const Event *event = &schedule->events.items[*next];
        if (!event->every && event->tick <= simulation->world->tick) continue;
        put_whole(part, event->tick);
        put_whole(part, event->every);
        put_whole(part, event->line);
        put_command(part, event->command->name, &event->arguments);
    }
    return *next == schedule->events.count;
}

static bool take_events(ByteReader *in, Simulation *simulation, Error *error) {
    while (in->at != in->end) {
        Event event = {0};
        event.tick = take_whole(in, MAX_TICK);
        event.every = take_whole(in, MAX_TICK);
        event.line = (uint32_t)take_whole(in, UINT32_MAX);
        arena_clear(&simulation->arguments);
        if (!take_command(in, &simulation->arguments, &event.command, &event.arguments, error)) return false;
        schedule_add(&simulation->schedule, &event);
    }
    return true;
}

void parts_clear(Parts *parts) {
    for (uint32_t i = 0; i < parts->count; i++) list_free(&parts->items[i]);
    list_free(parts);
}

static Bytes *begin_part(Parts *parts, unsigned kind) {
    list_push(parts, (Bytes){0});
    Bytes *part = &parts->items[parts->count - 1];
    list_reserve(part, PART_BYTES + PART_SLACK_BYTES);
    put_whole(part, kind);
    return part;
}

typedef struct {
    const World *world;
    SaveCursor cursors[SLICES_AT_ONCE];
    Parts parts[SLICES_AT_ONCE];
} Slices;

// It works on copies, as its neighbours in memory belong to other threads.
static void save_slice(void *context, uint32_t index) {
    Slices *slices = context;
    SaveCursor cursor = slices->cursors[index];
    Parts parts = {0};
    while (!world_save_part(slices->world, &cursor, begin_part(&parts, PART_OF_WORLD), PART_BYTES)) continue;
    slices->cursors[index] = cursor;
    slices->parts[index] = parts;
}

// Returns false if there is nothing at the cursor to share among threads.
static bool save_slices(const World *world, const Workers *workers, SaveCursor *cursor, Parts *parts) {
    if (!workers || workers->thread_count == 1) return false;
    Slices slices = {.world = world};
    uint32_t count = 0;
    while (count < SLICES_AT_ONCE && world_save_slice(world, cursor, &slices.cursors[count])) count++;
    workers_run(workers, workers_threads_for(workers, count, 1), save_slice, &slices, count);
    for (uint32_t i = 0; i < count; i++) {
        cursor->hash += slices.cursors[i].hash;
        for (uint32_t part = 0; part < slices.parts[i].count; part++) list_push(parts, slices.parts[i].items[part]);
        list_free(&slices.parts[i]);
    }
    return count;
}

void checkpoint_next_parts(const Simulation *simulation, const Workers *workers, CheckpointCursor *cursor,
                           Checkpoint *checkpoint, Parts *parts) {
    const World *world = simulation->world;
    const uint32_t first = parts->count;
    if (cursor->world_is_done)
        cursor->is_done = put_events(simulation, &cursor->event, begin_part(parts, PART_OF_EVENTS));
    else if (!save_slices(world, workers, &cursor->world, parts))
        cursor->world_is_done = world_save_part(world, &cursor->world, begin_part(parts, PART_OF_WORLD), PART_BYTES);
    checkpoint->part_count += parts->count - first;
    for (uint32_t i = first; i < parts->count; i++) checkpoint->bytes += parts->items[i].count;
    if (cursor->is_done) {
        checkpoint->tick = simulation->world->tick;
        checkpoint->timeline = simulation->timeline;
        checkpoint->hash = cursor->world.hash;
        checkpoint->rules = RULES_VERSION;
        checkpoint->format = STATE_FORMAT;
        checkpoint->unix_time = time(NULL);
    }
}

bool checkpoint_write(Database *database, const Simulation *simulation, Checkpoint *checkpoint, Error *error) {
    for (CheckpointCursor cursor = {0}; !cursor.is_done;) {
        Parts one = {0};
        checkpoint_next_parts(simulation, NULL, &cursor, checkpoint, &one);
        const bool written =
            checkpoint_write_part(database, checkpoint->id, checkpoint->part_count - 1, one.items, error);
        parts_clear(&one);
        if (!written) return false;
    }
    return checkpoint_seal(database, checkpoint, error);
}

bool checkpoint_take_part(Restorer *restorer, Simulation *simulation, const uint8_t *part, size_t length,
                          Error *error) {
    ByteReader in = reader_of(part, length);
    switch (take_whole(&in, UINT8_MAX)) {
    case PART_OF_WORLD: return restorer_read(restorer, in.at, (size_t)(in.end - in.at), error);
    case PART_OF_EVENTS: return take_events(&in, simulation, error);
    default: return failure(error, ERROR_STORAGE, "a part is of no known kind");
    }
}

bool checkpoint_verify(Database *database, const Checkpoint *checkpoint, Error *error) {
    Bytes part = {0};
    bool sound = !checkpoint->damaged || failure(error, ERROR_STORAGE, "its checksum is wrong");
    for (uint32_t number = 0; sound && number < checkpoint->part_count; number++)
        sound = checkpoint_read_part(database, checkpoint->id, number, &part, error);
    list_free(&part);
    return sound;
}

static bool restore(Database *database, const Checkpoint *checkpoint, Simulation *simulation, Error *error) {
    if (checkpoint->format < 1 || checkpoint->format > STATE_FORMAT)
        return failure(error, ERROR_STORAGE, "its parts are in format %u, and this release reads up to format %d",
                       checkpoint->format, STATE_FORMAT);
    Restorer *restorer = restorer_create(checkpoint->format);
    Bytes part = {0};
    bool read = true;
    for (uint32_t number = 0; read && number < checkpoint->part_count; number++)
        read = checkpoint_read_part(database, checkpoint->id, number, &part, error) &&
               checkpoint_take_part(restorer, simulation, part.items, part.count, error);
    list_free(&part);
    simulation->timeline = checkpoint->timeline;
    simulation->world = restorer_finish(restorer, read ? error : NULL);
    return read && simulation->world;
}

CheckpointLoad checkpoint_load(Database *database, const Checkpoint *checkpoint, Simulation *simulation, Error *error) {
    if (!checkpoint->damaged && restore(database, checkpoint, simulation, error)) return CHECKPOINT_LOADED;
    simulation_free(simulation);
    return checkpoint_verify(database, checkpoint, error) ? CHECKPOINT_UNREADABLE : CHECKPOINT_DAMAGED;
}
