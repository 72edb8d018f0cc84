// Reads world.xml into a Save. Elements are matched by name, in any order, and those that no rule names are skipped.
#include "common/base/bounds.h"
#include "server/import/xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

enum { MOST_VALUES = 2048, MOST_SLOTS = 1000, MOST_BUILD_STATES = 100, PLAYER_ID_DIGITS = 17 };

// What an element is to us. Those up to IN_PLANET_MIX have children, and the rest are read from their text.
typedef enum {
    IN_DOCUMENT,
    IN_WORLD,
    IN_SETTING,
    IN_ROOMS,
    IN_ROOM,
    IN_ROOM_CELLS,
    IN_ROOM_CELL,
    IN_THINGS,
    IN_THING,
    IN_DAMAGE,
    IN_LINKS,
    IN_CLOCK,
    IN_CABLES,
    IN_STATES,
    IN_STATE,
    IN_VECTOR,
    IN_ATMOSPHERES,
    IN_ATMOSPHERE,
    IN_PLANET,
    IN_PLANET_MIX,
    AS_NUMBER,
    AS_ID,
    AS_TEXT,
    AS_SCRIPT,
    AS_AXIS,
    AS_PREFAB,
    AS_BUILD_STATE,
    AS_BURST,
    AS_SLOT,
    AS_CABLE_ID,
    AS_CLOCK,
    AS_SAVED_NUMBER,
    AS_SAVED_TEXT,
    AS_STATE_NAME,
    AS_AMOUNT,
} Role;

typedef struct {
    const char *tag; // NULL matches any, and ends the list
    Role role;       // IN_DOCUMENT to skip it
    size_t argument; // an offset into the Parser, or into the SavedVector; or a SavedTag
} Rule;

typedef struct {
    Save save;
    Error *error;
    IdMap prefabs_by_hash, rules_by_hash;
    const Rule *open[MAX_XML_DEPTH + 1];
    unsigned depth;
    bool has_contents;

    // The records that are being read.
    SavedRoom room;
    SavedVector room_cell, *vector;
    SavedThing thing;
    LIST(SavedValue) values;
    SavedValue state;
    bool is_motherboard;
    SavedAtmosphere atmosphere;
    double *amount;
} Parser;

#define AT(member) offsetof(Parser, member)
#define RULES(...)                                                                                                     \
    (const Rule[]) { __VA_ARGS__ }
#define SKIP_THE_REST                                                                                                  \
    { NULL, IN_DOCUMENT, 0 }

static const Rule axis_rules[] = {{"x", AS_AXIS, offsetof(SavedVector, x)},
                                  {"y", AS_AXIS, offsetof(SavedVector, y)},
                                  {"z", AS_AXIS, offsetof(SavedVector, z)},
                                  {"w", AS_AXIS, offsetof(SavedVector, w)},
                                  SKIP_THE_REST};

// A state is found by its StateName, and never as an element.
#define RULE_FOR_STATE(name)
#define RULE_FOR_NUMBER(name) {#name, AS_SAVED_NUMBER, SAVED_##name},
#define RULE_FOR_TEXT(name) {#name, AS_SAVED_TEXT, SAVED_##name},
#define RULE_FOR_LINKS(name) {#name, IN_LINKS, 0},

static const Rule thing_rules[] = {{"ReferenceId", AS_ID, AT(thing.id)},
                                   {"PrefabName", AS_PREFAB, 0},
                                   {"CustomName", AS_TEXT, AT(thing.label)},
                                   {"WorldPosition", IN_VECTOR, AT(thing.position)},
                                   {"WorldRotation", IN_VECTOR, AT(thing.rotation)},
                                   {"States", IN_STATES, 0},
                                   {"DamageState", IN_DAMAGE, 0},
                                   {"CurrentBuildState", AS_BUILD_STATE, 0},
                                   {"MothershipReferenceId", AS_ID, AT(thing.mothership)},
                                   {"ParentReferenceId", AS_ID, AT(thing.parent)},
                                   {"ParentSlotId", AS_SLOT, 0},
                                   {"PipeNetworkId", AS_ID, AT(thing.network)},
                                   {"CableNetworkId", AS_ID, AT(thing.cable)},
                                   {"PadNetworkId", AS_ID, AT(thing.pad)},
                                   {"IsBurst", AS_BURST, 0},
                                   {"SourceCode", AS_SCRIPT, 0},
#define X(name, form, field) RULE_FOR_##form(name)
#include "server/import/saved_tags.def"
#undef X
                                   SKIP_THE_REST};

