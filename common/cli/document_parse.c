// From libyaml's events to a tape, with every limit checked as the events come.
#include "common/cli/document_parse.h"

#include "common/base/id_map.h"
#include "common/base/text.h"
#include "common/cli/tape.h"
#include "common/cli/terminal.h"
#include "common/cli/yaml_text.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

enum { VALUE_WEIGHT_BYTES = 8, MAX_TAG_DIRECTIVES = 16 };
#define MAX_TAPE_BYTES ((size_t)2 << 30)

typedef struct {
    bool is_map;
    uint32_t count_offset, items, anchor;
    uint32_t deepest; // the deepest level that it reaches, through aliases too
    uint64_t bytes_before;
} OpenCollection;

typedef struct {
    yaml_parser_t parser;
    const char *start, *unread, *end;
    Progress progress;
    Document *document;
    Error *error;
    OpenCollection open[MAX_NESTING];
    uint32_t depth, line;
    uint64_t bytes, aliased_bytes; // both as MAX_ALIASED_BYTES counts them
    IdMap anchors_by_name;
    ItemLimit *limit;
    uint32_t most_items; // of the collection that is open inside the root
} Recorder;

// libyaml compares each %TAG line with all before it, and sends no event meanwhile.
static int feed_parser(void *context, unsigned char *buffer, size_t size, size_t *size_read) {
    Recorder *recorder = context;
    const size_t left = (size_t)(recorder->end - recorder->unread);
    *size_read = size < left ? size : left;
    memcpy(buffer, recorder->unread, *size_read);
    recorder->unread += *size_read;
    progress_show(&recorder->progress, (double)(recorder->unread - recorder->start),
                  (double)(recorder->end - recorder->start), "reading");
    return recorder->parser.tag_directives.top - recorder->parser.tag_directives.start <= MAX_TAG_DIRECTIVES;
}

static uint64_t anchor_key(const yaml_char_t *name) { return XXH3_64bits(name, strlen((const char *)name)); }

static bool start_anchor(Recorder *recorder, const yaml_char_t *name, uint32_t *anchor) {
    Document *document = recorder->document;
    *anchor = name ? document->anchors.count : NO_ID;
    if (!name) return true;
    if (*anchor == MAX_ANCHORS)
        return failure(recorder->error, ERROR_LIMIT, "there are more than the limit of %d anchors", MAX_ANCHORS);
    list_push(&document->anchors, (Anchor){.start = {document->tape.count, recorder->line}});
    id_map_put(&recorder->anchors_by_name, anchor_key(name), *anchor);
    return true;
}

static bool check_tag(Recorder *recorder, const yaml_char_t *tag) {
    static const char *const known[] = {YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_SEQ_TAG,
                                        YAML_MAP_TAG, "!"};
    if (!tag) return true;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp((const char *)tag, known[i]) == 0) return true;
    return failure(recorder->error, ERROR_BAD_REQUEST, "the YAML tag \"%.80s\" has no meaning here", tag);
}

// Returns where the rest of the value goes, with space for a number and `extra` bytes; or NULL.
static uint8_t *start_value(Recorder *recorder, const yaml_event_t *event, uint8_t tag, size_t extra) {
    Document *document = recorder->document;
    if (recorder->depth) {
        OpenCollection *parent = &recorder->open[recorder->depth - 1];
        if (parent->is_map && parent->items == 2 * MAX_MAP_KEYS) {
            error_set(recorder->error, ERROR_LIMIT, NULL, "this map has more than the limit of %d keys", MAX_MAP_KEYS);
            return NULL;
        }
        if (recorder->depth == 1 && parent->is_map && parent->items % 2 == 0)
            list_push(&document->top_keys, (Cursor){document->tape.count, recorder->line});
        parent->items++;
    }
    const size_t needed = document->tape.count + (size_t)LONGEST_HEADER_BYTES + extra;
    if (needed > MAX_TAPE_BYTES) {
        error_set(recorder->error, ERROR_LIMIT, NULL, "the file holds more values than any world within the limits");
        return NULL;
    }
    list_reserve(&document->tape, needed);
    uint8_t *at = document->tape.items + document->tape.count;
    *at++ = tag;
    const uint32_t line = (uint32_t)event->start_mark.line + 1;
    at = write_whole(at, line - recorder->line);
    recorder->line = line;
    recorder->bytes += VALUE_WEIGHT_BYTES + extra;
    return write_whole(at, (uint32_t)event->start_mark.column + 1);
}

