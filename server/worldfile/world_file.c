// The top of a world file, and the order in which its sections are built.
#include "common/build/build.h"
#include "common/cli/files.h"
#include "common/cli/terminal.h"
#include "common/world/names.h"
#include "server/import/import.h"
#include "server/worldfile/climate.h"
#include "server/worldfile/digest.h"
#include "server/worldfile/embedded.h"
#include "server/worldfile/loader.h"
#include "server/worldfile/slips.h"

#include <ctype.h>
#include <errno.h>
#include <malloc.h>
#include <string.h>

enum { FORMAT_VERSION = 1, DEFAULT_SEED = 1, DEFAULT_TICKS = 120 };

// Settings first, then the sections in the order of building.
typedef enum {
    VERSION,
    NAME,
    PLANET,
    SEED,
    DAY,
    RADIATION_CURVE,
    RULES,
    SAVED,
    TICKS,
    CAVEATS,
    SOLIDS,
    ROOMS,
    CELLS,
    PIPES,
    CABLES,
    ROCKETS,
    THINGS,
    EVENTS,
    EXPECT,
    KEY_COUNT
} TopKey;
enum { SETTING_COUNT = CAVEATS };

static const char *const top_keys[KEY_COUNT] = {
    "version", "name",  "planet", "seed",  "day",    "radiation_curve", "rules",  "saved",  "ticks", "caveats",
    "solids",  "rooms", "cells",  "pipes", "cables", "rockets",         "things", "events", "expect"};

const KeyList world_keys = {top_keys, KEY_COUNT};
const char off_cuts_power_key[] = "off_cuts_power";

static const struct {
    bool (*load)(Loader *loader, Value *item);
    uint32_t most;
} sections[KEY_COUNT] = {
    [CAVEATS] = {load_caveat, MAX_THINGS},   [SOLIDS] = {load_solid, MAX_CELLS},
    [ROOMS] = {load_room, MAX_CELLS},        [CELLS] = {load_cell, MAX_CELLS},
    [PIPES] = {load_pipe, MAX_NETWORKS},     [CABLES] = {load_cable, MAX_NETWORKS},
    [ROCKETS] = {load_rocket, MAX_NETWORKS}, [THINGS] = {load_thing, MAX_THINGS},
    [EVENTS] = {load_event, MAX_EVENTS},     [EXPECT] = {load_expectation, MAX_EXPECTATIONS},
};

// A setting's whole value, or a section's list without its items, which start at `items`. Nil when not given.
typedef struct {
    Value value;
    Cursor items;
} Part;

static const Value *given(const Part *part) { return part->value.kind == VALUE_NIL ? NULL : &part->value; }

static bool read_part(Loader *loader, TopKey key, Cursor cursor, Part *part) {
    if ((int)key < SETTING_COUNT)
        return document_read(&loader->document, &cursor, &loader->arena, &part->value, loader->error);
    part->value = document_enter(&loader->document, &cursor);
    part->items = cursor;
    if (given(part) && part->value.kind != VALUE_LIST)
        return wrong_value(loader->error, &part->value, top_keys[key], "a list, with \"- \" before each item");
    return part->value.count <= sections[key].most ||
           failure_at(loader->error, &part->value, ERROR_LIMIT, "%s has more than the limit of %u items", top_keys[key],
                      sections[key].most);
}

// Before all else, since a newer format may have keys that this one lacks.
static bool check_version(Loader *loader) {
    for (uint32_t i = 0; i < loader->document.top_keys.count; i++) {
        Cursor cursor = loader->document.top_keys.items[i];
        Value key, value;
        int64_t version = 0;
        if (!document_read(&loader->document, &cursor, &loader->arena, &key, loader->error)) return false;
        if (!value_is_word(&key, "version")) continue;
        if (!document_read(&loader->document, &cursor, &loader->arena, &value, loader->error) ||
            !read_whole(&value, "version", 1, INT32_MAX, &version, loader->error))
            return false;
        if (version > FORMAT_VERSION)
            return failure_at(loader->error, &value, ERROR_BAD_REQUEST,
                              "this file is of version %d, and this atmosd reads only version %d", (int)version,
                              FORMAT_VERSION);
    }
    return true;
}

