#include "server/storage/simulation.h"

#include "common/build/create.h"
#include "proto/rpc_value.h"
#include "server/threads/thread_pool.h"

void simulation_free(Simulation *simulation) {
    if (simulation->world) world_destroy(simulation->world);
    schedule_free(&simulation->schedule);
    arena_free(&simulation->arguments);
    *simulation = (Simulation){0};
}

void simulation_tick(Simulation *simulation) {
    simulation->world->workers = thread_pool();
    schedule_tick(&simulation->schedule, simulation->world, NULL, NULL);
}

static int append_packed(void *bytes, const char *packed, size_t length) {
    put_bytes(bytes, packed, length);
    return 0;
}

void put_command(Bytes *out, const char *name, const Value *arguments) {
    Bytes packed = {0};
    list_reserve(&packed, USUAL_COMMAND_BYTES);
    pack_value(&(msgpack_packer){&packed, append_packed}, arguments);
    put_text(out, name);
    put_blob(out, packed.items, packed.count);
    list_free(&packed);
}

bool take_command(ByteReader *in, Arena *arena, const Command **command, Value *arguments, Error *error) {
    char *name = take_text(in, MAX_NAME_BYTES);
    const ByteReader packed = take_blob(in);
    *command = in->problem ? NULL : command_find(name, error);
    free(name);
    if (in->problem) return failure(error, ERROR_BAD_REQUEST, "a stored command cannot be read: %s", in->problem);
    return *command && value_unpack(packed.at, (size_t)(packed.end - packed.at), arena, arguments, error) &&
           (arguments->kind == VALUE_LIST || failure(error, ERROR_BAD_REQUEST, "a command's arguments must be a list"));
}

bool simulation_apply(Simulation *simulation, ByteReader stored, Error *error) {
    const Command *command = NULL;
    Value arguments;
    arena_clear(&simulation->arguments);
    return take_command(&stored, &simulation->arguments, &command, &arguments, error) &&
           command_apply(simulation->world, command, &arguments, error);
}