static bool end_value(Recorder *recorder, const uint8_t *end) {
    recorder->document->tape.count = (uint32_t)(end - recorder->document->tape.items);
    return true;
}

static bool is_null(const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    const size_t length = event->data.scalar.length;
    return event->data.scalar.plain_implicit &&
           (length == 0 || (length == 1 && *text == '~') || (length == 4 && strcasecmp(text, "null") == 0));
}

static bool record_scalar(Recorder *recorder, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    const size_t length = event->data.scalar.length;
    if (event->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && memchr(text, '\0', length))
        return failure(recorder->error, ERROR_BAD_REQUEST, "text may not hold a NUL character");
    uint32_t anchor;
    if (!check_tag(recorder, event->data.scalar.tag) || !start_anchor(recorder, event->data.scalar.anchor, &anchor))
        return false;
    if (anchor != NO_ID) recorder->document->anchors.items[anchor].bytes = VALUE_WEIGHT_BYTES + length;
    const bool null = is_null(event);
    uint8_t *at = start_value(recorder, event, null ? VALUE_NIL : VALUE_STRING, length + 1);
    return at && end_value(recorder, null ? at : mempcpy(write_whole(at, (uint32_t)length), text, length + 1));
}

static bool reach_depth(Recorder *recorder, uint32_t depth) {
    if (depth > MAX_NESTING)
        return failure(recorder->error, ERROR_LIMIT, "lists and maps are nested deeper than the limit of %d",
                       MAX_NESTING);
    OpenCollection *parent = recorder->depth ? &recorder->open[recorder->depth - 1] : NULL;
    if (parent && depth > parent->deepest) parent->deepest = depth;
    return true;
}

static bool record_alias(Recorder *recorder, const yaml_event_t *event) {
    const yaml_char_t *name = event->data.alias.anchor;
    const uint32_t index = id_map_get(&recorder->anchors_by_name, anchor_key(name));
    if (index == NO_ID)
        return failure(recorder->error, ERROR_BAD_REQUEST, "the alias *%.64s has no anchor before it", name);
    const Anchor *anchor = &recorder->document->anchors.items[index];
    if (!anchor->bytes)
        return failure(recorder->error, ERROR_BAD_REQUEST, "the alias *%.64s is inside its own anchor", name);
    recorder->bytes += anchor->bytes;
    recorder->aliased_bytes += anchor->bytes;
    if (recorder->aliased_bytes > MAX_ALIASED_BYTES)
        return failure(recorder->error, ERROR_LIMIT, "the aliases expand to more than the limit of %d MiB",
                       MAX_ALIASED_BYTES >> 20);
    if (!reach_depth(recorder, recorder->depth + anchor->depth)) return false;
    uint8_t *at = start_value(recorder, event, TAG_ALIAS, 0);
    return at && end_value(recorder, write_whole(at, index));
}

static uint32_t limit_of_top_list(const Recorder *recorder) {
    const Document *document = recorder->document;
    if (!recorder->limit || !recorder->open[0].is_map || recorder->open[0].items % 2) return UINT32_MAX;
    Cursor cursor = document->top_keys.items[document->top_keys.count - 1];
    const Value key = document_enter(document, &cursor);
    return key.kind == VALUE_STRING ? recorder->limit(key.string) : UINT32_MAX;
}

static bool open_collection(Recorder *recorder, const yaml_event_t *event, const yaml_char_t *anchor,
                            const yaml_char_t *tag) {
    OpenCollection opened = {.is_map = event->type == YAML_MAPPING_START_EVENT,
                             .deepest = recorder->depth + 1,
                             .bytes_before = recorder->bytes};
    if (!check_tag(recorder, tag) || !reach_depth(recorder, opened.deepest) ||
        !start_anchor(recorder, anchor, &opened.anchor))
        return false;
    const uint8_t *at = start_value(recorder, event, opened.is_map ? VALUE_MAP : VALUE_LIST, 0);
    if (!at) return false;
    opened.count_offset = (uint32_t)(at - recorder->document->tape.items);
    if (recorder->depth == 1) recorder->most_items = opened.is_map ? UINT32_MAX : limit_of_top_list(recorder);
    recorder->open[recorder->depth++] = opened;
    return end_value(recorder, at + sizeof(uint32_t));
}

