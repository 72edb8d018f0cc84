#include "server/worldfile/saved_record.h"

#include "common/state/records.h"
#include "common/things/target.h"
#include "server/import/saved_keys.h"

#include <errno.h>
#include <stdio.h>

// One member that a record may have. A member of the thing's type has `own`, and any other has a tag.
typedef struct {
    char name[MAX_NAME_BYTES];
    PlainForm form;
    unsigned tag;
    const Member *own;
} Entry;

static const PlainTable *table_of(RecordKind kind) {
    switch (kind) {
    case RECORD_WORLD: return &world_members;
    case RECORD_PIPE: return &pipe_members;
    case RECORD_CABLE: return &cable_members;
    case RECORD_ROCKET: return &rocket_members;
    default: assert(kind == RECORD_THING); return &thing_members;
    }
}

static const ThingType *thing_type_of(RecordOf of) {
    return of.kind == RECORD_THING ? thing_at(&of.world->things, of.index)->type : NULL;
}

static bool is_given_elsewhere(unsigned tag) {
    return tag == TAG_INDEX || tag == TAG_NAME || tag == TAG_CONTENTS || tag == TAG_TYPE || tag == TAG_OWN ||
           tag == TAG_OWN_UNHASHED;
}

// Returns false for one that is not saved, or is no part of the state.
static bool form_of_own(const Member *member, PlainForm *form) {
    const MemberHooks *hooks = member->hooks;
    if (member->is_common || (hooks && hooks->is_unhashed)) return false;
    *form = PLAIN_NUMBER;
    if (member->storage != STORED_BY_HOOKS && member->storage != STORED_AS_THING_REF) return true;
    *form = hooks && hooks->put ? PLAIN_BYTES : PLAIN_REFERENCES;
    return member->storage == STORED_AS_THING_REF || (hooks && (hooks->put || hooks->references));
}

static void name_tag(Entry *entry, const PlainTable *table, const ThingType *type) {
    static const char *const names[MAX_TAGS] = {[TAG_VOLUME] = "vessel_volume",
                                                [TAG_FIRE] = "fire",
                                                [TAG_HOLDINGS] = "holdings",
                                                [TAG_KNOTS] = "radiation_knots",
                                                [TAG_ITEMS] = "retired_ids"};
    const char *name = names[entry->tag];
    entry->form = entry->tag == TAG_VOLUME ? PLAIN_NUMBER : PLAIN_BYTES;
    plain_member_find(table, entry->tag, &name, &entry->form);
    if (!name)
        snprintf(entry->name, sizeof entry->name, "tag_%u", entry->tag);
    else
        snprintf(entry->name, sizeof entry->name, "%s%s", type && type_find_member(type, name) ? "thing." : "", name);
}

static Entry entry_of_tag(RecordOf of, unsigned tag) {
    Entry entry = {.tag = tag};
    name_tag(&entry, table_of(of.kind), thing_type_of(of));
    return entry;
}

static bool entry_of_own(const Member *member, Entry *entry) {
    *entry = (Entry){.own = member};
    snprintf(entry->name, sizeof entry->name, "%s", member->name);
    return form_of_own(member, &entry->form);
}

static bool is_serial(const Entry *entry) {
    return strcmp(entry->name, "serial") == 0 || strcmp(entry->name, "things.last_serial") == 0;
}

// The members of a record by their tags. One that is absent has no address.
typedef struct {
    ByteReader by_tag[MAX_TAGS];
} Members;

static size_t length_of(ByteReader bytes) { return (size_t)(bytes.end - bytes.at); }

static void split(ByteReader record, Members *members) {
    *members = (Members){0};
    while (record.at != record.end) {
        const uint64_t tag = take_whole(&record, MAX_TAGS - 1);
        members->by_tag[tag] = take_blob(&record);
    }
}

static bool is_named(ByteReader name, const char *text) {
    return length_of(name) == strlen(text) && memcmp(name.at, text, length_of(name)) == 0;
}

