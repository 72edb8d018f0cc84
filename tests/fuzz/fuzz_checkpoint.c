// A checkpoint's parts, past their checksums: one with its length in front, then one that runs to the end.
// What is accepted must be safe to run and to ask, and must survive a save.
#include "common/commands/target_commands.h"
#include "common/questions/inspect.h"
#include "common/questions/why.h"
#include "common/state/hash.h"
#include "common/things/target.h"
#include "common/tick/validate.h"
#include "server/storage/checkpoint.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/building.h"

static void save_and_restore(const World *world) {
    Bytes bytes = {0};
    SaveCursor cursor = {0};
    Error error;
    world_save_part(world, &cursor, &bytes, SIZE_MAX);
    Restorer *restorer = restorer_create(STATE_FORMAT);
    restorer_read(restorer, bytes.items, bytes.count, &error);
    World *copy = restorer_finish(restorer, &error);
    fuzz_require(copy && world_hash(copy) == cursor.hash);
    world_destroy(copy);
    list_free(&bytes);
}

static void ask_about_everything(World *world) {
    FieldValue values[FIELD_COUNT];
    Arena arena = {0};
    Why why;
    for (uint32_t i = 0; i < world->rooms.count; i++)
        fuzz_require(world_why(world, world->rooms.items[i].name, &arena, &why, NULL));
    for (uint32_t i = 0; i < world->things.slots; i++)
        if (thing_at(&world->things, i)->serial)
            target_inspect(world, (Target){.kind = TARGET_THING, .index = i}, values);
    world_ledger_error(world);
    arena_free(&arena);
}

static void remove_some_things(World *world) {
    Error error;
    for (uint32_t i = (uint32_t)(world->random.state % 3); i < world->things.slots; i += 3)
        if (thing_at(&world->things, i)->serial)
            target_remove(world, (Target){.kind = TARGET_THING, .index = i}, &error);
}

// A Debug build rightly stops on a world that is safe to run but that no tick could have made.
static bool may_tick(const World *world) {
#ifdef ATMOS_CHECK_TICKS
    return world_validate(world, NULL);
#else
    return world != NULL;
#endif
}

static void restore_as(unsigned format, const uint8_t *data, size_t size) {
    ByteReader rest = reader_of(data, size);
    const ByteReader first = take_blob(&rest);
    Simulation simulation = {0};
    Restorer *restorer = restorer_create(format);
    Error error;
    if (checkpoint_take_part(restorer, &simulation, first.at, (size_t)(first.end - first.at), &error))
        checkpoint_take_part(restorer, &simulation, rest.at, (size_t)(rest.end - rest.at), &error);
    World *world = simulation.world = restorer_finish(restorer, &error);
    if (world) {
        save_and_restore(world);
        ask_about_everything(world);
        if (may_tick(world)) simulation_tick(&simulation);
        remove_some_things(world);
        if (may_tick(world)) simulation_tick(&simulation);
        ask_about_everything(world);
        world_hash(world);
    }
    simulation_free(&simulation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (unsigned format = 1; format <= STATE_FORMAT; format++) restore_as(format, data, size);
    return 0;
}
