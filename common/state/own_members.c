#include "common/state/own_members.h"

#include "common/things/logic.h"

enum { MAX_SAVED_MEMBERS = 64 };

static bool is_number(const Member *member) {
    return member->storage != STORED_BY_HOOKS && member->storage != STORED_AS_THING_REF && !member->is_common;
}

static bool is_unhashed(const Member *member) { return member->hooks && member->hooks->is_unhashed; }

// A serial is kept even when its thing is gone, so that a removal changes no other record.
static void put_references(Bytes *out, const Thing *thing, const Member *member) {
    uint32_t count = 0;
    const ThingRef *references = member_references(thing, member, &count);
    while (count && !references[count - 1].serial) count--;
    for (uint32_t i = 0; i < count; i++) put_whole(out, references[i].serial);
}

static void put_member(RecordWriter *writer, const Thing *thing, const Member *member) {
    Bytes *out = writer->out;
    if (is_number(member)) {
        const double number = member_number(thing, member);
        if (is_same_number(number, member->initial)) return;
        put_text(out, member->name);
        put_compact_number(out, number);
        return;
    }
    if (!member->hooks &&
        (member->storage != STORED_AS_THING_REF || !((ThingRef *)member_address(thing, member))->serial))
        return;
    const uint32_t before = out->count;
    put_text(out, member->name);
    const OpenValue value = value_begin(out, SHORT_VALUE);
    if (member->hooks && member->hooks->put) {
        MemberWriter hook_writer = {out, writer->last_script};
        member->hooks->put(&hook_writer, thing);
        writer->last_script = hook_writer.last_script;
    } else {
        put_references(out, thing, member);
    }
    if (out->count == value.start)
        out->count = before;
    else
        value_end(out, value);
}

static void end_members(Bytes *out, uint32_t before, OpenValue members) {
    if (out->count == members.start)
        out->count = before;
    else
        value_end(out, members);
}

void put_own_members(RecordWriter *writer, const Thing *thing) {
    const Member *table = thing->type->members;
    Bytes *out = writer->out;
    if (!table) return;
    uint64_t unhashed_rows = 0;
    const uint32_t start = out->count;
    const OpenValue hashed = member_begin(out, TAG_OWN, SHORT_VALUE);
    FOR_EACH_MEMBER (member, table) {
        if (is_unhashed(member))
            unhashed_rows |= 1ULL << (member - table);
        else if (member->hooks || (member->storage != STORED_BY_HOOKS && !member->is_common))
            put_member(writer, thing, member);
    }
    end_members(out, start, hashed);
    writer->hashed_end = out->count;
    if (!unhashed_rows || !writer->saving) return;

    const OpenValue unhashed = member_begin(out, TAG_OWN_UNHASHED, SHORT_VALUE);
    FOR_EACH_BIT (row, unhashed_rows) put_member(writer, thing, &table[row]);
    end_members(out, writer->hashed_end, unhashed);
}

// The values that a record holds, by their rows in the type's table.
typedef struct {
    ByteReader values[MAX_SAVED_MEMBERS];
    uint64_t present;
} SavedMembers;

static const Member *find_member(const ThingType *type, ByteReader name) {
    const size_t length = (size_t)(name.end - name.at);
    FOR_EACH_MEMBER (member, type->members)
        if (strlen(member->name) == length && memcmp(member->name, name.at, length) == 0) return member;
    return NULL;
}

static void sort_members(Restorer *restorer, const ThingType *type, unsigned tag, SavedMembers *saved) {
    ByteReader *in = &restorer->in;
    restorer_open(restorer, tag);
    while (in->at != in->end) {
        const Member *member = find_member(type, take_blob(in));
        if (!reader_require(in, member, "a thing has a member that this release does not know")) return;
        const ptrdiff_t row = member - type->members;
        assert(row < MAX_SAVED_MEMBERS);
        reader_require(in, !(saved->present >> row & 1), "a member is repeated");
        saved->values[row] = take_blob(in);
        saved->present |= 1ULL << row;
    }
}

static bool is_in_range(const Member *member, double number) {
    if (member->storage == STORED_AS_BOOL) return number == 0 || number == 1;
    if (member->least < member->most && isfinite(member->least))
        return number >= member->least && number <= member->most;
    if (member->storage == STORED_AS_INT32) return number >= INT32_MIN && number <= INT32_MAX;
    if (member->storage == STORED_AS_SPECIES_SET) return number >= 0 && number <= ALL_SPECIES;
    return true;
}

static void take_references(ByteReader *in, Thing *thing, const Member *member) {
    uint32_t count = 0;
    ThingRef *references = member_references(thing, member, &count);
    for (uint32_t i = 0; i < count && in->at != in->end; i++)
        references[i].serial = (uint32_t)take_whole(in, UINT32_MAX);
}

static void take_member(Restorer *restorer, Thing *thing, const Member *member) {
    ByteReader *in = &restorer->in;
    if (is_number(member)) {
        const double number = take_compact_number(in);
        if (reader_require(in, is_in_range(member, number), "a member is out of range"))
            member_set_number(thing, member, number);
    } else if (member->hooks && member->hooks->take) {
        MemberReader hook_reader = {restorer->world, in, &restorer->cause, restorer->last_script};
        restorer_check(restorer, member->hooks->take(&hook_reader, thing));
        restorer->last_script = hook_reader.last_script;
    } else {
        take_references(in, thing, member);
    }
    reader_require(in, in->at == in->end, "a member is longer than its value");
}

// In the order of the type's table, so that a member may rest on one above it.
void take_own_members(Restorer *restorer, Thing *thing) {
    SavedMembers saved;
    saved.present = 0;
    sort_members(restorer, thing->type, TAG_OWN, &saved);
    sort_members(restorer, thing->type, TAG_OWN_UNHASHED, &saved);
    FOR_EACH_BIT (row, saved.present) {
        if (restorer->in.problem) return;
        restorer->in = saved.values[row];
        take_member(restorer, thing, &thing->type->members[row]);
    }
}

void link_own_members(Restorer *restorer, Thing *thing) {
    FOR_EACH_MEMBER (member, thing->type->members) {
        uint32_t count = 0;
        ThingRef *references = member_references(thing, member, &count);
        for (uint32_t i = 0; i < count; i++) {
            references[i] = restorer_find_thing(restorer, references[i].serial);
            const Thing *other = thing_of(&restorer->world->things, references[i]);
            reader_require(&restorer->in, !other || !member->accepts || member->accepts(other->type),
                           "a thing refers to one of the wrong type");
        }
    }
}
