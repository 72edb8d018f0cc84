// What each kind of visitor sends, and what it expects.
#pragma once

#include "client/soak/soak.h"
#include "proto/rpc.h"

// Constant, and its key in the report.
#define VISITOR_KINDS(X)                                                                                               \
    X(STALLED, stalled)                                                                                                \
    X(SLOW, slow)                                                                                                      \
    X(VANISHING, vanishing)                                                                                            \
    X(JOINING, joining)                                                                                                \
    X(SPLIT, split)                                                                                                    \
    X(GARBAGE, garbage)                                                                                                \
    X(OVERSIZED, oversized)                                                                                            \
    X(MANGLED, mangled)                                                                                                \
    X(HTTP, http)

typedef enum {
#define X(constant, name) VISITOR_##constant,
    VISITOR_KINDS(X)
#undef X
        VISITOR_KIND_COUNT
} VisitorKind;

extern const char *const visitor_kind_names[VISITOR_KIND_COUNT];

typedef enum {
    GOAL_LEAVE,       // nothing is expected: it resets the connection when its misbehaviour ends
    GOAL_FRESH_FRAME, // every frame matches, up to one made after its misbehaviour ended
    GOAL_CLOSED,      // the server closes the connection
} Goal;

// What a visitor will do.
typedef struct {
    Goal goal;
    bool to_http;
    msgpack_sbuffer sent;
    double misbehaves_s;                  // for this long, and at least until all is sent,
    size_t write_per_beat, read_per_beat; // it keeps to these
    uint32_t requests;                    // with GOAL_FRESH_FRAME, ids from 0, all of which must be answered in order
    uint32_t forbidden;                   // a bit for each id that must be refused
} Script;

Script script_choose(const Soak *soak, VisitorKind kind, Random *random);
