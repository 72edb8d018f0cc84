// The shortcuts of settling, and its notices. tests/worlds/power-*.yaml have the rules.
#include "common/state/hash.h"
#include "common/things/power.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/served.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

START_TEST(passing_over_networks_at_rest_changes_no_result) {
    uint32_t faults = 0, bridged = 0, cycling = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        World *usual = random_station(seed), *busy = random_station(seed);
        Random first = {seed}, second = {seed};
        for (int tick = 0; tick < 120; tick++) {
            random_command(usual, &first);
            random_command(busy, &second);
            power_rebuild(busy);
            game_tick(usual);
            game_tick(busy);
            if (world_hash(usual) != world_hash(busy)) ck_abort_msg("seed %lu parts at tick %d", seed, tick);
            for (uint32_t i = 0; i < usual->cables.count; i++) {
                const CableNetwork *cable = &usual->cables.items[i];
                faults += cable->fault != CABLE_WHOLE;
                bridged += cable->bridged_w > 0 && cable->offered_w > 0 && !cable->fault;
            }
            cycling += scene_get(usual, "console.Setting") == 3;
        }
        world_destroy(usual);
        world_destroy(busy);
    }
    ck_assert_msg(faults > 200 && bridged > 200 && cycling > 200, "the stations did little: %u, %u, %u", faults,
                  bridged, cycling);
}
END_TEST

START_TEST(a_grid_with_no_store_at_work_comes_to_rest) {
    World *world = world_of("cables: [{name: a, supply: 0}, {name: b, supply: 0}]\n"
                            "things:\n"
                            "- {type: rtg, at: [0, 0, 0], cable: a}\n"
                            "- {name: lamp, type: light, at: [0, 0, 0], cable: a, logic: {On: 1}}\n"
                            "- {type: transformer, at: [0, 0, 0], power: a, power_output: b, logic: {Setting: 99}}\n");
    scene_run(world, 2);
    ck_assert(scene_get(world, "lamp.Power") == 1 && scene_get(world, "b.PowerPotential") == 99);
    ck_assert_uint_eq(world->power.due_count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(loading_finds_power_through_a_chain_listed_backwards) {
    World *world =
        world_of("cables: [{name: c, supply: 0}, {name: b, supply: 0}, {name: a, supply: 0}]\n"
                 "things:\n"
                 "- {name: lamp, type: light, at: [0, 0, 0], cable: c, logic: {On: 1}}\n"
                 "- {type: transformer, at: [0, 0, 0], power: b, power_output: c, logic: {Setting: 99}}\n"
                 "- {type: transformer, at: [0, 0, 0], power: a, power_output: b, logic: {Setting: 99}}\n"
                 "- {name: bank, type: battery, at: [0, 0, 0], power: none, power_output: a, charge: 900}\n");
    ck_assert(scene_get(world, "lamp.Power") == 1 && scene_get(world, "bank.Charge") == 900);
    ck_assert_uint_eq(count_notices(world, NULL), 0);
    world_destroy(world);
}
END_TEST

START_TEST(notices_name_the_cause) {
    World *world = world_of("cables: [{name: weak, supply: 0}, {name: thin, rating: 10}, {name: fused, fuse: 10}]\n"
                            "things:\n"
                            "- {type: rtg, at: [0, 0, 0], cable: weak}\n"
                            "- {name: bank, type: battery, at: [0, 0, 0], power: weak}\n"
                            "- {type: light, at: [0, 0, 0], cable: weak, logic: {On: 1}}\n"
                            "- {type: light, at: [0, 0, 0], cable: thin, logic: {On: 1}}\n"
                            "- {type: light, at: [0, 0, 0], cable: fused, logic: {On: 1}}\n");
    scene_run(world, 3);
    assert_contains(
        notice_text(world, "short_of_power"),
        "the 4000 W on offer is not above its Demand of 3600050 W, of which battery \"bank\" asks for 3600000 W");
    assert_contains(notice_text(world, "cable_burnt"), "\"thin\" has burnt: 50 W would flow, and it is rated for 10 W");
    assert_contains(notice_text(world, "fuse_blown"), "\"fused\" has blown its fuse");
    ck_assert_uint_eq(count_notices(world, "cable_burnt"), 1);
    world_destroy(world);
}
END_TEST

// Ids are given out of order, and slots are used again while the lists still hold entries for their last owners.
START_TEST(lists_stay_in_order_and_short_as_things_come_and_go) {
    enum { IDS = 60 };
    World *world = world_of("things:\n- {type: ic_housing, id: 1000, name: ic, at: [0, 0, 0],\n"
                            "   source: \"lb r0 HASH(\\\"StructureLogicMemory\\\") ReferenceId Sum\\nyield\\nj 0\"}\n");
    const ThingList *list = &world->cables.items[0].devices;
    Random random = {1};
    int64_t sum = 0;
    for (int round = 0; round < 2000; round++) {
        ThingSpec spec = scene_spec(THING_MEMORY, NULL, AT(0, 0, 0), 0);
        spec.reference_id = 1 + random_below(&random, IDS) + (round % 2 ? 1000 : 0);
        Thing *present = thing_by_reference_id(&world->things, spec.reference_id);
        sum += present ? -spec.reference_id : spec.reference_id;
        if (present)
            thing_remove(world, present);
        else
            scene_spawn(world, spec);
        int64_t last_id = 0;
        FOR_EACH_LISTED (device, &world->things, list) {
            if (device->reference_id <= last_id) ck_abort_msg("out of order in round %d", round);
            last_id = device->reference_id;
        }
        ck_assert_uint_le(list->refs.count, 2 * world->things.count);
        if (round % 3) continue;
        scene_run(world, 1);
        ck_assert_double_eq(scene_get(world, "ic.r0"), (double)sum);
    }
    world_destroy(world);
}
END_TEST

START_TEST(describe_gives_the_ports_that_are_wired_apart) {
    const Served served = serve_world(ATMOS_SOURCE_DIR "/tests/worlds/power-sharing.yaml", "--paused");
    json_t *bank = parse_json(served_ctl(&served, "--json", "describe", "bank").out);
    ck_assert_str_eq(json_string_value(json_object_get(bank, "cable")), "wires");
    ck_assert_str_eq(json_string_value(json_object_get(bank, "power")), "rtgs");
    ck_assert_str_eq(json_string_value(json_object_get(bank, "power_output")), "stored");
    json_decref(bank);
}
END_TEST

START_TEST(a_panel_gives_each_planets_figure) {
    static const struct {
        const char *planet;
        double watts;
    } cases[] = {{"mars", 512.0}, {"moon", 769.1}, {"vulcan", 630.1}, {"europa", 202.0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = world_of(formatted("planet: %s\nday: {held: true, angle: 90}\n"
                                          "things: [{name: panel, type: solar_panel, at: [0, 0, 0]}]\n",
                                          cases[i].planet));
        ck_assert_double_eq_tol(scene_get(world, "panel.Charge"), cases[i].watts, 0.05);
        world_destroy(world);
    }
}
END_TEST

TEST_SUITE("power", a_panel_gives_each_planets_figure, describe_gives_the_ports_that_are_wired_apart,
           passing_over_networks_at_rest_changes_no_result, a_grid_with_no_store_at_work_comes_to_rest,
           loading_finds_power_through_a_chain_listed_backwards, notices_name_the_cause,
           lists_stay_in_order_and_short_as_things_come_and_go)