static ByteReader bytes_of(const Members *members, const Entry *entry) {
    if (!entry->own) return members->by_tag[entry->tag];
    for (ByteReader own = members->by_tag[TAG_OWN]; own.at != own.end;) {
        const ByteReader name = take_blob(&own);
        const ByteReader value = take_blob(&own);
        if (is_named(name, entry->name)) return value;
    }
    return (ByteReader){0};
}

// From bytes to a value.

static Value value_of_exact_number(double number) {
    return number == 0 && signbit(number) ? value_of_text("-0.0") : value_of_any_number(number);
}

static Value kept_text(Text *text, Arena *arena) {
    const Value value = value_of_text(arena_copy_string(arena, text->items, text->count));
    list_free(text);
    return value;
}

const char *saved_thing_name(const Thing *thing, Arena *arena) {
    if (thing->name || thing->reference_id || type_can_be_plain(thing->type)) return thing->name;
    Text name = {0};
    text_printf(&name, "unnamed-%u", thing->serial);
    return kept_text(&name, arena).string;
}

// Nil for a thing that is gone.
static Value target_of_serial(const World *world, uint32_t serial, const IdMap *by_serial, Arena *arena) {
    const uint32_t index = serial ? id_map_get(by_serial, serial) : NO_ID;
    if (index == NO_ID) return (Value){.kind = VALUE_NIL};
    const Thing *thing = thing_at(&world->things, index);
    const char *name = saved_thing_name(thing, arena);
    if (name) return value_of_text(name);
    Text target = {0};
    thing_append_target(world, thing, &target);
    return kept_text(&target, arena);
}

static Value value_of_references(const World *world, ByteReader in, const IdMap *by_serial, Arena *arena) {
    Collection list = list_in(arena);
    while (in.at != in.end)
        collection_add(&list, target_of_serial(world, (uint32_t)take_whole(&in, UINT32_MAX), by_serial, arena));
    return list.value;
}

static Value value_of_bytes(ByteReader in, Arena *arena) {
    if (!in.at) return (Value){.kind = VALUE_NIL};
    Text text = {0};
    text_printf(&text, "x");
    for (const uint8_t *at = in.at; at != in.end; at++) text_printf(&text, "%02x", *at);
    return kept_text(&text, arena);
}

static Value value_of_entry(RecordOf of, const Entry *entry, ByteReader in, Arena *arena) {
    if (entry->form == PLAIN_FLAG) return value_of_boolean(in.at != NULL);
    if (entry->form == PLAIN_BYTES) return value_of_bytes(in, arena);
    if (entry->form == PLAIN_REFERENCES) return value_of_references(of.world, in, of.by_serial, arena);
    if (entry->form == PLAIN_NUMBER)
        return value_of_exact_number(in.at ? take_compact_number(&in) : entry->own ? entry->own->initial : 0);
    const int64_t whole = (in.at ? take_signed(&in, INT64_MIN, INT64_MAX) : 0) - (entry->form == PLAIN_ID);
    if (entry->form == PLAIN_SERIAL) return target_of_serial(of.world, (uint32_t)whole, of.by_serial, arena);
    if (whole > -(1LL << 53) && whole < 1LL << 53) return value_of_number((double)whole);
    Text digits = {0};
    text_printf(&digits, "%lld", (long long)whole);
    return kept_text(&digits, arena);
}

static void compare_entry(RecordOf wanted, const Members *wanted_members, const Members *built_members,
                          const Entry *entry, Collection *saved) {
    const ByteReader first = bytes_of(wanted_members, entry), second = bytes_of(built_members, entry);
    const bool refers = entry->form == PLAIN_REFERENCES || entry->form == PLAIN_SERIAL;
    // Serials differ from one world to the next, so equal bytes prove nothing of a reference.
    const bool is_equal = !first.at || !second.at ? first.at == second.at
                                                  : !refers && length_of(first) == length_of(second) &&
                                                        memcmp(first.at, second.at, length_of(first)) == 0;
    if (is_equal || is_serial(entry)) return;
    collection_put(saved, arena_copy_string(saved->arena, entry->name, strlen(entry->name)),
                   value_of_entry(wanted, entry, first, saved->arena));
}

