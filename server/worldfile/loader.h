// What the parts of the loader share.
#pragma once

#include "common/build/build.h"
#include "common/cli/document_parse.h"
#include "common/commands/read_thing.h"
#include "server/worldfile/saved.h"
#include "server/worldfile/world_file.h"

// A thing with a key such as `pins`, which may name things that come after it.
typedef struct {
    ThingRef thing;
    Cursor item;
} LooseEnd;

typedef struct {
    const WorldSource *source;
    WorldFile *file;
    World *world;
    Builder builder;
    Document document;
    Error *error;

    Cursor item_start;
    Arena item_arena; // cleared before each item
    Arena arena;      // for the whole load
    LIST(LooseEnd) loose_ends;
    SavedItems saved;
    uint64_t first_tick; // 0 unless `saved` gives another
    LIST(Value) scripts; // each file is read once
    IdMap scripts_by_path;
    IdMap gas_only_pipes;  // those that say `liquid: false`
    IdMap checked_sources; // of events, by hash: aliases can repeat a long script at no cost to the file
    uint64_t last_named_tick;
    bool names_a_tick;
    uint32_t caveat_count;
} Loader;

// Each takes one item of its section, and may rewrite it for the digest.
bool load_caveat(Loader *loader, Value *item);
bool load_solid(Loader *loader, Value *item);
bool load_room(Loader *loader, Value *item);
bool load_cell(Loader *loader, Value *item);
bool load_pipe(Loader *loader, Value *item);
bool load_cable(Loader *loader, Value *item);
bool load_rocket(Loader *loader, Value *item);
bool load_thing(Loader *loader, Value *item);
bool load_event(Loader *loader, Value *item);
bool load_expectation(Loader *loader, Value *item);

// Takes the key `saved` out of an item, and returns its value. NULL if it has none.
const Value *take_saved(Loader *loader, Value *item);

bool connect_things(Loader *loader);
bool check_event_names(Loader *loader);

// Rewrites a thing's `script` as `source`, and gives the path as it was written, or NULL if it had none.
bool inline_script(Loader *loader, Value *thing, const char **script_name);

// The keys that each reader takes, with any that are required first. An event also takes each command's name, and
// `rules` each rule's.
extern const KeyList world_keys, solid_keys, room_keys, cell_keys, pipe_keys, cable_keys, rocket_keys;
extern const KeyList event_keys, condition_keys, all_expectation_keys;
extern const char off_cuts_power_key[];
