#include "server/import/report.h"

#include "common/cli/json.h"

#include <string.h>

static void add_to(json_t *object, const char *key, double amount) {
    json_object_set_new(object, key, json_of_number(json_number_value(json_object_get(object, key)) + amount));
}

static json_t *imported_things(const Base *base) {
    uint32_t counts[THING_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < base->pieces.count; i++)
        counts[base->pieces.items[i].kind] += base->pieces.items[i].origin != NO_ID;
    json_t *things = json_object();
    for (int kind = 0; kind < THING_KIND_COUNT; kind++)
        if (counts[kind]) add_to(things, thing_types[kind]->name, counts[kind]);
    return things;
}

static json_t *merged_things(const Base *base) {
    json_t *merged = json_object();
    uint32_t pipes = 0, filters = 0, chips = 0, doubled = 0;
    for (uint32_t i = 0; i < base->save.things.count; i++) {
        const SavedThing *thing = &base->save.things.items[i];
        const Origin *origin = &base->origins[i];
        if (origin->fate == FATE_MERGED)
            ++*(thing->source ? &chips : !origin->is_built ? &filters : thing->network ? &pipes : &doubled);
    }
    add_to(merged, "pipe_pieces", pipes);
    add_to(merged, "filters", filters);
    add_to(merged, "chips", chips);
    add_to(merged, "doubled_structures", doubled);
    return merged;
}

typedef struct {
    const char *prefab;
    uint32_t count;
} Kind;

static int compare_kinds(const void *left, const void *right) {
    const Kind *a = left, *b = right;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : strcmp(a->prefab, b->prefab);
}

// By prefab, the commonest first.
static json_t *left_out(const Base *base, bool structures) {
    const Save *save = &base->save;
    Kind *kinds = allocate_zeroed(save->prefabs.count + 1, sizeof *kinds);
    for (uint32_t i = 0; i < save->prefabs.count; i++) kinds[i].prefab = save->prefabs.items[i].name;
    for (uint32_t i = 0; i < save->things.count; i++) {
        const SavedThing *thing = &save->things.items[i];
        const bool is_structure = base->origins[i].is_built || thing->has_build_state;
        kinds[thing->prefab].count += base->origins[i].fate == FATE_LEFT_OUT && is_structure == structures;
    }
    qsort(kinds, save->prefabs.count, sizeof *kinds, compare_kinds);
    json_t *counts = json_object();
    for (const Kind *kind = kinds; kind->count; kind++) add_to(counts, kind->prefab, kind->count);
    free(kinds);
    return counts;
}

static const char *why_gas_is_left_out(const Base *base, const SavedAtmosphere *atmosphere) {
    if (atmosphere->network || !atmosphere->thing) return "misplaced";
    const uint32_t origin = id_map_get(&base->origins_by_id, (uint64_t)atmosphere->thing);
    return origin != NO_ID && base->origins[origin].is_built ? "devices" : "items";
}

static json_t *moles_of(const Base *base) {
    json_t *causes = json_object();
    double in_save = 0, imported = 0, lost = 0;
    for (uint32_t i = 0; i < base->save.atmospheres.count; i++) {
        const SavedAtmosphere *atmosphere = &base->save.atmospheres.items[i];
        const double known = gas_total_moles(&atmosphere->gas), left = base->keeps_gas[i] ? 0 : known;
        in_save += known + atmosphere->foreign_moles;
        imported += known - left;
        lost += left + atmosphere->foreign_moles;
        if (left > 0) add_to(causes, why_gas_is_left_out(base, atmosphere), left);
        if (atmosphere->foreign_moles > 0) add_to(causes, "unknown_gases", atmosphere->foreign_moles);
    }
    return json_pack("{sfsfsfso}", "in_save", in_save, "imported", imported, "left_out", lost, "left_out_in", causes);
}

static json_t *guess_as_json(const Base *base, const Guess *guess) {
    static const char *const codes[] = {
#define X(constant, code, text) code,
        GUESSES(X)
#undef X
    };
    json_t *json = json_pack("{sss[iii]}", "code", codes[guess->kind], "at", guess->at.x, guess->at.y, guess->at.z);
    if (guess->room != NO_ID) {
        json_object_set_new(json, "name", json_string(base->rooms.items[guess->room].name));
        add_to(json, "faces", guess->count);
    }
    if (guess->piece == NO_ID) return json;
    const Piece *piece = &base->pieces.items[guess->piece];
    json_object_set_new(json, "name",
                        json_string(piece->name ? piece->name : prefab_name_of(base, saved_of(base, piece))));
    if (type_of(piece)->stands == STANDS_ON_FACE)
        json_object_set_new(json, "face", json_string(face_names[piece->face]));
    return json;
}

json_t *report_of(const Base *base) {
    json_t *guesses = json_array();
    for (GuessKind kind = 0; kind < GUESS_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < base->guesses.count; i++)
            if (base->guesses.items[i].kind == kind)
                json_array_append_new(guesses, guess_as_json(base, &base->guesses.items[i]));
    int cells = 0;
    for (uint32_t i = 0; i < base->sites.count; i++)
        cells += base->sites.items[i].atmosphere != NO_ID && base->keeps_gas[base->sites.items[i].atmosphere];
    return json_pack("{ss? s{ss?ss?ss?} s{sisisiso} so s{soso} so s{sssb} so}", "game_version", base->save.game_version,
                     "planet", "saved", base->save.planet, "preset", base->planet_name, "doubt", base->planet_doubt,
                     "imported", "rooms", (int)base->rooms.count, "cells", cells, "pipes", (int)base->networks.count,
                     "things", imported_things(base), "merged", merged_things(base), "left_out", "structures",
                     left_out(base, true), "items", left_out(base, false), "moles", moles_of(base), "power", "cable",
                     "mains", "off_cuts_power", true, "guesses", guesses);
}
