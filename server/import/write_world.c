// The world file's settings, places and networks.
#include "server/import/write_world.h"

#include "server/import/caveats.h"
#include "server/import/gas_values.h"
#include "server/import/write_things.h"

#include <math.h>

enum {
    AMOUNT_DIGITS = 10, // the game's own sums are good to about 7
    LINE_WIDTH = 100,
};

typedef struct {
    const Base *base;
    const Site *sites; // sorted. Rooms' sites come first and stay with their room, so first_site holds here too
    YamlWriter yaml;
    Arena arena; // for one item
} Writer;

static void write_item(Writer *writer, const Collection *item) {
    yaml_write_item(&writer->yaml, &item->value);
    arena_clear(&writer->arena);
}

static void write_setting(Writer *writer, const char *key, Value value) {
    yaml_write_setting(&writer->yaml, key, &value);
}

static Value day_of(const Base *base, Arena *arena) {
    const Clock *clock = &base->clock;
    Collection day = map_in(arena);
    collection_put_number(&day, "length", clock->day.ticks);
    collection_put_number(&day, "angle", clock->day.start_degrees);
    if (base->planet_name) return day.value;
    collection_put_number(&day, "irradiance", clock->day.irradiance);
    if (clock->day.night_k > 0) collection_put_number(&day, "noon_temperature", clock->day.noon_k);
    if (clock->day.blends_at_dusk) collection_put(&day, "blends_at_dusk", value_of_boolean(true));
    return day.value;
}

static void write_settings(Writer *writer) {
    const Base *base = writer->base;
    yaml_write_comment(
        &writer->yaml,
        "Imported from a Stationeers save. A cell is 2 m: the game's position, halved and rounded down.");
    write_setting(writer, "version", value_of_number(1));
    write_setting(writer, "planet",
                  base->planet_name ? value_of_text(base->planet_name)
                                    : value_of_gas(base->planet.amounts, base->planet.temperature_k, &writer->arena));
    if (base->clock.day.has_sun) write_setting(writer, "day", day_of(base, &writer->arena));
    Collection rules = map_in(&writer->arena);
    collection_put(&rules, "off_cuts_power", value_of_boolean(true));
    write_setting(writer, "rules", rules.value);
}

static void write_caveats(Writer *writer) {
    const Base *base = writer->base;
    Text text = {0};
    yaml_write_section(&writer->yaml, "caveats");
    for (uint32_t i = 0; i < base->guesses.count; i++) {
        if (guess_words[base->guesses.items[i].kind].weight != WEIGHT_NOTICE) continue;
        text.count = 0;
        describe_caveat(base, &base->guesses.items[i], &text);
        const Value caveat = value_of_text(text.items);
        yaml_write_item(&writer->yaml, &caveat);
    }
    list_free(&text);
}

static int compare_sites(const void *left, const void *right) {
    const Site *a = left, *b = right;
    if (a->room != b->room) return a->room < b->room ? -1 : 1;
    return (coord_key(a->at) > coord_key(b->at)) - (coord_key(a->at) < coord_key(b->at));
}

// The box that a room's sorted sites fill, if they fill one.
static bool fills_a_box(const Site *sites, uint32_t count) {
    const Coord from = sites[0].at, to = sites[count - 1].at;
    for (uint32_t i = 0; i < count; i++)
        if (sites[i].at.x < from.x || sites[i].at.x > to.x || sites[i].at.z < from.z || sites[i].at.z > to.z)
            return false;
    return (int64_t)(to.x - from.x + 1) * (to.y - from.y + 1) * (to.z - from.z + 1) == count;
}

static void put_corners(Collection *item, Coord from, Coord to) {
    collection_put(item, "from", value_of_coord(from, item->arena));
    collection_put(item, "to", value_of_coord(to, item->arena));
}

static void write_room(Writer *writer, const BaseRoom *room) {
    const Site *sites = writer->sites + room->first_site;
    Collection item = map_in(&writer->arena), cells = list_in(&writer->arena);
    collection_put_text(&item, "name", room->name);
    collection_put(&item, "walls", value_of_boolean(false));
    if (fills_a_box(sites, room->site_count))
        put_corners(&item, sites[0].at, sites[room->site_count - 1].at);
    else
        for (uint32_t i = 0; i < room->site_count; i++)
            collection_add(&cells, value_of_coord(sites[i].at, &writer->arena));
    collection_put_filled(&item, "cells", &cells);
    write_item(writer, &item);
}

