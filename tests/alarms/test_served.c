// Each alarm comes, goes and comes again on a real server, and a restart tells nothing twice.
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include "common/world/alarms.h"

#define HAB "rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 1], gas: air}]\n"
#define PIECE "{name: bit, type: pipe, at: [0, 0, 0], pipe: line, volume: 100, insulated: true"
#define STRONG_LINE(keys)                                                                                              \
    "pipes: [{name: line" keys "}, {name: waste, volume: 1e9}]\n"                                                      \
    "things: [" PIECE ", health: 1000000}, {name: dump, type: valve, at: [0, 0, 0], input: line, output: waste}]\n"
#define CHIP "things: [{name: ic, type: ic_housing, at: [0, 0, 0], source: yield}]\n"

// Each step is a method and its parameters. A few ticks run after each.
static const struct {
    const char *target, *world, *raise[3], *clear[3];
} cases[ALARM_CODE_COUNT] = {
    [ALARM_BREACH] = {"hab",
                      "rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 1]}]\n"
                      "things: [{name: door, type: door, at: [1, 0, 0], face: +x}]",
                      {"inject [\"hab\", {\"moles\": {\"nitrogen\": 300}}]", "set [\"door.Open\", 1]"},
                      {"set [\"door.Open\", 0]"}},
    [ALARM_OVERPRESSURE] = {"line",
                            STRONG_LINE(""),
                            {"set [\"dump.On\", 0]", "inject [\"line\", {\"moles\": {\"helium\": 3000}}]"},
                            {"set [\"dump.On\", 1]"}},
    [ALARM_LIQUID_IN_PIPE] = {"line",
                              STRONG_LINE(""),
                              {"set [\"dump.On\", 0]", "inject [\"line\", {\"moles\": {\"water\": 500}}]"},
                              {"set [\"dump.On\", 1]"}},
    [ALARM_FROZEN_PIPE] = {"line",
                           STRONG_LINE(", liquid: true"),
                           {"set [\"dump.On\", 0]",
                            "inject [\"line\", {\"moles\": {\"water\": 100}, \"temperature\": 100}]"},
                           {"set [\"dump.On\", 1]"}},
    [ALARM_BURST] = {"line",
                     "pipes: [{name: line}]\n",
                     {"spawn [{\"name\": \"bit\", \"type\": \"pipe\", \"at\": [0, 0, 0], \"pipe\": \"line\"}]",
                      "damage [\"bit\", 100]"},
                     {"remove [\"bit\"]"}},
    [ALARM_FIRE] = {"line",
                    "rules: {damage: false}\npipes: [{name: line, volume: 1e6}]\n",
                    {"inject [\"line\", {\"moles\": {\"oxygen\": 1e5, \"methane\": 2e5}}]", "spark [\"line\"]"},
                    {"step [2000]"}},
    [ALARM_UNBREATHABLE] = {"hab",
                            HAB "pipes: [{name: line, volume: 1000}]\n"
                                "things: [{name: vent, type: active_vent, at: [0, 0, 0], pipe: line}]",
                            {"set [\"vent.Mode\", 1]", "set [\"vent.On\", 1]"},
                            {"set [\"vent.Mode\", 0]", "step [100]"}},
    [ALARM_SHORT_OF_POWER] = {"grid",
                              "cables: [{name: grid, supply: 100}]\n"
                              "things: [{type: light, at: [0, 0, 0], cable: grid, logic: {On: 1}}]",
                              {"set [\"grid.Supply\", 1]"},
                              {"set [\"grid.Supply\", 100]"}},
    [ALARM_CHIP_ERROR] = {"ic", CHIP, {"program [\"ic\", \"l r0 d0 On\"]"}, {"program [\"ic\", \"yield\"]"}},
    [ALARM_CHIP_SPINNING] = {"ic",
                             CHIP,
                             {"program [\"ic\", \"yield\\njal 3\\nj 0\\njal 6\\ns db Setting 1\\nj ra\\nj ra\"]",
                              "set [\"ic.On\", 1]"},
                             {"set [\"ic.On\", 0]"}},
};

typedef struct {
    Served served;
    Wire admin, observer;
    AlarmCode code;
    double last_id, alarm_id;
} Story;

static void connect_to(Story *story) {
    story->admin = wire_open_as_admin(&story->served, OVER_TCP);
    story->observer = wire_open(&story->served, OVER_TCP);
    wire_call(&story->observer, "subscribe", "[]");
}

static void perform(Story *story, const char *const *steps) {
    for (; *steps; steps++) {
        const int length = (int)strcspn(*steps, " ");
        wire_call(&story->admin, formatted("%.*s", length, *steps), *steps + length);
        wire_call(&story->admin, "step", "[2]");
    }
    wire_call(&story->admin, "step", "[60]");
}

// The states of this alarm's notices, up to the present tick.
static const char *news(Story *story) {
    const double now = wire_status(&story->admin, "tick");
    const char *states = "";
    for (double tick = -1; tick < now;) {
        const msgpack_object *frame = wire_next(&story->observer)->params.via.array.ptr;
        tick = number_at(frame, "tick");
        const msgpack_object *notices = object_member(frame, "notices");
        for (uint32_t i = 0; notices && i < notices->via.array.size; i++) {
            const msgpack_object *notice = &notices->via.array.ptr[i];
            ck_assert_double_eq(number_at(notice, "id"), story->last_id + 1);
            story->last_id++;
            if (strcmp(text_at(notice, "code"), alarm_code_names[story->code]) != 0) continue;
            ck_assert_str_eq(text_at(notice, "target"), cases[story->code].target);
            if (strcmp(text_at(notice, "state"), "raised") == 0) story->alarm_id = story->last_id;
            ck_assert_double_eq(number_at(notice, "alarm"), story->alarm_id);
            states = formatted("%s%s ", states, text_at(notice, "state"));
        }
    }
    return states;
}