static const Rule *const rules[] = {
    [IN_DOCUMENT] = RULES({"WorldData", IN_WORLD, 0}, SKIP_THE_REST),
    [IN_WORLD] = RULES({"GameVersion", AS_TEXT, AT(save.game_version)}, {"WorldName", AS_TEXT, AT(save.planet)},
                       {"WorldSetting", IN_SETTING, 0}, {"Rooms", IN_ROOMS, 0}, {"Things", IN_THINGS, 0},
                       {"AllThings", IN_THINGS, 0}, {"Atmospheres", IN_ATMOSPHERES, 0},
                       {"PlanetaryAtmosphere", IN_PLANET, 0}, {"CableNetworks", IN_CABLES, 0},
                       {"Celestial", IN_CLOCK, 0}, {"SunTime", AS_NUMBER, AT(save.sun_time_s)}, SKIP_THE_REST),
    [IN_SETTING] = RULES({"Id", AS_TEXT, AT(save.planet)}, {"Name", AS_TEXT, AT(save.planet)}, SKIP_THE_REST),
    [IN_ROOMS] = RULES({NULL, IN_ROOM, 0}),
    [IN_ROOM] = RULES({"RoomId", AS_ID, AT(room.id)}, {"Grids", IN_ROOM_CELLS, 0}, SKIP_THE_REST),
    [IN_ROOM_CELLS] = RULES({NULL, IN_ROOM_CELL, AT(room_cell)}),
    [IN_ROOM_CELL] = axis_rules,
    [IN_THINGS] = RULES({NULL, IN_THING, 0}),
    [IN_THING] = thing_rules,
    [IN_DAMAGE] = RULES({"Brute", AS_NUMBER, AT(thing.damage)}, SKIP_THE_REST),
    [IN_LINKS] = RULES({NULL, AS_SAVED_NUMBER, SAVED_LinkedDeviceReferences}),
    [IN_CLOCK] = RULES({"AccumulatedTime", AS_CLOCK, AT(save.accumulated_s)}, SKIP_THE_REST),
    [IN_CABLES] = RULES({NULL, AS_CABLE_ID, 0}),
    [IN_STATES] = RULES({NULL, IN_STATE, 0}),
    [IN_STATE] = RULES({"StateName", AS_STATE_NAME, 0}, {"State", AS_NUMBER, AT(state.number)}, SKIP_THE_REST),
    [IN_VECTOR] = axis_rules,
    [IN_ATMOSPHERES] = RULES({NULL, IN_ATMOSPHERE, 0}),
    [IN_ATMOSPHERE] =
        RULES({"Position", IN_VECTOR, AT(atmosphere.position)}, {"Energy", AS_NUMBER, AT(atmosphere.gas.energy_j)},
              {"Volume", AS_NUMBER, AT(atmosphere.volume_l)}, {"NetworkReferenceId", AS_ID, AT(atmosphere.network)},
              {"ThingReferenceId", AS_ID, AT(atmosphere.thing)},
              {"MothershipReferenceId", AS_ID, AT(atmosphere.mothership)}, {NULL, AS_AMOUNT, 0}),
    [IN_PLANET] = RULES({"GlobalGasMix", IN_PLANET_MIX, 0}, SKIP_THE_REST),
    [IN_PLANET_MIX] = RULES({NULL, AS_AMOUNT, 0}),
};

static const char *const tag_names[SAVED_TAG_COUNT] = {
#define X(name, ...) [SAVED_##name] = #name,
#include "server/import/saved_tags.def"
#undef X
};

static const SavedVector nowhere = {NAN, NAN, NAN, 0};

static void *member(Parser *parser, const Rule *rule) { return (char *)parser + rule->argument; }
static bool is_blank(const char *text) { return !text[strspn(text, " \t\r\n")]; }