static void write_rooms(Writer *writer) {
    const Base *base = writer->base;
    if (!base->rooms.count) return;
    yaml_write_section(&writer->yaml, "rooms");
    yaml_write_comment(&writer->yaml, "A room's gas is under `cells`, and its walls under `things`.");
    writer->yaml.width = LINE_WIDTH;
    for (uint32_t i = 0; i < base->rooms.count; i++) write_room(writer, &base->rooms.items[i]);
    writer->yaml.width = 0;
}

static void write_solids(Writer *writer) {
    const Site *sites = writer->sites;
    const uint32_t count = writer->base->sites.count;
    bool is_first = true;
    yaml_write_section(&writer->yaml, "solids");
    for (uint32_t i = 0; i < count; i++) {
        if (!sites[i].is_rock) continue;
        if (is_first) yaml_write_comment(&writer->yaml, "Guessed: the save does not say where the ground is.");
        is_first = false;
        const Coord from = sites[i].at;
        while (i + 1 < count && sites[i + 1].is_rock &&
               coord_equal(sites[i + 1].at, coord_step(sites[i].at, FACE_PLUS_X)))
            i++;
        Collection item = map_in(&writer->arena);
        put_corners(&item, from, sites[i].at);
        write_item(writer, &item);
    }
}

static void write_cells(Writer *writer) {
    const Base *base = writer->base;
    const Site *previous = NULL;
    yaml_write_section(&writer->yaml, "cells");
    for (const Site *site = writer->sites; site < writer->sites + base->sites.count; site++) {
        if (site->atmosphere == NO_ID || !base->keeps_gas[site->atmosphere]) continue;
        if (!previous || previous->room != site->room)
            yaml_write_comment(&writer->yaml, site->room == NO_ID ? "In no room" : base->rooms.items[site->room].name);
        previous = site;
        Collection item = map_in(&writer->arena);
        collection_put(&item, "at", value_of_coord(site->at, &writer->arena));
        const double volume_l = kept_volume_l(&base->save.atmospheres.items[site->atmosphere]);
        if (volume_l != CELL_VOLUME_L) collection_put_number(&item, "volume", volume_l);
        put_saved_gas(base, site->atmosphere, &item);
        write_item(writer, &item);
    }
}

static void write_pipes(Writer *writer) {
    const Base *base = writer->base;
    if (!base->networks.count) return;
    yaml_write_section(&writer->yaml, "pipes");
    yaml_write_comment(&writer->yaml, "Each piece, under `things`, adds its own volume to these.");
    for (uint32_t i = 0; i < base->networks.count; i++) {
        const Network *network = &base->networks.items[i];
        Collection item = map_in(&writer->arena);
        collection_put_text(&item, "name", network->name);
        if (network->volume_l - network->pieces_l > 0.5)
            collection_put_number(&item, "volume", network->volume_l - network->pieces_l);
        if (network->is_for_liquid) collection_put(&item, "liquid", value_of_boolean(true));
        put_saved_gas(base, network->atmosphere, &item);
        write_item(writer, &item);
    }
}

static void write_cables(Writer *writer) {
    const Base *base = writer->base;
    yaml_write_section(&writer->yaml, "cables");
    for (uint32_t i = 0; i < base->cables.count; i++) {
        const Cable *cable = &base->cables.items[i];
        Collection item = map_in(&writer->arena);
        collection_put_text(&item, "name", cable->name);
        if (!cable->is_supplied) collection_put_number(&item, "supply", 0);
        if (!cable->is_supplied && isfinite(cable->rating_w)) collection_put_number(&item, "rating", cable->rating_w);
        if (!cable->is_supplied && isfinite(cable->fuse_w)) collection_put_number(&item, "fuse", cable->fuse_w);
        write_item(writer, &item);
    }
}

void write_world(const Base *base, Text *out) {
    Site *sorted = allocate_zeroed(base->sites.count + 1, sizeof *sorted);
    for (uint32_t i = 0; i < base->sites.count; i++) sorted[i] = base->sites.items[i];
    qsort(sorted, base->sites.count, sizeof *sorted, compare_sites);
    Writer writer = {.base = base, .sites = sorted, .yaml = {.out = out, .digits = AMOUNT_DIGITS}};
    write_settings(&writer);
    write_caveats(&writer);
    write_rooms(&writer);
    write_pipes(&writer);
    write_cables(&writer);
    writer.yaml.digits = 0; // a memory or a register may hold packed bits
    write_things(base, &writer.yaml);
    writer.yaml.digits = AMOUNT_DIGITS;
    write_solids(&writer);
    write_cells(&writer);
    yaml_writer_finish(&writer.yaml);
    arena_free(&writer.arena);
    free(sorted);
}
