#include "common/build/create.h"

#include "common/devices/catalogue.h"
#include "common/ic10/chip_caches.h"
#include "common/mixing/outdoors.h"
#include "common/things/power.h"
#include "common/world/indoors.h"

static double least_limit_kpa(TypeTable types) {
    double least_kpa = MAX_PRESSURE_LIMIT_KPA;
    for (ThingKind kind = THING_NONE + 1; kind < types.count; kind++)
        if (types.rows[kind]->max_pressure_kpa > 0)
            least_kpa = maths_min(least_kpa, types.rows[kind]->max_pressure_kpa);
    return least_kpa;
}

World *world_create(Role role, const WorldSpec *spec) {
    World *world = allocate_zeroed(1, sizeof *world);
    world->role = role;
    world->types = thing_type_table;
    world->name = copy_string(spec->name ? spec->name : "world");
    world->off_cuts_power = spec->off_cuts_power;
    world->rules = spec->rules;
    phase_table_fill(&world->phases);
    world->loading = true;
    world->random.state = spec->seed;
    world->planet = gas_from_spec(&spec->planet, CELL_VOLUME_L, &(Gas){0});
    world->planet_atmosphere = world_create_atmosphere(world, CELL_VOLUME_L, true);
    world->space_atmosphere = world_create_atmosphere(world, CELL_VOLUME_L, true);
    atmosphere_write(&world->atmospheres, world->planet_atmosphere, &world->planet);
    world->sky.day = spec->day;
    sky_set_time(world, 0);
    world->radiation = spec->radiation.is_custom ? spec->radiation : radiation_curve_default();
    world->least_wall_limit_kpa = least_limit_kpa(world->types);
    world->first_placeholder = world->atmospheres.count;
    for (int i = 0; run_simulation(world) && i < PLACEHOLDER_COUNT; i++) {
        const AtmosphereId placeholder = world_create_atmosphere(world, CELL_VOLUME_L, true);
        world->atmospheres.traits[placeholder] |= ATMOSPHERE_PLACEHOLDER;
    }
    const TurnKernel *kernels[MAX_TURN_KERNELS];
    turn_kernels(kernels);
    world->kernel = kernels[0];
    cable_network_add(world, "mains", DEFAULT_SUPPLY_W);
    return world;
}

static void free_named(World *world) {
    for (uint32_t i = 0; i < world->rooms.count; i++) {
        free(world->rooms.items[i].name);
        free(world->rooms.items[i].places);
        free(world->rooms.items[i].sample);
    }
    for (uint32_t i = 0; i < world->pipes.count; i++) {
        free(world->pipes.items[i].name);
        list_free(&world->pipes.items[i].watchers);
        list_free(&world->pipes.items[i].fixtures.refs);
        list_free(&world->pipes.items[i].contacts);
        list_free(&world->pipes.items[i].convections);
    }
    for (uint32_t i = 0; i < world->rockets.count; i++) {
        free(world->rockets.items[i].name);
        list_free(&world->rockets.items[i].riders.refs);
    }
    list_free(&world->rooms);
    list_free(&world->pipes);
    cable_networks_free(world);
    list_free(&world->rockets);
    id_map_free(&world->names);
}

void world_destroy(World *world) {
    if (!world) return;
    free_named(world);
    indoors_forget_enclosure(world);
    things_free(&world->things);
    chip_caches_free(world->things.chip_caches);
    atmospheres_free(&world->atmospheres);
    grid_free(&world->grid);
    zones_free(&world->zones);
    sleepers_clear(&world->sleepers);
    list_free(&world->strained_walls);
    list_free(&world->open_rooms.blocks);
    ice_stores_free(&world->ice);
    list_free(&world->sparked_cells);
    books_free(&world->books);
    changes_free(&world->changes);
    notices_free(&world->notices);
    alarms_free(&world->alarms);
    list_free(&world->pool.members);
    list_free(&world->indoors_seeds);
    list_free(&world->unclean_pipes);
    free_aligned(world->cells);
    free(world->hash_cache);
    free(world->name);
    free(world);
}
