#include "common/state/save.h"

#include "common/build/build.h"
#include "common/state/records.h"
#include "common/world/names.h"

// Rooms go before cells, as restoring a room lays out its cells.
static RecordKind kind_at(uint32_t position) {
    return position == RECORD_CELLS ? RECORD_ROOM : position == RECORD_ROOM ? RECORD_CELLS : (RecordKind)position;
}

bool world_save_part(const World *world, SaveCursor *cursor, Bytes *part, size_t enough) {
    RecordWriter writer = {.world = world, .out = part, .saving = true};
    if (!cursor->position) cursor->position = RECORD_WORLD;
    for (; cursor->position <= RECORD_END; cursor->position++, cursor->index = 0)
        for (const uint32_t count = record_count(world, kind_at(cursor->position)); cursor->index < count;
             cursor->index++) {
            if (part->count >= enough) return false;
            cursor->hash += put_record(&writer, kind_at(cursor->position), cursor->index);
        }
    return true;
}

Restorer *restorer_create(void) { return allocate_zeroed(1, sizeof(Restorer)); }

bool restorer_check(Restorer *restorer, bool holds) {
    return reader_require(&restorer->in, holds, restorer->cause.message);
}

bool restorer_check_name(Restorer *restorer, const char *name) {
    return reader_require(&restorer->in, name, "a name is missing") &&
           restorer_check(restorer, name_check_free(restorer->world, name, &restorer->cause));
}

static bool is_sound(const Restorer *restorer, Error *error) {
    return !restorer->in.problem ||
           failure(error, ERROR_STORAGE, "the saved state is not valid: %s", restorer->in.problem);
}

bool restorer_read(Restorer *restorer, const uint8_t *part, size_t length, Error *error) {
    if (!restorer->in.problem) restorer->in = reader_of(part, length);
    while (restorer->in.at != restorer->in.end) take_record(restorer);
    return is_sound(restorer, error);
}

World *restorer_finish(Restorer *restorer, Error *error) {
    World *world = restorer->world;
    if (reader_require(&restorer->in, restorer->kind == RECORD_END, "it ends early") &&
        reader_require(&restorer->in, !restorer->room_cells && !restorer->mounted_things,
                       "the geometry has a room or a thing that is missing"))
        restorer_link_things(restorer);
    if (is_sound(restorer, error)) {
        world_finish_restoring(world);
    } else {
        world_destroy(world);
        world = NULL;
    }
    id_map_free(&restorer->by_serial);
    free(restorer);
    return world;
}
