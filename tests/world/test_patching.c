// Patching a large zone is a shortcut. Here it is held against dissolving the zone and gathering it again.
#include "common/devices/catalogue.h"
#include "common/state/hash.h"
#include "tests/support/halls.h"
#include "tests/support/suite.h"

#include <stdio.h>

typedef struct {
    Coord at;
    Face face;
} Door;

// Two halls with a row of rooms along them. The first room holds the least cell, the second leads on to a third and
// back, and the last joins the halls. The halls have a door between them, and the first has one that divides nothing.
static const Door doors[] = {
    {{-1, 0, 0}, FACE_PLUS_X}, {{1, 0, 16}, FACE_PLUS_Z}, {{2, 0, 17}, FACE_PLUS_X},  {{4, 0, 16}, FACE_PLUS_Z},
    {{4, 0, 19}, FACE_PLUS_Z}, {{4, 0, 22}, FACE_PLUS_Z}, {{16, 0, 16}, FACE_PLUS_Z}, {{17, 0, 16}, FACE_PLUS_Z},
    {{16, 5, 5}, FACE_PLUS_X}, {{8, 8, 8}, FACE_PLUS_Y},  {{25, 3, 16}, FACE_PLUS_Z}, {{-3, 0, 0}, FACE_MINUS_X},
    {{9, 16, 9}, FACE_PLUS_Y},
};
enum { DOORS_TO_THE_OUTDOORS = 2, INNER_DOORS = COUNT_OF(doors) - DOORS_TO_THE_OUTDOORS };

static World *halls_with_doors(void) {
    World *world = halls_begin();
    scene_room(world, "first", AT(0, 0, 0), AT(16, 16, 16), 100);
    scene_room(world, "second", AT(17, 0, 0), AT(31, 16, 16), 90);
    scene_room(world, "porch", AT(-3, 0, 0), AT(-1, 2, 2), 50);
    scene_room(world, "a", AT(0, 0, 17), AT(2, 1, 19), 100);
    scene_room(world, "b", AT(3, 0, 17), AT(5, 1, 19), 0);
    scene_room(world, "c", AT(3, 0, 20), AT(5, 1, 22), 120);
    scene_room(world, "d", AT(3, 0, 23), AT(5, 1, 25), 100);
    scene_room(world, "link", AT(15, 0, 17), AT(18, 1, 18), 100);
    scene_room(world, "store", AT(22, 0, 17), AT(27, 5, 22), 70);
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        char name[16];
        snprintf(name, sizeof name, "door%zu", i);
        scene_spawn(world, scene_spec(THING_DOOR, name, doors[i].at, doors[i].face));
    }
    ThingSpec heater = scene_spec(THING_WALL_HEATER, "heater", AT(3, 3, 3), 0);
    heater.logic = &(FieldValue){FIELD_On, 1};
    heater.logic_count = 1;
    scene_spawn(world, heater);
    scene_finish(world);
    return world;
}

static void set_door(World *world, uint32_t door, bool open) {
    char path[32];
    snprintf(path, sizeof path, "door%u.Open", door);
    scene_set(world, path, open);
}

static void change_something(World *world, Random *random) {
    for (uint32_t left = random_below(random, 6); left; left--)
        set_door(world, random_below(random, INNER_DOORS), random_below(random, 2));
    for (uint32_t door = INNER_DOORS; door < COUNT_OF(doors); door++) set_door(world, door, !random_below(random, 25));
    if (!random_below(random, 20)) {
        scene_inject(world, "c", SPECIES_METHANE, 5);
        assert_accepted(target_spark(world, scene_target(world, "c"), &error));
    }
    if (random_below(random, 8)) return;
    // A frame in the first hall comes or goes.
    const ThingSpec frame = scene_spec(THING_FRAME, "frame", AT(1, 0, 15), 0);
    if (!building_add(world, &frame, NULL, &(Error){0})) scene_remove(world, "frame");
}

static void assert_same_zones(const World *patched, const World *gathered) {
    for (const Zone *zone = patched->zones.sealed.items;
         zone < patched->zones.sealed.items + patched->zones.sealed.count; zone++) {
        if (!zone->count) continue;
        const Coord at = place_coord(&patched->grid, patched->cells[zone->anchor].place);
        const Zone *twin = sealed_zone_of(&gathered->zones, sampled_atmosphere(gathered, at));
        ck_assert(twin && twin->anchor == sampled_atmosphere(gathered, at));
        ck_assert_uint_eq(zone->count, twin->count);
        ck_assert_int_eq(zone->spans_rooms, twin->spans_rooms);
        ck_assert_int_eq(zone->traits & ATMOSPHERE_BURNING, twin->traits & ATMOSPHERE_BURNING);
    }
    ck_assert_uint_eq(patched->zones.exposed_count, gathered->zones.exposed_count);
}

START_TEST(patched_zones_are_those_that_gathering_gives) {
    const char *given = getenv("ATMOS_TEST_SEEDS");
    for (uint64_t seed = 1; seed <= (given ? strtoull(given, NULL, 10) : 3); seed++) {
        World *patched = halls_with_doors(), *gathered = halls_with_doors();
        gathered->zones.never_patches = true;
        Random first = {seed}, second = {seed};
        for (int tick = 0; tick < 100; tick++) {
            change_something(patched, &first);
            change_something(gathered, &second);
            game_tick(patched);
            game_tick(gathered);
            assert_same_zones(patched, gathered);
            if (world_hash(patched) != world_hash(gathered)) ck_abort_msg("seed %lu parts at tick %d", seed, tick);
        }
        assert_accepted(world_validate(patched, &error));
        world_destroy(patched);
        world_destroy(gathered);
    }
}
END_TEST

START_TEST(a_hall_keeps_its_zone_while_doors_open_and_shut) {
    World *world = halls_with_doors();
    const AtmosphereId cell = sampled_atmosphere(world, AT(5, 5, 5));
    const uint32_t hall_cells = sealed_zone_of(&world->zones, cell)->count;
    // A zone that is gathered again has its capacity set afresh, from its count.
    const uint32_t capacity = sealed_zone_of(&world->zones, cell)->capacity;
    for (int round = 0; round < 4; round++) {
        const bool open = round % 2 == 0;
        for (uint32_t door = 0; door < 6; door++) set_door(world, door, open);
        game_tick(world);
        const Zone *zone = sealed_zone_of(&world->zones, cell);
        ck_assert_uint_eq(zone->count, open ? hall_cells + 27 + 4 * 18 : hall_cells);
        ck_assert_uint_eq(zone->capacity, capacity);
    }
    world_destroy(world);
}
END_TEST

TEST_SUITE("patching", patched_zones_are_those_that_gathering_gives, a_hall_keeps_its_zone_while_doors_open_and_shut)
