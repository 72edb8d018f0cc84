// The table of prefabs, what world files make of it, and chips that resume.
#include "common/devices/by_prefab.h"
#include "common/things/logic.h"
#include "common/things/slots.h"
#include "tests/storage/stored.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <signal.h>

START_TEST(every_prefab_can_be_built_and_has_the_games_fields) {
    World *world = world_of("things: []");
    for (uint32_t i = 0; i < prefab_count; i++) {
        const PrefabInfo *prefab = &prefab_table[i];
        ck_assert_msg(prefab_info_find(prefab->name) == prefab, "%s is out of order", prefab->name);
        ThingSpec spec;
        ThingRef made;
        assert_accepted(thing_spec_for_prefab(prefab->name, &spec, &error));
        spec.at = AT((int32_t)i, 0, 0);
        spec.name = formatted("thing%u", i);
        assert_accepted(world_spawn(world, &spec, &made, &error));
        const Thing *thing = thing_of(&world->things, made);
        ck_assert_int_eq(thing->prefab_hash, game_hash(prefab->name));
        if (!type_is_device(thing->type)) continue;
        FieldValue values[FIELD_COUNT];
        const uint32_t listed = thing_inspect(world, thing, values);
        uint32_t readable = 0;
        for (Field field = 0; field < FIELD_COUNT; field++) {
            double value = 0;
            const bool reads = thing_read(world, thing, field, &value);
            readable += reads;
            ck_assert_msg(thing->type->needs_prefab ? reads == prefab_has_field(prefab, field)
                                                    : reads >= prefab_has_field(prefab, field),
                          "%s's %s", prefab->name, field_table[field].name);
            const bool writes = thing_can_write(thing, field);
            if (prefab_can_write(prefab, field) ? !writes : writes && thing->type->needs_prefab)
                ck_abort_msg("%s's %s is wrongly writable or read-only", prefab->name, field_table[field].name);
        }
        ck_assert_msg(listed == readable, "%s lists %u fields of %u", prefab->name, listed, readable);
    }
    scene_run(world, 2);
    world_destroy(world);
}
END_TEST

START_TEST(a_prefab_brings_its_type_and_its_figures) {
    World *world = world_of("pipes: [{name: line, volume: 10}]\n"
                            "things:\n"
                            "- {name: lamp, prefab: STRUCTUREGROWLIGHT, at: [0, 0, 0]}\n"
                            "- {name: plain, type: light, prefab: StructureGrowLight, at: [0, 0, 0]}\n"
                            "- {name: big, prefab: StructureTankBig, at: [0, 0, 0]}\n"
                            "- {prefab: StructurePipeCowl, at: [0, 0, 0], pipe: line}\n"
                            "- {name: crusher, prefab: StructureIceCrusher, at: [1, 2, 3], output: line}\n");
    ck_assert_str_eq(thing_named(world, "lamp")->type->name, "light");
    ck_assert_double_eq(scene_get(world, "lamp.PrefabHash"), game_hash("StructureGrowLight"));
    ck_assert_double_eq(scene_get(world, "lamp.RequiredPower"), 70);
    ck_assert_double_eq(scene_get(world, "plain.RequiredPower"), 70);
    ck_assert_double_eq(scene_get(world, "big.Volume"), 50000);
    ck_assert_double_eq(scene_get(world, "line.Volume"), 20);
    assert_contains(notice_text(world, "not_simulated"), "StructureIceCrusher \"crusher\" at [1, 2, 3]");
    assert_contains(notice_text(world, "not_simulated"), "pipe network \"line\"");
    world_destroy(world);
}
END_TEST

