// The real server's memory does not grow with places that are merely visited.
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <stdio.h>

enum { MOST_GROWTH_MB = 25 }; // keeping each place's blocks would take over twice this

static double peak_memory_mb(const Served *served) {
    FILE *status = fopen(formatted("/proc/%d/status", (int)served->process.pid), "re");
    ck_assert_ptr_nonnull(status);
    char line[256];
    double peak_kb = 0;
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, "VmHWM:", 6)) peak_kb = strtod(line + 6, NULL);
    fclose(status);
    ck_assert_double_gt(peak_kb, 0);
    return peak_kb / 1024;
}

START_TEST(walls_that_come_and_go_in_a_paused_world) {
    enum { ROWS = 160, COLUMNS = 250 };
    Served served = serve_world(write_temp_file("bare.yaml", "version: 1\nplanet: moon\n"), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    const double before_mb = peak_memory_mb(&served);
    Text batch = {0};
    Error error;
    for (int row = 0; row < ROWS; row++) {
        batch.count = 0;
        for (int column = 0; column < COLUMNS; column++) {
            const int x = 8 * column + 3, z = 4 * row;
            wire_pack(&wire, &batch, "spawn",
                      formatted("[{\"type\": \"wall\", \"at\": [%d, 0, %d], \"face\": \"+x\"}]", x, z));
            wire_pack(&wire, &batch, "remove", formatted("[\"face/%d/0/%d/+x\"]", x, z));
        }
        ck_assert(wire_send_bytes(&wire, batch.items, batch.count));
        for (int reply = 0; reply < 2 * COLUMNS; reply++)
            if (!rpc_reply_succeeded(wire_reply(&wire), &error)) ck_abort_msg("%s", error.message);
    }
    ck_assert_double_lt(peak_memory_mb(&served) - before_mb, MOST_GROWTH_MB);
    list_free(&batch);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(vents_on_a_rocket) {
    Text world = {0};
    text_printf(&world, "version: 1\nplanet: moon\npipes:\n- {name: line, volume: 100}\n"
                        "rockets:\n- {name: lifter, state: Launching, speed: 4}\nthings:\n");
    for (int i = 0; i < 800; i++)
        text_printf(&world, "- {type: passive_vent, at: [%d, 0, %d], pipe: line, rocket: lifter}\n", i % 40 * 4,
                    i / 40 * 4);
    Served served = serve_world(write_temp_file("rocket.yaml", world.items), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    const double before_mb = peak_memory_mb(&served);
    wire_call(&wire, "step", "[130]");
    ck_assert_double_eq(number_of(wire_call(&wire, "get", "[\"lifter.State\"]")), 3);
    ck_assert_double_lt(peak_memory_mb(&served) - before_mb, MOST_GROWTH_MB);
    list_free(&world);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

TEST_SUITE_IF(!IS_SANITIZED, "a sanitizer keeps freed memory", "visited places",
              walls_that_come_and_go_in_a_paused_world, vents_on_a_rocket)
