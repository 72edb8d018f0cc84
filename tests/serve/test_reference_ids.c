// Automatic ReferenceIds, through the real server and across its restarts.
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#define WORLD                                                                                                          \
    "version: 1\nplanet: moon\nthings:\n"                                                                              \
    "- {type: lever, name: first, at: [0, 0, 0]}\n"                                                                    \
    "- {type: lever, name: from_file, at: [0, 0, 0], id: 2}\n"                                                         \
    "- {type: wall, name: wall, at: [0, 0, 0], face: +x, id: 4}\n"

static void spawn_lever(Wire *wire, const char *name, const char *more_keys) {
    wire_call(wire, "spawn",
              formatted("[{\"type\": \"lever\", \"name\": \"%s\", \"at\": [0, 0, 0]%s}]", name, more_keys));
}

static void remove_thing(Wire *wire, const char *name) { wire_call(wire, "remove", formatted("[\"%s\"]", name)); }

static double next_automatic_id(Wire *wire) {
    spawn_lever(wire, "automatic", "");
    const double id = number_of(wire_call(wire, "get", "[\"automatic.ReferenceId\"]"));
    remove_thing(wire, "automatic");
    return id;
}

// A stop leaves a checkpoint, and a kill leaves the journal. 0 is no restart.
static void check_with_restart(int signal_number) {
    const char *world = write_temp_file("ids.yaml", WORLD);
    Served served = serve_world(world, "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    remove_thing(&wire, "wall");
    remove_thing(&wire, "from_file");
    static const char *const explicit_ids[] = {"9007199254740991", "5", "8", "5"};
    for (size_t i = 0; i < COUNT_OF(explicit_ids); i++) {
        spawn_lever(&wire, "explicit", formatted(", \"id\": %s", explicit_ids[i]));
        remove_thing(&wire, "explicit");
    }
    spawn_lever(&wire, "back", ", \"id\": 8");
    static const double wanted[] = {3, 6, 7, 9, 10};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (signal_number) {
            wire_close(&wire);
            process_stop(&served.process, signal_number);
            served = serve_in_folder(served.state_folder, ARGUMENTS(world, "--paused"));
            wire = wire_open_as_admin(&served, OVER_TCP);
        }
        ck_assert_double_eq(next_automatic_id(&wire), wanted[i]);
    }
    wire_close(&wire);
    served_stop(&served);
}

START_TEST(a_removed_things_id_is_not_handed_out) { check_with_restart(0); }
END_TEST

START_TEST(nor_after_a_stop) { check_with_restart(SIGTERM); }
END_TEST

START_TEST(nor_after_a_kill) { check_with_restart(SIGKILL); }
END_TEST

TEST_SUITE("reference ids", a_removed_things_id_is_not_handed_out, nor_after_a_stop, nor_after_a_kill)
