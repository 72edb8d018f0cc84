// Settling power, and building and removing many devices on one cable network, in process.
#include "common/things/power.h"
#include "common/things/spawn.h"
#include "common/tick/tick.h"
#include "tests/bench/bench.h"
#include "tests/support/building.h"

#include <stdio.h>

enum { BRANCHES = 5, LIGHTS_PER_NETWORK = 13, SETTLINGS = 20000, NAME_BYTES = 32 };

static void add(World *world, ThingKind kind, const char *power, const char *output) {
    const FieldValue logic[] = {{FIELD_On, 1}, {FIELD_Setting, 2000}};
    ThingSpec spec = thing_spec_default(kind);
    Error error;
    spec.power = power;
    spec.power_output = output;
    spec.logic = logic;
    spec.logic_count = kind == THING_RTG ? 0 : kind == THING_TRANSFORMER ? 2 : 1;
    insist(building_add(world, &spec, NULL, &error), &error, "adding a device");
}

// Each branch is four networks: an RTG, a battery, a transformer and a power control, with lights on the last two.
// With no bridges, the lights are on the networks' own supply.
static World *grid(int branches, bool has_bridges) {
    static const ThingKind bridges[] = {THING_BATTERY_LARGE, THING_TRANSFORMER, THING_AREA_POWER_CONTROL};
    World *world = building_begin(ROLE_AUTHORITY, &(WorldSpec){0});
    Error error;
    for (int branch = 0; branch < branches; branch++) {
        char names[COUNT_OF(bridges) + 1][NAME_BYTES];
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            snprintf(names[i], sizeof names[i], "c%d-%zu", branch, i);
            const CableSpec cable = {.name = names[i], .supply_w = has_bridges ? 0 : 1000, .rating_w = 5000};
            insist(build_cable_network(builder_of(world), &cable, &error), &error, "adding a network");
            for (int light = 0; i >= 2 && light < LIGHTS_PER_NETWORK; light++) add(world, THING_LIGHT, names[i], NULL);
        }
        add(world, THING_RTG, names[0], NULL);
        for (size_t i = 0; has_bridges && i < COUNT_OF(bridges); i++) add(world, bridges[i], names[i], names[i + 1]);
    }
    insist(build_finish(builder_of(world), &error), &error, "loading");
    game_tick(world);
    return world;
}

static void time_settling(const char *what, int branches, bool has_bridges) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        World *world = grid(branches, has_bridges);
        const double start = cpu_seconds();
        for (int settling = 0; settling < SETTLINGS; settling++) power_settle(world);
        samples[i] = 1e6 * (cpu_seconds() - start) / SETTLINGS;
        insist(world->cables.items[world->cables.count - 1].powered, NULL, "powering the lights");
        world_destroy(world);
    }
    report((Result){what, "µs", median(samples, SAMPLES), .most = has_bridges ? 2 : 0});
}

// They have ids of their own, as imported ones do. They go from the first, which is the worst order for a list that
// closes its gaps.
static double removal_ns(uint32_t count) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        World *world = grid(0, false);
        ThingSpec light = thing_spec_default(THING_LIGHT);
        Error error;
        for (light.reference_id = 1; light.reference_id <= count; light.reference_id++)
            insist(building_add(world, &light, NULL, &error), &error, "adding a light");
        const double start = cpu_seconds();
        for (uint32_t index = 0; index < count; index++) thing_remove(world, thing_at(&world->things, index));
        samples[i] = 1e9 * (cpu_seconds() - start) / count;
        world_destroy(world);
    }
    return median(samples, SAMPLES);
}

void bench_power(void) {
    time_settling("Settling 20 networks with 150 devices, 15 of them bridges at work", BRANCHES, true);
    time_settling("Settling 4,000 networks at rest", 1000, false);
    const double few_ns = removal_ns(50000);
    report(
        (Result){"Removing 100,000 devices from one network", "ns each", removal_ns(100000), "of 50,000", few_ns, 1.5});
}
