// The section `things`, and the scripts that it names.
#include "common/cli/script_file.h"
#include "common/things/own_keys.h"
#include "server/worldfile/loader.h"
#include "server/worldfile/slips.h"

#include <limits.h>
#include <string.h>
#include <xxhash.h>

static bool open_script(Loader *loader, const Value *name, Value *script) {
    const char *world_path = loader->source->path, *slash = strrchr(world_path, '/');
    const int folder_length = slash && name->string[0] != '/' ? (int)(slash + 1 - world_path) : 0;
    Text path = {0}, source = {0};
    text_printf(&path, "%.*s%s", folder_length, world_path, name->string);
    Error cause;
    const bool opened = read_script(path.items, &source, &cause);
    if (opened)
        *script = value_of_text(arena_copy_string(&loader->arena, source.items, source.count));
    else
        error_set(loader->error, cause.code, NULL, "%s: %s", path.items, cause.message);
    list_free(&path);
    list_free(&source);
    return opened || error_locate(loader->error, name);
}

static bool find_script(Loader *loader, const Value *name, Value *script) {
    const uint64_t key = XXH3_64bits(name->string, name->count);
    const uint32_t known = id_map_get(&loader->scripts_by_path, key);
    if (known != NO_ID) {
        *script = loader->scripts.items[known];
        return true;
    }
    if (!open_script(loader, name, script)) return false;
    id_map_put(&loader->scripts_by_path, key, loader->scripts.count);
    list_push(&loader->scripts, *script);
    return true;
}

bool inline_script(Loader *loader, Value *thing, const char **script_name) {
    *script_name = NULL;
    const Value *name = value_member(thing, "script");
    if (!name || !loader->source->path) return true; // read_thing refuses a `script` that is left
    if (value_member(thing, "source"))
        return failure_at(loader->error, name - 1, ERROR_BAD_REQUEST, "give \"script\" or \"source\", not both");
    Value script = {0};
    if (!read_text(name, "script", PATH_MAX, script_name, loader->error) || !find_script(loader, name, &script))
        return false;

    // A copy, as an alias may share the items.
    const size_t size = 2 * sizeof(Value) * thing->count;
    Value *items = memcpy(arena_allocate(&loader->item_arena, size), thing->items, size);
    Value *pair = &items[name - 1 - thing->items];
    pair[0].string = "source";
    pair[1].string = script.string;
    pair[1].count = script.count;
    thing->items = items;
    return true;
}

static bool read_thing_with_script(Loader *loader, Value *item, ThingSpec *spec) {
    const char *script_name;
    if (!inline_script(loader, item, &script_name) || !read_thing(item, &loader->item_arena, spec, loader->error))
        return false;
    spec->script_name = script_name;
    return true;
}

static bool check_network_kind(Loader *loader, const Value *item, const Thing *thing) {
    const uint32_t pipe = thing ? thing->pipes[PORT_OWN] : NO_ID;
    if (pipe == NO_ID || !loader->world->pipes.items[pipe].is_for_liquid ||
        id_map_get(&loader->gas_only_pipes, pipe) == NO_ID)
        return true;
    return failure_at(loader->error, item, ERROR_BAD_REQUEST,
                      "this piece is for liquid, and \"%s\" has \"liquid: false\"",
                      loader->world->pipes.items[pipe].name);
}

bool load_thing(Loader *loader, Value *item) {
    ThingSpec spec;
    ThingRef thing;
    if (!read_thing_with_script(loader, item, &spec)) return false;
    if (!build_thing(&loader->builder, &spec, &thing, loader->error)) return error_locate(loader->error, item);
    if (!check_network_kind(loader, item, thing_of(&loader->world->things, thing))) return false;
    find_thing_slips(loader, item, &spec, thing);
    if (thing_spec_names_things(&spec)) list_push(&loader->loose_ends, (LooseEnd){thing, loader->item_start});
    return true;
}

bool connect_things(Loader *loader) {
    for (uint32_t i = 0; i < loader->loose_ends.count; i++) {
        LooseEnd end = loader->loose_ends.items[i];
        Value item;
        ThingSpec spec;
        arena_clear(&loader->item_arena);
        if (!document_read(&loader->document, &end.item, &loader->item_arena, &item, loader->error)) return false;
        take_saved(loader, &item);
        if (!read_thing_with_script(loader, &item, &spec)) return false;
        if (!world_connect(loader->world, end.thing, &spec, loader->error)) return error_locate(loader->error, &item);
    }
    return true;
}
