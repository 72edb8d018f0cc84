#include "common/things/power_notices.h"

#include "common/things/write_notices.h"

#include <math.h>

// The bridge that draws most from it; NULL if none draws anything.
static const Thing *hungriest_bridge(const World *world, const CableNetwork *cable) {
    const Thing *hungriest = NULL;
    double most_w = 0;
    FOR_EACH_LISTED (bridge, &world->things, &cable->bridges) {
        const double draw_w = bridge->type->bridge->draw_w(bridge);
        if (draw_w <= most_w) continue;
        most_w = draw_w;
        hungriest = bridge;
    }
    return hungriest;
}

static double rounded_w(double watts) { return round(watts * 100) / 100; }

void append_shortage_cause(const World *world, const CableNetwork *cable, Text *text) {
    if (cable->fault) {
        text_printf(text, "%s", cable->fault == CABLE_BURNT ? "its cable has burnt" : "its fuse has blown");
        return;
    }
    if (thing_list_count(&cable->feeders))
        text_printf(text, "the %.10g W on offer", rounded_w(cable_potential_w(cable)));
    else
        text_printf(text, "its Supply of %.10g W", cable->supply_w);
    text_printf(text, " is not above its Demand of %.10g W", rounded_w(cable->demand_w));
    const Thing *bridge = hungriest_bridge(world, cable);
    if (!bridge) return;
    text_printf(text, ", of which ");
    append_thing(world, bridge, text);
    text_printf(text, " asks for %.10g W", rounded_w(bridge->type->bridge->draw_w(bridge)));
}

void notice_shortage(World *world, uint32_t index) {
    const Subject subject = subject_of(SUBJECT_CABLE, index);
    const CableNetwork *cable = &world->cables.items[index];
    if (!alarm_is_new(world, ALARM_SHORT_OF_POWER, subject)) return;
    Text text = {0};
    if (cable->overloaded_by.housing.serial) {
        text_printf(&text, " since a write by ");
        append_origin(world, cable->overloaded_by, &text);
    }
    text_printf(&text, ": ");
    append_shortage_cause(world, cable, &text);
    alarm_raise(world, ALARM_SHORT_OF_POWER, subject,
                "cable network \"%s\" is short of power%s, so nothing on it is powered", cable->name, text.items);
    list_free(&text);
}

void notice_overload(World *world, uint32_t index, double flow_w) {
    const CableNetwork *cable = &world->cables.items[index];
    const bool is_fuse = cable->fault == CABLE_FUSE_BLOWN;
    const char *code = is_fuse ? "fuse_blown" : "cable_burnt";
    notice_add(
        world, code, subject_of(SUBJECT_CABLE, index),
        "cable network \"%s\" has %s: %.10g W would flow, and it is rated for %.10g W; it carries no power until "
        "it is repaired",
        cable->name, is_fuse ? "blown its fuse" : "burnt", flow_w, is_fuse ? cable->fuse_w : cable->rating_w);
}

void notice_ring(World *world, uint32_t index) {
    static const char code[] = "cable_burnt";
    notice_add(world, code, subject_of(SUBJECT_CABLE, index),
               "cable network \"%s\" has burnt: it feeds itself through a ring of batteries, transformers or power "
               "controls; it carries no power until it is repaired",
               world->cables.items[index].name);
}
