#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/ic10/chip_members.h"
#include "common/questions/inspect.h"
#include "common/questions/why.h"
#include "common/state/hash.h"
#include "common/state/save.h"
#include "common/things/logic.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/tick/tick.h"
#include "common/tick/validate.h"
#include "tests/support/building.h"
#include "tests/support/rig.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

static Bytes saved(const World *world) {
    Bytes bytes = {0};
    ck_assert(world_save_part(world, &(SaveCursor){0}, &bytes, SIZE_MAX));
    return bytes;
}

static World *restored(const uint8_t *bytes, size_t length, Error *error) {
    Restorer *restorer = restorer_create(STATE_FORMAT);
    restorer_read(restorer, bytes, length, error);
    return restorer_finish(restorer, error);
}

static World *reloaded(const World *world, size_t part_bytes) {
    Restorer *restorer = restorer_create(STATE_FORMAT);
    SaveCursor cursor = {0};
    Error error = {0};
    for (bool done = false; !done;) {
        Bytes part = {0};
        done = world_save_part(world, &cursor, &part, part_bytes);
        if (!restorer_read(restorer, part.items, part.count, &error)) ck_abort_msg("%s", error.message);
        list_free(&part);
    }
    World *copy = restorer_finish(restorer, &error);
    ck_assert_msg(copy && world_validate(copy, &error), "%s", error.message);
    ck_assert_uint_eq(cursor.hash, world_hash_afresh(world));
    return copy;
}

// Leaves what a save must keep, so that a member which its table lacks is noticed.
static void blank_the_rest(Thing *thing) {
    thing->index = thing->place = thing->atmosphere = thing->mount = thing->watching = thing->needs_clean_up = 0;
    thing->name = thing->label = thing->prefab = NULL;
    thing->chip = NULL;
    thing->holdings = NULL;
    bool owns_memory = thing->type->state_size > INLINE_STATE_BYTES;
    FOR_EACH_MEMBER (member, thing->type->members)
        owns_memory |=
            thing->type->state_size && member->hooks && member->hooks->release && !type_holds_chip(thing->type);
    if (owns_memory) {
        memset(&thing->state, 0, sizeof thing->state);
        return;
    }
    FOR_EACH_MEMBER (member, thing->type->members) {
        uint32_t count = 0;
        ThingRef *references = member->hooks == &chip_pin_hooks ? NULL : member_references(thing, member, &count);
        for (uint32_t i = 0; i < count; i++) references[i].index = 0;
    }
}

static void assert_same_fields(const World *world, const Thing *thing, const World *copy, const Thing *restored) {
    FieldValue first[FIELD_COUNT], second[FIELD_COUNT];
    const uint32_t count = thing_inspect(world, thing, first);
    ck_assert_uint_eq(thing_inspect(copy, restored, second), count);
    for (uint32_t i = 0; i < count; i++)
        if (first[i].value != second[i].value && !(isnan(first[i].value) && isnan(second[i].value)))
            ck_abort_msg("a restored %s has another %s", thing->type->name, field_table[first[i].field].name);
}

static void assert_same_things(const World *world, const World *copy) {
    ck_assert_uint_eq(world->things.count, copy->things.count);
    ck_assert_uint_eq(world->pool.members.count, copy->pool.members.count);
    for (uint32_t slot = 0; slot < world->pool.members.count; slot++) {
        Thing first = *thing_at(&world->things, pool_item_index(world->pool.members.items[slot]));
        Thing second = *thing_at(&copy->things, pool_item_index(copy->pool.members.items[slot]));
        assert_same_fields(world, &first, copy, &second);
        blank_the_rest(&first);
        blank_the_rest(&second);
        for (size_t i = 0; i < offsetof(Thing, name); i++)
            if (((uint8_t *)&first)[i] != ((uint8_t *)&second)[i])
                ck_abort_msg("a restored %s differs at byte %zu", first.type->name, i);
    }
}

static void assert_same_why(World *world, World *copy) {
    Arena arena = {0};
    Why first, second;
    ck_assert(world_why(world, "room0", &arena, &first, NULL) && world_why(copy, "room0", &arena, &second, NULL));
    ck_assert_double_eq_tol(first.change, second.change,
                            1e-12 + (first.route_count ? 1e-9 * fabs(first.routes[0].moles) : 0));
    arena_free(&arena);
}

static void step(World *world, Random *random) {
    if (random_below(random, 3))
        game_tick(world);
    else
        random_command(world, random);
}

