// `why` on plumbing with more routes than it can list, through the real program.
#include "common/base/text.h"
#include "common/questions/routes.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <math.h>

#define HEAD "version: 1\nplanet: moon\n"
#define PUMP                                                                                                           \
    "- {type: volume_pump, name: p%d-%d, at: [%d, 0, %d], input: n%d, output: n%d, logic: {On: 1, Setting: %d}}\n"

static json_t *why_of(const Text *world, const char *ticks) {
    const char *path = write_temp_file("plumbing.yaml", world->items);
    const Outcome outcome =
        run_program(ATMOSD, "run", path, "--json", "--why", "hab", "--ticks", ticks, "--trace", "hab.TotalMoles");
    assert_status(outcome, 0);
    return parse_json(outcome.out);
}

static double moles_of(const json_t *route) { return json_number_value(json_object_get(route, "moles")); }
static const char *end_of(const json_t *route) { return json_string_value(json_object_get(route, "to")); }

static double traced_moles(const json_t *run, size_t ticks_ago) {
    const json_t *trace = json_object_get(run, "trace");
    const json_t *row = json_array_get(trace, json_array_size(trace) - 1 - ticks_ago);
    return json_number_value(json_object_get(row, "hab.TotalMoles"));
}

// Returns the routes.
static const json_t *assert_bounded_and_adding_up(const json_t *run) {
    const json_t *why = json_object_get(run, "why"), *routes = json_object_get(why, "routes");
    ck_assert_uint_eq(json_array_size(routes), MAX_ROUTES + 1);
    double sum = 0;
    for (size_t i = 0; i <= MAX_ROUTES; i++) sum += moles_of(json_array_get(routes, i));
    for (size_t i = 1; i < MAX_ROUTES; i++)
        ck_assert_double_le(fabs(moles_of(json_array_get(routes, i))), fabs(moles_of(json_array_get(routes, i - 1))));
    ck_assert_double_eq_tol(sum, json_number_value(json_object_get(why, "change")), 1e-9);
    ck_assert_double_eq_tol(sum, traced_moles(run, 0) - traced_moles(run, 1), 1e-7);
    const json_t *remainder = json_array_get(routes, MAX_ROUTES);
    ck_assert_str_eq(end_of(remainder), "other routes");
    ck_assert_uint_eq(json_array_size(json_object_get(remainder, "via")), 0);
    return routes;
}

START_TEST(pumps_side_by_side_give_the_largest_routes_and_a_remainder) {
    enum { NETWORKS = 28 };
    Text world = {0};
    text_printf(&world, HEAD "rooms:\n- {name: hab, from: [0, 0, 0], to: [3, 3, 3], gas: air}\npipes:\n");
    for (int i = 0; i < NETWORKS; i++) text_printf(&world, "- {name: n%d, volume: 100}\n", i);
    text_printf(&world, "things:\n- {type: passive_vent, at: [0, 0, 0], pipe: n0}\n");
    text_printf(&world, "- {type: passive_vent, name: exit, at: [9, 0, 9], pipe: n%d}\n", NETWORKS - 1);
    for (int i = 0; i + 1 < NETWORKS; i++)
        for (int pump = 0; pump < 3; pump++) text_printf(&world, PUMP, i, pump, 10 + i, pump, i, i + 1, pump ? 1 : 10);
    json_t *run = why_of(&world, "1000");
    const json_t *largest = json_array_get(assert_bounded_and_adding_up(run), 0);
    assert_contains(json_string_value(json_object_get(json_object_get(run, "why"), "text")), "  by smaller routes");
    // It takes the strong pump at every fork.
    ck_assert_str_eq(end_of(largest), "outdoors");
    const json_t *via = json_object_get(largest, "via");
    ck_assert_uint_eq(json_array_size(via), 2 * NETWORKS + 1);
    for (size_t i = 0; i + 1 < NETWORKS; i++)
        ck_assert_str_eq(json_string_value(json_array_get(via, 2 * i + 2)), formatted("p%zu-0", i));
    json_decref(run);
    list_free(&world);
}
END_TEST

START_TEST(gas_that_goes_round_does_not_crowd_out_a_small_leak) {
    Text world = {0};
    text_printf(&world, HEAD "rooms:\n- {name: hab, from: [0, 0, 0], to: [19, 0, 19], gas: air}\n"
                             "pipes:\n- {name: n0, volume: 100000, gas: air}\n- {name: n1, volume: 100}\n"
                             "events:\n- {tick: 0, inject: [cell/0/0/0, {moles: {Oxygen: 100000}}]}\nthings:\n");
    for (int i = 0; i < 400; i++)
        text_printf(&world, "- {type: passive_vent, at: [%d, 0, %d], pipe: n0}\n", i / 20, i % 20);
    text_printf(&world, PUMP, 0, 0, 30, 0, 0, 1, 1);
    json_t *run = why_of(&world, "10");
    const json_t *routes = assert_bounded_and_adding_up(run);
    bool lists_leak = false;
    for (size_t i = 0; i < MAX_ROUTES; i++) lists_leak |= !strcmp(end_of(json_array_get(routes, i)), "n1");
    ck_assert(lists_leak);
    json_decref(run);
    list_free(&world);
}
END_TEST

TEST_SUITE("why's bounds", pumps_side_by_side_give_the_largest_routes_and_a_remainder,
           gas_that_goes_round_does_not_crowd_out_a_small_leak)
