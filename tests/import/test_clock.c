// The time of day, and its check against the cells outdoors.
#include "tests/import/saves.h"

#define PLANET(name) "<WorldSetting Id=\"" name "\"/>"
#define NEW_CLOCK(seconds) TAG("Celestial", "<AccumulatedTime Value=\"" #seconds "\"/>")
#define OLD_CLOCK(version, seconds) TAG("GameVersion", version) TAG("SunTime", #seconds)

static Imported import_with(const char *head, double outdoors_k) {
    Sketch sketch = {.head = head};
    if (outdoors_k > 0)
        add_cell(&sketch, 1, 1, 1, 8000, formatted(TAG("Nitrogen", "10") TAG("Energy", "%g"), 206 * outdoors_k));
    return import_sketch(&sketch);
}

static double planet_k(const Imported *base, int ticks) {
    return value_after(base->path, ticks, "cell/90/9/90.Temperature");
}

START_TEST(each_clock_gives_its_day) {
    static const char *const days[][2] = {
        {PLANET("Mars") NEW_CLOCK(12300), "day: {length: 2400, angle: 90}"},
        {PLANET("Europa") OLD_CLOCK("0.2.4156.1", 600), "day: {length: 4800, angle: 90}"},
        {PLANET("Europa") OLD_CLOCK("0.2.3000.1", 600), "day: {length: 2400, angle: 180}"},
        {PLANET("Moon") OLD_CLOCK("0.2.3000.1", 1800), "day: {length: 4800, angle: 270}"},
    };
    for (size_t i = 0; i < COUNT_OF(days); i++) assert_contains(import_with(days[i][0], 0).world, days[i][1]);
}
END_TEST

START_TEST(an_old_vulcan_keeps_its_air_and_its_noon) {
    const Imported base = import_with(PLANET("Vulcan2") OLD_CLOCK("0.2.4258.1", 600), 948);
    assert_near(planet_k(&base, 0), 950, 1e-9);
    assert_near(planet_k(&base, 2400), 400, 1e-9);
    ck_assert_double_eq(value_after(base.path, 0, "cell/90/9/90.RatioHydrogen"), 0);
    assert_lacks(base.report, "the sun is moved");
}
END_TEST

START_TEST(the_sun_is_moved_to_fit_the_cells_outdoors) {
    const Imported base = import_with(PLANET("Mars") NEW_CLOCK(550), 226.3);
    ck_assert_double_eq_tol(planet_k(&base, 0), 226.3, 1);
    assert_contains(base.report, "the sun is moved +30 degrees");
}
END_TEST

START_TEST(with_no_clock_the_temperature_is_held) {
    const Imported base = import_with(PLANET("Vulcan"), 700);
    assert_lacks(base.world, "day:");
    assert_near(planet_k(&base, 1000), 700, 1e-9);
}
END_TEST

START_TEST(a_mars_with_other_air_keeps_its_day) {
    const Imported base = import_with(
        PLANET("Mars") NEW_CLOCK(100)
            TAG("PlanetaryAtmosphere", TAG("GlobalGasMix", "<CarbonDioxide Value=\"12\"/><Volume Value=\"8000\"/>")),
        0);
    assert_near(value_after(base.path, 0, "cell/90/9/90.TotalMoles"), 12, 1e-9);
    assert_near(planet_k(&base, 0), 281.29, 1e-9);
    assert_near(planet_k(&base, 1600), 226.24, 1e-9);
}
END_TEST

TEST_SUITE("import clock", each_clock_gives_its_day, an_old_vulcan_keeps_its_air_and_its_noon,
           the_sun_is_moved_to_fit_the_cells_outdoors, with_no_clock_the_temperature_is_held,
           a_mars_with_other_air_keeps_its_day)
