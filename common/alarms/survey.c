#include "common/alarms/survey.h"

#include "common/alarms/room_alarms.h"
#include "common/thermo/damage_alarms.h"

static bool is_short_of_power(const CableNetwork *cable) { return !cable->powered && cable->load; }

static bool trouble_lasts(World *world, const Alarm *alarm) {
    const uint32_t index = alarm->subject.index;
    switch (alarm->code) {
    case ALARM_BREACH: return world->rooms.items[index].watch.was_open;
    case ALARM_UNBREATHABLE: return !room_has_good_air(world, index);
    case ALARM_SHORT_OF_POWER: return is_short_of_power(&world->cables.items[index]);
    case ALARM_OVERPRESSURE:
    case ALARM_LIQUID_IN_PIPE:
    case ALARM_FROZEN_PIPE:
    case ALARM_BURST: return damage_alarm_lasts(world, alarm);
    default: return false; // its rule goes on saying so for as long as it does
    }
}

// They take turns when there are many, so that their number does not slow a tick.
static void visit_standing(World *world) {
    Alarms *alarms = &world->alarms;
    const uint32_t visits = alarms->list.count < ALARMS_IN_A_SURVEY ? alarms->list.count : ALARMS_IN_A_SURVEY;
    if (visits == alarms->list.count || alarms->next_visited >= alarms->list.count) alarms->next_visited = 0;
    for (uint32_t i = 0; i < visits && alarms->next_visited < alarms->list.count; i++) {
        Alarm *alarm = &alarms->list.items[alarms->next_visited];
        alarm->calm_surveys = trouble_lasts(world, alarm) ? 0 : alarm->calm_surveys + 1;
        if (alarm->calm_surveys >= CALM_SURVEYS)
            alarm_clear(world, alarm); // the last one takes its position
        else
            alarms->next_visited++;
    }
}

void alarms_survey(World *world) {
    if (world->alarms.regathered_rooms.count) rooms_judge_seals(world);
    if (world->tick % SURVEY_TICKS) return;
    rooms_judge_air(world);
    visit_standing(world);
}
