#include "tests/support/building.h"

enum { SPECS_KEPT = 32, KEYS_PER_SPEC = 8 };

static Builder builder;

World *building_begin(Role role, const WorldSpec *spec) {
    builder_free(&builder);
    builder.world = world_create(role, spec);
    return builder.world;
}

Builder *builder_of(World *world) {
    assert(world == builder.world);
    return &builder;
}

bool building_add(World *world, const ThingSpec *spec, ThingRef *added, Error *error) {
    return world->loading ? build_thing(builder_of(world), spec, added, error) : world_spawn(world, spec, added, error);
}

void spec_add_key(ThingSpec *spec, const char *name, Value value) {
    static OwnKey lists[SPECS_KEPT][KEYS_PER_SPEC];
    static unsigned next;
    assert(type_find_member(spec->type, name) && spec->key_count < KEYS_PER_SPEC);
    OwnKey *keys = lists[next++ % SPECS_KEPT];
    for (uint32_t i = 0; i < spec->key_count; i++) keys[i] = spec->keys[i];
    keys[spec->key_count++] = (OwnKey){name, value};
    spec->keys = keys;
}

Value value_of_number(double number) { return (Value){.kind = VALUE_NUMBER, .number = number}; }

static Value *spare_items(void) {
    static Value lists[SPECS_KEPT][SPECIES_COUNT];
    static unsigned next;
    return lists[next++ % SPECS_KEPT];
}

Value value_of_species(SpeciesSet species_set) {
    Value *items = spare_items();
    uint32_t count = 0;
    FOR_EACH_BIT (species, species_set) items[count++] = value_of_text(species_table[species].name);
    return (Value){.kind = VALUE_LIST, .count = count, .items = items};
}

Value value_of_pins(const char *const *targets, uint32_t count) {
    static const char *const pins[] = {"d0", "d1", "d2", "d3", "d4", "d5"};
    Value *items = spare_items();
    for (uint32_t pin = 0; pin < count; pin++) {
        items[2 * pin] = value_of_text(pins[pin]);
        items[2 * pin + 1] = value_of_text(targets[pin]);
    }
    return (Value){.kind = VALUE_MAP, .count = count, .items = items};
}
