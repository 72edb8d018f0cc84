// A passive vent's `volume`, which cowls and drains need.
#include "common/things/spawn.h"
#include "server/worldfile/world_file.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

static bool load_with_volume(const char *volume, WorldFile *file, Error *error) {
    const char *text = formatted("pipes: [{name: line, volume: 5}]\n"
                                 "things:\n"
                                 "  - {type: passive_vent, at: [0, 0, 0], pipe: line, volume: %s}\n"
                                 "  - {type: passive_vent, at: [1, 0, 0], pipe: line}\n",
                                 volume);
    return world_file_load(&(WorldSource){.bytes = text, .length = strlen(text)}, file, error);
}

static double line_volume_l(const World *world) {
    return world->atmospheres.volumes[world->pipes.items[0].atmosphere].total_l;
}

START_TEST(a_vent_brings_and_takes_its_own_volume) {
    WorldFile file;
    ck_assert(load_with_volume("10", &file, &(Error){0}));
    ck_assert_double_eq(line_volume_l(file.world), 115);
    thing_remove(file.world, thing_at(&file.world->things, 0));
    ck_assert_double_eq(line_volume_l(file.world), 105);
    world_file_free(&file);
}
END_TEST

START_TEST(a_fraction_or_a_huge_volume_is_refused) {
    for (const char *const *volume = ARGUMENTS("10.5", "50001"); *volume; volume++) {
        WorldFile file;
        Error error;
        ck_assert(!load_with_volume(*volume, &file, &error));
        assert_contains(error.message, "whole number of litres");
    }
}
END_TEST

TEST_SUITE("vent volume", a_vent_brings_and_takes_its_own_volume, a_fraction_or_a_huge_volume_is_refused)
