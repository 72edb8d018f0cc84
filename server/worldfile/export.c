// The file is written twice. The first has only the ordinary keys, and is loaded. The second adds, under `saved`,
// whatever that world turned out to lack. So the ordinary keys here are for people to read and edit, and need not be
// complete or exact: a member that they miss, a new one included, is carried by saved_record.h.
#include "server/worldfile/export.h"

#include "common/cli/yaml_writer.h"
#include "server/worldfile/export_places.h"
#include "server/worldfile/export_things.h"
#include "server/worldfile/world_file.h"

#include <inttypes.h>

static void write_setting(Export *export, const char *key, Value value) {
    yaml_write_setting(&export->yaml, key, &value);
}

static void write_planet(Export *export) {
    const Gas *planet = &export->world->planet;
    if (gas_total_moles(planet) > 0)
        write_setting(export, "planet", export_gas(export, planet->moles, planet->energy_j));
}

static void write_day(Export *export) {
    const Day *day = &export->world->sky.day;
    if (!day->has_sun) return;
    Collection map = map_in(&export->arena);
    if (day->ticks)
        collection_put_number(&map, "length", day->ticks);
    else
        collection_put(&map, "held", value_of_boolean(true));
    collection_put_number(&map, "angle", day->start_degrees);
    collection_put_number(&map, "tilt", day->tilt_degrees);
    collection_put_number(&map, "irradiance", day->irradiance);
    if (day->blends_at_dusk) collection_put(&map, "blends_at_dusk", value_of_boolean(true));
    write_setting(export, "day", map.value);
}

static void write_settings(Export *export) {
    const World *world = export->world;
    write_setting(export, "name", value_of_text(world->name));
    write_planet(export);
    write_day(export);
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, world->random.state);
    write_setting(export, "seed", value_of_text(seed));
    Collection rules = map_in(&export->arena);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        collection_put(&rules, rule_names[rule], value_of_boolean(world->rules.is_on[rule]));
    collection_put(&rules, "off_cuts_power", value_of_boolean(world->off_cuts_power));
    write_setting(export, "rules", rules.value);
    const Collection saved = export_saved(export, RECORD_WORLD, 0, 0);
    if (saved.value.count) write_setting(export, "saved", saved.value);
}

static void write_pipes(Export *export) {
    yaml_write_section(&export->yaml, "pipes");
    for (uint32_t index = 0; index < export->world->pipes.count; index++) {
        const PipeNetwork *pipe = &export->world->pipes.items[index];
        Collection item = map_in(&export->arena), saved = export_saved(export, RECORD_PIPE, index, index);
        collection_put_text(&item, "name", pipe->name);
        if (pipe->declared_volume_l > 0) collection_put_number(&item, "volume", pipe->declared_volume_l);
        if (pipe->is_for_liquid) collection_put(&item, "liquid", value_of_boolean(true));
        export_contents(export, pipe->atmosphere, &item, &saved);
        export_item(export, &item, &saved);
    }
}

static void write_cables(Export *export) {
    yaml_write_section(&export->yaml, "cables");
    for (uint32_t index = 0; index < export->world->cables.count; index++) {
        const CableNetwork *cable = &export->world->cables.items[index];
        Collection item = map_in(&export->arena), saved = export_saved(export, RECORD_CABLE, index, index);
        collection_put_text(&item, "name", cable->name);
        collection_put_number(&item, "supply", cable->supply_w);
        if (cable->rating_w >= 1) collection_put_number(&item, "rating", cable->rating_w);
        if (cable->fuse_w >= 1) collection_put_number(&item, "fuse", cable->fuse_w);
        if (cable->fault != CABLE_WHOLE)
            collection_put_text(&item, "broken", cable->fault == CABLE_FUSE_BLOWN ? "fuse" : "cable");
        export_item(export, &item, &saved);
    }
}

static void write_rockets(Export *export) {
    yaml_write_section(&export->yaml, "rockets");
    for (uint32_t index = 0; index < export->world->rockets.count; index++) {
        const Rocket *rocket = &export->world->rockets.items[index];
        Collection item = map_in(&export->arena), saved = export_saved(export, RECORD_ROCKET, index, index);
        collection_put_text(&item, "name", rocket->name);
        collection_put_number(&item, "state", rocket->state);
        collection_put_number(&item, "speed", rocket->speed);
        if (rocket->altitude) collection_put_number(&item, "altitude", rocket->altitude);
        export_item(export, &item, &saved);
    }
}

// The present tick's events have applied, so each is written from the next time that it is due.
static void write_events(Export *export, const Schedule *schedule) {
    const uint64_t now = export->world->tick;
    yaml_write_section(&export->yaml, "events");
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        if (event->tick <= now && !event->every) continue;
        const uint64_t due = event->tick > now ? event->tick : now + event->every - (now - event->tick) % event->every;
        if (due > MAX_TICK) continue;
        Collection item = map_in(&export->arena), none = map_in(&export->arena);
        collection_put_number(&item, "tick", (double)due);
        if (event->every) collection_put_number(&item, "every", (double)event->every);
        collection_put(&item, event->command->name, event->arguments);
        export_item(export, &item, &none);
    }
}

// `built` is NULL the first time.
static void write_file(World *world, World *built, const Schedule *schedule, Text *out) {
    Export export = {.world = world, .built = built, .yaml.out = out};
    for (uint32_t index = 0; index < world->things.slots; index++)
        if (thing_at(&world->things, index)->serial)
            id_map_put(&export.by_serial, thing_at(&world->things, index)->serial, index);
    yaml_write_comment(&export.yaml, "Written by atmosd export. What stands under `saved` overrides the other keys.");
    write_settings(&export);
    export_places(&export);
    write_pipes(&export);
    write_cables(&export);
    write_rockets(&export);
    export_things(&export);
    write_events(&export, schedule);
    yaml_writer_finish(&export.yaml);
    id_map_free(&export.by_serial);
    arena_free(&export.arena);
}

static bool load(const char *text, size_t length, WorldFile *file, Error *error) {
    Error cause;
    return world_file_load(&(WorldSource){.bytes = text, .length = length}, file, &cause) ||
           failure(error, cause.code, "this world does not fit in a world file: %s", cause.message);
}

bool export_world(World *world, const Schedule *schedule, Text *out, Error *error) {
    Text draft = {0};
    WorldFile file;
    write_file(world, NULL, &(Schedule){0}, &draft);
    const bool has_draft = load(draft.items, draft.count, &file, error);
    list_free(&draft);
    if (!has_draft) return false;
    const uint32_t start = out->count;
    write_file(world, file.world, schedule, out);
    world_file_free(&file);
    if (!load(out->items + start, out->count - start, &file, error)) return false;
    world_file_free(&file);
    return true;
}
