// What the rest of the code takes for granted about every row of the table of types.
#include "common/things/logic.h"
#include "tests/support/scene.h"
#include "tests/support/suite.h"

static const size_t storage_sizes[] = {[STORED_AS_BOOL] = sizeof(bool),
                                       [STORED_AS_INT32] = sizeof(int32_t),
                                       [STORED_AS_DOUBLE] = sizeof(double),
                                       [STORED_AS_SPECIES_SET] = sizeof(SpeciesSet),
                                       [STORED_AS_THING_REF] = sizeof(ThingRef)};

static void check_member(const ThingType *type, const Member *member) {
    const bool is_stored = member->storage != STORED_BY_HOOKS;
    ck_assert_msg(type_find_member(type, member->name) == member, "%s has %s twice", type->name, member->name);
    ck_assert_msg(!is_stored || member->is_common ||
                      member->offset + storage_sizes[member->storage] <= type->state_size,
                  "%s's %s lies outside its struct", type->name, member->name);
    ck_assert_msg(!member->field || is_stored || member->read, "%s's %s cannot be read", type->name, member->name);
    ck_assert_msg(member->access == READ_ONLY || is_stored || member->write, "%s's %s cannot be written", type->name,
                  member->name);
    ck_assert_msg(member->access == READ_ONLY || (member->initial >= member->least && member->initial <= member->most),
                  "%s's %s starts out of its range", type->name, member->name);
    // A plain structure is copied by value, and never released.
    ck_assert_msg(!type_can_be_plain(type) || !member->hooks, "%s's %s may own memory", type->name, member->name);
}

START_TEST(every_type_is_well_formed) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const ThingType *type = thing_types[kind];
        ThingKind found = THING_NONE;
        ck_assert_msg(thing_kind_find(type->name, &found, NULL) && found == kind, "%s is named twice", type->name);
        ck_assert_int_le(type->finished_state, MOST_BUILD_STATE);
        ck_assert(!type_can_be_plain(type) || type->state_size <= INLINE_STATE_BYTES);
        ck_assert_msg(type->registers || (!type->tick && !type_is_device(type)), "%s is not in the pool", type->name);
        FOR_EACH_MEMBER (member, type->members) check_member(type, member);
        for (int ending = 0; ending < PIPE_PORT_COUNT; ending++) {
            const ReadingSource source = type->readings[ending];
            ck_assert_msg(!source.is_offered || type_has_port(type, (Port)source.port), "%s reads a port that it lacks",
                          type->name);
        }
    }
}
END_TEST

START_TEST(a_structure_of_any_kind_and_state_unpacks_to_itself) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        for (int state = LEAST_BUILD_STATE; state <= MOST_BUILD_STATE; state++) {
            const Structure structure = structure_pack(thing_type_table, kind, state, true);
            ck_assert(structure_kind(structure) == kind && structure_build_state(structure) == state);
        }
}
END_TEST

TEST_SUITE("type_table", every_type_is_well_formed, a_structure_of_any_kind_and_state_unpacks_to_itself)
