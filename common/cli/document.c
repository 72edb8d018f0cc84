#include "common/cli/document.h"

#include "common/base/id_map.h"
#include "common/cli/tape.h"
#include "common/values/values.h"

#include <assert.h>
#include <string.h>

// Moves past one value's own bytes. Returns the index of the anchor if it is an alias, and otherwise NO_ID.
static uint32_t take_header(const Document *document, Cursor *cursor, Value *value) {
    ByteReader tape = reader_of(document->tape.items + cursor->offset, document->tape.count - cursor->offset);
    const uint8_t tag = take_byte(&tape);
    cursor->line += (uint32_t)take_whole(&tape, UINT32_MAX);
    *value = (Value){.line = cursor->line, .column = (uint32_t)take_whole(&tape, UINT32_MAX)};
    uint32_t anchor = NO_ID;
    if (tag == TAG_ALIAS)
        anchor = (uint32_t)take_whole(&tape, UINT32_MAX);
    else
        value->kind = (ValueKind)tag;
    if (tag == VALUE_STRING) {
        value->count = (uint32_t)take_whole(&tape, UINT32_MAX);
        value->string = (const char *)take_bytes(&tape, (size_t)value->count + 1);
    } else if (tag == VALUE_LIST || tag == VALUE_MAP) {
        const uint8_t *count = take_bytes(&tape, sizeof value->count);
        assert(count);
        memcpy(&value->count, count, sizeof value->count);
    }
    assert(!tape.problem); // document_parse wrote it
    cursor->offset = (uint32_t)(tape.at - document->tape.items);
    return anchor;
}

Value document_enter(const Document *document, Cursor *cursor) {
    Value value;
    const uint32_t anchor = take_header(document, cursor, &value);
    if (anchor == NO_ID) return value;
    *cursor = document->anchors.items[anchor].start;
    take_header(document, cursor, &value);
    return value;
}

static bool read_alias(Document *document, Anchor *anchor, Value *value, Error *error) {
    Cursor start = anchor->start;
    if (!anchor->is_read && !document_read(document, &start, &document->anchored, &anchor->value, error)) return false;
    anchor->is_read = true;
    const Value alias = *value;
    *value = anchor->value;
    value->line = alias.line;
    value->column = alias.column;
    return true;
}

// `<<: *defaults` stands for the keys of that map, or of a list of maps, that are not given yet.
static bool merge_into(Value *map, const Value *merged, Arena *arena, Error *error) {
    const bool is_list = merged->kind == VALUE_LIST;
    const Value *sources = is_list ? merged->items : merged;
    const size_t source_count = is_list ? merged->count : 1;
    size_t most = map->count;
    for (size_t i = 0; i < source_count; i++) {
        if (sources[i].kind != VALUE_MAP) return wrong_value(error, &sources[i], "what << merges", "a map");
        most += sources[i].count;
    }
    if (most > MAX_MAP_KEYS)
        return failure_at(error, merged, ERROR_LIMIT, "this map would have more than the limit of %d keys",
                          MAX_MAP_KEYS);

    Value *items = arena_allocate(arena, 2 * most * sizeof *items);
    const Value given = *map;
    *map = (Value){.kind = VALUE_MAP, .line = given.line, .column = given.column, .items = items};
    for (size_t i = 0; i < given.count; i++)
        if (&given.items[2 * i + 1] != merged)
            memcpy(&items[2 * (size_t)map->count++], &given.items[2 * i], 2 * sizeof *items);
    for (const Value *source = sources; source < sources + source_count; source++)
        for (size_t i = 0; i < source->count; i++)
            if (!value_member(map, source->items[2 * i].string))
                memcpy(&items[2 * (size_t)map->count++], &source->items[2 * i], 2 * sizeof *items);
    return true;
}

static bool finish_map(Value *map, Arena *arena, Error *error) {
    const Value *merged = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        if (key->kind != VALUE_STRING) return wrong_value(error, key, "a key", "a word");
        if (key->count != 2 || strcmp(key->string, "<<") != 0) continue;
        if (merged) return repeated_key(error, key);
        merged = key + 1;
    }
    return !merged || merge_into(map, merged, arena, error);
}

bool document_read(Document *document, Cursor *cursor, Arena *arena, Value *value, Error *error) {
    const uint32_t anchor = take_header(document, cursor, value);
    if (anchor != NO_ID) return read_alias(document, &document->anchors.items[anchor], value, error);
    if (value->kind != VALUE_LIST && value->kind != VALUE_MAP) return true;
    const size_t count = value->kind == VALUE_MAP ? 2 * (size_t)value->count : value->count;
    Value *items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        if (!document_read(document, cursor, arena, &items[i], error)) return false;
    value->items = items;
    return value->kind == VALUE_LIST || finish_map(value, arena, error);
}

void document_free(Document *document) {
    list_free(&document->tape);
    list_free(&document->anchors);
    list_free(&document->top_keys);
    arena_free(&document->anchored);
}
