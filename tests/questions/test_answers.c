// What `why` says of heat, species, networks, devices and the whole base.
#include "common/questions/why.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#define HAB "planet: moon\nrooms: [{name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}]\n"
#define HEATER "{type: wall_heater, name: heater, at: [0, 0, 0], logic: {On: 1}}"

static Arena arena;

static Why ask(World *world, const char *target, const char *of) {
    Why why;
    assert_accepted(world_why_of(world, target, of, &arena, &why, &error));
    return why;
}

static World *after_ticks(int ticks, const char *yaml) {
    World *world = world_of(yaml);
    scene_run(world, ticks);
    return world;
}

START_TEST(the_rate_of_pressure_counts_heat) {
    World *world = after_ticks(10, HAB "things: [" HEATER "]");
    const double before_kpa = scene_get(world, "hab.Pressure");
    game_tick(world);
    const Why why = ask(world, "hab", NULL);
    assert_near(why.kpa_per_s * TICK_SECONDS, scene_get(world, "hab.Pressure") - before_kpa, 1e-9);
    assert_contains(why.text, "hab is sealed");
    assert_contains(why.text, "heat raises its pressure by 0.011 kPa/s");
    ck_assert_str_eq(ask(world, "hab", "pressure").of, "heat");
    assert_contains(ask(world, "hab", "HEAT").text, "(1000 J a tick)\n  +1000 J  wall heater \"heater\"");
    world_destroy(world);
}
END_TEST

START_TEST(gas_that_leaves_is_not_taken_for_cooling) {
    World *world = after_ticks(3, HAB "pipes: [{name: line, volume: 100}]\n"
                                      "things: [" HEATER ", {type: passive_vent, at: [2, 0, 2], pipe: line},"
                                      " {type: passive_vent, at: [9, 0, 9], pipe: line}]");
    const Why why = ask(world, "hab", "heat");
    ck_assert_double_lt(why.gas.energy_j, 0);
    assert_contains(why.cause, "warming");
    assert_contains(why.cause, "wall heater \"heater\"");
    world_destroy(world);
}
END_TEST

START_TEST(a_filter_sends_each_species_its_own_way) {
    World *world = after_ticks(200, "planet: moon\n"
                                    "rooms: [{name: hab, from: [0, 0, 0], to: [9, 1, 9],"
                                    " gas: {pressure: 100, temperature: 293, mix: {oxygen: 9, pollutant: 1}}}]\n"
                                    "pipes: [{name: in, volume: 100}, {name: foul, volume: 1000},"
                                    " {name: clean, volume: 1000}]\n"
                                    "things: [{type: passive_vent, at: [0, 0, 0], pipe: in}, {type: filtration,"
                                    " at: [20, 0, 0], input: in, output: foul, waste: clean, filters: [pollutant],"
                                    " logic: {On: 1}}]");
    const Why why = ask(world, "hab", NULL);
    ck_assert_str_eq(why.routes[0].to, "clean");
    ck_assert_double_eq(why.routes[0].gas.moles[SPECIES_POLLUTANT], 0);
    ck_assert_str_eq(why.routes[1].to, "foul");
    ck_assert_double_eq(why.routes[1].gas.moles[SPECIES_OXYGEN], 0);
    ck_assert_str_eq(ask(world, "hab", "pollutant").routes[0].to, "foul");
    assert_contains(ask(world, "foul", "pollutant").cause, "← room \"hab\"");
    world_destroy(world);
}
END_TEST

START_TEST(it_says_when_the_oxygen_runs_short) {
    World *world = after_ticks(20, HAB "things: [{type: person, name: ada, at: [0, 0, 0]}]");
    const Why why = ask(world, "hab", "oxygen");
    assert_contains(why.text, "person \"ada\"");
    assert_contains(why.text, "at this rate there is too little to breathe in ");
    world_destroy(world);
}
END_TEST

