// An Entry stands for one name: a room, a network, a rocket or a thing. Refreshing it reads the target's fields again
// and stamps those that differ with the present `seq`. The hashes of `state` and `index` are sums of a term for each
// entry and field, so a change subtracts the old term and adds the new.
#include "proto/published_entries.h"

#include "common/questions/inspect.h"
#include "proto/frame_hash.h"
#include "proto/quantise.h"

#include <assert.h>
#include <xxhash.h>

enum { PAGE_ENTRIES = 128, REMEMBERED_REMOVALS = 4096, WORLD_ENTRY = 0, ROOM_CELLS_PER_EFFORT = 128 };

typedef struct {
    double value;
    uint64_t seq : 52, field : 11, is_gone : 1;
} PublishedField;
_Static_assert(FIELD_COUNT <= 1 << 11, "a field's number must fit");
#define SEQ_BITS(seq) ((seq) & ((1ULL << 52) - 1))

// An entry outlives its target, to tell subscribers that it is gone, and serves again if the name comes back.
typedef struct Entry {
    char *name; // NULL in an unused entry
    PublishedField *fields;
    Text description;
    uint64_t mark; // its description_mark, when it was described
    uint64_t born_seq, described_seq;
    Target target; // a thing's `at` is where it was described
    uint32_t name_crc, serial, field_count;
    bool is_gone;
} Entry;

static uint64_t name_key(const char *name) { return XXH3_64bits(name, strlen(name)); }

static void touch(PublishedEntries *published, const Entry *entry) {
    const uint32_t id = (uint32_t)(entry - published->entries.items);
    recency_touch(&published->recency, id, published->seq);
    published->pages.items[id / PAGE_ENTRIES].is_current = false;
}

static uint32_t term_of(const PublishedEntries *published, const Entry *entry, PublishedField field) {
    return field.is_gone ? 0 : field_term(entry->name_crc, published->field_crcs[field.field], field.value);
}

static void replace_field(PublishedEntries *published, Entry *entry, PublishedField *field, double value, bool gone) {
    if (field->is_gone == gone && (gone || published_bits(field->value) == published_bits(value))) return;
    published->state_hash -= term_of(published, entry, *field);
    *field = (PublishedField){value, SEQ_BITS(published->seq), field->field, gone};
    published->state_hash += term_of(published, entry, *field);
    touch(published, entry);
}

// Moves `field` to position `at`, adding it if need be. Fields come in the same order at each reading, so from the
// second reading on it is usually there already.
static PublishedField *field_at(Entry *entry, uint32_t at, Field field, uint32_t *capacity) {
    if (at < entry->field_count && entry->fields[at].field == field) return &entry->fields[at];
    uint32_t found = at;
    while (found < entry->field_count && entry->fields[found].field != field) found++;
    if (found == entry->field_count) {
        if (found == *capacity) {
            *capacity += 1;
            entry->fields = reallocate(entry->fields, *capacity, sizeof *entry->fields);
        }
        entry->fields[entry->field_count++] = (PublishedField){.field = field & 0x7FF, .is_gone = true};
    }
    const PublishedField moved = entry->fields[found];
    entry->fields[found] = entry->fields[at];
    entry->fields[at] = moved;
    return &entry->fields[at];
}

static void set_fields(PublishedEntries *published, Entry *entry, const FieldValue *values, uint32_t count) {
    uint32_t capacity = entry->field_count;
    if (count > capacity) {
        capacity = count;
        entry->fields = reallocate(entry->fields, capacity, sizeof *entry->fields);
    }
    for (uint32_t i = 0; i < count; i++) {
        PublishedField *field = field_at(entry, i, values[i].field, &capacity);
        // Most are as they were: settings, and the shares of absent species.
        if (field->is_gone || field->value != values[i].value)
            replace_field(published, entry, field, published_value(values[i].field, values[i].value), false);
    }
    for (uint32_t i = count; i < entry->field_count; i++) replace_field(published, entry, &entry->fields[i], 0, true);
}

static void forget_description(PublishedEntries *published, Entry *entry) {
    if (entry->description.count)
        published->index_hash -= index_term(entry->name_crc, entry->description.items, entry->description.count);
    list_free(&entry->description);
    entry->described_seq = published->seq;
    touch(published, entry);
}

static void describe(PublishedEntries *published, const World *world, Entry *entry) {
    forget_description(published, entry);
    describe_for_index(world, entry->target, &published->bounds, &entry->description);
    published->index_hash += index_term(entry->name_crc, entry->description.items, entry->description.count);
}

static uint32_t *entry_slot(PublishedEntries *published, Target target) {
    IdList *ids = &published->of_target[target.kind];
    while (ids->count <= target.index) list_push(ids, NO_ID);
    return &ids->items[target.index];
}

