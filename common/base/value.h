// A tree of plain data. World files, requests and the journal all become this, so one reader checks them all.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { VALUE_NIL, VALUE_BOOL, VALUE_NUMBER, VALUE_STRING, VALUE_LIST, VALUE_MAP } ValueKind;

// A value owns nothing: whoever builds a tree keeps it in an arena.
typedef struct Value {
    ValueKind kind;
    uint32_t count;        // a string's bytes, a list's items or a map's pairs
    uint32_t line, column; // from 1; 0 when it did not come from a file
    union {
        bool boolean;
        double number;
        const char *string;        // valid UTF-8 that ends in its only NUL
        const struct Value *items; // a map alternates key and value; keys are strings
    };
} Value;
