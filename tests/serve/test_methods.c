#include "proto/rpc_methods.h"
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <sys/socket.h>

static const char *hash_of(Wire *wire) { return text_at(wire_call(wire, "status", "[]"), "hash"); }

START_TEST(an_observer_reads_the_world) {
    Served served = serve_world(leaky_world(), "--paused");
    EACH_TRANSPORT (over) {
        Wire wire = wire_open(&served, over);
        const msgpack_object *hello = wire_call(&wire, "hello", "[]");
        ck_assert_double_eq(number_at(hello, "protocol"), PROTOCOL_VERSION);
        ck_assert_uint_gt(object_member(hello, "methods")->via.array.size, METHOD_COUNT);
        const msgpack_object *status = wire_call(&wire, "status", "[]");
        ck_assert_str_eq(text_at(status, "name"), "leaky");
        ck_assert_str_eq(text_at(status, "role"), "observer");
        ck_assert_double_eq(number_at(status, "paused"), 1);
        ck_assert_double_eq(number_at(status, "run_simulation"), 1);
        ck_assert_double_eq(number_at(status, "tick"), 0);
        ck_assert_double_ge(number_at(status, "cells"), 9);
        assert_near(number_of(wire_call(&wire, "get", "[\"hab.pressure\"]")), 101.325, 1e-12);
        assert_near(number_at(wire_call(&wire, "inspect", "[\"hab\"]"), "RatioOxygen"), 0.21, 1e-12);

        const msgpack_object_array ends = object_member(wire_call(&wire, "inspect", "[\"line\"]"), "ends")->via.array;
        ck_assert_uint_eq(ends.size, 2);
        ck_assert_str_eq(text_of(&ends.ptr[1]), "outside");
        const msgpack_object *door = wire_call(&wire, "describe", "[\"hatch\"]");
        ck_assert_str_eq(text_at(door, "type"), "door");
        ck_assert_str_eq(text_at(door, "label"), "Side door");
        ck_assert_str_eq(text_at(door, "cable"), "mains");
        ck_assert_str_eq(text_at(wire_call(&wire, "describe", "[\"face/0/0/0/-x\"]"), "kind"), "structure");
        ck_assert_str_eq(
            text_of(object_member(wire_call(&wire, "describe", "[\"backup\"]"), "writable")->via.array.ptr), "Supply");
        wire_close(&wire);
    }
    served_stop(&served);
}
END_TEST

