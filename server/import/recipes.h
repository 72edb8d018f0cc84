// What a prefab is, by the look of its name: for structures, and for devices that the table of prefabs lacks.
#pragma once

#include "common/devices/catalogue.h"

typedef enum {
    FAMILY_UNKNOWN, // left out, unless its place, its ports or a script say otherwise
    FAMILY_IGNORED, // known to stop no air, though its name or place suggests it
    FAMILY_FRAME,
    FAMILY_PANEL, // a wall or a window
    FAMILY_DOOR,
    FAMILY_GRATING, // bounds a room and passes air
    FAMILY_DEVICE,
    FAMILY_FILTER,
} Family;

typedef struct {
    const char *pattern; // for fnmatch; the first row that matches wins
    Family family;
    ThingKind kind;
    int finished_state;      // the least that stops air
    bool is_checked;         // against real bases
    int reach;               // a gate's, in cells
    double max_pressure_kpa; // 0 for its type's
} Recipe;

const Recipe *recipe_for(const char *name); // never NULL
extern const Recipe unknown_door;
