// What a Stationeers save says, with nothing yet made of it. Players' ids are never read.
#pragma once

#include "common/base/arena.h"
#include "common/base/bounds.h"
#include "common/ic10/chip_state.h"
#include "common/world/thing.h"

enum {
    MAX_SAVE_BYTES = 1 << 30,   // of world.xml, inflated
    MAX_SAVE_RECORDS = 1000000, // of each: things, atmospheres, rooms and rooms' cells
    MAX_SAVE_PREFABS = 20000,
};

typedef enum {
    SAVED_NOTHING,
#define X(name, ...) SAVED_##name,
#include "server/import/saved_tags.def"
#undef X
    SAVED_TAG_COUNT
} SavedTag;

typedef struct {
    double x, y, z, w; // w belongs to a rotation
} SavedVector;

typedef struct {
    const char *name;
    int highest_state; // that any copy in this save has reached
} SavedPrefab;

// One number or text of a thing, under the name of its element or its state. A list is one tag repeated.
typedef struct {
    SavedTag tag;
    double number;
    const char *text; // only for the tags that are listed as texts
} SavedValue;

typedef struct {
    int64_t id, parent, network, cable, pad, mothership; // each 0 for none
    uint32_t prefab;
    int build_state, slot; // `slot` is its parent's
    double damage;
    bool has_build_state, is_door, is_burst;
    SavedVector position, rotation;
    const char *label, *source; // NULL for none; `source` is a chip's script
    const SavedValue *values;
    uint32_t value_count;
    bool has_states;
} SavedThing;

typedef struct {
    int64_t network, thing, mothership; // all 0 for a cell's
    SavedVector position;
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
    double sun_time_s, accumulated_s;  // the old clock and the new; NaN when not given
    uint64_t digest;                   // of world.xml's bytes
    LIST(int64_t) cable_ids;           // in the order in which the game lists its cable networks
    LIST(SavedPrefab) prefabs;
    LIST(SavedThing) things;
    LIST(SavedAtmosphere) atmospheres;
    LIST(SavedRoom) rooms;
    LIST(SavedVector) room_cells; // centres, in tenths of a metre
    Arena arena;
} Save;

// Gives up to `size` more bytes of world.xml. A `length` of 0 is its end.
typedef bool ReadBytes(void *source, char *bytes, size_t size, size_t *length, Error *error);

// After a failure there is nothing to free.
bool save_parse(ReadBytes *read_bytes, void *source, Save *save, Error *error);

// Takes a .save file, a save folder or a world.xml, which may be gzipped. Shows progress on a terminal.
bool save_read(const char *path, Save *save, Error *error);

void save_free(Save *save);

// The third number of a version such as 0.2.5499.24517: 0 for an older series, and INT_MAX for a newer one or none.
int save_build_number(const Save *save);

// The first value with `tag` that comes after `after`, or the first of all if that is NULL. NULL if there is no more.
const SavedValue *saved_next(const SavedThing *thing, SavedTag tag, const SavedValue *after);
#define FOR_EACH_SAVED(value, thing, tag)                                                                              \
    for (const SavedValue *value = saved_next(thing, tag, NULL); value; value = saved_next(thing, tag, value))

static inline bool saved_has(const SavedThing *thing, SavedTag tag) { return saved_next(thing, tag, NULL) != NULL; }
double saved_number(const SavedThing *thing, SavedTag tag, double otherwise); // `otherwise` unless it is finite
static inline bool saved_flag(const SavedThing *thing, SavedTag tag) { return saved_number(thing, tag, 0) != 0; }

bool saved_tag_is_id(SavedTag tag); // it names a device
static inline bool is_reference_id(double number) { return number >= 1 && number <= MAX_REFERENCE_ID; }

// The field that a script reads a tag by on most devices, or FIELD_None.
Field saved_tag_field(SavedTag tag);

// The species that the game calls `name`, such as LiquidVolatiles or Chlorine.
bool saved_species(const char *name, Species *species);