static void write_and_split(RecordOf of, Bytes *bytes, Members *members) {
    put_record(&(RecordWriter){.world = of.world, .out = bytes}, of.kind, of.index);
    ByteReader in = reader_of(bytes->items, bytes->count);
    take_whole(&in, RECORD_END);
    split(take_blob(&in), members);
}

void saved_record_compare(RecordOf wanted, RecordOf built, Collection *saved) {
    Bytes wanted_bytes = {0}, built_bytes = {0};
    Members wanted_members, built_members;
    write_and_split(wanted, &wanted_bytes, &wanted_members);
    write_and_split(built, &built_bytes, &built_members);
    for (unsigned tag = 0; tag < MAX_TAGS; tag++) {
        if (is_given_elsewhere(tag) || (!wanted_members.by_tag[tag].at && !built_members.by_tag[tag].at)) continue;
        const Entry entry = entry_of_tag(wanted, tag);
        compare_entry(wanted, &wanted_members, &built_members, &entry, saved);
    }
    const ThingType *type = thing_type_of(wanted);
    FOR_EACH_MEMBER (member, type ? type->members : NULL) {
        Entry entry;
        if (entry_of_own(member, &entry)) compare_entry(wanted, &wanted_members, &built_members, &entry, saved);
    }
    list_free(&wanted_bytes);
    list_free(&built_bytes);
}

// From a value to bytes.

static bool read_saved_number(const Value *value, const char *what, double *number, Error *error) {
    char *end = NULL;
    if (value->kind == VALUE_STRING) *number = strtod(value->string, &end);
    return (end && end != value->string && !*end) || wrong_value(error, value, what, "a number");
}

static bool read_saved_whole(const Value *value, const char *what, int64_t *whole, Error *error) {
    char *end = NULL;
    errno = 0;
    if (value->kind == VALUE_STRING) *whole = strtoll(value->string, &end, 10);
    if (end && end != value->string && !*end && !errno && *whole != INT64_MAX) return true;
    return read_whole(value, what, -(1LL << 53), 1LL << 53, whole, error);
}

static bool read_serial(World *world, const Value *value, const char *what, uint32_t *serial, Error *error) {
    const char *text = NULL;
    Target target;
    *serial = 0;
    if (value->kind == VALUE_NIL) return true;
    if (!read_text(value, what, MAX_NAME_BYTES, &text, error)) return false;
    if (!target_find(world, text, &target, error)) return error_locate(error, value);
    if (target.kind != TARGET_THING) return wrong_value(error, value, what, "a thing");
    *serial = thing_at(&world->things, target.index)->serial;
    return true;
}

static bool put_references(World *world, const Value *list, const char *what, Bytes *out, Error *error) {
    if (list->kind != VALUE_LIST) return wrong_value(error, list, what, "a list of things");
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t serial = 0;
        if (!read_serial(world, &list->items[i], what, &serial, error)) return false;
        put_whole(out, serial);
    }
    return true;
}

static bool put_hexadecimal(const Value *value, const char *what, Bytes *out, Error *error) {
    if (value->kind != VALUE_STRING || value->string[0] != 'x' || value->count % 2 == 0 ||
        strspn(value->string + 1, "0123456789abcdef") != value->count - 1)
        return wrong_value(error, value, what, "bytes as atmosd export wrote them, such as x01ff");
    for (uint32_t i = 1; i < value->count; i += 2)
        list_push(out, (uint8_t)strtoul((char[]){value->string[i], value->string[i + 1], '\0'}, NULL, 16));
    return true;
}

