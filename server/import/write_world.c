// The sections of the world file that hold gas. It is printed rather than emitted, for its comments and its layout.
#include "server/import/write_world.h"

#include <stdio.h>
#include <string.h>

enum { CELLS_PER_LINE = 6 };

void write_coord(Coord at, Text *out) { text_printf(out, "[%d, %d, %d]", at.x, at.y, at.z); }

void write_number(double number, int digits, Text *out) {
    char text[32];
    const int length = snprintf(text, sizeof text, "%.*g", digits, number + 0.0);
    // To readers of YAML 1.1, 1e-05 is a word and 1.0e-05 a number.
    const char *exponent = strchr(text, 'e');
    if (exponent && !strchr(text, '.'))
        text_printf(out, "%.*s.0%s", (int)(exponent - text), text, exponent);
    else
        text_append(out, text, (size_t)length);
}

void write_quoted(const char *text, Text *out) {
    text_append(out, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        // YAML refuses, or reads as a line's end, the controls, U+2028, U+2029 and a byte-order mark.
        if (*at == '"' || *at == '\\') {
            text_printf(out, "\\%c", *at);
        } else if (*at == '\n') {
            text_printf(out, "\\n");
        } else if (*at < 0x20 || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0)) {
            at += *at == 0xC2;
            text_printf(out, "\\x%02x", *at);
        } else if ((*at == 0xE2 && at[1] == 0x80 && (at[2] | 1) == 0xA9) ||
                   (*at == 0xEF && at[1] == 0xBB && at[2] == 0xBF)) {
            text_printf(out, "\\u%04x", (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F));
            at += 2;
        } else {
            text_append(out, (const char *)at, 1);
        }
    }
    text_append(out, "\"", 1);
}

static void write_amounts(const double moles[SPECIES_COUNT], double temperature_k, Text *out) {
    bool is_first = true;
    for (int species = 0; species < SPECIES_COUNT; species++) {
        if (!(moles[species] > 0)) continue;
        if (is_first) {
            text_printf(out, "{temperature: ");
            write_number(temperature_k, AMOUNT_DIGITS, out);
        }
        text_printf(out, "%s%s: ", is_first ? ", moles: {" : ", ", species_table[species].name);
        write_number(moles[species], AMOUNT_DIGITS, out);
        is_first = false;
    }
    text_printf(out, "%s", is_first ? "vacuum" : "}}");
}

void write_gas(const Base *base, uint32_t atmosphere, Text *out) {
    if (atmosphere == NO_ID || !base->keeps_gas[atmosphere]) return;
    const SavedAtmosphere *saved = &base->save.atmospheres.items[atmosphere];
    text_printf(out, ", gas: ");
    write_amounts(saved->gas.moles, kept_temperature_k(saved), out);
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

static void write_corners(Coord from, Coord to, Text *out) {
    text_printf(out, "from: [%d, %d, %d], to: [%d, %d, %d]}\n", from.x, from.y, from.z, to.x, to.y, to.z);
}

static void write_rooms(const Base *base, const Site *sorted, Text *out) {
    if (base->rooms.count)
        text_printf(out, "\n# A room's gas is under `cells`, and its walls under `things`.\nrooms:\n");
    for (uint32_t i = 0; i < base->rooms.count; i++) {
        const BaseRoom *room = &base->rooms.items[i];
        const Site *sites = sorted + room->first_site;
        text_printf(out, "  - {name: %s, walls: false, ", room->name);
        if (fills_a_box(sites, room->site_count)) {
            write_corners(sites[0].at, sites[room->site_count - 1].at, out);
            continue;
        }
        text_printf(out, "cells: [");
        for (uint32_t n = 0; n < room->site_count; n++) {
            text_printf(out, "%s%s", n ? "," : "", n % CELLS_PER_LINE ? " " : "\n      ");
            write_coord(sites[n].at, out);
        }
        text_printf(out, "]}\n");
    }
}

static void write_solids(const Base *base, const Site *sorted, Text *out) {
    const char *heading = "\n# Guessed: the save does not say where the ground is.\nsolids:\n";
    for (uint32_t i = 0; i < base->sites.count; i++) {
        if (!sorted[i].is_rock) continue;
        const Coord from = sorted[i].at;
        while (i + 1 < base->sites.count && sorted[i + 1].is_rock &&
               coord_equal(sorted[i + 1].at, coord_step(sorted[i].at, FACE_PLUS_X)))
            i++;
        text_printf(out, "%s  - {", heading);
        write_corners(from, sorted[i].at, out);
        heading = "";
    }
}

static void write_cells(const Base *base, const Site *sorted, Text *out) {
    const Site *previous = NULL;
    for (const Site *site = sorted; site < sorted + base->sites.count; site++) {
        if (site->atmosphere == NO_ID || !base->keeps_gas[site->atmosphere]) continue;
        if (!previous) text_printf(out, "\ncells:\n");
        if (!previous || previous->room != site->room)
            text_printf(out, "  # %s\n", site->room == NO_ID ? "In no room" : base->rooms.items[site->room].name);
        previous = site;
        text_printf(out, "  - {at: ");
        write_coord(site->at, out);
        const double volume_l = kept_volume_l(&base->save.atmospheres.items[site->atmosphere]);
        if (volume_l != CELL_VOLUME_L) {
            text_printf(out, ", volume: ");
            write_number(volume_l, AMOUNT_DIGITS + 2, out);
        }
        write_gas(base, site->atmosphere, out);
        text_printf(out, "}\n");
    }
}

static void write_networks(const Base *base, Text *out) {
    if (base->networks.count) text_printf(out, "\n# Each passive vent adds its own volume to these.\npipes:\n");
    for (uint32_t i = 0; i < base->networks.count; i++) {
        const Network *network = &base->networks.items[i];
        text_printf(out, "  - {name: %s", network->name);
        if (network->volume_l - network->vents_l > 0.5) {
            text_printf(out, ", volume: ");
            write_number(network->volume_l - network->vents_l, AMOUNT_DIGITS, out);
        }
        write_gas(base, network->atmosphere, out);
        text_printf(out, "}\n");
    }
}

void write_world(const Base *base, Text *out) {
    text_printf(out,
                "# Imported from a Stationeers save. A cell is 2 m: the game's position, halved and rounded down.\n"
                "# Every device is on mains, whatever its cables were.\n"
                "version: 1\nplanet: ");
    if (base->planet_name)
        text_printf(out, "%s", base->planet_name);
    else
        write_amounts(base->planet.amounts, base->planet.temperature_k, out);
    text_printf(out, "\nrules: {off_cuts_power: true}\n");

    // Rooms' sites come first and stay with their room, so first_site holds for the sorted copy too.
    Site *sorted = allocate_zeroed(base->sites.count + 1, sizeof *sorted);
    for (uint32_t i = 0; i < base->sites.count; i++) sorted[i] = base->sites.items[i];
    qsort(sorted, base->sites.count, sizeof *sorted, compare_sites);
    write_rooms(base, sorted, out);
    write_networks(base, out);
    write_things(base, out);
    write_solids(base, sorted, out);
    write_cells(base, sorted, out);
    free(sorted);
}
