// World.names maps a name's hash to its owner: the owner's index, with its NamedKind in the low bits.
#include "common/world/names.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { KIND_BITS = 3, MOST_NAMES_OFFERED = 2000 };
_Static_assert(NAMED_THING < 1 << KIND_BITS, "a kind must fit");

static const char *const kind_words[] = {"room", "pipe network", "cable network", "rocket", "thing"};

static uint64_t key_of(const char *name) { return XXH3_64bits(name, strlen(name)); }

static const char *name_of(const World *world, NamedKind kind, uint32_t index) {
    switch (kind) {
    case NAMED_ROOM: return index < world->rooms.count ? world->rooms.items[index].name : NULL;
    case NAMED_PIPE: return index < world->pipes.count ? world->pipes.items[index].name : NULL;
    case NAMED_CABLE: return index < world->cables.count ? world->cables.items[index].name : NULL;
    case NAMED_ROCKET: return index < world->rockets.count ? world->rockets.items[index].name : NULL;
    default: return index < world->things.slots ? thing_at(&world->things, index)->name : NULL;
    }
}

bool name_check_free(const World *world, const char *name, Error *error) {
    if (!name_is_valid(name))
        return failure_at_key(error, ERROR_BAD_REQUEST, "name",
                              "\"%.80s\" is not a name: use 1 to %d letters, digits, _ and -", name, MAX_NAME_BYTES);
    if (!strcmp(name, "world"))
        return failure_at_key(error, ERROR_BAD_REQUEST, "name", "the name \"world\" is reserved");
    const uint32_t entry = id_map_get(&world->names, key_of(name));
    if (entry == NO_ID) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "name", "the name \"%s\" is already that of a %s", name,
                          kind_words[entry & ((1 << KIND_BITS) - 1)]);
}

void name_add(World *world, NamedKind kind, uint32_t index) {
    assert(index < NO_ID >> KIND_BITS);
    id_map_put(&world->names, key_of(name_of(world, kind, index)), index << KIND_BITS | kind);
}

void name_remove(World *world, const char *name) { id_map_remove(&world->names, key_of(name)); }

bool name_lookup(const World *world, const char *name, NamedKind *kind, uint32_t *index) {
    const uint32_t entry = id_map_get(&world->names, key_of(name));
    if (entry == NO_ID) return false;
    *kind = (NamedKind)(entry & ((1 << KIND_BITS) - 1));
    *index = entry >> KIND_BITS;
    return !strcmp(name, name_of(world, *kind, *index));
}

// Bounded, because any observer can ask for a name that does not exist.
void names_offer(const World *world, NamedKind kind, Nearest *nearest) {
    for (uint32_t index = 0; index < MOST_NAMES_OFFERED; index++) {
        const char *name = name_of(world, kind, index);
        if (name) nearest_offer(nearest, name);
        if (!name && (kind != NAMED_THING || index >= world->things.slots)) return;
    }
}

uint32_t name_find(const World *world, NamedKind kind, const char *name, const char *key, Error *error) {
    NamedKind found = kind;
    uint32_t index = NO_ID;
    if (name_lookup(world, name, &found, &index)) {
        if (found == kind) return index;
        error_set(error, ERROR_BAD_REQUEST, key, "\"%s\" is a %s, not a %s", name, kind_words[found], kind_words[kind]);
        return NO_ID;
    }
    Nearest nearest = {.typed = name};
    if (error) names_offer(world, kind, &nearest);
    error_set(error, ERROR_NOT_FOUND, key, "there is no %s \"%.80s\"%s", kind_words[kind], name,
              nearest_hint(&nearest));
    return NO_ID;
}
