// Seeded properties of what is published, over random stations and commands.
#include "common/world/geometry.h"
#include "proto/runs.h"
#include "tests/support/observer.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <string.h>

// libcheck's own assertions write to a pipe each time that they pass.
#define require(property, ...) ((property) ? (void)0 : ck_abort_msg(__VA_ARGS__))

static bool is_within(double found, double exact, double relative, double absolute) {
    return found == exact || (isnan(found) && isnan(exact)) ||
           fabs(found - exact) <= fmax(fabs(exact) * relative, absolute);
}

static void check_entry(World *world, const AtmosEntry *entry) {
    Target target;
    require(target_find(world, entry->name, &target, NULL), "%s is published, and not in the world", entry->name);
    FieldValue values[FIELD_COUNT];
    uint32_t count = target_inspect(world, target, values);
    if (target.kind == TARGET_WORLD) { // its three counts come first, and are not published
        count -= 3;
        memmove(values, values + 3, count * sizeof *values);
    }
    require(count == entry->field_count, "%s has %u fields, not %u", entry->name, entry->field_count, count);
    for (uint32_t i = 0; i < count; i++) {
        const FieldInfo *info = &field_table[values[i].field];
        const AtmosField *field = entry->fields;
        while (field < entry->fields + count && strcmp(field->name, info->name) != 0) field++;
        require(field < entry->fields + count, "%s lacks %s", entry->name, info->name);
        const double absolute = info->reading == READING_TEMPERATURE ? 0.001 : info->reading ? 1e-12 : 0;
        require(is_within(field->value, values[i].value, info->reading ? 1e-6 : 0, absolute),
                "%s.%s is %.17g, not %.17g", entry->name, info->name, field->value, values[i].value);
    }
}

static void check_state(World *world, const AtmosReplica *replica) {
    const AtmosEntry *entry;
    for (uint32_t cursor = 0; (entry = atmos_replica_next(replica, &cursor));) check_entry(world, entry);
    for (uint32_t i = 0; i < world->things.slots; i++) {
        const Thing *thing = thing_at(&world->things, i);
        if (thing->serial && thing->name)
            require(atmos_replica_find(replica, thing->name), "%s is missing", thing->name);
    }
}

static void check_cell(const World *world, AtmosReplica *replica, Coord at, bool is_present) {
    const AtmosCoord where = {at.x, at.y, at.z};
    Sample exact;
    sample_global_atmosphere(world, at, &exact);
    AtmosSample published, mirrored;
    require(atmos_replica_cell(replica, where, &published) == is_present,
            "cell/%d/%d/%d should %sbe present at tick %d", at.x, at.y, at.z, is_present ? "" : "not ",
            (int)world->tick);
    atmos_sample_global_atmosphere(replica, where, &mirrored);
    if (!is_present) published = mirrored;
    require(is_within(published.pressure_kpa, exact.pressure_kpa, 1e-4, 0.001), "%.17g kPa for %.17g",
            published.pressure_kpa, exact.pressure_kpa);
    require(is_within(mirrored.pressure_kpa, exact.pressure_kpa, 1e-4, 0.001), "%.17g kPa mirrored for %.17g",
            mirrored.pressure_kpa, exact.pressure_kpa);
    require(is_within(published.temperature_k, exact.temperature_k, 0, 0.01), "%.17g K for %.17g",
            published.temperature_k, exact.temperature_k);
    require(is_within(published.liquid_l, exact.liquid_l, 1e-4, 0.001), "%.17g L", published.liquid_l);
    for (int species = 0; exact.total_moles > 0 && species < SPECIES_COUNT; species++) {
        const double share = exact.gas.moles[species] / exact.total_moles;
        require(is_within(published.shares[species], share, 0, 0.001), "a share of %g for %g",
                published.shares[species], share);
        if (exact.liquid_l == 0)
            require(is_within(mirrored.shares[species], share, 0, 0.001), "a mirrored share of %g",
                    mirrored.shares[species]);
    }
}

