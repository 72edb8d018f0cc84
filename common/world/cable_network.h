// A cable network, which carries both power and data. things/power.h has the rules.
#pragma once

#include "common/world/thing.h"

typedef enum { CABLE_WHOLE, CABLE_FUSE_BLOWN, CABLE_BURNT } CableFault;

typedef struct {
    char *name;
    double supply_w;         // offered from nowhere, beside what its feeders offer
    double rating_w, fuse_w; // of its weakest piece and its weakest fuse; 0 for no limit
    uint8_t fault;           // a CableFault
    // As last settled.
    bool powered;
    double demand_w;  // all that was drawn, bridges included
    double offered_w; // by its feeders
    double bridged_w; // drawn by its bridges
    double channels[8];

    // Worked out from the things.
    bool unsettled;
    int64_t
        load; // what ordinary devices now draw, in whole units of 1e-7 W so that the order of changes cannot round it
    WriteOrigin overloaded_by; // only for notices
    // Each list is by rising ReferenceId.
    ThingList consumers; // devices whose power port is on it, bridges aside
    ThingList feeders;   // generators on it, and bridges whose output is
    ThingList bridges;   // those whose input is on it
    ThingList devices;   // those with a data port on it
    uint64_t wiring;     // rises by one for each that joins or leaves `devices`, so that batches may keep an index
} CableNetwork;

// The game's potential: all that is on offer.
static inline double cable_potential_w(const CableNetwork *cable) {
    return cable->fault ? 0 : cable->supply_w + cable->offered_w;
}

static inline double cable_flow_w(const CableNetwork *cable) {
    return cable_potential_w(cable) < cable->demand_w ? cable_potential_w(cable) : cable->demand_w;
}

// One step of the search for rings: a network, and how far through its bridges the search has gone.
typedef struct {
    uint32_t cable, position;
} RingStep;

// What settling keeps so as to pass over the networks at rest. None of it is saved, and none may change a result.
typedef struct {
    IdList unsettled;   // networks whose Powered may be out of date
    LIST(uint64_t) due; // a bit for each network in which step 6 might change something
    uint32_t due_count;
    bool bridges_changed; // one has been built or removed since `has_ring` was worked out
    bool has_ring;        // of bridges, whether or not they offer anything
    LIST(uint8_t) ring_marks;
    LIST(RingStep) ring_path;
} PowerWork;
