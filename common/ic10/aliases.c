#include "common/ic10/aliases.h"

#include "common/things/target.h"

#include <string.h>

bool alias_path_get(const World *world, const char *path, double *value) {
    const char *dot = strchr(path, '.'); // an alias may have dots, and a target has none
    char name[TARGET_TEXT_BYTES] = {0};
    if (!dot || dot - path >= TARGET_TEXT_BYTES) return false;
    memcpy(name, path, (size_t)(dot - path));
    Target target;
    if (!target_find(world, name, &target, NULL) || target.kind != TARGET_THING) return false;
    const Chip *chip = chip_of(thing_at(&world->things, target.index));
    const uint32_t alias = chip && chip->program ? program_find_alias(chip->program, dot + 1) : NO_ID;
    if (alias == NO_ID) return false;
    const unsigned bound = chip->aliases[alias];
    const unsigned binding = bound == UNBOUND ? chip->program->aliases.items[alias].usual : bound;
    if (!binds_register(binding)) return false;
    *value = with_plain_nan(chip->registers[binding - BOUND_REGISTER]);
    return true;
}

void append_binding(Text *text, unsigned binding) {
    assert(binding != UNBOUND && binding < BINDING_COUNT);
    if (binds_register(binding))
        text_printf(text, "r%u", binding - BOUND_REGISTER);
    else if (binding == BOUND_PIN + PIN_DB)
        text_printf(text, "db");
    else
        text_printf(text, "d%u", binding - BOUND_PIN);
}
