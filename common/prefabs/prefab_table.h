// What the game says of each of its prefabs, whether or not a type simulates it.
#pragma once

#include "common/prefabs/slot_kinds.h"

enum {
    PREFAB_POWERED = 1, // it has a power port
    PREFAB_LIQUID = 2,  // all of its pipes are liquid pipes
    PREFAB_INSULATED = 4,
    PREFAB_WASTE = 8, // its second output is called `waste`
};

typedef struct {
    uint8_t slot_class, count;
} SlotRun;

enum { MAX_SLOT_RUNS = 3 };

typedef struct {
    const char *name;
    uint8_t flags;
    uint8_t readings; // a bit for the Port of each ending
    SlotRun slots[MAX_SLOT_RUNS];
    double draw_w, volume_l;
    double convection, radiation, solar;  // thermal factors, which include the surface area
    const uint16_t *writable, *read_only; // Fields, ending in FIELD_None; NULL for none
    SlotFieldSet slots_writable, slots_read_only;
} PrefabInfo;

extern const PrefabInfo prefab_table[];
extern const uint32_t prefab_count;
