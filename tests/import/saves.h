// Small saves for the import's tests, and ways to ask about the worlds that they become. Positions are in metres.
#pragma once

#include "common/base/text.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#define OUTPOST ATMOS_SOURCE_DIR "/tests/import/outpost"
#define STATE(name, value) "<State><StateName>" name "</StateName><State>" #value "</State></State>"
#define STATES(states) "<States>" states "</States>"
#define TAG(name, text) "<" name ">" text "</" name ">"
#define AIR TAG("Oxygen", "100") TAG("Nitrogen", "200") TAG("Energy", "1869000") // 300 mol at 300 K
#define ROTATION(x, y, z, w) TAG("WorldRotation", TAG("x", #x) TAG("y", #y) TAG("z", #z) TAG("w", #w))
#define RUNNING STATES(STATE("OnOff", 1) STATE("Powered", 1) STATE("Error", 0))
#define NAMED(label) TAG("CustomName", label)
#define FACING_PLUS_X ROTATION(0, 0.7071068, 0, 0.7071068)
#define FACING_MINUS_X ROTATION(0, -0.7071068, 0, 0.7071068)

typedef struct {
    const char *head; // the planet and the version
    Text rooms, things, atmospheres;
    int last_id;
} Sketch;

static inline const char *point(const char *tag, double x, double y, double z) {
    return formatted("<%s><x>%.10g</x><y>%.10g</y><z>%.10g</z></%s>", tag, x, y, z, tag);
}

// Returns its id. An item has a build state of -2, for none.
static inline int add_thing(Sketch *sketch, const char *prefab, int state, double x, double y, double z,
                            const char *more) {
    const int id = 1000 + ++sketch->last_id;
    text_printf(&sketch->things,
                "<ThingSaveData><ReferenceId>%d</ReferenceId><PrefabName>%s</PrefabName>%s%s%s</ThingSaveData>\n", id,
                prefab, point("WorldPosition", x, y, z),
                state < -1 ? "" : formatted(TAG("CurrentBuildState", "%d"), state), more);
    return id;
}

static inline void add_atmosphere(Sketch *sketch, const char *holder, double volume_l, const char *gas) {
    text_printf(&sketch->atmospheres, TAG("AtmosphereSaveData", "%s" TAG("Volume", "%g") "%s") "\n", holder, volume_l,
                gas);
}

static inline void add_cell(Sketch *sketch, double x, double y, double z, double volume_l, const char *gas) {
    add_atmosphere(sketch, point("Position", x, y, z), volume_l, gas);
}

static inline void add_pipe(Sketch *sketch, const char *prefab, int network, double x, double y, double z,
                            const char *more) {
    add_thing(sketch, prefab, 0, x, y, z, formatted(TAG("PipeNetworkId", "%d") "%s", network, more));
}

// A junction has an end on every side, so it joins whatever port it stands at.
#define JUNCTION "StructurePipeCrossJunction6"

static inline void fill_network(Sketch *sketch, int network, double volume_l, const char *gas) {
    add_atmosphere(sketch, formatted(TAG("NetworkReferenceId", "%d"), network), volume_l, gas);
}

static inline int add_item(Sketch *sketch, const char *prefab, int parent, const char *more) {
    return add_thing(sketch, prefab, -2, 1, 1, 1, formatted(TAG("ParentReferenceId", "%d") "%s", parent, more));
}

static inline void add_room(Sketch *sketch, int id, double x, double y, double z) {
    text_printf(&sketch->rooms, TAG("Room", TAG("RoomId", "%d") TAG("Grids", "%s")), id,
                point("Grid", x * 10, y * 10, z * 10));
}

// room-1: the cell around (1, 1, 1), full of air, with walls on every face but the one at (2, 1, 1).
static inline Sketch cabin_of(double volume_l) {
    Sketch sketch = {0};
    add_room(&sketch, 1, 1, 1, 1);
    add_cell(&sketch, 1, 1, 1, volume_l, AIR);
    static const double faces[][3] = {{0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {1, 1, 0}, {1, 1, 2}};
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        add_thing(&sketch, "StructureWallIron", 1, faces[i][0], faces[i][1], faces[i][2], "");
    return sketch;
}

static inline Sketch cabin(void) { return cabin_of(8000); }

// The thinner air that lies beyond the cabin's open face while it is leaking there.
static inline void add_plume(Sketch *sketch) {
    add_cell(sketch, 3, 1, 1, 8000, TAG("Oxygen", "40") TAG("Nitrogen", "80") TAG("Energy", "747600"));
}

// Uses the sketch up.
static inline const char *sketch_xml(Sketch *sketch) {
    Text *parts[] = {&sketch->rooms, &sketch->things, &sketch->atmospheres};
    for (size_t i = 0; i < COUNT_OF(parts); i++) text_append(parts[i], "", 0);
    const char *xml = formatted(
        TAG("WorldData", "%s" TAG("Rooms", "%s") TAG("AllThings", "%s") TAG("Atmospheres", "%s")),
        sketch->head ? sketch->head : "<WorldSetting Id=\"Moon\"/>", parts[0]->items, parts[1]->items, parts[2]->items);
    for (size_t i = 0; i < COUNT_OF(parts); i++) list_free(parts[i]);
    return xml;
}

typedef struct {
    const char *path, *world, *report;
} Imported;

static inline Imported import_path(const char *save) {
    const char *path = temp_path("base.yaml");
    const Outcome outcome = run_program(ATMOSD, "import", save, "-o", path, "--force");
    assert_status(outcome, 0);
    return (Imported){path, read_whole_file(path, NULL), outcome.out};
}

static inline Imported import_sketch(Sketch *sketch) {
    return import_path(write_temp_file("world.xml", sketch_xml(sketch)));
}

// A field's value once `ticks` ticks have run.
static inline double value_after(const char *world, int ticks, const char *field) {
    const Outcome outcome = run_program(ATMOSD, "run", world, "--ticks", formatted("%d", ticks), "--trace", field);
    assert_status(outcome, 0);
    return strtod(strrchr(outcome.out, ',') + 1, NULL);
}

// The notices of a run, which must pass.
static inline const char *notices_after(const char *world, int ticks) {
    const Outcome outcome = run_program(ATMOSD, "run", world, "--ticks", formatted("%d", ticks));
    assert_status(outcome, 0);
    return outcome.err;
}

static inline const char *why_after(const char *world, int ticks, const char *room) {
    const Outcome outcome = run_program(ATMOSD, "run", world, "--ticks", formatted("%d", ticks), "--why", room);
    assert_status(outcome, 0);
    return outcome.out;
}

// Checks that the report's sum holds, and returns the moles that it says were `part`: imported or left_out.
static inline double reported_moles(const char *save, const char *part) {
    const Outcome outcome = run_program(ATMOSD, "import", save, "-o", temp_path("counted.yaml"), "--force", "--json");
    assert_status(outcome, 0);
    json_t *report = parse_json(outcome.out), *moles = json_object_get(report, "moles");
    const double in_save = json_number_value(json_object_get(moles, "in_save")),
                 wanted = json_number_value(json_object_get(moles, part));
    assert_near(json_number_value(json_object_get(moles, "imported")) +
                    json_number_value(json_object_get(moles, "left_out")),
                in_save, 1e-12);
    json_decref(report);
    return wanted;
}

#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "\"%s\" in:\n%.3000s", part, text)