static double number_of(const char *text) {
    if (text[0] == '0' && !text[1]) return 0; // most of a save's numbers
    char *end;
    const double number = strtod(text, &end);
    return end != text && is_blank(end) ? number : NAN;
}

static int64_t id_of(const char *text) {
    const long long id = strtoll(text, NULL, 10);
    return id > 0 ? id : 0;
}

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (!strcmp(attributes[0], name)) return attributes[1];
    return NULL;
}

// Players paste their Steam ids into labels and scripts too.
static void zero_player_ids(char *text) {
    for (char *at = text; (at = strstr(at, "7656")); at++) {
        size_t digits = 0;
        while (digits < PLAYER_ID_DIGITS && at[digits] >= '0' && at[digits] <= '9') digits++;
        if (digits == PLAYER_ID_DIGITS) memset(at, '0', digits);
    }
}

static const char *keep_text(Parser *parser, const char *text, size_t most_bytes) {
    if (is_blank(text)) return NULL;
    char *kept = arena_copy_string(&parser->save.arena, text, utf8_valid_length(text, strnlen(text, most_bytes)));
    zero_player_ids(kept);
    return kept;
}

static void *keep_bytes(Parser *parser, const void *bytes, size_t size) {
    return size ? memcpy(arena_allocate(&parser->save.arena, size), bytes, size) : NULL;
}

static uint32_t prefab_called(Parser *parser, const char *name) {
    const uint64_t hash = XXH3_64bits(name, strlen(name));
    uint32_t prefab = id_map_get(&parser->prefabs_by_hash, hash);
    if (prefab != NO_ID) return prefab;
    const char *kept = keep_text(parser, name, MAX_LABEL_BYTES);
    prefab = parser->save.prefabs.count;
    list_push(&parser->save.prefabs, (SavedPrefab){.name = kept ? kept : "(no prefab)"});
    id_map_put(&parser->prefabs_by_hash, hash, prefab);
    return prefab;
}

static void add_value(Parser *parser, SavedValue value) {
    if (value.tag != SAVED_NOTHING && parser->values.count < MOST_VALUES) list_push(&parser->values, value);
}

// Versions and mods add gases, so any number in an atmosphere is one unless its name says otherwise.
static double *amount_called(SavedAtmosphere *atmosphere, const char *tag) {
    static const char *const other_words[] = {"Id",       "ID",    "Rate",  "Energy",    "Volume", "Temperature",
                                              "Pressure", "Count", "Index", "Direction", "Time",   "Mode"};
    Species species;
    if (saved_species(tag, &species)) return &atmosphere->gas.moles[species];
    for (size_t i = 0; i < COUNT_OF(other_words); i++)
        if (strstr(tag, other_words[i])) return NULL;
    return &atmosphere->foreign_moles;
}

static void add_amount(SavedAtmosphere *atmosphere, double *amount, double moles) {
    if (moles >= 0 && moles < 1e100)
        *amount += moles; // so that no sum overflows
    else if (amount != &atmosphere->foreign_moles)
        atmosphere->has_odd_amount = true;
}

static void read_planet_amount(SavedAtmosphere *mix, const char *tag, const char *value) {
    double *amount = amount_called(mix, tag);
    if (value && amount) add_amount(mix, amount, number_of(value));
    if (value && !strcmp(tag, "Volume")) mix->volume_l = number_of(value);
}

static void begin_thing(Parser *parser, const char **attributes) {
    const char *type = attribute(attributes, "xsi:type");
    parser->thing = (SavedThing){.prefab = NO_ID, .position = nowhere, .rotation = {.w = 1}};
    parser->values.count = 0;
    parser->thing.is_door = type && strstr(type, "Door");
    parser->is_motherboard = type && strstr(type, "Motherboard");
}

static void end_thing(Parser *parser) {
    SavedThing *thing = &parser->thing;
    if (thing->prefab == NO_ID) thing->prefab = prefab_called(parser, "");
    SavedPrefab *prefab = &parser->save.prefabs.items[thing->prefab];
    if (thing->build_state > prefab->highest_state) prefab->highest_state = thing->build_state;
    thing->value_count = parser->values.count;
    thing->values = keep_bytes(parser, parser->values.items, thing->value_count * sizeof *thing->values);
    list_push(&parser->save.things, *thing);
}