START_TEST(a_restored_world_goes_on_bit_for_bit) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        World *unbroken = random_station(seed), *broken = reloaded(unbroken, SIZE_MAX);
        Random first = {seed}, second = {seed}, saves = {~seed};
        for (int moment = 0; moment < 120; moment++) {
            step(unbroken, &first);
            step(broken, &second);
            if (!random_below(&saves, 8)) {
                World *next = reloaded(broken, 1 + random_below(&saves, 4000));
                world_destroy(broken);
                broken = next;
                assert_same_things(unbroken, broken);
                assert_same_why(unbroken, broken);
            }
            if (world_hash_afresh(unbroken) != world_hash(broken)) ck_abort_msg("seed %lu parts at %d", seed, moment);
        }
        ck_assert_double_le(world_ledger_error(broken), LEDGER_TOLERANCE);
        world_destroy(unbroken);
        world_destroy(broken);
    }
}
END_TEST

START_TEST(the_cached_hash_is_that_of_everything_however_seldom_it_is_asked) {
    for (uint64_t seed = 100; seed < 160; seed++) {
        World *world = random_station(seed);
        Random random = {seed}, looks = {~seed};
        for (int moment = 0; moment < 150; moment++) {
            step(world, &random);
            if (!random_below(&looks, 1 + (uint32_t)seed % 7) && world_hash(world) != world_hash_afresh(world))
                ck_abort_msg("seed %lu is stale at %d", seed, moment);
        }
        world_destroy(world);
    }
}
END_TEST

static World *two_rooms(const char *name, bool with_empty_block) {
    World *world = building_begin(ROLE_AUTHORITY, &(WorldSpec){.name = name});
    if (with_empty_block) grid_make(&world->grid, (Coord){100, 0, 0});
    ck_assert(
        build_room(builder_of(world), &(RoomSpec){"a", .to = {5, 1, 5}, .walls = true, .gas = gas_spec_air()}, NULL));
    ck_assert(build_room(builder_of(world), &(RoomSpec){"b", .from = {6, 0, 0}, .to = {7, 0, 0}, .walls = true}, NULL));
    ck_assert(build_finish(builder_of(world), NULL));
    return world;
}

START_TEST(the_hash_ignores_names_and_layout_but_not_one_bit_of_gas) {
    World *world = two_rooms("one", false), *other = two_rooms("other", true);
    ck_assert_uint_eq(world_hash(world), world_hash(other));
    const AtmosphereId cell = sampled_atmosphere(other, (Coord){3, 1, 3});
    double *energy_j = &other->atmospheres.common[cell].lane[LANE_ENERGY];
    *energy_j = nextafter(*energy_j, 0);
    cell_changed(other, cell);
    ck_assert_uint_ne(world_hash(world), world_hash(other));
    world_destroy(world);
    world_destroy(other);
}
END_TEST

