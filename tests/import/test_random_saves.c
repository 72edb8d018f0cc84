// Saves that crowd everything into a few cells, with clashing ids, labels and places.
#include "common/base/random.h"
#include "common/devices/catalogue.h"
#include "common/tick/tick.h"
#include "server/worldfile/world_file.h"
#include "tests/import/saves.h"

enum { SEEDS = 60, THINGS = 150, IDS = 200 };

#define ANY_OF(random, ...) any_of(random, ARGUMENTS(__VA_ARGS__))

static const char *any_of(Random *random, const char *const *choices) {
    uint32_t count = 1;
    while (choices[count]) count++;
    return choices[random_below(random, count)];
}

static const char *any_number(Random *random) {
    return ANY_OF(random, "0", "0", "1", "1", "2", "300", "6000", "2e6", "0.001", "-1", "1e-320", "1e11", "1e300",
                  "NaN", "");
}

static const char *any_point(Random *random, const char *tag, double step, double scale) {
    double axes[3];
    for (int i = 0; i < 3; i++) axes[i] = scale * (1 + step * random_below(random, (uint32_t)(4 / step) + 1));
    return point(tag, axes[0], axes[1], axes[2]);
}

static const char *any_prefab(Random *random, const char *usual) {
    switch (random_below(random, 6)) {
    case 0:
        return ANY_OF(random, "DynamicGasTank", "ItemGasFilterOxygen", "ItemBatteryCell", "ItemGasCanisterEmpty",
                      "ItemCoalOre", "ItemPotato", "ItemIntegratedCircuit10", "CircuitboardAdvAirlockControl", "",
                      "&lt;1&gt;");
    case 1: return prefab_table[random_below(random, prefab_count)].name;
    case 2: {
        const char *simulated = thing_types[1 + random_below(random, THING_KIND_COUNT - 1)]->prefab;
        return simulated ? simulated : "";
    }
    default: return formatted("Structure%s", usual);
    }
}

static void add_any_values(Text *out, Random *random) {
    static const char *const tags[] = {
#define X(name, ...) #name,
#include "server/import/saved_tags.def"
#undef X
        "ParentSlotId", "CableNetworkId", "PadNetworkId"};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (random_below(random, 4)) continue;
        const char *value = random_below(random, 2) ? any_number(random) : formatted("%u", random_below(random, IDS));
        text_printf(out, TAG("%s", "%s"), tags[i], value, tags[i]);
    }
    text_printf(out, TAG("LinkedDeviceReferences", TAG("long", "%u")) TAG("DamageState", TAG("Brute", "%s")),
                random_below(random, IDS), any_number(random));
}

static void add_any_thing(Sketch *sketch, Random *random) {
    Text *out = &sketch->things;
    text_printf(out, "<Thing>%s", any_point(random, "WorldPosition", random_below(random, 4) ? 1 : 0.5, 1));
    const char *prefab =
        ANY_OF(random, "Frame", "FrameSide", "WallIron", "CompositeWindow", "WallArch", "GlassDoor", "BlastDoor",
               "ForceFieldDoor", "AirlockGate", "Grating", "WallVent", "PassiveVent", "PipeCowl", "PipeStraight3",
               "ActiveVent", "PoweredVent", "VolumePump", "PressureRegulator", "Valve", "DigitalValve",
               "PipeOneWayValve", "GasMixer", "Filtration", "TankSmall", "TankBig", "PipeAnalysizer", "GasSensor",
               "WallHeater", "CircuitHousing", "CircuitHousing", "LogicButton", "LogicSwitch", "LogicMemory",
               "ConsoleLED5", "Diode", "WallLight", "Furnace", "Mod");
    text_printf(out, TAG("PrefabName", "%s"), any_prefab(random, prefab));
    text_printf(out, TAG("CurrentBuildState", "%s"), ANY_OF(random, "2", "2", "2", "1", "0", "-1", "", ""));
    text_printf(out, TAG("CustomName", "%s"),
                ANY_OF(random, "", "", "", "room 1", "Twin", "twin", "no", "7", "pipe-1-2", "&#xB;"));
    text_printf(out, TAG("SourceCode", "%s"),
                ANY_OF(random, "", "", "l r0 d0 Pressure\nsb HASH(\"StructureMod\") On 7\n\n", "\n #", "wrong"));
    text_printf(
        out, "%s",
        ANY_OF(random, "", FACING_PLUS_X, FACING_MINUS_X, ROTATION(0.5, 0.5, 0.5, 0.5), ROTATION(0.3, 0, 0, 0.9)));
    for (const char *const *tag = ARGUMENTS("ReferenceId", "ParentReferenceId", "DeviceIDs", "DeviceIDs"); *tag; tag++)
        text_printf(out, TAG("%s", "%u"), *tag, random_below(random, IDS), *tag);
    if (!random_below(random, 3))
        text_printf(out, TAG("PipeNetworkId", "%u") TAG("IsBurst", "%s"), 1 + (unsigned)sketch->last_id++ % 4,
                    ANY_OF(random, "None", "None", "true"));
    add_any_values(out, random);
    text_printf(out, TAG("Setting", "%s") "<States>", any_number(random));
    for (const char *const *name = ARGUMENTS("OnOff", "Open", "Mode", "Lock", "Color", "Powered"); *name; name++)
        if (random_below(random, 2))
            text_printf(out, TAG("State", TAG("StateName", "%s") TAG("State", "%s")), *name, any_number(random));
    text_printf(out, "</States></Thing>");
}

static void add_any_atmosphere(Sketch *sketch, Random *random) {
    Text *out = &sketch->atmospheres;
    text_printf(out, "<Atmosphere>%s", any_point(random, "Position", 2, 1));
    if (!random_below(random, 3)) text_printf(out, TAG("ThingReferenceId", "%u"), random_below(random, IDS));
    if (!random_below(random, 8)) text_printf(out, TAG("NetworkReferenceId", "%u"), random_below(random, 6));
    for (const char *const *tag = ARGUMENTS("Volume", "Energy", "Oxygen", "Water", "Xenon"); *tag; tag++)
        text_printf(out, TAG("%s", "%s"), *tag, any_number(random), *tag);
    text_printf(out, "</Atmosphere>");
}

START_TEST(every_save_loads_with_the_moles_that_were_reported) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Random random = {seed};
        Sketch sketch = {.head = formatted(TAG("GameVersion", "%s") TAG("WorldName", "%s") TAG("SunTime", "%s"),
                                           ANY_OF(&random, "0.2.4258.1", "0.2.6400.1"),
                                           ANY_OF(&random, "Moon", "Vulcan", "Mars", "Mod"), any_number(&random))};
        for (unsigned i = 0; i < 6; i++)
            text_printf(&sketch.rooms, TAG("Room", TAG("RoomId", "%u") TAG("Grids", "%s")), i % 4,
                        any_point(&random, "Grid", 2, 10));
        for (int i = 0; i < THINGS; i++) add_any_thing(&sketch, &random);
        for (int i = 0; i < THINGS / 3; i++) add_any_atmosphere(&sketch, &random);
        const char *save = write_temp_file(formatted("seed-%d.xml", (int)seed), sketch_xml(&sketch));
        const double imported = reported_moles(save, "imported");
        WorldFile file;
        ck_assert(world_file_load(&(WorldSource){.path = save}, &file, &(Error){0}));
        assert_near(gas_total_moles(&file.world->books.opening), imported, 1e-9);
        for (int tick = 0; tick < 3; tick++) game_tick(file.world);
        world_file_free(&file);
    }
}
END_TEST

TEST_SUITE("random saves", every_save_loads_with_the_moles_that_were_reported)