static void check_marks(const World *world, const AtmosReplica *replica, Place place) {
    const Coord at = place_coord(&world->grid, place);
    const AtmosMarks marks = atmos_replica_marks(replica, (AtmosCoord){at.x, at.y, at.z});
    const bool burning = world->atmospheres.traits[sampled_atmosphere(world, at)] & ATMOSPHERE_BURNING;
    require(marks.burning == burning && marks.ice_moles == ceil(ice_moles_at(world, place)),
            "the fire or ice of cell/%d/%d/%d differs at tick %d", at.x, at.y, at.z, (int)world->tick);
}

static bool is_between(int32_t along, int32_t from, int32_t to) { return along >> 2 >= from && along >> 2 <= to; }

static void check_blocks(const World *world, const Observer *observer) {
    const Subscription *wanted = &observer->subscription;
    const Grid *mirror = &replica_world(observer->replica)->grid;
    for (uint32_t index = 0; index < world->grid.blocks.count; index++) {
        const Block *block = world->grid.blocks.items[index];
        if (block->is_released) continue;
        const Coord origin = block->origin;
        const Place first = grid_find(mirror, origin);
        if (!wanted->cells || !is_between(origin.x, wanted->from.x, wanted->to.x) ||
            !is_between(origin.y, wanted->from.y, wanted->to.y) ||
            !is_between(origin.z, wanted->from.z, wanted->to.z)) {
            require(first == NO_ID, "a block outside the region was sent");
            continue;
        }
        const Block *copy = first == NO_ID ? &(Block){0} : place_block(mirror, first);
        require(copy->solid == block->solid && copy->indoors == block->indoors &&
                    !memcmp(copy->airtight, block->airtight, sizeof block->airtight) &&
                    !memcmp(copy->occupied, block->occupied, sizeof block->occupied),
                "the geometry differs at %d, %d, %d", origin.x, origin.y, origin.z);
        for (unsigned slot = 0; slot < BLOCK_CELLS; slot++) {
            const bool is_present = block->present >> slot & 1 || crew_module_at(world, index * BLOCK_CELLS + slot);
            if (is_present || slot == 0 || copy->present >> slot & 1)
                check_cell(world, observer->replica, block_coord(block, slot), is_present);
            check_marks(world, observer->replica, index * BLOCK_CELLS + slot);
        }
    }
}

// From a publisher that has seen nothing before, on a second world that has had the same history.
static uint32_t fresh_hash(World *twin, Subscription subscription) {
    Publisher *publisher = publisher_create(twin);
    Observer observer = observer_join(publisher, subscription);
    require(observer_receive(publisher, &observer) && observer.last.is_snapshot, "no snapshot came");
    const uint32_t hash = atmos_replica_hash(observer.replica);
    observer_leave(publisher, &observer);
    publisher_destroy(publisher);
    return hash;
}

static Subscription random_subscription(const World *world, Random *random) {
    const Coord at = world->grid.blocks.items[random_below(random, world->grid.blocks.count)]->origin;
    const Subscription choices[] = {{.index = false},
                                    {.index = true},
                                    all_cells(),
                                    cells_between(at, at),
                                    cells_between(at, AT(at.x + 7, at.y + 7, at.z + 7)),
                                    cells_between(AT(at.x - 99, at.y, at.z - 99), AT(at.x, at.y, at.z + 99))};
    Subscription subscription = choices[random_below(random, COUNT_OF(choices))];
    subscription.every = random_below(random, 2) ? 1 : 1 + random_below(random, 6);
    return subscription;
}