START_TEST(it_says_when_a_pipe_would_start_to_break) {
    World *world = after_ticks(5, "planet: moon\n"
                                  "pipes: [{name: store, volume: 1000000, gas: {pressure: 1000, temperature: 293,"
                                  " mix: {helium: 1}}}, {name: line, volume: 90}]\n"
                                  "things: [{type: pipe, at: [0, 0, 0], pipe: line}, {type: volume_pump, name: pump,"
                                  " at: [2, 0, 0], input: store, output: line, logic: {On: 1, Setting: 10}}]");
    const Why why = ask(world, "line", NULL);
    assert_contains(why.cause, "volume pump \"pump\" ← pipe \"store\"");
    assert_contains(why.text, "can bear 60795 kPa; at this rate it starts to break in 5 min");
    scene_run(world, 5 * 120 + 20);
    ck_assert_double_gt(scene_get(world, "line.Pressure"), 60795);
    assert_contains(ask(world, "line", NULL).text, "over the 60795 kPa that it can bear");
    world_destroy(world);
}
END_TEST

START_TEST(a_room_that_has_emptied_says_where_it_is_open) {
    World *world = world_of("planet: mars\n"
                            "rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 1], gas: air},"
                            " {name: hall, from: [2, 0, 0], to: [2, 0, 1], gas: air}]\n"
                            "things: [{type: door, name: hatch, at: [1, 0, 0], face: +x, logic: {Open: 1}}]");
    scene_remove(world, "face/0/0/0/-x");
    game_tick(world);
    assert_contains(ask(world, "hab", NULL).text, "hab is losing");
    ck_assert_str_eq(ask(world, "hab", NULL).cause, "open to the outdoors through missing wall at face/0/0/0/-x");
    for (int tick = 100; tick < 1000; tick += 100) {
        scene_run(world, 100);
        assert_contains(ask(world, "hab", NULL).text, "hab is open to the outdoors through missing wall at");
    }
    const Why why = ask(world, "hall", NULL);
    assert_contains(why.text, "hall is open to the outdoors through open door \"hatch\", and beyond it missing wall");
    ck_assert_str_eq(why.opening, "face/0/0/0/-x");
    world_destroy(world);
}
END_TEST

START_TEST(a_speck_is_no_loss_and_a_tank_is_named_once) {
    World *world = after_ticks(1, HAB "pipes: [{name: line, volume: 100}]\n"
                                      "things: [{type: passive_vent, name: vent, at: [0, 0, 0], pipe: line},"
                                      " {type: tank, name: drum, at: [9, 0, 0], pipe: line, insulated: true}]");
    const Why why = ask(world, "hab", NULL);
    assert_contains(why.text, "passive vent \"vent\" → pipe \"line\" → tank \"drum\"\n");
    ck_assert_uint_eq(why.routes[0].via_count, 2);
    assert_contains(ask(world, "drum", NULL).text, "  pipe \"line\" ← passive vent \"vent\" ← room \"hab\"");
    while (fabs(ask(world, "hab", NULL).change) > 1e-7) game_tick(world);
    ck_assert_double_ne(ask(world, "hab", NULL).change, 0);
    ck_assert_ptr_null(strstr(ask(world, "hab", NULL).text, "losing"));
    world_destroy(world);
}
END_TEST