// Appends the member's bytes, without their length. `is_present` is left true unless it is to be left out.
static bool put_value(World *world, const Entry *entry, const Value *value, Bytes *out, bool *is_present,
                      Error *error) {
    const char *what = entry->name;
    double number = 0;
    int64_t whole = 0;
    uint32_t serial = 0;
    switch (entry->form) {
    case PLAIN_FLAG: return read_boolean(value, what, is_present, error);
    case PLAIN_REFERENCES: return put_references(world, value, what, out, error);
    case PLAIN_BYTES:
        *is_present = value->kind != VALUE_NIL;
        return !*is_present || put_hexadecimal(value, what, out, error);
    case PLAIN_NUMBER: {
        if (!read_saved_number(value, what, &number, error)) return false;
        uint8_t compact[1 + sizeof number];
        write_compact_number(compact, number);
        put_bytes(out, compact + 1, compact[0]);
        return true;
    }
    case PLAIN_SERIAL:
        if (!read_serial(world, value, what, &serial, error)) return false;
        put_signed(out, serial);
        return true;
    default:
        if (!read_saved_whole(value, what, &whole, error)) return false;
        put_signed(out, whole + (entry->form == PLAIN_ID));
        return true;
    }
}

static bool find_entry(RecordOf of, const Value *key, Entry *entry, Error *error) {
    if (key->kind != VALUE_STRING) return wrong_value(error, key, "a key", "a word");
    const ThingType *type = thing_type_of(of);
    const Member *own = type ? type_find_member(type, key->string) : NULL;
    if (own && entry_of_own(own, entry)) return true;
    for (unsigned tag = 1; tag < MAX_TAGS; tag++) {
        if (is_given_elsewhere(tag)) continue;
        *entry = entry_of_tag(of, tag);
        if (strcmp(entry->name, key->string) == 0 && !is_serial(entry)) return true;
    }
    return failure_at(error, key, ERROR_BAD_REQUEST, "nothing is saved here as \"%.80s\"", key->string);
}

// Appends the members that `saved` gives, to `out` or to `own`, and takes those with tags out of `kept`.
static bool put_given(RecordOf of, const Value *saved, Members *kept, Bytes *out, Bytes *own, Error *error) {
    Bytes bytes = {0};
    bool is_valid = true;
    for (uint32_t i = 0; is_valid && i < saved->count; i++) {
        const Value *key = &saved->items[2 * i];
        if (value_is_word(key, SAVED_TOTALS) || value_is_word(key, SAVED_POOL_SLOT)) continue;
        Entry entry = {0};
        bool is_present = true;
        bytes.count = 0;
        is_valid =
            find_entry(of, key, &entry, error) && put_value(of.world, &entry, key + 1, &bytes, &is_present, error);
        if (!entry.own) kept->by_tag[entry.tag] = (ByteReader){0};
        if (!is_valid || !is_present) continue;
        if (entry.own)
            put_text(own, entry.name);
        else
            put_whole(out, entry.tag);
        put_blob(entry.own ? own : out, bytes.items, bytes.count);
    }
    list_free(&bytes);
    return is_valid;
}

static bool gives(const Value *saved, ByteReader name) {
    for (uint32_t i = 0; i < saved->count; i++)
        if (is_named(name, saved->items[2 * i].string)) return true;
    return false;
}

bool saved_record_patch(RecordOf of, ByteReader record, const Value *saved, Bytes *out, Error *error) {
    Members kept;
    split(record, &kept);
    Bytes members = {0}, own = {0};
    const bool is_valid = put_given(of, saved, &kept, &members, &own, error);
    for (ByteReader in = kept.by_tag[TAG_OWN]; is_valid && in.at != in.end;) {
        const uint8_t *start = in.at;
        const ByteReader name = take_blob(&in);
        take_blob(&in);
        if (!gives(saved, name)) put_bytes(&own, start, (size_t)(in.at - start));
    }
    kept.by_tag[TAG_OWN] = own.count ? reader_of(own.items, own.count) : (ByteReader){0};
    for (unsigned tag = 0; tag < MAX_TAGS; tag++) {
        if (!kept.by_tag[tag].at) continue;
        put_whole(&members, tag);
        put_blob(&members, kept.by_tag[tag].at, length_of(kept.by_tag[tag]));
    }
    put_whole(out, of.kind);
    put_blob(out, members.items, members.count);
    list_free(&members);
    list_free(&own);
    return is_valid;
}
