// Programs are found by the hash of their source, and counted by their users.
//
// For batches, each cable network's devices are linked into chains, one for each prefab, or for each prefab and name.
// A batch then walks only its matches. Chains are rebuilt when the network's `wiring` has risen, or merely extended if
// devices have only been added at the end of its list.
#include "common/ic10/chip_caches.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { BATCH_MEMOS = 256 };

// Chains the devices of a cable network that share a key, by their positions in its list.
typedef struct {
    uint64_t wiring;      // the network's, when they were chained
    uint32_t last_device; // the end of its list, then
    IdMap last;
    IdList previous;
} Chains;

struct ChipCaches {
    LIST(Program *) programs;
    IdList unused_slots;
    IdMap by_hash;
    Program *idle;       // the last to lose its users; kept, as a script is often checked and then used
    LIST(Chains) chains; // two for each cable network: by prefab, and by prefab and name
    BatchMemo memos[BATCH_MEMOS];
};

static ChipCaches *caches_of(Things *things) {
    if (!things->chip_caches) things->chip_caches = allocate_zeroed(1, sizeof(ChipCaches));
    return things->chip_caches;
}

Program *program_acquire(Things *things, const char *source) {
    ChipCaches *caches = caches_of(things);
    const size_t length = strlen(source);
    const uint64_t hash = XXH3_64bits(source, length);
    const uint32_t known = id_map_get(&caches->by_hash, hash);
    Program *program = known == NO_ID ? NULL : caches->programs.items[known];
    if (!program || strcmp(program->source, source)) {
        program = program_compile(source, length);
        program->source = copy_string(source);
        program->source_hash = hash;
        program->caches = caches;
        if (!caches->unused_slots.count) {
            list_push(&caches->unused_slots, caches->programs.count);
            list_push(&caches->programs, NULL);
        }
        program->slot = caches->unused_slots.items[--caches->unused_slots.count];
        caches->programs.items[program->slot] = program;
        id_map_put(&caches->by_hash, hash, program->slot);
    }
    if (caches->idle == program) caches->idle = NULL;
    program->users++;
    return program;
}

static void drop_idle(ChipCaches *caches) {
    if (!caches->idle) return;
    id_map_remove(&caches->by_hash, caches->idle->source_hash);
    list_push(&caches->unused_slots, caches->idle->slot);
    program_free(caches->idle);
}

void program_release(Program *program) {
    if (!program) return;
    assert(program->users > 0);
    program->users--;
    if (program->users) return;
    drop_idle(program->caches);
    program->caches->idle = program;
}

static uint64_t batch_key(int32_t prefab_hash, int32_t name_hash) {
    return (uint64_t)(uint32_t)name_hash << 32 | (uint32_t)prefab_hash;
}

// Every change since has added a device to the end of the list, as spawning nearly always does.
static bool has_only_grown(const CableNetwork *cable, const Chains *chains) {
    const uint32_t chained = chains->previous.count;
    return chained && cable->devices.refs.count == chained + (cable->wiring - chains->wiring) &&
           cable->devices.refs.items[chained - 1].serial == chains->last_device;
}

static void chain_devices(const Things *things, const CableNetwork *cable, bool by_name, Chains *chains) {
    const ThingList *devices = &cable->devices;
    if (!has_only_grown(cable, chains)) {
        id_map_free(&chains->last);
        chains->previous.count = 0;
    }
    chains->wiring = cable->wiring;
    for (uint32_t at = chains->previous.count; at < devices->refs.count; at++) {
        chains->last_device = devices->refs.items[at].serial;
        const Thing *device = thing_of(things, devices->refs.items[at]);
        if (!device) {
            list_push(&chains->previous, NO_ID);
            continue;
        }
        const uint64_t key = batch_key(device->prefab_hash, by_name ? device->name_hash : 0);
        list_push(&chains->previous, id_map_get(&chains->last, key));
        id_map_put(&chains->last, key, at);
    }
}

Matches matches_find(World *world, uint32_t cable, int32_t prefab_hash, const int32_t *name_hash) {
    ChipCaches *caches = caches_of(&world->things);
    const uint32_t slot = 2 * cable + (name_hash != NULL);
    while (caches->chains.count <= slot) list_push(&caches->chains, (Chains){0});
    Chains *chains = &caches->chains.items[slot];
    const CableNetwork *network = &world->cables.items[cable];
    if (chains->wiring != network->wiring) chain_devices(&world->things, network, name_hash != NULL, chains);
    return (Matches){network->devices.refs.items, chains->previous.items,
                     id_map_get(&chains->last, batch_key(prefab_hash, name_hash ? *name_hash : 0))};
}

BatchMemo *batch_memo_slot(Things *things, uint64_t key) {
    return &caches_of(things)->memos[scramble(key) % BATCH_MEMOS];
}

void chip_caches_free(ChipCaches *caches) {
    if (!caches) return;
    drop_idle(caches);
    for (uint32_t i = 0; i < caches->chains.count; i++) {
        id_map_free(&caches->chains.items[i].last);
        list_free(&caches->chains.items[i].previous);
    }
    list_free(&caches->chains);
    list_free(&caches->programs);
    list_free(&caches->unused_slots);
    id_map_free(&caches->by_hash);
    free(caches);
}