START_TEST(snapshot_plus_deltas_equals_a_fresh_snapshot) {
    enum { OBSERVERS = 5, STEPS = 70 };
    uint32_t deltas = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        World *world = random_station(seed), *twin = random_station(seed);
        Random commands = {seed}, twin_commands = {seed}, random = {~seed};
        Publisher *publisher = publisher_create(world);
        Observer observers[OBSERVERS] = {0};
        for (int step = 0; step < STEPS; step++) {
            for (uint32_t count = random_below(&random, 5); count; count--) {
                random_command(world, &commands);
                random_command(twin, &twin_commands);
            }
            const bool is_paused = random_below(&random, 4) == 0;
            scene_run(world, !is_paused);
            scene_run(twin, !is_paused);
            publisher_advance(publisher, (Moment){.paused = is_paused, .for_everyone = is_paused});
            for (Observer *observer = observers; observer < observers + OBSERVERS; observer++) {
                const uint32_t choice = random_below(&random, 30);
                if (choice == 0 && observer->replica) observer_leave(publisher, observer);
                if (choice > 20 && !observer->replica)
                    *observer = observer_join(publisher, random_subscription(world, &random));
                if (choice == 1) subscriber_start_again(&observer->subscriber);
                if (choice == 2 || !observer->replica || !observer_receive(publisher, observer)) continue;
                deltas += !observer->last.is_snapshot;
                require(atmos_replica_frame(observer->replica)->paused == is_paused, "the pause was not told");
                check_state(world, observer->replica);
                check_blocks(world, observer);
                require(atmos_replica_hash(observer->replica) == fresh_hash(twin, observer->subscription),
                        "seed %d, step %d: the hashes differ", (int)seed, step);
            }
        }
        for (int i = 0; i < OBSERVERS; i++) observer_leave(publisher, &observers[i]);
        publisher_destroy(publisher);
        world_destroy(world);
        world_destroy(twin);
    }
    ck_assert_uint_gt(deltas, 1000);
}
END_TEST

static double spread_between(Random *random, double least, double most) {
    return least * pow(most / least, random_unit(random));
}

START_TEST(cells_are_published_within_their_precision) {
    enum { SIDE = 24 };
    Random random = {7};
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = spread_between(&random, 1, 1e6)};
        const double moles = spread_between(&random, 1e-9, 1e10);
        for (uint32_t count = 1 + random_below(&random, i % 7 ? 4 : 40); count; count--)
            gas.amounts[random_below(&random, i % 3 ? GAS_COUNT : SPECIES_COUNT)] =
                moles * spread_between(&random, 1e-4, 1);
        const double volume_l = i % 5 ? CELL_VOLUME_L : spread_between(&random, 10, 8000);
        assert_accepted(build_cell(builder_of(world), AT(i % SIDE - 9, i / SIDE % SIDE, i / SIDE / SIDE - 9), volume_l,
                                   &gas, &error));
    }
    scene_finish(world);
    Publisher *publisher = publisher_create(world);
    Observer observer = observer_join(publisher, all_cells());
    ck_assert(observer_receive(publisher, &observer));
    ck_assert_uint_eq(replica_world(observer.replica)->cell_count, SIDE * SIDE * SIDE);
    check_blocks(world, &observer);
    observer_leave(publisher, &observer);
    publisher_destroy(publisher);
    world_destroy(world);
}
END_TEST

START_TEST(runs_read_back_at_every_width_and_length) {
    Random random = {3};
    for (unsigned trial = 0; trial < 20000; trial++) {
        const unsigned count = trial % (RUN_MAX_NUMBERS + 1), zeros_in_eight = random_below(&random, 9);
        const uint32_t reach = 1U << random_below(&random, 31);
        const int32_t least = -(int32_t)random_below(&random, reach);
        int32_t numbers[RUN_MAX_NUMBERS], found[RUN_MAX_NUMBERS];
        for (unsigned i = 0; i < count; i++)
            numbers[i] = random_below(&random, 8) < zeros_in_eight ? 0 : least + (int32_t)random_below(&random, reach);
        uint8_t bytes[RUN_MAX_BYTES];
        uint8_t *end = bytes;
        write_run(&end, numbers, count);
        ByteReader whole = {bytes, end, NULL}, cut = {bytes, end - 1, NULL};
        read_run(&whole, found, count);
        require(!whole.problem && whole.at == end && !memcmp(found, numbers, count * sizeof *found), "trial %u", trial);
        read_run(&cut, found, count);
        require(cut.problem != NULL, "trial %u was read though it was cut short", trial);
    }
}
END_TEST

TEST_SUITE("frame properties", snapshot_plus_deltas_equals_a_fresh_snapshot, cells_are_published_within_their_precision,
           runs_read_back_at_every_width_and_length)
