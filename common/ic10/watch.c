#include "common/ic10/watch.h"

static bool covers(const ChipWatch *watch, uint64_t tick) {
    return watch && tick >= watch->first_tick && tick <= watch->last_tick;
}

ChipWatch *chip_watch(const World *world, const Thing *housing) {
    Chip *chip = chip_of(housing);
    const bool is_unbroken = chip->watch && world->tick <= chip->watch->last_tick + 1;
    if (!chip->watch) chip->watch = allocate_zeroed(1, sizeof *chip->watch);
    if (!is_unbroken) chip->watch->first_tick = world->tick;
    chip->watch->last_tick = world->tick + WATCH_TICKS;
    return chip->watch;
}

void chips_watch_if_few(const World *world) {
    const Things *things = &world->things;
    if (thing_list_count(&things->with_chips_step) > MOST_ALWAYS_WATCHED) return;
    FOR_EACH_LISTED (thing, things, &things->with_chips_step)
        if (type_holds_chip(thing->type)) chip_watch(world, thing);
}

const uint32_t *chip_last_lines(const World *world, const Thing *housing, uint32_t *count) {
    static const uint32_t before_any_tick[1] = {0};
    const ChipWatch *watch = chip_of(housing)->watch;
    *count = 0;
    if (!world->tick) return before_any_tick;
    if (!covers(watch, world->tick - 1)) return NULL;
    if (watch->recorded_tick == world->tick - 1) *count = watch->line_count;
    return watch->lines;
}