START_TEST(a_world_at_rest_is_not_read_again) {
    World *world = two_rooms("still", false);
    for (int tick = 0; tick < 4; tick++) game_tick(world);
    world_hash(world);
    game_tick(world);
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        ck_assert_uint_eq(world->changes.logs[kind].ids[READER_HASH].count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_save_that_is_cut_short_is_refused) {
    World *world = random_station(3);
    game_tick(world);
    Bytes bytes = saved(world);
    for (uint32_t length = 0; length < bytes.count; length += 1 + length / 64) {
        Error error = {0};
        ck_assert_ptr_null(restored(bytes.items, length, &error));
        ck_assert_int_eq(error.code, ERROR_STORAGE);
    }
    list_free(&bytes);
    world_destroy(world);
}
END_TEST

// It counts in registers and on its stack, sleeps, rebinds an alias, draws random numbers, writes a channel and a
// generic device, and fails now and then on the pin whose device is removed.
static const char busy_script[] = "alias total r3\n"
                                  "loop:\n"
                                  "add r0 r0 1\n"
                                  "rand r1\n"
                                  "add total total r1\n"
                                  "mod sp r0 300\n"
                                  "push total\n"
                                  "div r9 0 0\n"
                                  "poke 400 r9\n"
                                  "s db:0 Channel2 total\n"
                                  "s d0 Setting total\n"
                                  "mod r2 r0 23\n"
                                  "bnez r2 loop\n"
                                  "alias total r4\n"
                                  "sleep 1.5\n"
                                  "l r5 d1 Setting\n"
                                  "j loop\n";

static World *scripted_world(void) {
    World *world = building_begin(ROLE_AUTHORITY, &(WorldSpec){.seed = 5});
    ThingSpec specs[] = {thing_spec_default(THING_IC_HOUSING), thing_spec_default(THING_IC_HOUSING),
                         thing_spec_default(THING_IC_HOUSING), thing_spec_default(THING_GENERIC),
                         thing_spec_default(THING_MEMORY)};
    spec_add_key(&specs[0], "source", value_of_text(busy_script));
    spec_add_key(&specs[2], "source", value_of_text(busy_script));
    spec_add_key(&specs[0], "pins", value_of_pins((const char *[]){"gauge", "note"}, 2));
    spec_add_key(&specs[2], "pins", value_of_pins((const char *[]){"gauge", "gauge"}, 2));
    specs[3].name = "gauge";
    specs[4].name = "note";
    specs[0].name = "chip";
    specs[3].logic = &(FieldValue){FIELD_Setting, 0};
    specs[3].logic_count = 1;
    ThingRef things[COUNT_OF(specs)];
    for (size_t i = 0; i < COUNT_OF(specs); i++) ck_assert(building_add(world, &specs[i], &things[i], NULL));
    for (size_t i = 0; i < COUNT_OF(specs); i++) ck_assert(world_connect(world, things[i], &specs[i], NULL));
    ck_assert(build_finish(builder_of(world), NULL));
    return world;
}

static void remove_note(World *world) {
    Target note;
    ck_assert(target_find(world, "note", &note, NULL) && target_remove(world, note, NULL));
}

static double field_of(World *world, const char *path) {
    double value = 0;
    ck_assert(world_get(world, path, &value, NULL));
    return value;
}

START_TEST(chips_go_on_from_the_middle_of_their_scripts) {
    World *unbroken = scripted_world(), *broken = scripted_world();
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 40) {
            ck_assert_double_eq(field_of(broken, "chip.Error"), 0);
            remove_note(unbroken);
            remove_note(broken);
        }
        World *next = reloaded(broken, SIZE_MAX);
        world_destroy(broken);
        broken = next;
        game_tick(unbroken);
        game_tick(broken);
        ck_assert_uint_eq(world_hash(unbroken), world_hash(broken));
    }
    ck_assert_double_gt(field_of(broken, "chip.r4"), 10);
    ck_assert_double_eq(field_of(broken, "gauge.Setting"), field_of(unbroken, "gauge.Setting"));
    ck_assert_double_eq(field_of(broken, "chip.Error"), 1);
    world_destroy(unbroken);
    world_destroy(broken);
}
END_TEST

// Rooms this large hold their heat back for many ticks, and order their cells differently once restored.
START_TEST(heat_that_waits_in_a_room_is_restored) {
    World *unbroken = world_of("rooms:\n"
                               "  - {name: a, from: [-5, 0, 0], to: [4, 3, 7], gas: air}\n"
                               "  - {name: b, from: [5, 0, 0], to: [9, 3, 7], gas: {pressure: 60, mix: {oxygen: 1}}}\n"
                               "things:\n"
                               "  - {type: door, name: door, at: [4, 0, 0], face: +x}\n"
                               "  - {type: wall_heater, at: [0, 0, 0], logic: {On: 1}}\n"
                               "  - {type: wall_heater, at: [9, 3, 7], logic: {On: 1}}\n");
    World *broken = reloaded(unbroken, SIZE_MAX);
    for (int tick = 1; tick <= 150; tick++) {
        game_tick(unbroken);
        game_tick(broken);
        if (tick == 42 || tick == 49) {
            scene_set(unbroken, "door.Open", tick == 42);
            scene_set(broken, "door.Open", tick == 42);
        }
        if (tick % 7) continue;
        World *next = reloaded(broken, SIZE_MAX);
        world_destroy(broken);
        broken = next;
        ck_assert_uint_eq(world_hash(unbroken), world_hash(broken));
        ck_assert_double_lt(world_ledger_error(broken), 1e-13);
    }
    ck_assert_uint_eq(broken->zones.warmed.count, 2);
    world_destroy(unbroken);
    world_destroy(broken);
}
END_TEST

TEST_SUITE("save", heat_that_waits_in_a_room_is_restored, chips_go_on_from_the_middle_of_their_scripts,
           a_restored_world_goes_on_bit_for_bit, the_cached_hash_is_that_of_everything_however_seldom_it_is_asked,
           the_hash_ignores_names_and_layout_but_not_one_bit_of_gas, a_world_at_rest_is_not_read_again,
           a_save_that_is_cut_short_is_refused)