START_TEST(a_served_world_ends_as_an_offline_run_does) {
    const char *world = busy_world();
    Served served = serve_world(world, "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "step", "[]");
    wire_call(&wire, "step", "[0]");
    wire_call(&wire, "step", "[49.0]");
    json_t *run = parse_json(run_program(ATMOSD, "run", "--json", "--ticks", "50", world).out);
    ck_assert_str_eq(hash_of(&wire), json_string_value(json_object_get(run, "hash")));
    ck_assert_double_lt(wire_status(&wire, "ledger_error"), 1e-9);
    json_decref(run);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(why_follows_the_leak) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "step", "[20]");
    const double before = number_of(wire_call(&wire, "get", "[\"hab.TotalMoles\"]"));
    wire_call(&wire, "step", "[1]");
    const double after = number_of(wire_call(&wire, "get", "[\"hab.TotalMoles\"]"));
    const msgpack_object *why = wire_call(&wire, "why", "[\"hab\"]");
    assert_near(number_at(why, "change"), after - before, 1e-9);
    const msgpack_object *route = object_member(why, "routes")->via.array.ptr;
    ck_assert_str_eq(text_at(route, "to"), "outdoors");
    ck_assert_str_eq(text_of(object_member(route, "via")->via.array.ptr), "inside");
    assert_contains(text_at(why, "text"), "hab is losing");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(a_housing_shows_its_script_and_keeps_it_when_a_new_one_does_not_load) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_WEBSOCKET);
    wire_call(&wire, "spawn",
              "[{\"name\": \"chip\", \"type\": \"ic_housing\", \"at\": [1, 0, 0], \"pins\": {\"d2\": \"hatch\"}}]");
    wire_call(&wire, "program", "[\"chip\", \"move r0 7\\nl r1 d0 On\"]");
    assert_contains(wire_refusal(&wire, "program", "[\"chip\", \"yield\\nmvoe r0 1\"]"),
                    "\"mvoe\" is not an instruction");
    wire_call(&wire, "step", "[1]");
    const msgpack_object *chip = wire_call(&wire, "inspect", "[\"chip\"]");
    ck_assert_str_eq(text_at(chip, "source"), "move r0 7\nl r1 d0 On");
    ck_assert_double_eq(number_at(chip, "r0"), 7);
    ck_assert_double_eq(number_at(chip, "line"), 1);
    assert_contains(text_at(chip, "error_text"), "d0");
    ck_assert_str_eq(text_at(object_member(wire_call(&wire, "describe", "[\"chip\"]"), "pins"), "d2"), "hatch");

    wire_call(&wire, "spawn",
              "[{\"name\": \"battery\", \"type\": \"generic\", \"prefab\": \"StructureBattery\", \"at\": [1, 0, 0],"
              " \"logic\": {\"Ratio\": 0.8, \"On\": 1}}]");
    const msgpack_object *battery = wire_call(&wire, "describe", "[\"battery\"]");
    ck_assert_str_eq(text_at(battery, "type"), "generic");
    ck_assert_str_eq(text_at(battery, "prefab"), "StructureBattery");
    const msgpack_object_array writable = object_member(battery, "writable")->via.array;
    ck_assert_uint_eq(writable.size, 2);
    ck_assert_str_eq(text_of(&writable.ptr[0]), "Ratio");
    ck_assert_str_eq(text_of(&writable.ptr[1]), "On");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(an_observer_can_change_nothing) {
    Served served = serve_world(leaky_world(), "--paused");
    EACH_TRANSPORT (over) {
        Wire wire = wire_open(&served, over), lister = wire_open(&served, over);
        const char *before = hash_of(&wire);
        const msgpack_object_array methods = object_member(wire_call(&lister, "hello", "[]"), "methods")->via.array;
        for (uint32_t i = 0; i < methods.size; i++) {
            const char *name = text_of(&methods.ptr[i]);
            if (method_find(name) == METHOD_COUNT || method_table[method_find(name)].access == ACCESS_ADMIN)
                assert_contains(wire_refusal(&wire, name, "[\"backup.Supply\", 1]"), "forbidden: ");
        }
        ck_assert_str_eq(hash_of(&wire), before);
        wire_close(&wire);
        wire_close(&lister);
    }
    wait_for_guard(&served, "forbidden");
    served_stop(&served);
}
END_TEST

START_TEST(a_bad_request_gets_an_error_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"stat", "[]", "not_found: unknown method \"stat\"; did you mean \"status\"?"},
        {"get", "[]", "bad_request: get takes one parameter: path"},
        {"get", "[7]", "bad_request"},
        {"get", "[\"nowhere.Pressure\"]", "not_found"},
        {"status", "[1]", "bad_request: status takes no parameters"},
        {"why", "[\"line\", \"hat\"]", "did you mean \"heat\""},
        {"step", "[-1]", "bad_request"},
        {"step", "[1.5]", "bad_request"},
        {"rate", "[0]", "hz must be from"},
        {"rate", "[\"nan\"]", "bad_request"},
        {"subscribe", "[{\"cell\": true}]", "cells"},
        {"set", "[\"hab.Pressure\", 1]", "read-only"},
        {"inject", "[\"hab\", {\"moles\": {\"oxygen\": -1}}]", "bad_request"},
        {"spawn", "[{\"type\": \"ic_housing\", \"at\": [1, 0, 0], \"script\": \"leaky.yaml\"}]", "source"},
    };
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    const char *before = hash_of(&wire);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(wire_refusal(&wire, cases[i][0], cases[i][1]), cases[i][2]);

    // Parameters that are no array, a name that is no text, text that is not UTF-8, and a rate that is NaN.
    static const char odd[] = "\x94\x00\x01\xA6status\xC0"
                              "\x94\x00\x02\x07\x90"
                              "\x94\x00\x03\xA3get\x91\xA1\xFF"
                              "\x94\x00\x04\xA4rate\x91\xCA\x7F\xC0\x00\x00";
    wire_send_bytes(&wire, odd, sizeof odd - 1);
    for (int i = 0; i < 4; i++) ck_assert_str_eq(text_at(&wire_reply(&wire)->error, "code"), "bad_request");
    ck_assert_str_eq(hash_of(&wire), before);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