static bool find_parts(Loader *loader, Part parts[KEY_COUNT]) {
    Document *document = &loader->document;
    const Value root = document_enter(document, &(Cursor){0});
    if (root.kind != VALUE_MAP)
        return wrong_value(loader->error, &root, "a world file", "a map of sections such as \"rooms:\"");
    if (!check_version(loader)) return false;
    bool seen[KEY_COUNT] = {0};
    for (uint32_t i = 0; i < document->top_keys.count; i++) {
        Cursor cursor = document->top_keys.items[i];
        Value key;
        size_t index;
        if (!document_read(document, &cursor, &loader->arena, &key, loader->error)) return false;
        if (key.kind != VALUE_STRING) return wrong_value(loader->error, &key, "a key", "a word");
        if (!key_find(&key, "a world file", top_keys, KEY_COUNT, &index, loader->error)) return false;
        if (seen[index]) return repeated_key(loader->error, &key);
        seen[index] = true;
        if (!read_part(loader, (TopKey)index, cursor, &parts[index])) return false;
    }
    return true;
}

// The file's stem, with a dash for each run of characters that a name may not have.
static const char *name_from_path(const char *path, char name[MAX_NAME_BYTES + 1]) {
    if (!path) return "world";
    const char *slash = strrchr(path, '/'), *stem = slash ? slash + 1 : path, *dot = strrchr(stem, '.');
    size_t length = 0;
    for (const char *at = stem; *at && at != dot && length < MAX_NAME_BYTES; at++) {
        if (isalnum((uint8_t)*at) || *at == '_' || *at == '-')
            name[length++] = *at;
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    while (length && name[length - 1] == '-') length--;
    name[length] = '\0';
    return length ? name : "world";
}

static bool read_planet(const Value *value, GasSpec *planet, Error *error) {
    if (!value) return true;
    if (value->kind == VALUE_STRING && !value_is_word(value, "air") && !value_is_word(value, "vacuum"))
        return planet_preset(value->string, planet, error) || error_locate(error, value);
    if (!read_gas(value, "planet", planet, error)) return false;
    for (size_t liquid = GAS_COUNT; liquid < SPECIES_COUNT; liquid++)
        if (planet->amounts[liquid] > 0)
            return failure_at(error, value, ERROR_BAD_REQUEST, "a planet holds only gases, and %s is a liquid",
                              species_table[liquid].name);
    return true;
}

// Not through read_whole, as a double would round a large seed.
static bool read_seed(const Value *value, uint64_t *seed, Error *error) {
    if (!value) return true;
    if (value->kind == VALUE_STRING && isdigit((uint8_t)value->string[0])) {
        char *end;
        errno = 0;
        *seed = strtoull(value->string, &end, tolower((uint8_t)value->string[1]) == 'x' ? 16 : 10);
        if (!*end && !errno) return true;
    }
    return wrong_value(error, value, "seed", "a whole number from 0 to 2^64 - 1");
}

static bool read_rules(const Value *value, WorldSpec *spec, Error *error) {
    enum { OFF_CUTS_POWER = RULE_COUNT, RULE_KEY_COUNT };
    const char *keys[RULE_KEY_COUNT] = {[OFF_CUTS_POWER] = off_cuts_power_key};
    for (int rule = 0; rule < RULE_COUNT; rule++) keys[rule] = rule_names[rule];
    const Value *found[RULE_KEY_COUNT];
    spec->rules = ALL_RULES;
    if (!value) return true;
    if (!read_keys(value, "rules", keys, RULE_KEY_COUNT, found, error)) return false;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (!read_boolean(found[rule], keys[rule], &spec->rules.is_on[rule], error)) return false;
    return read_boolean(found[OFF_CUTS_POWER], keys[OFF_CUTS_POWER], &spec->off_cuts_power, error);
}

static bool is_save(const WorldSource *source) { return !source->bytes && path_is_save(source->path); }

static bool create_world(Loader *loader, const Part parts[KEY_COUNT]) {
    Error *error = loader->error;
    char stem[MAX_NAME_BYTES + 1];
    char *save_title = is_save(loader->source) ? save_title_path(loader->source->path) : NULL;
    WorldSpec spec = {.name = name_from_path(save_title ? save_title : loader->source->path, stem),
                      .seed = DEFAULT_SEED};
    free(save_title);
    if (!read_name(given(&parts[NAME]), "name", &spec.name, error) ||
        !read_planet(given(&parts[PLANET]), &spec.planet, error) ||
        !read_day(given(&parts[DAY]), given(&parts[PLANET]), &spec, error) ||
        !read_radiation_curve(given(&parts[RADIATION_CURVE]), &spec.radiation, error) ||
        !read_seed(given(&parts[SEED]), &spec.seed, error) || !read_rules(given(&parts[RULES]), &spec, error))
        return false;
    if (loader->source->name) {
        const Value name = value_of_text(loader->source->name);
        if (!read_name(&name, "the world's name", &spec.name, error)) return false;
    }
    for (TopKey key = NAME; key <= SAVED; key++)
        if (given(&parts[key]))
            loader->file->digest = digest_add(loader->file->digest, top_keys[key], &parts[key].value);
    find_bare_temperatures(loader, &parts[PLANET].value);
    find_bare_temperatures(loader, &parts[DAY].value);
    loader->world = world_create(ROLE_AUTHORITY, &spec);
    loader->file->world = loader->world;
    loader->builder.world = loader->world;
    return true;
}

static bool keep_saved(Loader *loader, SavedItem item, const Value *saved) {
    if (saved->kind != VALUE_MAP)
        return wrong_value(loader->error, saved, "saved", "a map, as atmosd export writes it");
    item.saved = value_copy(saved, &loader->arena);
    list_push(&loader->saved, item);
    return true;
}

// Of the item that has just been built. `last_serial` is from before that.
static bool keep_saved_of_item(Loader *loader, TopKey key, const Value *item, uint32_t last_serial,
                               const Value *saved) {
    const World *world = loader->world;
    SavedItem kept = {.kind = RECORD_THING, .index = world->things.slots - 1};
    if (key == ROOMS) kept = (SavedItem){.kind = RECORD_ROOM, .index = world->rooms.count - 1};
    if (key == PIPES) kept = (SavedItem){.kind = RECORD_PIPE, .index = world->pipes.count - 1};
    if (key == ROCKETS) kept = (SavedItem){.kind = RECORD_ROCKET, .index = world->rockets.count - 1};
    if (key == CABLES)
        kept = (SavedItem){.kind = RECORD_CABLE,
                           .index = name_find(world, NAMED_CABLE, value_member(item, "name")->string, NULL, NULL)};
    if (key == CELLS) {
        kept = (SavedItem){.kind = RECORD_CELLS};
        read_coord(value_member(item, "at"), "at", &kept.at, NULL);
    }
    if (key == THINGS && world->things.last_serial == last_serial)
        return failure_at(loader->error, saved, ERROR_BAD_REQUEST, "a plain structure saves nothing: give it a name");
    return keep_saved(loader, kept, saved);
}

static bool load_item(Loader *loader, TopKey key, Value *item) {
    const Value *saved = key >= ROOMS && key <= THINGS ? take_saved(loader, item) : NULL;
    const uint32_t last_serial = loader->world->things.last_serial;
    if (!sections[key].load(loader, item)) return false;
    if (!saved) return true;
    loader->file->digest = digest_add(loader->file->digest, "saved", saved);
    return keep_saved_of_item(loader, key, item, last_serial, saved);
}

static bool apply_saved(Loader *loader, const Value *of_world) {
    if (of_world && !keep_saved(loader, (SavedItem){.kind = RECORD_WORLD}, of_world)) return false;
    const bool applied = saved_apply(&loader->file->world, &loader->saved, loader->error);
    loader->world = loader->file->world;
    loader->builder.world = loader->world;
    loader->first_tick = loader->world->tick;
    if (applied && loader->first_tick > MAX_TICK)
        return failure_at(loader->error, of_world, ERROR_LIMIT, "a tick is at most %lld", MAX_TICK);
    // The restorer takes it for a fault of storage.
    if (!applied && loader->error && loader->error->code == ERROR_STORAGE) loader->error->code = ERROR_BAD_REQUEST;
    return applied;
}

static bool load_section(Loader *loader, const Part parts[KEY_COUNT], TopKey key) {
    Cursor cursor = parts[key].items;
    Progress progress = progress_start();
    for (uint32_t i = 0; i < parts[key].value.count; i++) {
        Value item;
        progress_show(&progress, i, parts[key].value.count, "building %s", top_keys[key]);
        arena_clear(&loader->item_arena);
        loader->item_start = cursor;
        if (!document_read(&loader->document, &cursor, &loader->item_arena, &item, loader->error) ||
            !load_item(loader, key, &item))
            return false;
        find_bare_temperatures(loader, &item);
        if (key != EXPECT && key != CAVEATS)
            loader->file->digest = digest_add(loader->file->digest, top_keys[key], &item);
    }
    return true;
}

// A network's gas can be judged only once its pieces have brought their volume. If no network is at fault, the
// world as a whole is too large.
static bool finish_world(Loader *loader, const Part parts[KEY_COUNT]) {
    if (build_finish(&loader->builder, loader->error)) return true;
    Cursor cursor = parts[PIPES].items;
    for (uint32_t i = 0; i < parts[PIPES].value.count; i++) {
        Value item;
        arena_clear(&loader->item_arena);
        if (!document_read(&loader->document, &cursor, &loader->item_arena, &item, loader->error)) return false;
        if (i == loader->builder.refused_pipe) return error_locate(loader->error, &item);
    }
    const Value root = document_enter(&loader->document, &(Cursor){0});
    return error_locate(loader->error, &root);
}

static bool build(Loader *loader) {
    Part parts[KEY_COUNT] = {0};
    if (!find_parts(loader, parts) || !create_world(loader, parts)) return false;
    for (TopKey key = CAVEATS; key <= THINGS; key++)
        if (!load_section(loader, parts, key)) return false;
    if (!connect_things(loader) || !finish_world(loader, parts) || !apply_saved(loader, given(&parts[SAVED])) ||
        !load_section(loader, parts, EVENTS) || !check_event_names(loader) || !load_section(loader, parts, EXPECT))
        return false;
    int64_t ticks =
        loader->names_a_tick ? (int64_t)loader->last_named_tick - (int64_t)loader->first_tick : DEFAULT_TICKS;
    if (!read_whole(given(&parts[TICKS]), "ticks", 0, MAX_TICK, &ticks, loader->error)) return false;
    loader->file->first_tick = loader->first_tick;
    loader->file->ticks = (uint64_t)ticks;
    return true;
}

static uint32_t section_limit(const char *top_key) {
    for (TopKey key = CAVEATS; key < KEY_COUNT; key++)
        if (strcmp(top_key, top_keys[key]) == 0) return sections[key].most;
    return UINT32_MAX;
}

static bool parse_save(const char *path, Document *document, Import *import, Error *error) {
    if (!import_save(path, import, error)) return false;
    const bool parsed = document_parse_within(import->world.items, import->world.count, section_limit, document, error);
    list_free(&import->world);
    return parsed;
}

static bool parse_source(const WorldSource *source, Document *document, Import *import, Error *error) {
    if (is_save(source)) return parse_save(source->path, document, import, error);
    if (source->bytes)
        return source->length <= MAX_WORLD_FILE_BYTES
                   ? document_parse_within(source->bytes, source->length, section_limit, document, error)
                   : failure(error, ERROR_LIMIT, "it is larger than the limit of %d bytes", MAX_WORLD_FILE_BYTES);
    Text text = {0};
    const bool has_text = read_file(source->path, MAX_WORLD_FILE_BYTES, &text, error);
    const bool parsed = has_text && document_parse_within(text.items, text.count, section_limit, document, error);
    list_free(&text);
    return parsed;
}

bool world_file_load(const WorldSource *source, WorldFile *file, Error *error) {
    *file = (WorldFile){0};
    Loader loader = {.source = source, .file = file, .error = error};
    Import import = {0};
    const bool loaded = parse_source(source, &loader.document, &import, error) && build(&loader);
    file->import_report = import.report;
    if (is_save(source)) file->digest = import.digest; // so that a better importer does not make it look changed
    progress_clear();
    builder_free(&loader.builder);
    document_free(&loader.document);
    arena_free(&loader.item_arena);
    arena_free(&loader.arena);
    list_free(&loader.loose_ends);
    list_free(&loader.saved);
    list_free(&loader.scripts);
    id_map_free(&loader.scripts_by_path);
    id_map_free(&loader.gas_only_pipes);
    id_map_free(&loader.checked_sources);
    if (!loaded && error && is_save(source)) error->line = error->column = 0; // those of text that nobody sees
    if (!loaded) world_file_free(file);
#ifdef __GLIBC__
    malloc_trim(0); // a server would otherwise keep the pages for life
#endif
    return loaded;
}

void world_file_free(WorldFile *file) {
    if (file->world) world_destroy(file->world);
    schedule_free(&file->schedule);
    json_decref(file->import_report);
    list_free(&file->expectations);
    list_free(&file->slips);
    id_map_free(&file->spawned_names);
    arena_free(&file->arena);
    *file = (WorldFile){0};
}

WorldSource demo_world_source(void) { return (WorldSource){.bytes = demo_world.bytes, .length = demo_world.length}; }
