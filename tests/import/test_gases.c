// Gas arrives as it was saved, or is reported as left out.
#include "tests/import/saves.h"

START_TEST(gases_are_matched_by_name) {
    Sketch sketch = {0};
    add_cell(&sketch, -3, 1, -1, 4000,
             TAG("Chlorine", "1") TAG("Helium", "2") TAG("Volatiles", "3") TAG("LiquidHydrochloricAcid", "4")
                 TAG("Sparked", "false") TAG("CleanBurnRate", "1") TAG("Xenon", "10") TAG("Energy", "165360"));
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world,
                    "{at: [-2, 0, -1], volume: 4000, gas: {temperature: 300, moles: {methane: 3, pollutant: 1, "
                    "helium: 2, liquid_hydrochloric_acid: 4}}}");
    assert_contains(base.report, "20.000 mol in the save = 10.000 mol imported + 10.000 mol left out");
}
END_TEST

START_TEST(odd_numbers_still_load_and_are_counted) {
    Sketch sketch = cabin();
    add_room(&sketch, 1, 9, 1, 1);
    add_room(&sketch, 2, 1, 1, 1);
    add_room(&sketch, 3, 1e30, 1, 1);
    add_cell(&sketch, 1, 1, 1, 8000, AIR);
    add_cell(&sketch, 3e6, 1, 1, 8000, AIR);
    add_thing(&sketch, "StructureFrame", 2, 5, 1, 1, "");
    add_cell(&sketch, 5, 1, 1, 8000, AIR);
    add_cell(&sketch, 7, 1, 1, 0.001,
             TAG("Oxygen", "NaN") TAG("Nitrogen", "-5") TAG("Water", "7") TAG("Energy", "-INF"));
    add_cell(&sketch, 9, 1, 1, 1e9, TAG("Oxygen", "1E-05") TAG("Energy", "1e300"));
    add_atmosphere(&sketch, TAG("NetworkReferenceId", "4"), -1, TAG("Oxygen", "2"));
    add_atmosphere(&sketch, TAG("ThingReferenceId", "5"), 64, TAG("Oxygen", "50"));
    add_thing(&sketch, "StructureVolumePump", 0, NAN, 1, 1, "");
    add_thing(&sketch, "StructureLogicMemory", 0, 1, 1, 1,
              TAG("Setting", "NaN") TAG("ReferenceId", "1001") ROTATION(NaN, 0, 0, 0));
    const Imported base = import_sketch(&sketch);
    assert_contains(base.report, "brought into range");
    assert_contains(base.world, "oxygen: 1.0e-05");
    assert_near(reported_moles(temp_path("world.xml"), "left_out"), 950, 1e-12);
    assert_near(reported_moles(temp_path("world.xml"), "imported"), 309.00001, 1e-12);
    assert_near(value_after(base.path, 10, "room-1.TotalMoles"), 300, 1e-9);
    assert_near(value_after(base.path, 0, "pipe-4.TotalMoles"), 2, 1e-9);
}
END_TEST

START_TEST(a_stray_atmosphere_does_not_displace_a_cell) {
    Sketch sketch = {0};
    add_room(&sketch, 1, 1, 1, 1);
    add_cell(&sketch, 0.5, 0.1, 1.5, 64, TAG("Oxygen", "7") TAG("Energy", "40000"));
    add_cell(&sketch, 1, 1, 1, 8000, AIR);
    assert_near(value_after(import_sketch(&sketch).path, 0, "room-1.TotalMoles"), 300, 1e-9);
    assert_near(reported_moles(temp_path("world.xml"), "left_out"), 7, 1e-12);
}
END_TEST

#define MIX(oxygen)                                                                                                    \
    TAG("PlanetaryAtmosphere", TAG("GlobalGasMix", "<Oxygen Value=\"" oxygen "\"/><Volume Value=\"4e10\"/>"))

START_TEST(the_planet_is_a_preset_or_else_what_the_save_shows) {
    static const char *const planets[][2] = {
        {TAG("WorldName", "Vulcan2"), "planet: vulcan\n"},
        {"<WorldSetting Id=\"Lunar\"/>", "planet: moon\n"},
        {TAG("WorldName", "My Mars") "<WorldSetting Id=\"MimasHerschel\"/>", "planet: mimas\n"},
        {"<WorldSetting Id=\"Europa3\"/>" MIX("1.7e9"), "planet: europa\n"},
        {"<WorldSetting Id=\"Europa\"/>" MIX("1e9"), "planet: {temperature: 124, moles: {oxygen: 200}}\n"},
        {"<WorldSetting Id=\"Custom\"/>" MIX("1e9"), "planet: {temperature: 300, moles: {oxygen: 200}}\n"},
        {TAG("WorldName", "Loulan"), "planet: {temperature: 300, moles: {oxygen: 200, nitrogen: 400}}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(planets); i++) {
        Sketch sketch = {.head = planets[i][0]};
        if (strstr(planets[i][1], "temperature: 300")) add_cell(&sketch, 1, 1, 1, 4000, AIR);
        assert_contains(import_sketch(&sketch).world, planets[i][1]);
    }
}
END_TEST

START_TEST(a_network_keeps_its_volume_whatever_its_vents) {
    Sketch sketch = {0};
    const double volumes_l[] = {130, 10, 60};
    const char *const vents[] = {"StructurePassiveVent", "StructurePipeCowl", "StructurePassiveVentInsulated"};
    for (int i = 0; i < 3; i++) {
        add_pipe(&sketch, vents[i], i + 1, i, 1, 1, "");
        add_atmosphere(&sketch, formatted(TAG("NetworkReferenceId", "%d"), i + 1), volumes_l[i], AIR);
    }
    const Imported base = import_sketch(&sketch);
    for (int i = 0; i < 3; i++)
        assert_near(value_after(base.path, 0, formatted("pipe-%d.Pressure", i + 1)), 300 * 8.3144 * 300 / volumes_l[i],
                    1e-9);
}
END_TEST

TEST_SUITE("import gases", gases_are_matched_by_name, odd_numbers_still_load_and_are_counted,
           a_stray_atmosphere_does_not_displace_a_cell, the_planet_is_a_preset_or_else_what_the_save_shows,
           a_network_keeps_its_volume_whatever_its_vents)