static void mark_gone(PublishedEntries *published, Entry *entry) {
    set_fields(published, entry, NULL, 0);
    forget_description(published, entry);
    published->state_hash -= entry_term(entry->name_crc);
    published->removals++;
    entry->is_gone = true;
    *entry_slot(published, entry->target) = NO_ID;
}

static uint32_t add_entry(PublishedEntries *published, const char *name) {
    const uint32_t id =
        published->unused.count ? published->unused.items[--published->unused.count] : published->entries.count;
    if (id == published->entries.count) list_push(&published->entries, (Entry){0});
    if (id / PAGE_ENTRIES == published->pages.count) list_push(&published->pages, (EntryPage){0});
    published->entries.items[id] = (Entry){.name = copy_string(name), .name_crc = crc_of(name, strlen(name))};
    return id;
}

static Entry *enter_target(PublishedEntries *published, const char *name, Target target) {
    uint32_t id = id_map_get(&published->by_name, name_key(name));
    if (id == NO_ID) {
        id = add_entry(published, name);
        id_map_put(&published->by_name, name_key(name), id);
    } else if (!published->entries.items[id].is_gone) {
        mark_gone(published, &published->entries.items[id]); // the name's last owner was removed, but not yet read
    }
    Entry *entry = &published->entries.items[id];
    entry->is_gone = false;
    entry->target = target;
    entry->born_seq = published->seq;
    *entry_slot(published, target) = id;
    published->state_hash += entry_term(entry->name_crc);
    touch(published, entry);
    return entry;
}

static bool is_published(const Thing *thing) {
    if (!thing->serial) return false;
    const bool is_mere_fabric =
        type_can_be_plain(thing->type) || (thing->type->traits & TRAIT(PIPE) && !thing_is_burst(thing));
    return thing->name || (thing->reference_id && !is_mere_fabric);
}

// NULL for a thing that is not published.
static Entry *entry_of_thing(PublishedEntries *published, const World *world, Target target) {
    const Thing *thing = thing_at(&world->things, target.index);
    const uint32_t id = *entry_slot(published, target);
    if (id != NO_ID && published->entries.items[id].serial == thing->serial) return &published->entries.items[id];
    if (id != NO_ID) mark_gone(published, &published->entries.items[id]);
    if (!is_published(thing)) return NULL;
    published->scratch.count = 0;
    thing_append_target(world, thing, &published->scratch);
    Entry *entry = enter_target(published, published->scratch.items, target);
    entry->serial = thing->serial;
    stale_watch_readings(&published->stale, world, thing);
    return entry;
}

static Entry *entry_of(PublishedEntries *published, const World *world, Target target) {
    if (target.kind == TARGET_THING) return entry_of_thing(published, world, target);
    const uint32_t id = *entry_slot(published, target);
    if (id != NO_ID) return &published->entries.items[id];
    switch (target.kind) {
    case TARGET_ROOM: return enter_target(published, world->rooms.items[target.index].name, target);
    case TARGET_PIPE: return enter_target(published, world->pipes.items[target.index].name, target);
    case TARGET_CABLE: return enter_target(published, world->cables.items[target.index].name, target);
    default: return enter_target(published, world->rockets.items[target.index].name, target);
    }
}

uint32_t entries_refresh(PublishedEntries *published, World *world, uint32_t effort) {
    Target target;
    FieldValue values[FIELD_COUNT];
    uint32_t count = 0;
    for (uint32_t spent = 0; spent < effort && stale_take(&published->stale, &target); spent++, count++) {
        if (target.kind == TARGET_ROOM) spent += world->rooms.items[target.index].count / ROOM_CELLS_PER_EFFORT;
        Entry *entry = entry_of(published, world, target);
        if (!entry) continue;
        set_fields(published, entry, values, target_inspect(world, target, values));
        if (!published->keeps_index) continue;
        const uint64_t mark = description_mark(world, target);
        if (target.kind == TARGET_THING) target.at = thing_coord(world, thing_at(&world->things, target.index));
        if (entry->description.count && coord_equal(target.at, entry->target.at) && mark == entry->mark) continue;
        entry->mark = mark;
        entry->target = target;
        describe(published, world, entry);
    }
    return count;
}

static void entry_free(Entry *entry) {
    free(entry->name);
    free(entry->fields);
    list_free(&entry->description);
    *entry = (Entry){0};
}

// Frees the entries that were already gone at the previous call. Newer removals are kept, so only a subscriber that is
// far behind has to start again with a snapshot.
static void forget_old_removals(PublishedEntries *published) {
    for (uint32_t id = 0; id < published->entries.count; id++) {
        Entry *entry = &published->entries.items[id];
        if (!entry->is_gone || published->recency.links.items[id].seq > published->next_oldest_base) continue;
        id_map_remove(&published->by_name, name_key(entry->name));
        entry_free(entry);
        list_push(&published->unused, id);
    }
    published->oldest_base = published->next_oldest_base;
    published->next_oldest_base = published->seq - 1;
    published->removals = 0;
}