START_TEST(a_fault_in_a_file_is_named) {
    static const char *const cases[][2] = {
        {"prefab: StructureAutolath", "did you mean \"StructureAutolathe\""},
        {"prefab: Autolathe", "did you mean \"StructureAutolathe\""},
        {"type: stand_in", "with no `type`"},
        {"prefab: StructureAutolathe, logic: {Charge: 1}", "StructureAutolathe has no field Charge"},
        {"prefab: StructureAutolathe, slots: {2: ItemIronIngot}", "has no slot 2"},
        {"prefab: StructureAutolathe, slots: {0: a, 0: b}", "twice"},
        {"prefab: StructureAutolathe, slots: [{Quantity: 1}]", "needs \"prefab\""},
        {"prefab: StructureAutolathe, slots: [{prefab: a, Occupied: 0}]", "read-only"},
        {"prefab: StructureAutolathe, reagents: {Irn: 1}", "did you mean \"Iron\""},
        {"prefab: StructureKlaxon, reagents: {Iron: 1}", "holds no reagents"},
        {"prefab: StructureBatteryCharger, slots: [{prefab: ItemBatteryCell, Charge: 40000}]", "at most 36000"},
        {"type: filtration, slots: [ItemGasFilterOxygn]", "did you mean \"ItemGasFilterOxygen\""},
        {"type: filtration, slots: [ItemCoalOre]", "does not fit"},
        {"type: filtration, slots: {2: ItemIntegratedCircuit10}", "a script"},
        {"type: filtration, pins: {d2: it}", "d2"},
        {"type: ic_housing, resume: {line: 0}", "needs a script"},
        {"type: ic_housing, source: yield, resume: {line: 2}", "line"},
        {"type: ic_housing, source: yield, resume: {sleep: 2}", "is not a sleep"},
        {"type: ic_housing, source: alias door d0, resume: {aliases: {dor: d0}}", "did you mean \"door\""},
        {"type: ic_housing, source: alias door d0, resume: {aliases: {door: d6}}", "d0 to d5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *file = write_temp_file("w.yaml", formatted("things: [{name: it, at: [0, 0, 0], %s}]", cases[i][0]));
        const Outcome outcome = run_program(ATMOSD, "run", file, "--ticks", "1");
        ck_assert_msg(outcome.status == 2 && strstr(outcome.err, cases[i][1]), "%s: %s", cases[i][0], outcome.err);
    }
}
END_TEST

// `sleep 10` is line 26.
static World *sleeper(const char *resume) {
    Text script = {0};
    text_printf(&script, "alias count r3\\nalias cell d0\\nmove count 100\\n");
    for (int line = 3; line < 26; line++) text_printf(&script, "\\n");
    text_printf(&script, "sleep 10\\npop r1\\nadd count count r1\\ns cell Setting count");
    World *world = world_of(formatted("things:\n"
                                      "- {name: cell, type: memory, at: [0, 0, 0]}\n"
                                      "- {name: ic, type: ic_housing, at: [0, 0, 0], pins: {d0: cell, d4: cell},\n"
                                      "   source: \"%s\", resume: {%s}}",
                                      script.items, resume));
    list_free(&script);
    return world;
}

START_TEST(a_chip_resumes_in_its_sleep) {
    static const char *const forms[] = {
        "line: 26, sleep: 5.669634, registers: {r3: 5, r9: nan, sp: 2}, stack: [-inf, 7]",
        "line: 26, sleep: 5.669634, registers: [5, 0, 0, 0, 0, 0, 0, 0, 0, NaN, 0, 0, 0, 0, 0, 0, 2], stack: [0, 7],"
        " aliases: {count: r0, cell: d4, db: db, sp: sp}"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        World *world = sleeper(forms[i]);
        scene_run(world, 11);
        ck_assert_double_eq(scene_get(world, "ic.LineNumber"), 26);
        ck_assert_double_eq(scene_get(world, "cell.Setting"), 0);
        scene_run(world, 1);
        ck_assert_double_eq(scene_get(world, "cell.Setting"), 12);
        ck_assert_double_nan(scene_get(world, "ic.r9"));
        world_destroy(world);
    }
}
END_TEST

START_TEST(aliases_that_are_given_are_the_only_ones) {
    World *world = sleeper("line: 28, aliases: {}");
    scene_run(world, 1);
    assert_contains(notice_text(world, "chip_error"), "its alias line has not run yet");
    world_destroy(world);
}
END_TEST

START_TEST(a_canister_can_be_its_holders_vessel) {
    World *world = world_of("things: [{name: it, type: tank, prefab: StructureGasTankStorage, at: [0, 0, 0]}]");
    Thing *holder = thing_named(world, "it");
    ThingType holder_type = *holder->type;
    holder_type.vessel_is_item = true;
    holder->type = &holder_type;
    slot_insert(world, holder, 0, item_create("ItemGasCanisterEmpty"));
    scene_inject(world, "it", SPECIES_OXYGEN, 10);
    ck_assert_double_eq(scene_get(world, "it/slot/0.Volume"), 64);
    assert_near(scene_get(world, "it/slot/0.Pressure"), 10 * GAS_CONSTANT * scene_get(world, "it.Temperature") / 64,
                1e-9);
    scene_remove(world, "it/slot/0");
    ck_assert_double_eq(scene_get(world, "it.TotalMoles"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(all_that_is_held_survives_a_kill) {
    const char *world = write_temp_file(
        "w.yaml",
        "things:\n"
        "- {name: lathe, prefab: StructureAutolathe, at: [0, 0, 0], reagents: {Iron: 3}, logic: {RecipeHash: 9}}\n"
        "- {name: ic, type: ic_housing, at: [0, 0, 0], pins: {d0: lathe},\n"
        "   source: \"put d0 63 8\\nyield\\nget r0 d0 63\"}");
    Served served = serve_in_folder(temp_path("state"), ARGUMENTS(world, "--paused"));
    call(&served, "insert", "[\"lathe/slot/1\", {\"prefab\": \"ItemIronIngot\", \"Quantity\": 40}]");
    call(&served, "step", "[1]");
    served_stop(&served);
    served = serve_again(served, world, "--paused");
    call(&served, "set", "[\"lathe/slot/1.Damage\", 0.25]");
    process_stop(&served.process, SIGKILL);
    served = serve_again(served, world, "--paused");
    call(&served, "step", "[1]");
    ck_assert_double_eq(call(&served, "get", "[\"ic.r0\"]").number, 8);
    ck_assert_double_eq(call(&served, "get", "[\"lathe.RecipeHash\"]").number, 9);
    ck_assert_double_eq(call(&served, "get", "[\"lathe/reagent/iron.Contents\"]").number, 3);
    assert_contains(served_ctl(&served, "--json", "inspect", "lathe").out, "[null,\"ItemIronIngot\"]");
    const char *slot = served_ctl(&served, "--json", "inspect", "lathe/slot/1").out;
    assert_contains(slot, "\"Quantity\":40");
    assert_contains(slot, "\"Damage\":0.25");
    assert_contains(served_ctl(&served, "inspect", "lathe").out, "ItemIronIngot");
    served_stop(&served);
}
END_TEST

START_TEST(in_line_tanks_and_planters_are_pieces_of_pipe) {
    World *world = world_of("pipes: [{name: gas}, {name: water}]\nthings:\n"
                            "- {prefab: StructureTankSmallInLine, at: [0, 0, 0], pipe: gas}\n"
                            "- {prefab: StructureLiquidTankBigInsulatedInLine, at: [1, 0, 0], pipe: water}\n"
                            "- {prefab: StructurePlanter, at: [2, 0, 0], pipe: water, slots: [ItemPotato]}");
    ck_assert_double_eq(scene_get(world, "gas.Volume"), 6000);
    ck_assert_double_eq(scene_get(world, "water.Volume"), 50100);
    world_destroy(world);
}
END_TEST

TEST_SUITE("prefabs", all_that_is_held_survives_a_kill, every_prefab_can_be_built_and_has_the_games_fields,
           a_prefab_brings_its_type_and_its_figures, a_fault_in_a_file_is_named, a_chip_resumes_in_its_sleep,
           aliases_that_are_given_are_the_only_ones, a_canister_can_be_its_holders_vessel,
           in_line_tanks_and_planters_are_pieces_of_pipe)
