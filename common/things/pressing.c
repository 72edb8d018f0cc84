#include "common/things/pressing.h"

#include "common/things/write_notices.h"

const char *obstacle_if_locked(const World *world, const Thing *thing) {
    (void)world;
    return thing->lock ? "it is locked (Lock is 1)" : NULL;
}

const char *obstacle_unless_running(const World *world, const Thing *thing) {
    (void)world;
    if (!thing_is_finished(thing)) return "it is not fully built";
    if (!thing->on) return "it is switched off (On is 0)";
    return thing_is_running(thing) ? NULL : "it has no power";
}

bool append_press_obstacle(const World *world, const Thing *thing, Text *text) {
    const char *obstacle = thing->type->press_obstacle ? thing->type->press_obstacle(world, thing) : NULL;
    if (!obstacle) return false;
    text_printf(text, "pressing ");
    append_thing(world, thing, text);
    text_printf(text, " does nothing: %s", obstacle);
    return true;
}

void thing_press(World *world, Thing *thing) {
    Text text = {0};
    if (!append_press_obstacle(world, thing, &text)) {
        thing->type->press(world, thing);
        thing_changed(world, thing);
        return;
    }
    // Whoever presses is waiting for an answer, so this notice is given every time.
    notice_add(world, "press_ignored", subject_of_thing(thing), "%s", text.items);
    list_free(&text);
}
