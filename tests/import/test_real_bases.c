// Three players' bases, which carry no licence and so are not in the repository. ATMOS_SAVES names their folder.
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
        if (type_draws_power(thing->type) && type_has_pipe_ports(thing->type))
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

TEST_SUITE_IF(getenv("ATMOS_SAVES"), "the real bases are absent; ATMOS_SAVES names their folder", "real bases",
              rooms_read_as_in_the_game, the_world_holds_the_moles_that_the_report_claims, main_rooms_hold_their_gas,
              an_outdoor_vent_drains_the_main_room)