START_TEST(a_device_says_what_stops_it) {
    World *world = after_ticks(
        3,
        HAB "pipes: [{name: full, volume: 100, gas: air}, {name: empty, volume: 100},"
            " {name: void, volume: 100}]\n"
            "cables: [{name: annex, supply: 10}]\n"
            "things:\n"
            "- {type: volume_pump, name: off, at: [5, 0, 0], input: full, output: empty}\n"
            "- {type: wall_heater, name: dark, at: [0, 0, 0], cable: annex, logic: {On: 1}}\n"
            "- {type: volume_pump, name: loose, at: [6, 0, 0], input: full, logic: {On: 1, Setting: 1}}\n"
            "- {type: volume_pump, name: dry, at: [7, 0, 0], input: void, output: full, logic: {On: 1, Setting: 1}}\n"
            "- {type: pressure_regulator, name: held, at: [8, 0, 0], input: full, output: empty, logic: {On: 1}}\n"
            "- {type: filtration, name: idle, at: [9, 0, 0], input: void, output: empty, waste: empty,"
            " logic: {On: 1}, source: \"s db Mode 0\"}\n"
            "- {type: ic_housing, name: faulty, at: [10, 0, 0], source: \"l r0 d0 On\"}\n"
            "- " HEATER "\n");
    static const struct {
        const char *name, *state, *words;
    } cases[] = {
        {"off", "off", "is switched off"},
        {"dark", "unpowered", "on cable network \"annex\": its Supply of 10 W is not above its Demand of 1010 W"},
        {"loose", "unconnected", "no pipe is at its port \"output\""},
        {"held", "at_limit", "its output has reached Setting"},
        {"idle", "stopped", "its own script can set its Mode"},
        {"faulty", "stopped", "stopped by its chip: "},
        {"heater", "running", "running: 1000 J a tick"},
        {"annex", "unpowered", "short of power"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Why why = ask(world, cases[i].name, NULL);
        assert_contains(why.text, cases[i].words);
        ck_assert_str_eq(why.state, cases[i].state);
    }
    ck_assert_str_eq(ask(world, "dark", NULL).network, "annex");
    ck_assert_str_eq(ask(world, "loose", NULL).port, "output");
    ck_assert_str_eq(ask(world, "dry", NULL).cause, "at its limit: its input is empty");
    world_destroy(world);
}
END_TEST

START_TEST(a_script_with_indirect_pins_is_named_only_for_its_own_devices) {
    World *world =
        after_ticks(1, "things:\n"
                       "- {type: light, name: first, at: [0, 0, 0]}\n"
                       "- {type: light, name: last, at: [1, 0, 0]}\n"
                       "- {type: light, name: other, at: [2, 0, 0]}\n"
                       "- {type: ic_housing, at: [3, 0, 0], pins: {d0: first, d5: last}, source: s dr0 On 0}\n");
    assert_contains(ask(world, "first", NULL).text, "can set its On");
    assert_contains(ask(world, "last", NULL).text, "can set its On");
    ck_assert_ptr_null(strstr(ask(world, "other", NULL).text, "script"));
    world_destroy(world);
}
END_TEST

START_TEST(the_whole_base_lists_the_fastest_first) {
    World *world = after_ticks(3, "planet: moon\n"
                                  "rooms: [{name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air},"
                                  " {name: quiet, from: [5, 0, 0], to: [5, 0, 0], gas: air},"
                                  " {name: shed, from: [9, 0, 0], to: [12, 0, 3], gas: air}]\n"
                                  "things: [" HEATER "]");
    scene_remove(world, "face/9/0/0/-x");
    game_tick(world);
    const Why why = ask(world, NULL, NULL);
    ck_assert_uint_eq(why.fastest_count, 2);
    assert_contains(why.fastest[0].text, "shed is losing");
    assert_contains(why.fastest[1].text, "hab is warming");
    ck_assert_str_eq(why.fastest[1].of, "heat");
    ck_assert_str_eq(ask(world, "world", "heat").fastest[0].target, "hab");
    world_destroy(world);
}
END_TEST

START_TEST(the_guide_to_overheating_holds) {
    const char *world = ATMOS_SOURCE_DIR "/deploy/worlds/overheating.yaml";
    assert_contains(run_program(ATMOSD, "run", world, "--why").out, "workshop is warming");
    assert_contains(run_program(ATMOSD, "run", world, "--why", "--of", "heat").out, "workshop is warming");
    assert_contains(run_program(ATMOSD, "run", "--why", "workshop", "--of", "heat", world).out, "and 2 more like it");
    assert_contains(run_program(ATMOSD, "run", world, "--why", "workshop", "--of", "heat").out,
                    "wall cooler \"cooler\" stands in it, but is unpowered");
    json_t *run = parse_json(run_program(ATMOSD, "run", world, "--why=cooler", "--json").out);
    ck_assert_str_eq(json_string_value(json_object_get(json_object_get(run, "why"), "state")), "unpowered");
    json_decref(run);
    assert_status(run_program(ATMOSD, "run", world, "--of", "heat"), 2);
    assert_contains(run_program(ATMOSD, "run", world, "--why", "--of", "oxigen").err, "did you mean \"oxygen\"");
}
END_TEST

TEST_SUITE("answers", the_rate_of_pressure_counts_heat, gas_that_leaves_is_not_taken_for_cooling,
           a_filter_sends_each_species_its_own_way, it_says_when_the_oxygen_runs_short,
           it_says_when_a_pipe_would_start_to_break, a_room_that_has_emptied_says_where_it_is_open,
           a_speck_is_no_loss_and_a_tank_is_named_once, a_device_says_what_stops_it,
           a_script_with_indirect_pins_is_named_only_for_its_own_devices, the_whole_base_lists_the_fastest_first,
           the_guide_to_overheating_holds)
