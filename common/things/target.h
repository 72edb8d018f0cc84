// TARGET.Field: finding what users name.
#pragma once

#include "common/values/values.h"
#include "common/world/world.h"

typedef enum {
    TARGET_ROOM,
    TARGET_PIPE,
    TARGET_CABLE,
    TARGET_ROCKET,
    TARGET_THING,
    TARGET_PLAIN_STRUCTURE, // a wall, window or frame that is only a byte of its block
    TARGET_CELL,            // also stands for the frame or crew module in it, in its structure's fields and commands
    TARGET_WORLD,
    TARGET_SLOT, // these two are parts of the thing at `index`
    TARGET_REAGENT,
} TargetKind;

// Good until the next command.
typedef struct {
    TargetKind kind;
    uint32_t index; // of the room, network, rocket or thing; a plain structure's MountId
    Coord at;       // a cell's
    uint32_t part;  // a slot's number, or a reagent's hash
} Target;

// A name, world, thing/ID, cell/X/Y/Z or face/X/Y/Z/+x. A thing's may go on with /slot/N or /reagent/NAME.
bool target_find(const World *world, const char *text, Target *target, Error *error);
bool path_find(const World *world, const char *path, Target *target, Field *field, Error *error);

// Splits a path and checks its form and its field, without asking whether the target exists yet.
enum { TARGET_TEXT_BYTES = MAX_NAME_BYTES + sizeof "/reagent/SalicylicAcid" };
bool path_split(const char *path, char target[TARGET_TEXT_BYTES], Field *field, Error *error);

// The thing that a target stands for, or NULL. A plain structure is described in `plain`, which is returned.
Thing *target_thing(const World *world, Target target, Thing *plain);
const char *target_kind_word(const World *world, Target target); // "room", "blast_door" and so on

// TARGET.Field, checked for its form and its field.
bool read_path(const Value *value, const char *what, const char **path, Field *field, Error *error);