static bool close_collection(Recorder *recorder) {
    const OpenCollection *closed = &recorder->open[--recorder->depth];
    const uint32_t count = closed->is_map ? closed->items / 2 : closed->items;
    memcpy(recorder->document->tape.items + closed->count_offset, &count, sizeof count);
    if (closed->anchor != NO_ID) {
        Anchor *anchor = &recorder->document->anchors.items[closed->anchor];
        anchor->bytes = recorder->bytes - closed->bytes_before;
        anchor->depth = closed->deepest - recorder->depth;
    }
    return reach_depth(recorder, closed->deepest);
}

static bool record_event(Recorder *recorder, const yaml_event_t *event) {
    const bool starts_value = event->type == YAML_SCALAR_EVENT || event->type == YAML_ALIAS_EVENT ||
                              event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_MAPPING_START_EVENT;
    if (starts_value && !recorder->depth && recorder->document->tape.count)
        return (event->type == YAML_SCALAR_EVENT && is_null(event)) ||
               failure(recorder->error, ERROR_BAD_REQUEST, "a second YAML document starts here; a file holds one");
    switch (event->type) {
    case YAML_SCALAR_EVENT: return record_scalar(recorder, event);
    case YAML_ALIAS_EVENT: return record_alias(recorder, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(recorder, event, event->data.sequence_start.anchor, event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_collection(recorder, event, event->data.mapping_start.anchor, event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: return close_collection(recorder);
    case YAML_STREAM_END_EVENT: {
        if (recorder->document->tape.count) return true;
        const uint8_t *at = start_value(recorder, &(yaml_event_t){0}, VALUE_NIL, 0);
        return at && end_value(recorder, at);
    }
    default: return true;
    }
}

static bool end_if_past_limit(Recorder *recorder) {
    if (recorder->depth != 2 || recorder->open[1].items <= recorder->most_items) return false;
    while (recorder->depth) close_collection(recorder);
    return true;
}

typedef enum { PARSED, REFUSED, MET_SURROGATE } Outcome;

static Outcome record(const char *bytes, size_t length, ItemLimit *limit, Document *document, Error *error) {
    *document = (Document){0};
    Recorder recorder = {.start = bytes,
                         .unread = bytes,
                         .end = bytes + length,
                         .document = document,
                         .error = error,
                         .limit = limit,
                         .progress = progress_start()};
    if (!yaml_parser_initialize(&recorder.parser)) abort();
    yaml_parser_set_input(&recorder.parser, feed_parser, &recorder);
    Outcome outcome = PARSED;
    for (bool ended = false; !ended && outcome == PARSED;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&recorder.parser, &event)) {
            explain_yaml_error(&recorder.parser, bytes, length, error);
            outcome = yaml_met_surrogate(&recorder.parser) ? MET_SURROGATE : REFUSED;
        } else if (!record_event(&recorder, &event)) {
            error->line = (uint32_t)event.start_mark.line + 1;
            error->column = (uint32_t)event.start_mark.column + 1;
            outcome = REFUSED;
        }
        ended = event.type == YAML_STREAM_END_EVENT || (outcome == PARSED && end_if_past_limit(&recorder));
        yaml_event_delete(&event);
    }
    progress_clear();
    yaml_parser_delete(&recorder.parser);
    id_map_free(&recorder.anchors_by_name);
    if (outcome != PARSED) document_free(document);
    return outcome;
}

bool document_parse(const char *bytes, size_t length, Document *document, Error *error) {
    return document_parse_within(bytes, length, NULL, document, error);
}

bool document_parse_within(const char *bytes, size_t length, ItemLimit *limit, Document *document, Error *error) {
    Outcome outcome = record(bytes, length, limit, document, error);
    if (outcome == MET_SURROGATE) {
        Text copy = {0};
        text_append(&copy, bytes, length);
        join_surrogate_pairs(&copy);
        outcome = record(copy.items, copy.count, limit, document, error);
        list_free(&copy);
    }
    return outcome == PARSED;
}
