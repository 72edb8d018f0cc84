#include "common/thermo/breaking.h"

#include "common/thermo/damage_alarms.h"
#include "common/things/spawn.h"

static void destroy_later(World *world, Thing *thing) {
    if (!thing->being_destroyed) list_push(&world->things.broken, thing->index);
    thing->being_destroyed = true;
}

// A point on a boundary can be named from the cell on either side.
static Coord position_cm(const Thing *thing) {
    const int8_t *offset_cm = thing->fitting.offset_cm;
    const int32_t cell_cm = 2 * HALF_CELL_CM;
    return (Coord){thing->at.x * cell_cm + offset_cm[0], thing->at.y * cell_cm + offset_cm[1],
                   thing->at.z * cell_cm + offset_cm[2]};
}

static bool is_mounted_on(const Thing *device, const Thing *piece) {
    return device->type->mounts_on_pipe && device->rocket == piece->rocket &&
           coord_equal(position_cm(device), position_cm(piece));
}

static void destroy_mounted_devices(World *world, const Thing *piece, Text *news) {
    FOR_EACH_LISTED (device, &world->things, &world->pipes.items[piece->pipes[PORT_OWN]].fixtures) {
        if (!is_mounted_on(device, piece)) continue;
        destroy_later(world, device);
        text_printf(news, "; it destroyed the %s ", device->type->name);
        thing_append_target(world, device, news);
    }
}

static void append_reason(Harm harm, Text *news) {
    switch (harm.kind) {
    case HARM_PRESSURE:
        text_printf(news, ": it had %.5g kPa across it, and stands %.5g kPa", harm.amount, harm.limit);
        break;
    case HARM_FROST:
        text_printf(news, ": %.4g mol had frozen in the network, which stands %.4g mol", harm.amount, harm.limit);
        break;
    case HARM_LIQUID:
        text_printf(news, ": liquid filled %.3g%% of a network for gas, which stands %.3g%%", harm.amount, harm.limit);
        break;
    case HARM_COMMAND: break;
    }
}

static void give_way(World *world, Thing *thing, Harm harm) {
    const bool bursts = type_can_burst(thing->type);
    const uint32_t pipe = type_is_piece(thing->type) ? thing->pipes[PORT_OWN] : NO_ID;
    const Coord at = thing_coord(world, thing);
    Text news = {0};
    text_printf(&news, "the %s ", thing->type->name);
    thing_append_target(world, thing, &news);
    if (pipe != NO_ID) text_printf(&news, " of network \"%s\"", world->pipes.items[pipe].name);
    text_printf(&news, " %s at [%d, %d, %d]", bursts ? "burst" : "broke", at.x, at.y, at.z);
    append_reason(harm, &news);
    if (pipe != NO_ID) {
        world->pipes.items[pipe].burst_count++;
        end_changed(world, end_of_pipe(world, pipe));
        destroy_mounted_devices(world, thing, &news);
    }
    if (!bursts) destroy_later(world, thing);
    if (!bursts)
        notice_add(world, "broken", subject_of_thing(thing), "%s", news.items);
    else if (alarm_is_new(world, ALARM_BURST, burst_subject(thing)))
        alarm_raise(world, ALARM_BURST, burst_subject(thing), "%s", news.items);
    list_free(&news);
}

void thing_harm(World *world, Thing *thing, double damage, Harm harm) {
    assert(thing->serial && damage > 0);
    if (thing->health <= 0) return;
    thing->health = maths_max(0, thing->health - damage);
    thing_changed(world, thing);
    if (thing->health == 0) give_way(world, thing, harm);
}

void remove_broken_things(World *world) {
    IdList *broken = &world->things.broken;
    for (uint32_t i = 0; i < broken->count; i++) thing_remove(world, thing_at(&world->things, broken->items[i]));
    broken->count = 0;
}
