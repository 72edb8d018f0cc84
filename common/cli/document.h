// A YAML or JSON document, parsed once and then read a piece at a time, in any order.
//
// It is kept as a tape of bytes about as long as the text, where a tree of a million things would take gigabytes.
// Every scalar but null is read as a string, so `On` stays a word and the label 007 keeps its zeros.
#pragma once

#include "common/base/arena.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/base/value.h"

enum {
    MAX_NESTING = 32,
    MAX_MAP_KEYS = 512,
    MAX_ANCHORS = 1 << 20,
    MAX_ALIASED_BYTES = 1 << 30, // what all aliases stand for together, counting 8 bytes for each value beside its text
};

typedef struct {
    uint32_t offset, line;
} Cursor;

typedef struct {
    Cursor start;
    uint32_t depth;
    uint64_t bytes; // as MAX_ALIASED_BYTES counts them; 0 until it has ended
    bool is_read;
    Value value; // shared by its aliases
} Anchor;

typedef struct {
    LIST(uint8_t) tape; // the root is at a Cursor of all zeros
    LIST(Anchor) anchors;
    LIST(Cursor) top_keys; // of a root that is a map; each key's value follows it
    Arena anchored;
} Document;

void document_free(Document *document);

// Reads the whole value at `cursor`, and moves past it. The value borrows from `arena` and from the document.
bool document_read(Document *document, Cursor *cursor, Arena *arena, Value *value, Error *error);

// Gives a list's or map's kind, count and position but no items, and moves to the first of them.
Value document_enter(const Document *document, Cursor *cursor);
