#include "client/lib/replica_entries.h"

#include "common/base/bounds.h"
#include "common/base/text.h"
#include "common/values/quantities.h"
#include "common/values/values.h"
#include "proto/frame_hash.h"

#include <xxhash.h>

// Far above what a server sends. They bound what a false one can make us hold and search.
enum { MOST_ENTRIES = 8 * MAX_THINGS, MOST_FIELDS = 1024, MOST_WORDS = 4096, LONGEST_NAME = 2 * MAX_NAME_BYTES };

typedef struct Word {
    uint32_t crc;
    char text[];
} Word;

typedef struct HeldEntry {
    AtmosEntry shown; // its name is NULL while it is unused
    LIST(AtmosField) fields;
    uint32_t name_crc, index_term;
    bool in_state, in_index, is_listed; // listed: in `changed`
} HeldEntry;

static bool is_name(const msgpack_object *key) {
    return key->type == MSGPACK_OBJECT_STR && key->via.str.size > 0 && key->via.str.size <= LONGEST_NAME;
}

static bool is_clean(const char *text, size_t length) {
    return !memchr(text, '\0', length) && utf8_valid_length(text, length) == length;
}

static const Word *word_of(ReplicaEntries *held, const char *text, uint32_t length) {
    const uint64_t key = XXH3_64bits(text, length);
    const uint32_t id = id_map_get(&held->word_by_text, key);
    if (id != NO_ID) return held->words.items[id];
    if (held->words.count == MOST_WORDS || length > LONGEST_NAME || !is_clean(text, length)) return NULL;
    Word *word = allocate_zeroed(1, sizeof *word + length + 1);
    word->crc = crc_of(text, length);
    memcpy(word->text, text, length);
    id_map_put(&held->word_by_text, key, held->words.count);
    list_push(&held->words, word);
    return word;
}

static uint32_t term_of(const HeldEntry *entry, const AtmosField *field) {
    const Word *word = (const Word *)(const void *)(field->name - offsetof(Word, text));
    return field_term(entry->name_crc, word->crc, field->value);
}

uint32_t replica_entry_id(const ReplicaEntries *held, const char *name, size_t length) {
    return id_map_get(&held->by_name, XXH3_64bits(name, length));
}

// Makes it if need be, and lists it as changed. NULL if `key` is no name.
static HeldEntry *entry_to_change(ReplicaEntries *held, const msgpack_object *key) {
    if (!is_name(key)) return NULL;
    const msgpack_object_str name = key->via.str;
    uint32_t id = replica_entry_id(held, name.ptr, name.size);
    if (id == NO_ID) {
        if (held->by_name.count == MOST_ENTRIES || !is_clean(name.ptr, name.size)) return NULL;
        id = held->unused.count ? held->unused.items[--held->unused.count] : held->entries.count;
        if (id == held->entries.count) list_push(&held->entries, (HeldEntry){0});
        char *copy = memcpy(allocate_zeroed(name.size + 1U, 1), name.ptr, name.size);
        held->entries.items[id] =
            (HeldEntry){.shown = {.name = copy, .kind = "", .type = ""}, .name_crc = crc_of(name.ptr, name.size)};
        id_map_put(&held->by_name, XXH3_64bits(name.ptr, name.size), id);
    }
    HeldEntry *entry = &held->entries.items[id];
    if (!entry->is_listed) list_push(&held->changed, id);
    entry->is_listed = true;
    return entry;
}

static void release(HeldEntry *entry) {
    free((char *)entry->shown.name);
    list_free(&entry->fields);
    *entry = (HeldEntry){0};
}

void replica_entries_begin_frame(ReplicaEntries *held) {
    for (uint32_t i = 0; i < held->changed.count; i++) {
        HeldEntry *entry = &held->entries.items[held->changed.items[i]];
        entry->is_listed = entry->shown.gone = false;
        if (entry->in_state || entry->in_index) continue;
        id_map_remove(&held->by_name, XXH3_64bits(entry->shown.name, strlen(entry->shown.name)));
        release(entry);
        list_push(&held->unused, held->changed.items[i]);
    }
    held->changed.count = 0;
}

// Fields come in a fixed order, so the search starts where the last one ended. Gives the count if it is absent.
static uint32_t find_field(const HeldEntry *entry, const Word *word, uint32_t start) {
    for (uint32_t at = start; at < entry->fields.count; at++)
        if (entry->fields.items[at].name == word->text) return at;
    for (uint32_t at = 0; at < start && at < entry->fields.count; at++)
        if (entry->fields.items[at].name == word->text) return at;
    return entry->fields.count;
}

