#include "common/ic10/commons.h"

#include <string.h>
#include <xxhash.h>

enum { MEMO_COUNT = 512 };

// Chains the devices of a cable network that share a key, by their positions in its list.
typedef struct {
    uint64_t wiring;      // as it was when they were chained
    uint32_t last_device; // likewise
    IdMap last;
    IdList previous;
} Chains;

struct ChipCommons {
    LIST(Program *) programs;
    IdList unused_slots;
    IdMap by_hash;
    Program *idle;       // the last to lose its users, since a script is checked just before it is used
    LIST(Chains) chains; // two for each cable network: by prefab, and by prefab and name
    BatchMemo memos[MEMO_COUNT];
};

static ChipCommons *commons_of(Things *things) {
    if (!things->chip_commons) things->chip_commons = allocate_zeroed(1, sizeof(ChipCommons));
    return things->chip_commons;
}

Program *program_acquire(Things *things, const char *source) {
    ChipCommons *commons = commons_of(things);
    const size_t length = strlen(source);
    const uint64_t hash = XXH3_64bits(source, length);
    const uint32_t known = id_map_get(&commons->by_hash, hash);
    Program *program = known == NO_ID ? NULL : commons->programs.items[known];
    if (!program || strcmp(program->source, source)) {
        program = program_compile(source, length);
        program->source = copy_string(source);
        program->source_hash = hash;
        program->commons = commons;
        if (!commons->unused_slots.count) {
            list_push(&commons->unused_slots, commons->programs.count);
            list_push(&commons->programs, NULL);
        }
        program->slot = commons->unused_slots.items[--commons->unused_slots.count];
        commons->programs.items[program->slot] = program;
        id_map_put(&commons->by_hash, hash, program->slot);
    }
    if (commons->idle == program) commons->idle = NULL;
    program->users++;
    return program;
}

static void drop_idle(ChipCommons *commons) {
    if (!commons->idle) return;
    id_map_remove(&commons->by_hash, commons->idle->source_hash);
    list_push(&commons->unused_slots, commons->idle->slot);
    program_free(commons->idle);
}

void program_release(Program *program) {
    if (!program || --program->users) return;
    drop_idle(program->commons);
    program->commons->idle = program;
}

static uint64_t batch_key(int32_t prefab_hash, int32_t name_hash) {
    return (uint64_t)(uint32_t)name_hash << 32 | (uint32_t)prefab_hash;
}

// Every change since has added a device to the end of the list, as spawning nearly always does.
static bool has_only_grown(const CableNetwork *cable, const Chains *chains) {
    const uint32_t chained = chains->previous.count;
    return chained && cable->devices.count == chained + (cable->wiring - chains->wiring) &&
           cable->devices.items[chained - 1] == chains->last_device;
}

static void chain_devices(const Things *things, const CableNetwork *cable, bool by_name, Chains *chains) {
    const IdList *devices = &cable->devices;
    if (!has_only_grown(cable, chains)) {
        id_map_free(&chains->last);
        chains->previous.count = 0;
    }
    chains->wiring = cable->wiring;
    for (uint32_t at = chains->previous.count; at < devices->count; at++) {
        chains->last_device = devices->items[at];
        const Thing *device = thing_at(things, devices->items[at]);
        const uint64_t key = batch_key(device->prefab_hash, by_name ? device->name_hash : 0);
        list_push(&chains->previous, id_map_get(&chains->last, key));
        id_map_put(&chains->last, key, at);
    }
}

Matches matches_find(World *world, uint32_t cable, int32_t prefab_hash, const int32_t *name_hash) {
    ChipCommons *commons = commons_of(&world->things);
    const uint32_t slot = 2 * cable + (name_hash != NULL);
    while (commons->chains.count <= slot) list_push(&commons->chains, (Chains){0});
    Chains *chains = &commons->chains.items[slot];
    const CableNetwork *network = &world->cables.items[cable];
    if (chains->wiring != network->wiring) chain_devices(&world->things, network, name_hash != NULL, chains);
    return (Matches){network->devices.items, chains->previous.items,
                     id_map_get(&chains->last, batch_key(prefab_hash, name_hash ? *name_hash : 0))};
}

BatchMemo *batch_memo(World *world, uint64_t key) {
    return &commons_of(&world->things)->memos[scramble(key) % MEMO_COUNT];
}

void chip_commons_free(ChipCommons *commons) {
    if (!commons) return;
    drop_idle(commons);
    for (uint32_t i = 0; i < commons->chains.count; i++) {
        id_map_free(&commons->chains.items[i].last);
        list_free(&commons->chains.items[i].previous);
    }
    list_free(&commons->chains);
    list_free(&commons->programs);
    list_free(&commons->unused_slots);
    id_map_free(&commons->by_hash);
    free(commons);
}