static XmlInterest refuse_root(Parser *parser, const char *tag) {
    const char *hint = strcmp(tag, "WorldMetaData") ? "" : "; give the world.xml beside this file";
    error_set(parser->error, ERROR_BAD_REQUEST, NULL, "not a Stationeers save: its root is <%.60s>, not <WorldData>%s",
              tag, hint);
    return XML_STOP;
}

// A thing has too many rules to try in turn.
static const Rule *find_rule(const Parser *parser, Role parent, const char *tag) {
    if (parent == IN_THING) {
        const uint32_t index = id_map_get(&parser->rules_by_hash, XXH3_64bits(tag, strlen(tag)));
        return &thing_rules[index == NO_ID ? COUNT_OF(thing_rules) - 1 : index];
    }
    const Rule *rule = rules[parent];
    while (rule->tag && (rule->tag[0] != tag[0] || strcmp(rule->tag, tag) != 0)) rule++;
    return rule;
}

static XmlInterest on_start(void *user, const char *tag, const char **attributes) {
    Parser *parser = user;
    const Role parent = parser->depth ? parser->open[parser->depth]->role : IN_DOCUMENT;
    const Rule *rule = find_rule(parser, parent, tag);
    switch (rule->role) {
    case IN_DOCUMENT: return parser->depth ? XML_SKIP : refuse_root(parser, tag);
    case IN_SETTING:
        if (!attribute(attributes, "Id")) break;
        parser->save.planet = keep_text(parser, attribute(attributes, "Id"), MAX_LABEL_BYTES);
        return XML_SKIP;
    case IN_ROOMS:
    case IN_THINGS:
    case IN_ATMOSPHERES: parser->has_contents = true; break;
    case IN_ROOM: parser->room = (SavedRoom){.first_cell = parser->save.room_cells.count}; break;
    case IN_ROOM_CELL: parser->room_cell = nowhere; // fall through
    case IN_VECTOR: parser->vector = member(parser, rule); break;
    case IN_THING: begin_thing(parser, attributes); break;
    case IN_STATE: parser->state = (SavedValue){.number = NAN}; break;
    case AS_CLOCK:
        if (attribute(attributes, "Value")) parser->save.accumulated_s = number_of(attribute(attributes, "Value"));
        return XML_SKIP;
    case IN_ATMOSPHERE: parser->atmosphere = (SavedAtmosphere){.position = nowhere, .volume_l = NAN}; break;
    case AS_AMOUNT:
        if (parent == IN_PLANET_MIX) read_planet_amount(&parser->save.planet_mix, tag, attribute(attributes, "Value"));
        parser->amount = parent == IN_ATMOSPHERE ? amount_called(&parser->atmosphere, tag) : NULL;
        if (!parser->amount) return XML_SKIP;
        break;
    default: break;
    }
    parser->open[++parser->depth] = rule;
    return rule->role <= IN_PLANET_MIX ? XML_CHILDREN : XML_TEXT;
}