static bool apply_fields(ReplicaEntries *held, HeldEntry *entry, msgpack_object_map fields, uint64_t seq) {
    if (fields.size > MOST_FIELDS) return false;
    if (!entry->fields.count) list_reserve(&entry->fields, fields.size);
    for (uint32_t i = 0, at = 0; i < fields.size; i++) {
        const msgpack_object *key = &fields.ptr[i].key, *value = &fields.ptr[i].val;
        const Word *word = is_name(key) ? word_of(held, key->via.str.ptr, key->via.str.size) : NULL;
        if (!word) return false;
        at = find_field(entry, word, at);
        const bool is_held = at < entry->fields.count;
        if (is_held) held->hash -= term_of(entry, &entry->fields.items[at]);
        if (value->type == MSGPACK_OBJECT_NIL) {
            if (is_held) entry->fields.items[at] = entry->fields.items[--entry->fields.count];
            continue;
        }
        AtmosField field = {.name = word->text, .seq = seq};
        if (!number_of_object(value, &field.value) || (!is_held && at == MOST_FIELDS)) return false;
        if (!is_held) list_push(&entry->fields, field);
        entry->fields.items[at] = field;
        held->hash += term_of(entry, &field);
    }
    return true;
}

bool replica_apply_state(ReplicaEntries *held, const msgpack_object *state, uint64_t seq) {
    if (state->type != MSGPACK_OBJECT_MAP) return false;
    for (uint32_t i = 0; i < state->via.map.size; i++) {
        const msgpack_object *fields = &state->via.map.ptr[i].val;
        HeldEntry *entry = entry_to_change(held, &state->via.map.ptr[i].key);
        const bool stays = fields->type == MSGPACK_OBJECT_MAP;
        if (!entry || (!stays && fields->type != MSGPACK_OBJECT_NIL)) return false;
        if (stays && !apply_fields(held, entry, fields->via.map, seq)) return false;
        while (!stays && entry->fields.count) held->hash -= term_of(entry, &entry->fields.items[--entry->fields.count]);
        if (stays != entry->in_state) {
            held->hash += stays ? entry_term(entry->name_crc) : -entry_term(entry->name_crc);
            entry->shown.gone = !stays;
        }
        entry->in_state = stays;
        entry->shown.fields = entry->fields.items;
        entry->shown.field_count = entry->fields.count;
    }
    return true;
}

static const char *word_at(ReplicaEntries *held, const Value *description, const char *key) {
    const Value *text = value_member(description, key);
    const Word *word = text && text->kind == VALUE_STRING ? word_of(held, text->string, text->count) : NULL;
    return word ? word->text : "";
}

static bool read_planet(const Value *planet, GasSpec *spec) {
    const Value *moles = planet ? value_member(planet, "moles") : NULL;
    if (!moles) return false;
    *spec = (GasSpec){.kind = GAS_BY_MOLES};
    Error error;
    for (int gas = 0; gas < GAS_COUNT; gas++)
        if (!read_quantity(value_member(moles, species_table[gas].name), "moles", UNIT_NONE, 0, INFINITY,
                           &spec->amounts[gas], &error))
            return false;
    return read_quantity(value_member(planet, "temperature"), "temperature", UNIT_NONE, 0, INFINITY,
                         &spec->temperature_k, &error);
}

static bool apply_description(ReplicaEntries *held, HeldEntry *entry, msgpack_object_bin bytes, Arena *arena) {
    Value description;
    if (!value_unpack(bytes.ptr, bytes.size, arena, &description, NULL)) return false;
    entry->shown.kind = word_at(held, &description, "kind");
    entry->shown.type = word_at(held, &description, "type");
    entry->index_term = index_term(entry->name_crc, bytes.ptr, bytes.size);
    return strcmp(entry->shown.kind, "world") != 0 || read_planet(value_member(&description, "planet"), &held->planet);
}

bool replica_apply_index(ReplicaEntries *held, const msgpack_object *index) {
    bool is_sound = index->type == MSGPACK_OBJECT_MAP;
    Arena arena = {0};
    for (uint32_t i = 0; is_sound && i < index->via.map.size; i++) {
        const msgpack_object *bytes = &index->via.map.ptr[i].val;
        HeldEntry *entry = entry_to_change(held, &index->via.map.ptr[i].key);
        is_sound = entry != NULL;
        if (!entry) break;
        held->hash -= entry->index_term;
        entry->index_term = 0;
        entry->in_index = bytes->type == MSGPACK_OBJECT_BIN;
        is_sound = entry->in_index ? apply_description(held, entry, bytes->via.bin, &arena)
                                   : bytes->type == MSGPACK_OBJECT_NIL;
        held->hash += entry->index_term;
        arena_clear(&arena);
    }
    arena_free(&arena);
    return is_sound;
}

const AtmosEntry *replica_entry(const ReplicaEntries *held, uint32_t id, bool even_if_gone) {
    if (id >= held->entries.count) return NULL;
    const HeldEntry *entry = &held->entries.items[id];
    return entry->in_state || (even_if_gone && entry->shown.gone) ? &entry->shown : NULL;
}

void replica_entries_free(ReplicaEntries *held) {
    for (uint32_t id = 0; id < held->entries.count; id++) release(&held->entries.items[id]);
    for (uint32_t id = 0; id < held->words.count; id++) free(held->words.items[id]);
    list_free(&held->entries);
    list_free(&held->words);
    list_free(&held->changed);
    list_free(&held->unused);
    id_map_free(&held->by_name);
    id_map_free(&held->word_by_text);
    *held = (ReplicaEntries){0};
}
