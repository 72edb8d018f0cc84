// Three players' bases, which carry no licence and so are not in the repository. ATMOS_SAVES names their folder.
#include "common/tick/tick.h"
#include "server/worldfile/world_file.h"
#include "tests/import/saves.h"

static const struct {
    const char *file;
    struct {
        const char *name;
        double moles, pressure_kpa;
    } rooms[2];              // the main one first
    const char *pipe, *vent; // a passive vent in the main room
} bases[] = {
    {"mars.xml.gz",
     {{"room-9", 6423.9015, 88.5367}, {"room-8", 875.9684, 88.5400}},
     "pipe-37153",
     "passive-vent-37218"},
    {"europa.xml.gz",
     {{"room-2", 12668.9633, 172.0208}, {"room-1", 287.3631, 39.8615}},
     "pipe-32172",
     "passive-vent-22870"},
    {"vulcan.xml.gz",
     {{"room-8", 20692.4565, 75.7795}, {"room-7", 627.0008, 23.7021}},
     "pipe-33380",
     "passive-vent-33379"},
};

static const char *base_path(size_t index) { return formatted("%s/%s", getenv("ATMOS_SAVES"), bases[index].file); }

// The base with whatever moves gas by force switched off, and then `events`.
static const char *still_base(size_t index, const char *events) {
    const Imported base = import_path(base_path(index));
    WorldFile file;
    ck_assert(world_file_load(&(WorldSource){.path = base.path}, &file, &(Error){0}));
    const char *text = formatted("%s\nevents:\n%s", base.world, events);
    for (uint32_t i = 0; i < file.world->things.slots; i++) {
        const Thing *thing = thing_at(&file.world->things, i);
        if (type_draws_power(thing->type) && type_has_pipe_ports(thing->type) &&
            !(thing->type->traits & TRAIT(STAND_IN)))
            text = formatted("%s  - {tick: 0, set: [%s.On, 0]}\n", text, thing->name);
    }
    world_file_free(&file);
    return write_temp_file("still.yaml", text);
}

START_TEST(rooms_read_as_in_the_game) {
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        for (size_t room = 0; room < COUNT_OF(bases[i].rooms); room++) {
            const char *name = bases[i].rooms[room].name;
            assert_near(value_after(base_path(i), 0, formatted("%s.TotalMoles", name)), bases[i].rooms[room].moles,
                        1e-5);
            assert_near(value_after(base_path(i), 0, formatted("%s.Pressure", name)), bases[i].rooms[room].pressure_kpa,
                        1e-5);
        }
    }
}
END_TEST

START_TEST(the_world_holds_the_moles_that_the_report_claims) {
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        WorldFile file;
        ck_assert(world_file_load(&(WorldSource){.path = base_path(i)}, &file, &(Error){0}));
        assert_near(gas_total_moles(&file.world->books.opening), reported_moles(base_path(i), "imported"), 1e-9);
        world_file_free(&file);
    }
}
END_TEST

START_TEST(main_rooms_hold_their_gas) {
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        assert_near(value_after(still_base(i, ""), 1000, formatted("%s.TotalMoles", bases[i].rooms[0].name)),
                    bases[i].rooms[0].moles, 1e-3);
}
END_TEST

START_TEST(an_outdoor_vent_drains_the_main_room) {
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *room = bases[i].rooms[0].name;
        const char *world = still_base(
            i, formatted("  - {tick: 0, spawn: {name: drain, type: passive_vent, at: [60, 20, 60], pipe: %s}}\n",
                         bases[i].pipe));
        ck_assert_double_lt(value_after(world, 1000, formatted("%s.TotalMoles", room)), 0.9 * bases[i].rooms[0].moles);
        for (const char *const *part = ARGUMENTS(bases[i].vent, "drain", "outdoors"); *part; part++)
            assert_contains(why_after(world, 50, room), *part);
    }
}
END_TEST

static uint32_t count_burst(const World *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->things.slots; i++) count += thing_is_burst(thing_at(&world->things, i));
    return count;
}

static void assert_nothing_fails(const char *save) {
    WorldFile file;
    ck_assert(world_file_load(&(WorldSource){.path = save}, &file, &(Error){0}));
    World *world = file.world;
    const uint32_t slots = world->things.slots, count = world->things.count, burst = count_burst(world);
    bool *had_power = allocate_zeroed(slots, sizeof *had_power);
    for (uint32_t i = 0; i < slots; i++) had_power[i] = thing_at(&world->things, i)->powered;
    for (int tick = 0; tick < 600; tick++) {
        game_tick(world);
        for (uint32_t i = 0; i < slots; i++) {
            const Thing *thing = thing_at(&world->things, i);
            const bool wants_power = thing->serial && thing->on && thing->draw_w > 0 && !thing->type->bridge;
            ck_assert_msg(!had_power[i] || !wants_power || thing->powered, "%s: %s lost power in tick %d", save,
                          thing->name, tick);
        }
    }
    ck_assert_msg(count_burst(world) == burst && world->things.count == count, "%s: something broke", save);
    for (uint32_t i = 0; i < world->notices.list.count; i++) {
        const Notice *notice = &world->notices.list.items[i];
        ck_assert_msg(!strstr(notice->code, "broken") && !strstr(notice->code, "wiped"), "%s: %s", save, notice->text);
    }
    free(had_power);
    world_file_free(&file);
}

START_TEST(nothing_breaks_or_loses_power) {
    for (size_t i = 0; i < COUNT_OF(bases); i++) assert_nothing_fails(base_path(i));
}
END_TEST

// Its heaters are switched on, but have no power.
START_TEST(the_room_on_europa_keeps_its_gas_and_its_temperature) {
    assert_near(value_after(base_path(1), 600, "room-2.TotalMoles"), bases[1].rooms[0].moles, 1e-3);
    assert_near(value_after(base_path(1), 600, "room-2.Pressure"), bases[1].rooms[0].pressure_kpa, 1e-2);
}
END_TEST

START_TEST(one_press_cycles_the_airlock_out_and_another_back) {
    const char *world = write_temp_file(
        "cycled.yaml",
        formatted("%s\n%s", import_path(base_path(0)).world,
                  "events:\n  - {tick: 10, press: thing/2829}\n  - {tick: 300, press: thing/2829}\n"
                  "expect:\n"
                  "  - {ticks: [0, 600], get: thing/1289.Open, is: 0, when: {get: thing/2627.Open, is: 1}}\n"
                  "  - {tick: 299, get: thing/1289.Open, is: 1}\n  - {tick: 299, get: room-8.Pressure, max: 3}\n"
                  "  - {tick: 600, get: thing/2627.Open, is: 1}\n  - {tick: 600, get: room-8.Pressure, min: 80}\n"));
    assert_lacks(notices_after(world, 600), "limit_wiped");
}
END_TEST

TEST_SUITE_IF(getenv("ATMOS_SAVES"), "the real bases are absent; ATMOS_SAVES names their folder", "real bases",
              rooms_read_as_in_the_game, the_world_holds_the_moles_that_the_report_claims, main_rooms_hold_their_gas,
              an_outdoor_vent_drains_the_main_room, nothing_breaks_or_loses_power,
              the_room_on_europa_keeps_its_gas_and_its_temperature, one_press_cycles_the_airlock_out_and_another_back)
