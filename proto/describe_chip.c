#include "proto/describe_chip.h"

#include "common/ic10/aliases.h"
#include "common/ic10/watch.h"

static void add_lines(const World *world, const Thing *housing, Pairs *pairs) {
    uint32_t count = 0;
    const uint32_t *lines = chip_last_lines(world, housing, &count);
    msgpack_packer packer = pairs_add(pairs, "lines");
    if (!lines) {
        msgpack_pack_nil(&packer);
        return;
    }
    msgpack_pack_array(&packer, count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_uint32(&packer, lines[i]);
}

// Up to sp or the last entry that is not 0, so that it does not matter how far the stack has once grown.
static void add_stack(const Chip *chip, Pairs *pairs) {
    const double sp = chip->registers[REGISTER_SP];
    uint32_t count = chip->stack_count;
    while (count && chip->stack[count - 1] == 0) count--;
    if (sp > count) count = (uint32_t)fmin(rint(sp), STACK_SIZE);
    msgpack_packer packer = pairs_add(pairs, "stack");
    msgpack_pack_array(&packer, count);
    for (uint32_t address = 0; address < count; address++)
        pack_double(&packer, address < chip->stack_count ? chip->stack[address] : 0);
}

static void add_aliases(const Chip *chip, Pairs *pairs) {
    Pairs values = {0}, bindings = {0};
    Text word = {0};
    for (uint32_t alias = 0; chip->program && alias < chip->program->aliases.count; alias++) {
        const unsigned binding = chip->aliases[alias];
        const char *name = program_alias_name(chip->program, alias);
        if (binding == UNBOUND) continue;
        word.count = 0;
        append_binding(&word, binding);
        msgpack_packer packer = pairs_add(&bindings, name);
        pack_text(&packer, word.items);
        if (!binds_register(binding)) continue;
        packer = pairs_add(&values, name);
        pack_double(&packer, with_plain_nan(chip->registers[binding - BOUND_REGISTER]));
    }
    list_free(&word);
    pairs_add_map(pairs, "aliases", &values);
    pairs_add_map(pairs, "bindings", &bindings);
}

void describe_chip(const World *world, const Thing *housing, Pairs *pairs) {
    add_lines(world, housing, pairs);
    add_stack(chip_of(housing), pairs);
    add_aliases(chip_of(housing), pairs);
    chip_watch(world, housing);
}
