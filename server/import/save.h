// What a Stationeers save says, with nothing yet made of it. Players' ids are never read.
#pragma once

#include "common/base/arena.h"
#include "common/ic10/chip_state.h"
#include "common/world/thing.h"

enum {
    MAX_SAVE_BYTES = 1 << 30,   // of world.xml, inflated
    MAX_SAVE_RECORDS = 1000000, // of each: things, atmospheres, rooms and rooms' cells
    MAX_SAVE_PREFABS = 20000,
};

typedef struct {
    double x, y, z, w; // w belongs to a rotation
} Vector;

typedef struct {
    const char *name;
    int highest_state; // that any copy in this save has reached
} SavedPrefab;

typedef struct {
    int64_t id, parent, network, mothership; // each 0 for none
    uint32_t prefab;
    int build_state;
    bool has_build_state, is_door, is_burst;
    Vector position, rotation;
    const char *label, *source; // NULL for none; `source` is a chip's script
    const FieldValue *values;   // its states and settings, as the fields that a script would read them by
    const int64_t *pins;
    uint8_t value_count, pin_count;
} SavedThing;

typedef struct {
    int64_t network, thing, mothership; // all 0 for a cell's
    Vector position;
    double volume_l;
    Gas gas;
    double foreign_moles; // of gases that the species table lacks
    bool has_odd_amount;  // one that is negative or no finite number, and was read as 0
} SavedAtmosphere;

typedef struct {
    int64_t id;
    uint32_t first_cell, cell_count;
} SavedRoom;

typedef struct {
    const char *game_version, *planet; // NULL when not given
    SavedAtmosphere planet_mix;        // with a volume of 0 when not given
    LIST(SavedPrefab) prefabs;
    LIST(SavedThing) things;
    LIST(SavedAtmosphere) atmospheres;
    LIST(SavedRoom) rooms;
    LIST(Vector) room_cells; // centres, in tenths of a metre
    Arena arena;
} Save;

// Gives up to `size` more bytes of world.xml. A `length` of 0 is its end.
typedef bool ReadBytes(void *source, char *bytes, size_t size, size_t *length, Error *error);

// After a failure there is nothing to free.
bool save_parse(ReadBytes *read_bytes, void *source, Save *save, Error *error);

// Takes a .save file, a save folder or a world.xml, which may be gzipped. Shows progress on a terminal.
bool save_read(const char *path, Save *save, Error *error);

void save_free(Save *save);

bool saved_value(const SavedThing *thing, Field field, double *value); // false if the save has none
bool saved_flag(const SavedThing *thing, Field field);                 // it is there, and not 0

// The species that the game calls `name`, such as LiquidVolatiles or Chlorine.
bool saved_species(const char *name, Species *species);
