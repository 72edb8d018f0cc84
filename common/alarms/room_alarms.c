// Judging a room again when nothing in it has changed does nothing, so no alarm depends on which rooms are judged
// beyond those that have changed. That is all of them after a restore.
#include "common/alarms/room_alarms.h"

#include "common/alarms/air.h"
#include "common/alarms/room_roles.h"
#include "common/gas/breathing.h"
#include "common/world/rooms.h"

#include <math.h>

#define HELD_KPA 10.0

enum { PROBES = 3 };

typedef enum { ROOM_SEALED, ROOM_OPEN_THROUGH_DOOR, ROOM_OUTDOORS } Exposure;

static Exposure exposure_of(const World *world, const Room *room) {
    Exposure exposure = ROOM_SEALED;
    for (uint32_t i = 0; i < room->count; i++) {
        const Place place = room->places[i];
        const Block *block = place_block(&world->grid, place);
        if (!(block_clear_cells(block) & place_bit(place))) continue;
        if (!(block->indoors & place_bit(place))) return ROOM_OUTDOORS;
        const AtmosphereId cell = place_atmosphere(&world->grid, place);
        if (cell != NO_ID && !sealed_zone_of(&world->zones, cell)) exposure = ROOM_OPEN_THROUGH_DOOR;
    }
    return exposure;
}

static double outside_kpa(const World *world, const Room *room) {
    const bool is_in_space = place_coord(&world->grid, room->places[0]).y >= SPACE_HEIGHT;
    return is_in_space ? 0 : atmosphere_pressure_kpa(&world->atmospheres, world->planet_atmosphere);
}

static void judge_opening(World *world, uint32_t index, Exposure exposure) {
    if (exposure == ROOM_OPEN_THROUGH_DOOR && room_is_airlock(world, index)) return;
    const Room *room = &world->rooms.items[index];
    const Sample *sample = room_sample(world, index);
    const double inside_kpa = sample->pressure_kpa, beyond_kpa = outside_kpa(world, room);
    const bool held_pressure = inside_kpa >= HELD_KPA && fabs(inside_kpa - beyond_kpa) >= HELD_KPA;
    const Subject subject = subject_of(SUBJECT_ROOM, index);
    if (!held_pressure || !alarm_is_new(world, ALARM_BREACH, subject)) return;
    alarm_raise(world, ALARM_BREACH, subject, "room \"%s\" is open to the outdoors: it held %.4g kPa, against %.4g kPa",
                room->name, inside_kpa, beyond_kpa);
}

void rooms_judge_seals(World *world) {
    IdList *rooms = &world->alarms.regathered_rooms;
    for (uint32_t i = 0; i < rooms->count; i++) {
        Room *room = &world->rooms.items[rooms->items[i]];
        const Exposure exposure = exposure_of(world, room);
        if (exposure != ROOM_SEALED && !room->watch.was_open) judge_opening(world, rooms->items[i], exposure);
        room->watch.was_open = exposure != ROOM_SEALED;
        room->watch.is_regathered = false;
    }
    rooms->count = 0;
}

// Summing a room costs far more than reading a few of its cells, so it is summed only if one of them gives the answer
// that would be news. A cell that cannot be read counts as doing so.
static bool room_air_is(World *world, uint32_t index, bool (*test)(Air air), bool news) {
    const Room *room = &world->rooms.items[index];
    bool any = false;
    for (uint32_t probe = 0; probe < PROBES && !any; probe++) {
        const uint32_t position = (2 * probe + 1) * room->count / (2 * PROBES);
        const AtmosphereId cell = place_atmosphere(&world->grid, room->places[position]);
        any = cell == NO_ID || test(air_of_atmosphere(&world->atmospheres, cell)) == news;
    }
    return any && test(air_of_sample(room_sample(world, index))) == news;
}

// A room that has always been too cold or too hot is judged by its gases alone.
static bool minds_temperature(const Room *room) { return room->watch.best_air == AIR_HAD_GOOD_TEMPERATURE_TOO; }

bool room_has_good_air(World *world, uint32_t index) {
    return room_air_is(world, index, minds_temperature(&world->rooms.items[index]) ? air_is_good : air_has_good_gases,
                       true);
}

static void remember_better_air(World *world, uint32_t index) {
    RoomWatch *watch = &world->rooms.items[index].watch;
    if (watch->best_air == AIR_NEVER_BREATHABLE) {
        // Plants may make a greenhouse breathable for a while, which nobody asked for.
        if (room_is_greenhouse(world, index) || !room_air_is(world, index, air_has_good_gases, true)) return;
        watch->best_air = AIR_HAD_GOOD_GASES;
    }
    if (watch->best_air == AIR_HAD_GOOD_GASES && room_air_is(world, index, air_is_good, true))
        watch->best_air = AIR_HAD_GOOD_TEMPERATURE_TOO;
}

static void append_fault(Air air, Text *text) {
    const AirFault fault = air_fault(air);
    if (fault == AIR_LACKS_OXYGEN)
        text_printf(text, "its oxygen is under %g kPa", LEAST_BREATHABLE_OXYGEN_KPA);
    else if (fault == AIR_TOXIC)
        text_printf(text, "its %s is over %g kPa", air.methane_kpa > air.pollutant_kpa ? "methane" : "pollutant",
                    MOST_BREATHABLE_TOXIN_KPA);
    else if (fault == AIR_TOO_HOT)
        text_printf(text, "it is hotter than %g °C", celsius_of(MOST_BEARABLE_K));
    else
        text_printf(text, "it is colder than %g °C", celsius_of(LEAST_BEARABLE_K));
}

static void judge_air(World *world, uint32_t index) {
    Room *room = &world->rooms.items[index];
    if (!room->count || room_is_airlock(world, index)) return;
    remember_better_air(world, index);
    if (room->watch.best_air == AIR_NEVER_BREATHABLE) return;
    const Subject subject = subject_of(SUBJECT_ROOM, index);
    if (alarm_find(world, ALARM_UNBREATHABLE, subject)) return;
    if (!room_air_is(world, index, minds_temperature(room) ? air_is_fine : air_has_fine_gases, false)) return;
    if (!alarm_is_new(world, ALARM_UNBREATHABLE, subject)) return;
    Text fault = {0};
    append_fault(air_of_sample(room_sample(world, index)), &fault);
    alarm_raise(world, ALARM_UNBREATHABLE, subject, "room \"%s\" is no longer breathable: %s", room->name, fault.items);
    list_free(&fault);
}

void rooms_judge_air(World *world) {
    const IdList changed = world_take_changes(world, READER_ALARMS, CHANGED_ROOM);
    for (uint32_t i = 0; i < changed.count; i++) judge_air(world, changed.items[i]);
}

void rooms_remember_air(World *world) {
    for (uint32_t index = 0; index < world->rooms.count; index++) {
        Room *room = &world->rooms.items[index];
        if (!room->count || !room_air_is(world, index, air_has_fine_gases, true)) continue;
        const bool is_bearable = room_air_is(world, index, air_is_fine, true);
        room->watch.best_air = is_bearable ? AIR_HAD_GOOD_TEMPERATURE_TOO : AIR_HAD_GOOD_GASES;
    }
}
