#include "common/thermo/damage_alarms.h"

#include "common/thermo/pipe_damage.h"
#include "common/things/write_notices.h"

#define CLEARS_UNDER_SHARE 0.9 // of the limit

static const AlarmCode code_of_harm[] = {
    [HARM_PRESSURE] = ALARM_OVERPRESSURE, [HARM_FROST] = ALARM_FROZEN_PIPE, [HARM_LIQUID] = ALARM_LIQUID_IN_PIPE};

static void append_subject(const World *world, Subject subject, Text *text) {
    if (subject.kind == SUBJECT_PIPE)
        text_printf(text, "pipe network \"%s\"", world->pipes.items[subject.index].name);
    else if (subject.kind == SUBJECT_THING)
        append_thing(world, subject_thing(world, subject), text);
    else if (subject.kind == SUBJECT_ROOM)
        text_printf(text, "a wall of room \"%s\"", world->rooms.items[subject.index].name);
    else
        text_printf(text, "a wall of cell/%d/%d/%d", subject.at.x, subject.at.y, subject.at.z);
}

void alarm_of_harm(World *world, Subject subject, Harm harm) {
    assert(harm.kind != HARM_COMMAND);
    const AlarmCode code = code_of_harm[harm.kind];
    if (!alarm_is_new(world, code, subject)) return;
    Text text = {0};
    append_subject(world, subject, &text);
    if (harm.kind == HARM_PRESSURE)
        text_printf(&text, " is overpressured: it has %.0f kPa across it, and stands %.0f kPa", harm.amount,
                    harm.limit);
    else if (harm.kind == HARM_FROST)
        text_printf(&text, " is freezing: %.4g mol is frozen, and it stands %.4g mol", harm.amount, harm.limit);
    else
        text_printf(&text, " has liquid in it: %.3g%% of its volume, and a gas pipe stands %.3g%%", harm.amount,
                    harm.limit);
    alarm_raise(world, code, subject, "%s", text.items);
    list_free(&text);
}

Subject burst_subject(const Thing *thing) {
    const bool is_on_network = type_is_piece(thing->type) && thing->pipes[PORT_OWN] != NO_ID;
    return is_on_network ? subject_of(SUBJECT_PIPE, thing->pipes[PORT_OWN]) : subject_of_thing(thing);
}

void alarm_of_burst(World *world, const Thing *thing) {
    const Subject subject = burst_subject(thing);
    if (!alarm_is_new(world, ALARM_BURST, subject)) return;
    Text who = {0};
    append_subject(world, subject, &who);
    const Coord at = thing_coord(world, thing);
    alarm_raise(world, ALARM_BURST, subject, "%s is burst at [%d, %d, %d]", who.items, at.x, at.y, at.z);
    list_free(&who);
}

static Harm network_load(World *world, uint32_t pipe, AlarmCode code) {
    if (code == ALARM_FROZEN_PIPE) return network_frost(world, pipe);
    return code == ALARM_LIQUID_IN_PIPE ? network_liquid(world, pipe) : network_pressure(world, pipe);
}

static bool is_near_limit(Harm load) { return load.amount > CLEARS_UNDER_SHARE * load.limit; }

bool damage_alarm_lasts(World *world, const Alarm *alarm) {
    const Subject subject = alarm->subject;
    if (subject.kind == SUBJECT_PIPE) {
        if (alarm->code == ALARM_BURST) return world->pipes.items[subject.index].burst_count > 0;
        const bool exists = end_of_pipe(world, subject.index).atmosphere != NO_ID;
        return world->rules.damage && exists && is_near_limit(network_load(world, subject.index, alarm->code));
    }
    Thing *thing = subject_thing(world, subject);
    if (!thing) return false; // also for a wall, whose alarm lasts for as long as it is harmed
    if (alarm->code == ALARM_BURST) return thing_is_burst(thing);
    return world->rules.damage && thing->type->traits & TRAIT(TANK) && !thing_is_burst(thing) &&
           is_near_limit(tank_pressure(world, thing));
}