void entries_keep_index(PublishedEntries *published) {
    published->keeps_index = true;
    for (uint32_t id = WORLD_ENTRY + 1; id < published->entries.count; id++) {
        const Entry *entry = &published->entries.items[id];
        if (entry->name && !entry->is_gone) stale_add(&published->stale, entry->target.kind, entry->target.index);
    }
}

// Only a world with a day has an entry in `state`. Its counts are left out, so that a held sun costs nothing.
static void refresh_sky(PublishedEntries *published, World *world, Entry *whole) {
    if (!whole->born_seq) {
        whole->born_seq = published->seq;
        published->state_hash += entry_term(whole->name_crc);
    }
    FieldValue values[FIELD_COUNT];
    uint32_t kept = 0;
    for (uint32_t i = 0, count = target_inspect(world, whole->target, values); i < count; i++) {
        const Field field = values[i].field;
        if (field != FIELD_Tick && field != FIELD_Cells && field != FIELD_Pool) values[kept++] = values[i];
    }
    set_fields(published, whole, values, kept);
}

void entries_take_changes(PublishedEntries *published, World *world, IdList changed_gas, uint64_t seq) {
    assert(seq > published->seq && seq == SEQ_BITS(seq));
    published->seq = seq;
    if (!published->entries.count) {
        for (int field = 0; field < FIELD_COUNT; field++)
            if (field_table[field].name)
                published->field_crcs[field] = crc_of(field_table[field].name, strlen(field_table[field].name));
        stale_add_all(&published->stale, world);
        add_entry(published, "world");
        published->entries.items[WORLD_ENTRY].target.kind = TARGET_WORLD;
    }
    if (published->removals > REMEMBERED_REMOVALS + published->entries.count / 4) forget_old_removals(published);
    stale_take_changes(&published->stale, world, changed_gas);
    Entry *whole = &published->entries.items[WORLD_ENTRY];
    if (world->sky.day.has_sun) refresh_sky(published, world, whole);
    if (published->keeps_index && (bounds_follow_grid(&published->bounds, &world->grid) || !whole->description.count))
        describe(published, world, whole);
}

static bool is_changed_since(PublishedField field, uint64_t since) {
    return field.seq > since && (since || !field.is_gone);
}

static void pack_state(const Entry *entry, uint64_t since, Pairs *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < entry->field_count; i++) count += is_changed_since(entry->fields[i], since);
    if (!count && entry->born_seq <= since && !entry->is_gone) return;
    msgpack_packer packer = pairs_add(state, entry->name);
    if (entry->is_gone) {
        msgpack_pack_nil(&packer);
        return;
    }
    msgpack_pack_map(&packer, count);
    for (uint32_t i = 0; i < entry->field_count; i++) {
        if (!is_changed_since(entry->fields[i], since)) continue;
        pack_text(&packer, field_table[entry->fields[i].field].name);
        if (entry->fields[i].is_gone)
            msgpack_pack_nil(&packer);
        else
            pack_double(&packer, entry->fields[i].value);
    }
}

// For a snapshot, `since` is 0.
static void pack_entry(const PublishedEntries *published, const Entry *entry, uint64_t since, PackedEntries *packed) {
    if (!entry->name || (entry->is_gone && !since)) return;
    pack_state(entry, since, &packed->state);
    if (!published->keeps_index || entry->described_seq <= since) return;
    msgpack_packer packer = pairs_add(&packed->index, entry->name);
    if (entry->description.count)
        pack_bin(&packer, &entry->description);
    else
        msgpack_pack_nil(&packer);
}

void entries_pack_changes(const PublishedEntries *published, uint64_t since, PackedEntries *packed) {
    FOR_EACH_SINCE(id, &published->recency, since) pack_entry(published, &published->entries.items[id], since, packed);
}

const PackedEntries *entries_page(PublishedEntries *published, uint32_t page_number) {
    EntryPage *page = &published->pages.items[page_number];
    if (page->is_current) return &page->packed;
    packed_entries_clear(&page->packed);
    for (uint32_t id = page_number * PAGE_ENTRIES; id < published->entries.count && id / PAGE_ENTRIES == page_number;
         id++)
        pack_entry(published, &published->entries.items[id], 0, &page->packed);
    page->is_current = true;
    return &page->packed;
}

void entries_free(PublishedEntries *published) {
    for (uint32_t id = 0; id < published->entries.count; id++) entry_free(&published->entries.items[id]);
    for (uint32_t page = 0; page < published->pages.count; page++)
        packed_entries_free(&published->pages.items[page].packed);
    for (int kind = 0; kind < PUBLISHED_KINDS; kind++) list_free(&published->of_target[kind]);
    list_free(&published->entries);
    list_free(&published->pages);
    list_free(&published->unused);
    list_free(&published->recency.links);
    list_free(&published->scratch);
    id_map_free(&published->by_name);
    stale_free(&published->stale);
}
