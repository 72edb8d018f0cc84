#include "tests/bench/stations.h"

#include "common/tick/tick.h"
#include "tests/bench/bench.h"
#include "tests/support/building.h"

#include <stdio.h>

Coord station_room_corner(StationPlan plan, uint32_t room) {
    uint32_t across = 1;
    while (across * across * across < plan.rooms) across++;
    return (Coord){plan.size.x * (int32_t)(room % across), plan.size.y * (int32_t)(room / across / across),
                   plan.size.z * (int32_t)(room / across % across)};
}

static GasSpec random_gas(Random *random, int species, double volume_l) {
    GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = 280 + random_below(random, 30)};
    for (int i = 0; i < species; i++) gas.amounts[i] = (20 + random_below(random, 80)) * volume_l / CELL_VOLUME_L;
    return gas;
}

static void stir_room(World *world, StationPlan plan, const Room *room, Random *random) {
    Error error;
    for (uint32_t i = 0; i < room->count; i++) {
        const double volume_l =
            plan.rocky && random_below(random, 2) ? 1000 + random_below(random, 7000) : CELL_VOLUME_L;
        const GasSpec gas = random_gas(random, plan.species, volume_l);
        insist(build_cell(builder_of(world), place_coord(&world->grid, room->places[i]), volume_l, &gas, &error),
               &error, "filling a cell");
    }
}

World *station_begin(StationPlan plan) {
    Error error;
    Random random = {1};
    WorldSpec spec = {.rules = plan.only_mixes ? (Rules){0} : ALL_RULES};
    insist(planet_preset(plan.planet ? plan.planet : "moon", &spec.planet, &error), &error, "choosing a planet");
    World *world = building_begin(ROLE_AUTHORITY, &spec);
    for (uint32_t i = 0; i < plan.rooms; i++) {
        char name[16];
        snprintf(name, sizeof name, "r%u", i);
        const Coord from = station_room_corner(plan, i);
        const RoomSpec room = {.name = name,
                               .from = from,
                               .to = {from.x + plan.size.x - 1, from.y + plan.size.y - 1, from.z + plan.size.z - 1},
                               .walls = true,
                               .gas = random_gas(&random, plan.species, CELL_VOLUME_L)};
        insist(build_room(builder_of(world), &room, &error), &error, "adding a room");
        if (plan.stirred) stir_room(world, plan, &world->rooms.items[i], &random);
    }
    return world;
}

void station_finish(World *world) {
    Error error;
    insist(build_finish(builder_of(world), &error), &error, "loading");
}

double yardstick_ns(int side, uint32_t rooms, int ticks) {
    char words[3][16];
    snprintf(words[0], sizeof words[0], "%d", side);
    snprintf(words[1], sizeof words[1], "%u", rooms);
    snprintf(words[2], sizeof words[2], "%d", ticks);
    return number_printed_by((const char *[]){(ATMOS_BIN_DIR "/mix_yardstick"), words[0], words[1], words[2], NULL});
}

double time_ticks(World *world, int ticks) {
    const double start = cpu_seconds();
    for (int i = 0; i < ticks; i++) game_tick(world);
    return (cpu_seconds() - start) / ticks;
}