static void read_element_text(Parser *parser, const Rule *rule, const char *text) {
    SavedThing *thing = &parser->thing;
    switch (rule->role) {
    case AS_NUMBER: *(double *)member(parser, rule) = number_of(text); break;
    case AS_ID: *(int64_t *)member(parser, rule) = id_of(text); break;
    case AS_TEXT: {
        const char **kept = member(parser, rule);
        if (!*kept) *kept = keep_text(parser, text, MAX_LABEL_BYTES);
        break;
    }
    case AS_SCRIPT: thing->source = parser->is_motherboard ? NULL : keep_text(parser, text, strlen(text)); break;
    case AS_AXIS: *(double *)((char *)parser->vector + rule->argument) = number_of(text); break;
    case AS_PREFAB: thing->prefab = prefab_called(parser, text); break;
    case AS_BUILD_STATE: {
        const double state = number_of(text);
        thing->has_build_state = !isnan(state);
        thing->build_state = (int)fmin(fmax(state, -1), MOST_BUILD_STATES);
        break;
    }
    case AS_BURST:
        thing->is_burst =
            !is_blank(text) && !strcasestr(text, "none") && !strcasestr(text, "false") && number_of(text) != 0;
        break;
    case AS_SLOT: thing->slot = (int)fmin(fmax(number_of(text), 0), MOST_SLOTS); break;
    case AS_CABLE_ID:
        if (parser->save.cable_ids.count < MAX_SAVE_RECORDS) list_push(&parser->save.cable_ids, id_of(text));
        break;
    case AS_SAVED_NUMBER: add_value(parser, (SavedValue){(SavedTag)rule->argument, number_of(text), NULL}); break;
    case AS_SAVED_TEXT:
        add_value(parser, (SavedValue){(SavedTag)rule->argument, NAN, keep_text(parser, text, MAX_LABEL_BYTES)});
        break;
    case AS_STATE_NAME:
        thing->has_states = true;
        for (SavedTag tag = SAVED_OnOff; tag <= SAVED_Powered; tag++)
            if (!strcmp(text, tag_names[tag])) parser->state.tag = tag;
        break;
    default: add_amount(&parser->atmosphere, parser->amount, number_of(text)); break;
    }
}

static bool within_limit(Parser *parser, uint32_t count, uint32_t limit, const char *records) {
    return count <= limit || failure(parser->error, ERROR_LIMIT, "the save is past the limit of %u %s", limit, records);
}

static bool on_end(void *user, const char *text) {
    Parser *parser = user;
    Save *save = &parser->save;
    const Rule *rule = parser->open[parser->depth--];
    if (text) read_element_text(parser, rule, text);
    switch (rule->role) {
    case IN_ROOM:
        parser->room.cell_count = save->room_cells.count - parser->room.first_cell;
        list_push(&save->rooms, parser->room);
        return within_limit(parser, save->rooms.count, MAX_SAVE_RECORDS, "rooms");
    case IN_ROOM_CELL:
        list_push(&save->room_cells, parser->room_cell);
        return within_limit(parser, save->room_cells.count, MAX_SAVE_RECORDS, "cells in rooms");
    case IN_THING:
        end_thing(parser);
        return within_limit(parser, save->things.count, MAX_SAVE_RECORDS, "things") &&
               within_limit(parser, save->prefabs.count, MAX_SAVE_PREFABS, "different prefabs");
    case IN_STATE: add_value(parser, parser->state); return true;
    case IN_ATMOSPHERE:
        list_push(&save->atmospheres, parser->atmosphere);
        return within_limit(parser, save->atmospheres.count, MAX_SAVE_RECORDS, "atmospheres");
    default: return true;
    }
}

typedef struct {
    ReadBytes *read_bytes;
    void *source;
    XXH3_state_t *digest;
} DigestedSource;

static bool read_and_digest(void *user, char *bytes, size_t size, size_t *length, Error *error) {
    const DigestedSource *digested = user;
    if (!digested->read_bytes(digested->source, bytes, size, length, error)) return false;
    XXH3_64bits_update(digested->digest, bytes, *length);
    return true;
}

bool save_parse(ReadBytes *read_bytes, void *source, Save *save, Error *error) {
    Parser parser = {.error = error, .save = {.sun_time_s = NAN, .accumulated_s = NAN}};
    for (uint32_t i = 0; thing_rules[i].tag; i++)
        id_map_put(&parser.rules_by_hash, XXH3_64bits(thing_rules[i].tag, strlen(thing_rules[i].tag)), i);
    DigestedSource digested = {read_bytes, source, XXH3_createState()};
    XXH3_64bits_reset(digested.digest);
    bool ok = xml_stream(read_and_digest, &digested, &(XmlHandler){on_start, on_end, &parser}, error);
    if (ok && !parser.has_contents)
        ok = failure(error, ERROR_BAD_REQUEST, "not a Stationeers save: it has no Things, Rooms or Atmospheres");
    parser.save.digest = XXH3_64bits_digest(digested.digest);
    XXH3_freeState(digested.digest);
    id_map_free(&parser.prefabs_by_hash);
    id_map_free(&parser.rules_by_hash);
    list_free(&parser.values);
    if (!ok) save_free(&parser.save);
    *save = parser.save;
    return ok;
}
