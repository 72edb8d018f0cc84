#include "common/state/restorer.h"

#include "common/world/names.h"

#include <xxhash.h>

static bool is_unread(const Restorer *restorer, unsigned tag) { return restorer->unread[tag / 64] >> tag % 64 & 1; }

void restorer_begin_record(Restorer *restorer, ByteReader record) {
    memset(restorer->unread, 0, sizeof restorer->unread);
    while (record.at != record.end) {
        const unsigned tag = (unsigned)take_whole(&record, MAX_TAGS - 1);
        reader_require(&record, !is_unread(restorer, tag), "a member is repeated");
        restorer->members[tag] = take_blob(&record);
        restorer->unread[tag / 64] |= 1ULL << tag % 64;
    }
    restorer->in = record;
}

static bool close_member(Restorer *restorer) {
    return reader_require(&restorer->in, restorer->in.at == restorer->in.end, "a member is longer than its value");
}

void restorer_end_record(Restorer *restorer) {
    close_member(restorer);
    for (size_t i = 0; i < COUNT_OF(restorer->unread); i++)
        reader_require(&restorer->in, !restorer->unread[i], "a record has members that this release does not know");
}

bool restorer_open(Restorer *restorer, unsigned tag) {
    assert(tag < MAX_TAGS);
    if (!close_member(restorer) || !is_unread(restorer, tag)) return false;
    restorer->unread[tag / 64] &= ~(1ULL << tag % 64);
    restorer->in = restorer->members[tag];
    return true;
}

bool restorer_check(Restorer *restorer, bool holds) {
    return reader_require(&restorer->in, holds, restorer->cause.message);
}

bool restorer_check_name(Restorer *restorer, const char *name) {
    return reader_require(&restorer->in, name, "a name is missing") &&
           restorer_check(restorer, name_check_free(restorer->world, name, &restorer->cause));
}

void restorer_check_index(Restorer *restorer, uint32_t expected) {
    restorer_open(restorer, TAG_INDEX);
    reader_require(&restorer->in, take_whole(&restorer->in, MAX_CELLS) == expected, "a record is missing or repeated");
}

char *restorer_take_text(Restorer *restorer, size_t most_bytes) {
    ByteReader *in = &restorer->in;
    const size_t length = (size_t)(in->end - in->at);
    const char *bytes = length ? (const char *)take_bytes(in, length) : "";
    const bool is_text =
        length <= most_bytes && !memchr(bytes, 0, length) && utf8_valid_length(bytes, length) == length;
    if (!reader_require(in, is_text, "text is too long, or not UTF-8")) return NULL;
    return memcpy(allocate_zeroed(length + 1, 1), bytes, length);
}

ThingKind restorer_find_type(Restorer *restorer, ByteReader name) {
    const TypeTable types = restorer->world->types;
    const size_t length = (size_t)(name.end - name.at);
    if (!reader_require(&restorer->in, length, "a type is missing")) return THING_NONE;
    if (!restorer->kinds_by_name.count)
        for (ThingKind kind = THING_NONE + 1; kind < types.count; kind++) {
            const char *known = types.rows[kind]->name;
            id_map_put(&restorer->kinds_by_name, XXH3_64bits(known, strlen(known)), kind);
        }
    const uint32_t kind = id_map_get(&restorer->kinds_by_name, XXH3_64bits(name.at, length));
    if (kind != NO_ID) return (ThingKind)kind;
    const size_t shown = utf8_valid_length((const char *)name.at, length < MAX_NAME_BYTES ? length : MAX_NAME_BYTES);
    restorer_check(restorer, failure(&restorer->cause, ERROR_STORAGE, "this release has no type \"%.*s\"", (int)shown,
                                     (const char *)name.at));
    return THING_NONE;
}

ThingRef restorer_find_thing(const Restorer *restorer, uint32_t serial) {
    const uint32_t index = id_map_get(&restorer->by_serial, serial);
    return (ThingRef){index == NO_ID ? 0 : index, serial};
}