static bool stands(Story *story) {
    const msgpack_object *alarms = wire_call(&story->admin, "alarms", "[]");
    for (uint32_t i = 0; i < alarms->via.array.size; i++)
        if (number_at(&alarms->via.array.ptr[i], "id") == story->alarm_id) return true;
    return false;
}

// After a kill, the server raises the alarm again as it replays its journal.
static void restart(Story *story, int signal_number) {
    wire_call(&story->admin, "rule", "[\"heat\", true]"); // a command makes the ticks before it durable
    wire_close(&story->admin);
    wire_close(&story->observer);
    process_stop(&story->served.process, signal_number);
    story->served = serve_in_folder(story->served.state_folder, ARGUMENTS("--paused"));
    connect_to(story);
    wire_call(&story->admin, "step", "[1]");
    ck_assert_str_eq(news(story), "");
}

START_TEST(an_alarm_comes_and_goes_and_is_not_repeated_by_a_restart) {
    for (AlarmCode code = 0; code < ALARM_CODE_COUNT; code++) {
        const char *name = alarm_code_names[code];
        Story story = {.served = serve_world(write_temp_file("world.yaml", cases[code].world), "--paused"),
                       .code = code};
        connect_to(&story);
        for (int round = 0; round < 2; round++) {
            perform(&story, cases[code].raise);
            ck_assert_str_eq(formatted("%s %s", name, news(&story)), formatted("%s raised ", name));
            restart(&story, round ? SIGTERM : SIGKILL);
            ck_assert_msg(stands(&story), "%s does not stand", name);
            ck_assert_double_eq(served_metric(&story.served, formatted("atmosd_alarms{code=\"%s\"}", name)), 1);
            assert_contains(served_ctl(&story.served, "alarms").out, formatted("[%s]\n", name));
            perform(&story, cases[code].clear);
            ck_assert_str_eq(formatted("%s %s", name, news(&story)), formatted("%s cleared ", name));
            ck_assert(!stands(&story));
        }
        wire_close(&story.admin);
        wire_close(&story.observer);
        served_stop(&story.served);
    }
}
END_TEST

START_TEST(a_one_off_notice_is_not_repeated_by_a_restart) {
    const char *world = write_temp_file(
        "world.yaml", HAB "things: [{name: ic, type: ic_housing, at: [0, 0, 0], source: \"sb 1 On 1\\nyield\\nj 0\"}]");
    Story story = {.served = serve_world(world, "--paused")};
    connect_to(&story);
    wire_call(&story.admin, "step", "[5]");
    news(&story);
    ck_assert_double_eq(story.last_id, 1);
    restart(&story, SIGKILL);
    restart(&story, SIGTERM);
    ck_assert_double_eq(served_metric(&story.served, "atmosd_notices_total"), 1);
    assert_near(served_metric(&story.served, "atmosd_room_pressure_kpa{room=\"hab\"}"), 101.325, 1e-3);
    ck_assert_double_eq(served_metric(&story.served, "atmosd_cable_potential_watts{network=\"mains\"}"), 1e9);
    wire_close(&story.admin);
    wire_close(&story.observer);
    served_stop(&story.served);
}
END_TEST

START_TEST(watch_prints_a_notice_whole) {
    Served served = serve_world(write_temp_file("world.yaml", cases[ALARM_SHORT_OF_POWER].world), "--paused");
    Process watch = process_start(ARGUMENTS(ATMOSCTL, "--state", served.state_folder, "watch"), NULL);
    assert_status(served_ctl(&served, "set", "grid.Supply", "1"), 0);
    assert_status(served_ctl(&served, "step"), 0);
    assert_status(served_ctl(&served, "set", "grid.Supply", "100"), 0);
    assert_status(served_ctl(&served, "step", "40"), 0);
    process_wait_for_text(&watch, "\"id\":2,\"target\":\"grid\",\"state\":\"cleared\",\"alarm\":1}");
    process_stop(&watch, SIGTERM);
    served_stop(&served);
}
END_TEST

START_TEST(a_rewind_brings_back_the_alarms_of_its_tick) {
    Served served = serve_world(write_temp_file("world.yaml", cases[ALARM_SHORT_OF_POWER].world), "--paused");
    assert_status(served_ctl(&served, "step", "10"), 0);
    assert_status(served_ctl(&served, "set", "grid.Supply", "1"), 0);
    assert_status(served_ctl(&served, "step", "10"), 0);
    const char *standing = served_ctl(&served, "alarms", "--json").out;
    assert_contains(standing, "short_of_power");
    assert_status(served_ctl(&served, "set", "grid.Supply", "100"), 0);
    assert_status(served_ctl(&served, "step", "40"), 0);
    ck_assert_str_eq(served_ctl(&served, "alarms").out, "none\n");
    assert_status(served_ctl(&served, "rewind", "15"), 0);
    ck_assert_str_eq(served_ctl(&served, "alarms", "--json").out, standing);
    assert_status(served_ctl(&served, "rewind", "5"), 0);
    ck_assert_str_eq(served_ctl(&served, "alarms").out, "none\n");
    served_stop(&served);
}
END_TEST

TEST_SUITE("served alarms", an_alarm_comes_and_goes_and_is_not_repeated_by_a_restart,
           a_one_off_notice_is_not_repeated_by_a_restart, a_rewind_brings_back_the_alarms_of_its_tick,
           watch_prints_a_notice_whole)