START_TEST(stock_clients_are_understood_a_byte_at_a_time) {
    // An unknown notification, then a request with a 32-bit id whose texts are bin.
    static const char bytes[] = "\x93\x02\xA4ping\x90"
                                "\x94\x00\xCE\xFF\xFF\xFF\xFF\xC4\x03get\x91\xC4\x0D"
                                "backup.Supply";
    Served served = serve_world(leaky_world());
    EACH_TRANSPORT (over) {
        Wire wire = wire_open(&served, over);
        for (size_t i = 0; i < sizeof bytes - 1; i++) {
            wire_send_bytes(&wire, bytes + i, 1);
            sleep_ms(1);
        }
        const RpcMessage *reply = wire_reply(&wire);
        ck_assert_uint_eq(reply->id, UINT32_MAX);
        ck_assert_double_eq(number_of(&reply->result), 5000);
        wire_close(&wire);
    }
    served_stop(&served);
}
END_TEST

START_TEST(pipelined_replies_keep_their_order) {
    enum { ROUNDS = 10, RUN = 50 };
    Served served = serve_world(leaky_world(), "--paused");
    EACH_TRANSPORT (over) {
        Wire wire = wire_open_as_admin(&served, over);
        const double first_tick = wire_status(&wire, "tick");
        uint64_t id = wire.last_id;
        Text batch = {0};
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 1; i <= RUN; i++)
                wire_pack(&wire, &batch, "set", formatted("[\"backup.Supply\", %d]", round * RUN + i));
            wire_pack(&wire, &batch, "set", "[\"nowhere.On\", 1]"); // fails when it is applied
            wire_pack(&wire, &batch, "set", "[]");                  // fails at once
            wire_pack(&wire, &batch, "get", "[\"backup.Supply\"]");
            wire_pack(&wire, &batch, "step", "[7]");
            wire_pack(&wire, &batch, "save", "[]");
            wire_pack(&wire, &batch, "get", "[\"world.Tick\"]");
        }
        wire_send_bytes(&wire, batch.items, batch.count);
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < RUN + 6; i++) {
                const RpcMessage *reply = wire_reply(&wire);
                ck_assert_uint_eq(reply->id, ++id);
                ck_assert_int_eq(rpc_reply_succeeded(reply, NULL), i != RUN && i != RUN + 1);
                if (i == RUN + 2) ck_assert_double_eq(number_of(&reply->result), (round + 1) * RUN);
                if (i == RUN + 5) ck_assert_double_eq(number_of(&reply->result), first_tick + (round + 1) * 7);
            }
        }
        list_free(&batch);
        wire_close(&wire);
    }
    ck_assert_double_lt(served_metric(&served, "atmosd_commits_total"),
                        served_metric(&served, "atmosd_commands_total") / 2);
    served_stop(&served);
}
END_TEST

START_TEST(a_client_that_has_finished_sending_is_still_answered) {
    Served served = serve_world(leaky_world(), "--paused");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_send(&wire, "step", "[500]");
    wire_send(&wire, "get", "[\"world.Tick\"]");
    shutdown(wire.socket, SHUT_WR);
    wire_reply(&wire);
    ck_assert_double_eq(number_of(&wire_reply(&wire)->result), 500);
    ck_assert_str_eq(wire_closing(&wire), "");
    served_stop(&served);
}
END_TEST

START_TEST(clients_may_vanish_while_their_requests_are_under_way) {
    Served served = serve_world(leaky_world(), "--paused");
    for (int i = 0; i < 20; i++) {
        Wire wire = wire_open_as_admin(&served, (WireTransport)(i % TRANSPORT_COUNT));
        wire_send(&wire, "subscribe", "[]");
        wire_send(&wire, i % 3 ? "press" : "step", i % 3 ? "[\"hatch\"]" : "[300]");
        setsockopt(wire.socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        wire_close(&wire);
    }
    Wire wire = wire_open(&served, OVER_TCP);
    while (wire_status(&wire, "clients") != 1) sleep_ms(5);
    ck_assert_double_eq(wire_status(&wire, "subscribers"), 0);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

TEST_SUITE("methods", an_observer_reads_the_world, a_served_world_ends_as_an_offline_run_does, why_follows_the_leak,
           a_housing_shows_its_script_and_keeps_it_when_a_new_one_does_not_load, an_observer_can_change_nothing,
           a_bad_request_gets_an_error_and_changes_nothing, stock_clients_are_understood_a_byte_at_a_time,
           pipelined_replies_keep_their_order, a_client_that_has_finished_sending_is_still_answered,
           clients_may_vanish_while_their_requests_are_under_way)
