// Finds where a msgpack message ends, and bounds it, before anything is allocated for it. msgpack-c's unpacker
// believes what a header claims, so no bytes from outside reach it without passing here.
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum { SCAN_MAX_DEPTH = 32 }; // as deep as msgpack-c unpacks

typedef struct {
    uint32_t bytes, elements, depth;
} ScanLimits;

// All zeros is the start of a message.
typedef struct {
    uint64_t offset;   // of the next header, which may lie past what has arrived
    uint32_t elements; // claimed by the headers so far
    uint32_t depth;
    uint32_t awaited[SCAN_MAX_DEPTH]; // the elements that each open array or map still lacks
} Scanner;

typedef enum { SCAN_COMPLETE, SCAN_INCOMPLETE, SCAN_REFUSED } ScanResult;

// `bytes` holds all that has arrived, from the message's first byte. After SCAN_INCOMPLETE, call again with more:
// the scan resumes, so its total cost is linear. SCAN_COMPLETE sets `length` and resets the scanner.
ScanResult scan_message(Scanner *scanner, const ScanLimits *limits, const char *bytes, size_t available, size_t *length,
                        Error *error);
