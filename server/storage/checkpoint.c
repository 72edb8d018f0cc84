#include "server/storage/checkpoint.h"

#include <time.h>

enum { PART_OF_WORLD = 1, PART_OF_EVENTS };

// Small enough that a commit which finds one being written waits for well under a millisecond.
enum { PART_BYTES = 224 << 10, PART_SLACK_BYTES = 32 << 10 };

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

Bytes checkpoint_next_part(const Simulation *simulation, CheckpointCursor *cursor, Checkpoint *checkpoint) {
    Bytes part = {0};
    list_reserve(&part, PART_BYTES + PART_SLACK_BYTES);
    put_whole(&part, cursor->world_is_done ? PART_OF_EVENTS : PART_OF_WORLD);
    if (cursor->world_is_done)
        cursor->is_done = put_events(simulation, &cursor->event, &part);
    else
        cursor->world_is_done = world_save_part(simulation->world, &cursor->world, &part, PART_BYTES);
    checkpoint->part_count++;
    checkpoint->bytes += part.count;
    if (cursor->is_done) {
        checkpoint->tick = simulation->world->tick;
        checkpoint->timeline = simulation->timeline;
        checkpoint->hash = cursor->world.hash;
        checkpoint->rules = RULES_VERSION;
        checkpoint->format = STATE_FORMAT;
        checkpoint->unix_time = time(NULL);
    }
    return part;
}

bool checkpoint_write(Database *database, const Simulation *simulation, Checkpoint *checkpoint, Error *error) {
    for (CheckpointCursor cursor = {0}; !cursor.is_done;) {
        Bytes part = checkpoint_next_part(simulation, &cursor, checkpoint);
        const bool written = checkpoint_write_part(database, checkpoint->id, checkpoint->part_count - 1, &part, error);
        list_free(&part);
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
