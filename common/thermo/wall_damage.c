// No wall can be harmed unless the pressure on one side is over the least limit in the world, which rules out most
// zones at once. The rest look at each of their walls. A wall between two cells is judged from the side with the higher
// pressure, and one between a cell and the planet from the cell.
#include "common/thermo/wall_damage.h"

#include "common/mixing/work.h"
#include "common/thermo/breaking.h"
#include "common/thermo/damage_alarms.h"
#include "common/thermo/exchange.h"
#include "common/things/structure.h"

#include <math.h>

#define DAMAGE_SCALE 0.9

static bool planet_can_crush(const World *world) {
    return atmosphere_pressure_kpa(&world->atmospheres, world->planet_atmosphere) > world->least_wall_limit_kpa;
}

// 0 for no limit, and for a mount that stops no air.
static double limit_of_mount(const World *world, MountId mount) {
    if (mount == NO_ID) return 0;
    const Place place = mount_place(mount);
    if (!(place_block(&world->grid, place)->airtight[mount_of(mount)] & place_bit(place))) return 0;
    const Structure structure = structure_at(&world->grid, mount);
    const Thing *thing = structure & STRUCTURE_IS_THING ? thing_in_mount(&world->things, mount) : NULL;
    if (thing && thing->fitting.max_pressure_kpa > 0) return thing->fitting.max_pressure_kpa;
    return world->types.rows[structure_kind(structure)]->max_pressure_kpa;
}

static void judge_wall(World *world, Place place, Face face, double own_kpa) {
    const Grid *grid = &world->grid;
    const Place next = place_step(grid, place, face);
    if (next != NO_ID && !(block_clear_cells(place_block(grid, next)) & place_bit(next))) return;
    const Coord at = place_coord(grid, place), beyond = coord_step(at, face);
    double factor = 0;
    const double other_kpa =
        atmosphere_pressure_kpa(&world->atmospheres, sampled_at_place(world, next, beyond.y, &factor));
    const bool is_between_cells = place_atmosphere(grid, next) != NO_ID;
    const double across_kpa = is_between_cells ? own_kpa - other_kpa : fabs(own_kpa - other_kpa);
    if (!(across_kpa > world->least_wall_limit_kpa) && !world->sleepers.are_disabled) return;
    const MountId mount = place_face_mount(grid, place, face);
    const double limit_kpa = limit_of_mount(world, mount);
    if (limit_kpa == 0 || !(across_kpa > limit_kpa)) return;
    alarm_of_harm(world, subject_of_place(world, place), (Harm){HARM_PRESSURE, across_kpa, limit_kpa});
    list_push(&world->strained_walls,
              (StrainedWall){face & 1 ? beyond : at, mount, is_between_cells ? 2 : 1, across_kpa, limit_kpa});
}

static void judge_cells(World *world, CellSpan cells) {
    const bool judges_all = planet_can_crush(world) || world->sleepers.are_disabled;
    for (uint32_t i = 0; i < cells.count; i++) {
        const Cell *cell = &world->cells[cells.ids[i]];
        if (cell->open_faces == ALL_FACES) continue;
        const double kpa = atmosphere_pressure_kpa(&world->atmospheres, cells.ids[i]);
        if (!judges_all && kpa <= world->least_wall_limit_kpa) continue;
        FOR_EACH_BIT (face, ALL_FACES & ~(unsigned)cell->open_faces) judge_wall(world, cell->place, (Face)face, kpa);
    }
}

// Watches what lies beyond each of the zone's closed faces. Returns false at the first that cannot be watched.
static bool watch_far_sides(World *world, const Zone *zone, Sleeper sleeper) {
    for (uint32_t i = 0; i < zone->count; i++) {
        const Cell *cell = &world->cells[zone->cells[i]];
        FOR_EACH_BIT (face, ALL_FACES & ~(unsigned)cell->open_faces) {
            if (limit_of_mount(world, place_face_mount(&world->grid, cell->place, (Face)face)) == 0) continue;
            const Place next = place_step(&world->grid, cell->place, (Face)face);
            if (!place_can_be_watched(world, next)) return false;
            sleeper_watch_cell(world, sleeper, next, coord_step(place_coord(&world->grid, cell->place), (Face)face));
        }
    }
    return true;
}

static void judge_zone(World *world, uint32_t number, bool judges_all) {
    const Sleeper sleeper = {SLEEPERS_WALLS, number};
    Zone *zone = &world->zones.sealed.items[number];
    const bool is_at_risk = zone->count && (judges_all || zone_work(world, zone) & WORK_WALLS);
    const uint32_t strained_before = world->strained_walls.count;
    if (is_at_risk) judge_cells(world, cells_of_zone(zone));
    if (zone->awake || world->strained_walls.count > strained_before) return;
    if (!is_at_risk || watch_far_sides(world, zone, sleeper)) sleeper_sleep(&world->sleepers, sleeper);
}

static int compare_walls(const void *a, const void *b) {
    const StrainedWall *first = a, *second = b;
    if (first->at.x != second->at.x) return first->at.x - second->at.x;
    if (first->at.y != second->at.y) return first->at.y - second->at.y;
    if (first->at.z != second->at.z) return first->at.z - second->at.z;
    return (int)mount_of(first->mount) - (int)mount_of(second->mount);
}

static void harm_wall(World *world, const StrainedWall *wall) {
    Thing *thing = thing_in_mount(&world->things, wall->mount);
    if (!thing && world->things.count >= MAX_THINGS) {
        if (notice_is_new(world, "too_many_things", 0))
            notice_add(world, "too_many_things", subject_of(SUBJECT_WORLD, 0),
                       "some walls are spared: a damaged one counts as a thing, and a world holds at most %d",
                       MAX_THINGS);
        return;
    }
    if (!thing) thing = structure_promote(world, wall->mount);
    const double damage = DAMAGE_SCALE * maths_clamp(maths_log2(wall->across_kpa / wall->limit_kpa), 0.5, 20);
    thing_harm(world, thing, wall->sides * damage, (Harm){HARM_PRESSURE, wall->across_kpa, wall->limit_kpa});
}

void harm_walls(World *world) {
    if (!world->rules.damage) return;
    const bool can_crush = planet_can_crush(world);
    if (can_crush && !world->planet_could_crush) sleepers_wake_set(&world->sleepers, SLEEPERS_WALLS);
    world->planet_could_crush = can_crush;
    FOR_EACH_AWAKE (number, &world->sleepers, SLEEPERS_WALLS, world->zones.sealed.count)
        judge_zone(world, number, can_crush || world->sleepers.are_disabled);
    for (int group = 0; world->zones.exposed_count && group < GROUP_COUNT; group++)
        judge_cells(world, cells_of_list(&world->zones.exposed[group]));
    if (!world->strained_walls.count) return;
    // A plain wall gets its serial when it is first harmed, so the order must not depend on how zones are numbered.
    qsort(world->strained_walls.items, world->strained_walls.count, sizeof(StrainedWall), compare_walls);
    for (uint32_t i = 0; i < world->strained_walls.count; i++) harm_wall(world, &world->strained_walls.items[i]);
    world->strained_walls.count = 0;
}
