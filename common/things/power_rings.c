// A depth-first search from inputs to outputs, which has found a ring when it meets a network on its own path.
#include "common/things/power_rings.h"

enum { UNSEEN, ON_PATH, SEARCHED };

// Where the step's next bridge leads; NO_ID when it has no more.
static uint32_t next_output(const World *world, RingStep *step, bool live_only) {
    const CableNetwork *cable = &world->cables.items[step->cable];
    if (live_only && cable->fault) return NO_ID;
    for (;;) {
        const Thing *bridge = thing_list_next(&world->things, &cable->bridges, &step->position);
        if (!bridge) return NO_ID;
        if (bridge->power_output == NO_ID) continue;
        if (!live_only || bridge->type->bridge->offer_w(world, bridge) > 0) return bridge->power_output;
    }
}

static void enter(PowerWork *work, uint32_t cable) {
    work->ring_marks.items[cable] = ON_PATH;
    list_push(&work->ring_path, (RingStep){cable, 0});
}

static uint32_t search_from(World *world, uint32_t first, bool live_only) {
    PowerWork *work = &world->power;
    work->ring_path.count = 0;
    enter(work, first);
    while (work->ring_path.count) {
        RingStep *step = &work->ring_path.items[work->ring_path.count - 1];
        const uint32_t output = next_output(world, step, live_only);
        if (output == NO_ID) {
            work->ring_marks.items[step->cable] = SEARCHED;
            work->ring_path.count--;
        } else if (work->ring_marks.items[output] == ON_PATH) {
            return output;
        } else if (work->ring_marks.items[output] == UNSEEN) {
            enter(work, output);
        }
    }
    return NO_ID;
}

static uint32_t find_ring(World *world, bool live_only) {
    PowerWork *work = &world->power;
    work->ring_marks.count = 0;
    while (work->ring_marks.count < world->cables.count) list_push(&work->ring_marks, UNSEEN);
    for (uint32_t first = 0; first < world->cables.count; first++) {
        if (work->ring_marks.items[first] != UNSEEN) continue;
        const uint32_t found = search_from(world, first, live_only);
        if (found != NO_ID) return found;
    }
    return NO_ID;
}

uint32_t power_find_live_ring(World *world) {
    PowerWork *work = &world->power;
    if (work->bridges_changed) work->has_ring = find_ring(world, false) != NO_ID;
    work->bridges_changed = false;
    return work->has_ring ? find_ring(world, true) : NO_ID;
}
