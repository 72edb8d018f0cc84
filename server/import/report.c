#include "server/import/report.h"

#include "common/cli/json.h"
#include "server/import/caveats.h"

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
    uint32_t pipes = 0, cables = 0, filters = 0, chips = 0, doubled = 0;
    for (uint32_t i = 0; i < base->save.things.count; i++) {
        const SavedThing *thing = &base->save.things.items[i];
        const Origin *origin = &base->origins[i];
        if (origin->fate != FATE_MERGED) continue;
        if (origin->is_built)
            ++*(thing->network ? &pipes : origin->known->rating_w > 0 || thing->cable ? &cables : &doubled);
        chips += !origin->is_built && thing->source;
        filters += origin->recipe->family == FAMILY_FILTER;
    }
    add_to(merged, "pipe_pieces", pipes);
    add_to(merged, "cable_pieces", cables);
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

static json_t *position_of(Coord steps) {
    return json_pack("[ooo]", json_of_number(steps.x / 2.0), json_of_number(steps.y / 2.0),
                     json_of_number(steps.z / 2.0));
}

static Coord centre_of(Coord cell) {
    return (Coord){cell.x * STEPS_PER_CELL + 2, cell.y * STEPS_PER_CELL + 2, cell.z * STEPS_PER_CELL + 2};
}

// Where to find each room and network in the game, in its metres.
static json_t *positions_of(const Base *base) {
    json_t *positions = json_object();
    for (uint32_t i = 0; i < base->rooms.count; i++) {
        const BaseRoom *room = &base->rooms.items[i];
        json_object_set_new(positions, room->name, position_of(centre_of(base->sites.items[room->first_site].at)));
    }
    for (uint32_t i = 0; i < base->networks.count; i++)
        json_object_set_new(positions, base->networks.items[i].name, position_of(base->networks.items[i].steps));
    for (uint32_t i = 0; i < base->cables.count; i++)
        json_object_set_new(positions, base->cables.items[i].name, position_of(base->cables.items[i].steps));
    return positions;
}

static void set_text(json_t *object, const char *key, const char *text) {
    if (text) json_object_set_new(object, key, json_string(text));
}

static json_t *guess_as_json(const Base *base, const Guess *guess) {
    static const char *const weights[] = {[WEIGHT_NOTICE] = "notice", [WEIGHT_GUESS] = "guess", [WEIGHT_NOTE] = "note"};
    const GuessWords *words = &guess_words[guess->kind];
    const Piece *piece = guess->piece == NO_ID ? NULL : &base->pieces.items[guess->piece];
    const Coord steps = piece ? base->origins[piece->origin].steps : centre_of(guess->at);
    json_t *json = json_pack("{ss ss s[iii] so}", "code", words->code, "weight", weights[words->weight], "at",
                             guess->at.x, guess->at.y, guess->at.z, "position", position_of(steps));
    set_text(json, "name", guess_subject(base, guess));
    set_text(json, "network", piece ? guess_network(base, guess) : NULL);
    if (guess->room != NO_ID) add_to(json, "faces", guess->count);
    if (piece) set_text(json, "prefab", prefab_name_of(base, saved_of(base, piece)));
    if (piece && type_of(piece)->stands == STANDS_ON_FACE) set_text(json, "face", face_names[piece->face]);
    if (words->weight != WEIGHT_NOTICE) return json;
    Text text = {0};
    describe_caveat(base, guess, &text);
    set_text(json, "text", text.items);
    list_free(&text);
    return json;
}

static json_t *guesses_of(const Base *base) {
    json_t *guesses = json_array();
    for (GuessKind kind = 0; kind < GUESS_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < base->guesses.count; i++)
            if (base->guesses.items[i].kind == kind)
                json_array_append_new(guesses, guess_as_json(base, &base->guesses.items[i]));
    return guesses;
}

static json_t *imported_of(const Base *base) {
    int cells = 0;
    for (uint32_t i = 0; i < base->sites.count; i++)
        cells += base->sites.items[i].atmosphere != NO_ID && base->keeps_gas[base->sites.items[i].atmosphere];
    return json_pack("{si si si si so}", "rooms", (int)base->rooms.count, "cells", cells, "pipes",
                     (int)base->networks.count, "cables", (int)base->cables.count, "things", imported_things(base));
}

static json_t *clock_of(const Clock *clock) {
    if (!clock->day.has_sun) return json_null();
    return json_pack("{so so so}", "day_ticks", json_of_number(clock->day.ticks), "angle",
                     json_of_number(clock->day.start_degrees), "moved", json_of_number(clock->moved_degrees));
}

json_t *report_of(const Base *base) {
    json_t *report = json_pack("{ss?}", "game_version", base->save.game_version);
    json_object_set_new(report, "planet",
                        json_pack("{ss? ss? ss?}", "saved", base->save.planet, "preset", base->planet_name, "doubt",
                                  base->planet_doubt));
    json_object_set_new(report, "clock", clock_of(&base->clock));
    json_object_set_new(report, "imported", imported_of(base));
    json_object_set_new(report, "merged", merged_things(base));
    json_object_set_new(report, "left_out",
                        json_pack("{so so}", "structures", left_out(base, true), "items", left_out(base, false)));
    json_object_set_new(report, "moles", moles_of(base));
    json_object_set_new(report, "power",
                        json_pack("{ss sb}", "cable", base->cables.count ? "traced" : "mains", "off_cuts_power", true));
    json_object_set_new(report, "guesses", guesses_of(base));
    json_object_set_new(report, "positions", positions_of(base));
    return report;
}
