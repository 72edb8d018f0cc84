// Passing over idle things changes no result.
#include "common/state/hash.h"
#include "common/things/idling.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

static bool is_idle(const World *world, uint32_t slot) {
    return slot / 64 < world->things.idle.count && world->things.idle.items[slot / 64] >> slot % 64 & 1;
}

static bool named_is_idle(World *world, const char *name) {
    return is_idle(world, thing_at(&world->things, scene_target(world, name).index)->pool_slot);
}

static void tick_with_none_idle(World *world) {
    for (uint32_t slot = 0; slot < world->pool.members.count; slot++) wake_pool_slot(&world->things, slot);
    game_tick(world);
}

// In a random station little comes to rest. Here one thing has an empty, sealed room and an empty network to itself.
static bool idles_with_nothing_to_do(ThingKind kind) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "room", AT(0, 0, 0), AT(0, 1, 0), 0);
    scene_pipe(world, "line", 10);
    ThingSpec spec = scene_spec(kind, "it", AT(0, 0, 0), 0);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (type_has_port(spec.type, (Port)port)) spec.pipes[port] = "line";
    scene_spawn(world, spec);
    scene_finish(world);
    scene_run(world, 5);
    const bool idles = named_is_idle(world, "it");
    world_destroy(world);
    return idles;
}

START_TEST(a_world_goes_on_alike_when_nothing_is_let_idle) {
    uint32_t seen_idle[THING_KIND_COUNT] = {0};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        World *usual = random_station(seed), *busy = random_station(seed);
        Random first = {seed}, second = {seed};
        for (int command = 0; command < 60; command++) {
            random_command(usual, &first);
            random_command(busy, &second);
            for (int tick = 0; tick < 4; tick++) {
                game_tick(usual);
                tick_with_none_idle(busy);
            }
            if (world_hash(usual) != world_hash(busy)) ck_abort_msg("seed %lu parts at command %d", seed, command);
            for (uint32_t slot = 0; slot < usual->pool.members.count; slot++)
                seen_idle[pool_item_kind(usual->pool.members.items[slot])] += is_idle(usual, slot);
        }
        world_destroy(usual);
        world_destroy(busy);
    }
    // A charged battery always leaks, and a turbine or a panel follows its surroundings.
    const TraitSet restless = TRAIT(BRIDGE) | TRAIT(GENERATOR);
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const ThingType *type = thing_types[kind];
        if (!type->tick || type->traits & restless) continue;
        ck_assert_msg(seen_idle[kind] || idles_with_nothing_to_do(kind), "no %s was ever idle", type->name);
    }
}
END_TEST

// Two rooms at one pressure, with a force field between them, and in the first a vent on a network with a tank.
static World *resting_station(void) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "a", AT(0, 0, 0), AT(1, 0, 0), 100);
    scene_room(world, "b", AT(2, 0, 0), AT(2, 0, 0), 100);
    scene_pipe(world, "line", 10);
    scene_vent(world, "vent", AT(0, 0, 0), "line");
    ThingSpec tank = scene_spec(THING_TANK, "tank", AT(0, 0, 0), 0);
    tank.pipes[PORT_OWN] = "line";
    tank.volume_l = 10;
    scene_spawn(world, tank);
    scene_spawn(world, scene_spec(THING_FORCE_FIELD_DOOR, "field", AT(1, 0, 0), FACE_PLUS_X));
    scene_finish(world);
    scene_set(world, "field.Open", 0);
    scene_run(world, 300);
    ck_assert(named_is_idle(world, "vent") && named_is_idle(world, "tank") && named_is_idle(world, "field"));
    return world;
}

static void disturb(World *world, int how) {
    static const char *const injected[] = {"a", "b", "line", "tank", "cell/1/0/0"};
    ThingSpec pipe = scene_spec(THING_PIPE, NULL, AT(0, 0, 0), 0);
    pipe.pipes[PORT_OWN] = "line";
    switch (how) {
    case 0: scene_spawn(world, pipe); break;
    case 1: scene_remove(world, "face/0/0/0/-x"); break;
    case 2: scene_set(world, "field.Open", 1); break;
    case 3:
        scene_remove(world, "tank");
        scene_vent(world, "leak", AT(9, 0, 0), "line");
        break;
    default: scene_inject(world, injected[how - 4], SPECIES_HELIUM, 100);
    }
}

START_TEST(each_kind_of_change_rouses_what_it_bears_on) {
    for (int how = 0; how < 9; how++) {
        World *usual = resting_station(), *busy = resting_station();
        disturb(usual, how);
        disturb(busy, how);
        for (int tick = 0; tick < 5; tick++) {
            game_tick(usual);
            tick_with_none_idle(busy);
            ck_assert_msg(world_hash(usual) == world_hash(busy), "change %d parts at tick %d", how, tick);
        }
        world_destroy(usual);
        world_destroy(busy);
    }
}
END_TEST

TEST_SUITE("idling", a_world_goes_on_alike_when_nothing_is_let_idle, each_kind_of_change_rouses_what_it_bears_on)
