// Snapshots and deltas, in process: from the publisher straight into a replica.
#include "client/lib/replica.h"
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/tick/tick.h"
#include "proto/publisher.h"
#include "proto/quantise.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

static const Subscription everything = {true, true, {-9999, -9999, -9999}, {9999, 9999, 9999}, 1, false};
static const StationPlan million = {{10, 10, 10}, 1000, .species = 4, .stirred = true};

static Delivery delivered(Publisher *publisher, Subscriber *subscriber) {
    Delivery delivery;
    while (!publisher_deliver(publisher, subscriber, &delivery)) {
        insist(publisher_is_preparing(publisher), NULL, "delivering a frame");
        publisher_prepare(publisher);
    }
    return delivery;
}

static void apply(AtmosReplica *replica, Delivery delivery) {
    for (uint32_t i = 0; i < delivery.count; i++)
        insist(atmos_replica_apply(replica, frame_bytes(delivery.frames[i]), delivery.frames[i]->size, NULL), NULL,
               "applying a frame");
}

static void tick(World *world, Publisher *publisher) {
    game_tick(world);
    publisher_advance(publisher, (Moment){0});
}

static void finish(World *world, Publisher *publisher, Subscriber *subscribers, size_t count) {
    for (size_t i = 0; i < count; i++) publisher_unsubscribe(publisher, &subscribers[i]);
    publisher_destroy(publisher);
    world_destroy(world);
}

typedef LIST(CellRows) AllRows;

// Those whose published numbers differ from `last`, which it brings up to date.
static uint64_t count_changed_cells(const World *world, AllRows *last) {
    uint64_t count = 0;
    for (uint32_t index = 0; index < world->grid.blocks.count; index++) {
        if (index == last->count) list_push(last, (CellRows){0});
        CellRows now = {0}, *before = &last->items[index];
        quantise_cells(world, world->grid.blocks.items[index], &now);
        uint64_t changed = now.present ^ before->present;
        FOR_EACH_BIT (channel, now.channels | before->channels) {
            for (int slot = 0; slot < BLOCK_CELLS; slot++)
                changed |= (uint64_t)(now.codes[channel][slot] != before->codes[channel][slot]) << slot;
        }
        count += (uint64_t)__builtin_popcountll(changed);
        *before = now;
    }
    return count;
}

// One room loses a whole side. Every byte of every delta counts.
static void breach(const char *what, StationPlan plan, int ticks) {
    World *world = station_begin(plan);
    station_finish(world);
    const Coord corner = station_room_corner(plan, 0);
    for (int32_t i = 0; i < plan.size.y * plan.size.z; i++) {
        char face[64];
        snprintf(face, sizeof face, "face/%d/%d/%d/-x", corner.x, corner.y + i % plan.size.y,
                 corner.z + i / plan.size.y);
        Target target;
        Error error;
        insist(target_find(world, face, &target, &error) && target_remove(world, target, &error), &error, "breaching");
    }
    Publisher *publisher = publisher_create(world);
    Subscriber subscriber = {0};
    publisher_subscribe(publisher, &subscriber, &everything);
    delivered(publisher, &subscriber);
    AllRows last = {0};
    count_changed_cells(world, &last);
    double bytes = 0, cells = 0;
    for (int i = 0; i < ticks; i++) {
        tick(world, publisher);
        bytes += (double)delivered(publisher, &subscriber).bytes;
        cells += (double)count_changed_cells(world, &last);
    }
    report((Result){what, "B a changed cell", bytes / cells, .most = 3.5});
    list_free(&last);
    finish(world, publisher, &subscriber, 1);
}

