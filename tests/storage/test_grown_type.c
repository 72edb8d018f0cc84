// Stands for a later release in which a type has grown. This program defines `memory_type` itself, so the linker leaves
// out the real one, and then opens checkpoints that were written without the new members.
#include "common/build/create.h"
#include "common/devices/catalogue.h"
#include "common/devices/device.h"
#include "common/state/hash.h"
#include "common/tick/tick.h"
#include "server/storage/checkpoint.h"
#include "tests/storage/stored.h"

enum { FIRST_WEAR = 7, VESSEL_L = 40 };

// Too large to lie inside its Thing, as the real one does.
typedef struct {
    double wear;
    double padding[INLINE_STATE_BYTES / sizeof(double)];
    double setting;
} GrownMemory;

static const Member members[] = {
    SAVED_MEMBER("wear", GrownMemory, wear, .initial = FIRST_WEAR),
    ANY_VALUE_FIELD(Setting, GrownMemory, setting),
    {0},
};

const ThingType memory_type = {
    DEVICE("memory", "StructureLogicMemory"),
    STATE(GrownMemory, members),
    .ports = {VESSEL_PORT(VESSEL_L), DATA_PORT},
};

static Simulation newest_checkpoint(const char *path, uint32_t format) {
    Error error = {0};
    Checkpoints checkpoints = {0};
    Simulation simulation = {0};
    Database *database = database_open(path, DATABASE_READ, &error);
    ck_assert_msg(database && checkpoints_read(database, &checkpoints, &error), "%s", error.message);
    const Checkpoint *newest = &checkpoints.items[checkpoints.count - 1];
    ck_assert_uint_eq(newest->format, format);
    ck_assert_msg(checkpoint_load(database, newest, &simulation, &error) == CHECKPOINT_LOADED, "%s", error.message);
    database_close(database);
    list_free(&checkpoints);
    return simulation;
}

static Thing *grown_memory(const World *world) {
    for (uint32_t i = 0; i < world->things.slots; i++) {
        Thing *thing = thing_at(&world->things, i);
        if (thing->type != &memory_type) continue;
        ck_assert_double_eq(world->atmospheres.volumes[thing->atmosphere].total_l, VESSEL_L);
        return thing;
    }
    ck_abort_msg("the world has no memory");
    return NULL;
}

static World *saved_and_restored(const World *world) {
    Bytes bytes = {0};
    Error error = {0};
    Restorer *restorer = restorer_create(STATE_FORMAT);
    world_save_part(world, &(SaveCursor){0}, &bytes, SIZE_MAX);
    restorer_read(restorer, bytes.items, bytes.count, &error);
    World *copy = restorer_finish(restorer, &error);
    ck_assert_msg(copy, "%s", error.message);
    list_free(&bytes);
    return copy;
}

START_TEST(a_checkpoint_of_this_format_opens_with_the_new_members_at_their_start) {
    const char *file = write_temp_file("note.yaml", "things: [{name: note, type: memory, at: [0, 0, 0]}]\n");
    Served served = serve_in_folder(temp_path("stored"), ARGUMENTS(file, "--paused"));
    call(&served, "set", "[\"note.Setting\", 42.5]");
    served_stop(&served);

    Simulation simulation = newest_checkpoint(temp_path("stored/world.db"), STATE_FORMAT);
    Thing *memory = grown_memory(simulation.world);
    ck_assert_double_eq(THING_STATE(GrownMemory, memory)->setting, 42.5);
    ck_assert_double_eq(THING_STATE(GrownMemory, memory)->wear, FIRST_WEAR);

    const uint64_t unworn_hash = world_hash(simulation.world);
    THING_STATE(GrownMemory, memory)->wear = 0;
    thing_changed(simulation.world, memory);
    World *copy = saved_and_restored(simulation.world);
    ck_assert_double_eq(THING_STATE(GrownMemory, grown_memory(copy))->wear, 0);
    ck_assert_uint_eq(world_hash(copy), world_hash(simulation.world));
    ck_assert_uint_ne(world_hash(copy), unworn_hash);
    world_destroy(copy);
    simulation_free(&simulation);
}
END_TEST

START_TEST(so_does_one_of_format_1) {
    size_t size = 0;
    const char *bytes = read_whole_file(ATMOS_SOURCE_DIR "/tests/storage/fixtures/killed-format-1/world.db", &size);
    write_temp_bytes("stored/world.db", bytes, size);
    bytes = read_whole_file(ATMOS_SOURCE_DIR "/tests/storage/fixtures/killed-format-1/world.db-wal", &size);
    write_temp_bytes("stored/world.db-wal", bytes, size);
    Simulation simulation = newest_checkpoint(temp_path("stored/world.db"), 1);
    ck_assert_double_eq(THING_STATE(GrownMemory, grown_memory(simulation.world))->wear, FIRST_WEAR);
    game_tick(simulation.world);
    simulation_free(&simulation);
}
END_TEST

TEST_SUITE("grown_type", a_checkpoint_of_this_format_opens_with_the_new_members_at_their_start, so_does_one_of_format_1)
