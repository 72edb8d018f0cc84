#include "common/state/save.h"

#include "common/build/build.h"
#include "common/state/format_1.h"
#include "common/state/records.h"
#include "common/state/thing_records.h"

// Rooms go before cells, as restoring a room lays out its cells.
static RecordKind kind_at(uint32_t position) {
    return position == RECORD_CELLS ? RECORD_ROOM : position == RECORD_ROOM ? RECORD_CELLS : (RecordKind)position;
}

bool world_save_part(const World *world, SaveCursor *cursor, Bytes *part, size_t enough) {
    RecordWriter writer = {.world = world, .out = part, .saving = true};
    if (!cursor->position) cursor->position = RECORD_WORLD;
    for (; cursor->position <= RECORD_END; cursor->position++, cursor->index = 0) {
        const RecordKind kind = kind_at(cursor->position);
        const uint32_t end = cursor->end_index ? cursor->end_index : record_count(world, kind);
        for (; cursor->index < end; cursor->index++) {
            if (part->count >= enough) return false;
            cursor->hash += put_record(&writer, kind, cursor->index);
        }
        if (cursor->end_index) break;
    }
    return true;
}

bool world_save_slice(const World *world, SaveCursor *cursor, SaveCursor *slice) {
    // About a tenth of a millisecond of work, and as a rule under 200 KiB.
    static const uint32_t slice_records[RECORD_END + 1] = {
        [RECORD_GEOMETRY] = 256, [RECORD_CELLS] = 48, [RECORD_PIPE] = 1024, [RECORD_THING] = 1024};
    enum { LEAST_SLICES = 8 }; // fewer would not repay waking a thread
    assert(!cursor->end_index && cursor->position <= RECORD_END);
    const RecordKind kind = kind_at(cursor->position);
    const uint32_t records = slice_records[kind];
    if (!records) return false;
    const uint32_t count = record_count(world, kind);
    if (count < LEAST_SLICES * records || cursor->index == count) return false;
    const uint32_t end = count - cursor->index < records ? count : cursor->index + records;
    *slice = (SaveCursor){cursor->position, cursor->index, end, 0};
    cursor->index = end;
    return true;
}

Restorer *restorer_create(unsigned format) {
    Restorer *restorer = allocate_zeroed(1, sizeof *restorer);
    restorer->format = format;
    reader_require(&restorer->in, format >= 1 && format <= STATE_FORMAT, "its format is unknown to this release");
    return restorer;
}

static bool is_sound(const Restorer *restorer, Error *error) {
    return !restorer->in.problem ||
           failure(error, ERROR_STORAGE, "the saved state is not valid: %s", restorer->in.problem);
}

static void take_records(Restorer *restorer, ByteReader part) {
    while (part.at != part.end && !restorer->in.problem) take_record(restorer, &part);
    restorer->in = (ByteReader){.problem = restorer->in.problem}; // the part is the caller's to free
}

bool restorer_read(Restorer *restorer, const uint8_t *part, size_t length, Error *error) {
    if (restorer->format == 1) {
        Bytes translated = {0};
        const char *problem = format_1_translate(reader_of(part, length), &translated);
        reader_require(&restorer->in, !problem, problem);
        take_records(restorer, reader_of(translated.items, translated.count));
        list_free(&translated);
    } else {
        take_records(restorer, reader_of(part, length));
    }
    return is_sound(restorer, error);
}

World *restorer_finish(Restorer *restorer, Error *error) {
    World *world = restorer->world;
    if (reader_require(&restorer->in, restorer->kind == RECORD_END, "it ends early") &&
        reader_require(&restorer->in, !restorer->room_cells && !restorer->mounted_things,
                       "the geometry has a room or a thing that is missing"))
        link_things(restorer);
    if (is_sound(restorer, error)) {
        world_finish_restoring(world);
    } else {
        world_destroy(world);
        world = NULL;
    }
    id_map_free(&restorer->by_serial);
    id_map_free(&restorer->kinds_by_name);
    free(restorer);
    return world;
}