static double allocated_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void million_cells(void) {
    World *world = station_begin(million);
    station_finish(world);
    game_tick(world);
    const double bytes_before = allocated_bytes();
    Publisher *publisher = publisher_create(world);
    Subscriber subscriber = {0};
    publisher_subscribe(publisher, &subscriber, &everything);
    Delivery delivery;
    double longest_s = 0, began = cpu_seconds();
    for (bool is_delivered = false; !is_delivered;) {
        const double slice_began = cpu_seconds();
        publisher_prepare(publisher);
        is_delivered = publisher_deliver(publisher, &subscriber, &delivery);
        if (cpu_seconds() - slice_began > longest_s) longest_s = cpu_seconds() - slice_began;
    }
    report((Result){"First snapshot of 1,000,000 cells", "ms", 1e3 * (cpu_seconds() - began), .most = 0});
    report((Result){"Its longest hold on the loop", "ms", 1e3 * longest_s, .most = 0});
    report((Result){"Its size", "B a cell", (double)delivery.bytes / world->cell_count, .most = 0});

    AtmosReplica *replica = atmos_replica_create(NULL);
    apply(replica, delivery);
    double making[SAMPLES], applying[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        tick(world, publisher);
        began = cpu_seconds();
        delivery = delivered(publisher, &subscriber);
        making[i] = 1e9 * (cpu_seconds() - began) / world->cell_count;
        began = cpu_seconds();
        apply(replica, delivery);
        applying[i] = 1e9 * (cpu_seconds() - began) / world->cell_count;
    }
    atmos_replica_destroy(replica);
    report((Result){"Making a delta, 1,000,000 cells awake", "ns a cell", median(making, SAMPLES), .most = 0});
    report((Result){"Applying it to a replica", "ns a cell", median(applying, SAMPLES), .most = 0});
    report(
        (Result){"The published copy", "B a cell", (allocated_bytes() - bytes_before) / world->cell_count, .most = 0});
    finish(world, publisher, &subscriber, 1);
}

// The time to give all of them one delta.
static double frame_us(World *world, Publisher *publisher, Subscriber *subscribers, size_t count) {
    double samples[SAMPLES];
    for (int sample = -1; sample < SAMPLES; sample++) {
        tick(world, publisher);
        const double began = cpu_seconds();
        for (size_t i = 0; i < count; i++) delivered(publisher, &subscribers[i]);
        if (sample >= 0) samples[sample] = 1e6 * (cpu_seconds() - began);
    }
    finish(world, publisher, subscribers, count);
    return median(samples, SAMPLES);
}

static void many_regions(void) {
    enum { REGIONS = 1000 };
    static Subscriber subscribers[REGIONS];
    World *world = station_begin((StationPlan){{40, 40, 40}, 1, .species = 4, .stirred = true});
    station_finish(world);
    Publisher *publisher = publisher_create(world);
    for (int32_t i = 0; i < REGIONS; i++) {
        const Coord block = {i % 10, i / 10 % 10, i / 100};
        publisher_subscribe(publisher, &subscribers[i], &(Subscription){true, true, block, block, 1, false});
    }
    report((Result){"Deltas for 1,000 different one-block regions, all awake", "µs",
                    frame_us(world, publisher, subscribers, REGIONS), .most = 0});
}

static void many_things(void) {
    World *world = station_begin((StationPlan){{10, 10, 10}, 1, .species = 4});
    for (int32_t i = 0; i < 85000; i++) {
        ThingSpec spec = thing_spec_default(THING_DOOR);
        spec.at = (Coord){i % 300, -20, i / 300};
        Error error;
        insist(building_add(world, &spec, NULL, &error), &error, "spawning");
    }
    station_finish(world);
    Publisher *publisher = publisher_create(world);
    Subscriber subscriber = {0};
    publisher_subscribe(publisher, &subscriber, &everything);
    const double began = cpu_seconds();
    delivered(publisher, &subscriber);
    report((Result){"First snapshot of 85,000 doors", "ms", 1e3 * (cpu_seconds() - began), .most = 0});
    report((Result){"A delta of them at rest", "µs", frame_us(world, publisher, &subscriber, 1), .most = 0});
}

void bench_frames(void) {
    breach("Breach of a 1,000-cell room, on the Moon", (StationPlan){{10, 10, 10}, 1, .species = 4}, 200);
    breach("The same on Mars", (StationPlan){{10, 10, 10}, 1, .species = 4, .planet = "mars"}, 200);
    breach("The same on Vulcan", (StationPlan){{10, 10, 10}, 1, .species = 4, .planet = "vulcan"}, 200);
    breach("Breach of a 27,000-cell hall", (StationPlan){{30, 30, 30}, 1, .species = 4}, 100);
    breach("The same while its gas is unmixed", (StationPlan){{30, 30, 30}, 1, .species = 4, .stirred = true}, 100);
    million_cells();
    many_regions();
    many_things();
}
