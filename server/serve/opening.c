#include "server/serve/opening.h"

#include "server/serve/folder.h"
#include "server/storage/folder.h"

static StoreStart start_of(const Settings *settings) {
    if (settings->fresh) return STORE_FRESH;
    if (settings->resume) return STORE_RESUME;
    if (settings->world) return STORE_CONTINUE;
    // A folder alone means whatever is stored in it, as when a backup is served.
    return settings->state ? STORE_RESUME : STORE_SCRATCH;
}

bool opening_prepare(const Settings *settings, Opening *opening, bool *file_is_at_fault, Error *error) {
    opening->start = start_of(settings);
    const bool any_free = opening->start == STORE_SCRATCH;
    if (settings->state)
        text_printf(&opening->folder, "%s", settings->state);
    else if (settings->name && !folder_default(settings->name, any_free, &opening->folder, error))
        return false;

    if (opening->start != STORE_RESUME || !opening->folder.count || !store_exists(opening->folder.items)) {
        WorldSource source = settings->world ? (WorldSource){.path = settings->world} : demo_world_source();
        source.name = settings->name;
        *file_is_at_fault = !world_file_load(&source, &opening->file, error);
        if (*file_is_at_fault) return false;
        if (!opening->folder.count && !folder_default(opening->file.world->name, any_free, &opening->folder, error))
            return false;
    }
    char address[ADDRESS_BYTES];
    return !state_folder_address(opening->folder.items, address, NULL) ||
           failure(error, ERROR_STORAGE, "another server is already running in %s, at %s", opening->folder.items,
                   address);
}

Store *opening_open(Opening *opening, const Settings *settings, uv_loop_t *loop, StoreCallbacks callbacks,
                    Error *error) {
    if (!folder_make(opening->folder.items, error)) return NULL;
    WorldFile *file = &opening->file;
    const StoreOptions options = {.directory = opening->folder.items,
                                  .start = opening->start,
                                  .world = file->world,
                                  .schedule = file->world ? &file->schedule : NULL,
                                  .digest = file->digest,
                                  .history_bytes = (uint64_t)settings->history_mib << 20,
                                  .callbacks = callbacks};
    Store *store = store_open(loop, &options, error);
    file->world = NULL;
    file->schedule = (Schedule){0};
    world_file_free(file);
    *file = (WorldFile){0};
    return store;
}

void opening_free(Opening *opening) {
    world_file_free(&opening->file);
    list_free(&opening->folder);
}
