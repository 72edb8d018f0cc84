// What several people see of each other: history, commands and announcements as they happen, and `once`.
#include "tests/serve/people.h"
#include "tests/support/suite.h"

static const char *once(const char *key, const char *method, const char *params) {
    return formatted("[\"%s\", \"%s\", %s]", key, method, params);
}

START_TEST(a_key_is_applied_once_across_connections_and_crashes) {
    Served served = serve_world(shared_world(), "--paused");
    const char *token = add_user(&served, "ada", "builder");
    Wire wire = sign_in(&served, OVER_TCP, token), twin = sign_in(&served, OVER_WEBSOCKET, token);
    const char *injection = once("a", "inject", ONE_MOLE), *miss = once("b", "set", "[\"late.Setting\", 1]");
    Text batch = {0};
    for (int i = 0; i < 3; i++) wire_pack(&wire, &batch, "once", injection);
    wire_send_bytes(&wire, batch.items, batch.count);
    list_free(&batch);
    wire_call(&twin, "once", injection);
    for (int i = 0; i < 3; i++) ck_assert(rpc_reply_succeeded(wire_reply(&wire), NULL));
    assert_near(moles_injected(&wire), 1, 1e-9);
    const char *refusal = wire_refusal(&wire, "once", miss);
    assert_contains(refusal, "not_found");
    wire_call(&wire, "spawn", "[{\"name\": \"late\", \"type\": \"ic_housing\", \"at\": [5, 0, 0]}]");
    wire_call(&wire, "once", once("last", "inject", ONE_MOLE));
    wire_close(&twin);

    for (int life = 0; life < 2; life++) {
        ck_assert_str_eq(wire_refusal(&wire, "once", miss), refusal);
        wire_call(&wire, "once", injection);
        wire_call(&wire, "once", once("last", "inject", ONE_MOLE));
        assert_contains(wire_refusal(&wire, "once", once("a", "remove", "[\"hatch\"]")), "conflict");
        assert_near(moles_injected(&wire), 2, 1e-9);
        wire_close(&wire);
        kill_and_restart(&served, ARGUMENTS("--paused"));
        wire = sign_in(&served, OVER_TCP, token);
    }
    Wire other = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&other, "once", injection);
    assert_near(moles_injected(&wire), 3, 1e-9);
    wire_close(&wire);
    wire_close(&other);
    served_stop(&served);
}
END_TEST

START_TEST(a_key_outlasts_the_history_that_held_it) {
    Served served = serve_world(shared_world(), "--paused", "--history", "1");
    Wire wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "once", once("a", "inject", ONE_MOLE));
    wire_call(&wire, "step", "[1]");
    for (int i = 0; i < 24; i++) {
        wire_send(&wire, "program", formatted("[\"chip\", \"#%60000d\"]", i));
        wire_reply(&wire);
        wire_call(&wire, "save", "[]");
    }
    wire_close(&wire);
    assert_contains(run_program(ATMOSD, "replay", served.state_folder, "--to", "0").err, "not kept");
    kill_and_restart(&served, ARGUMENTS("--paused"));
    wire = wire_open_as_admin(&served, OVER_TCP);
    wire_call(&wire, "once", once("a", "inject", ONE_MOLE));
    assert_near(moles_injected(&wire), 1, 1e-9);
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

// As "user command outcome;" for each.
static const char *summary_of(const msgpack_object *deeds) {
    const char *summary = "";
    for (uint32_t i = 0; i < deeds->via.array.size; i++) {
        const msgpack_object *deed = &deeds->via.array.ptr[i];
        summary = formatted("%s%s %s %s;", summary, text_at(deed, "user"), text_at(deed, "command"),
                            text_at(deed, "outcome"));
    }
    return summary;
}

START_TEST(history_says_who_did_what_live_and_stopped) {
    Served served = serve_world(shared_world(), "--paused");
    Wire ada = sign_in(&served, OVER_TCP, add_user(&served, "ada", "builder")), guest = wire_open(&served, OVER_TCP);
    wire_call(&ada, "set", "[\"hatch.Open\", 1]");
    assert_status(served_ctl(&served, "step", "3"), 0);
    assert_status(served_ctl(&served, "set", "chip.Setting", "4"), 0);
    wire_refusal(&ada, "press", "[\"hatch2\\u001b[2J\"]");
    wire_call(&ada, "spawn", "[{\"name\": \"late\", \"type\": \"ic_housing\", \"at\": [5, 0, 0]}]");
    const char *id = text_at(wire_call(&guest, "history", "[{\"limit\": 2}]")->via.array.ptr, "id");
    const char *const cases[][2] = {
        {"[]", "ada set ok;admin set ok;ada press bad_request;ada spawn ok;"},
        {"[{\"user\": \"Admin\"}]", "admin set ok;"},
        {"[{\"target\": \"hatch\"}]", "ada set ok;"},
        {"[{\"target\": \"late\", \"since\": 1}]", "ada spawn ok;"},
        {"[{\"until\": 1000}]", ""},
        {"[{\"since\": 1e12}]", ""},
        {formatted("[{\"before\": \"%s\", \"limit\": 1}]", id), "admin set ok;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(summary_of(wire_call(&guest, "history", cases[i][0])), cases[i][1]);
    assert_contains(wire_refusal(&guest, "history", "[{\"usr\": \"ada\"}]"), "did you mean");
    assert_contains(wire_refusal(&guest, "history", "[{\"before\": \"x\"}]"), "bad_request");

    const char *live = served_ctl(&served, "history", "--since", "10min").out;
    assert_contains(live, "tick 3       admin: set chip.Setting 4\n");
    assert_contains(live, "(refused: ");
    ck_assert_ptr_null(strchr(live, '\033'));
    const char *live_json = served_ctl(&served, "history", "--json", "--user", "ada").out;
    wire_send(&guest, "history", "[]"); // may still be under way as the server stops
    wire_close(&guest);
    wire_close(&ada);
    served_stop(&served);
    ck_assert_str_eq(run_program(ATMOSD, "replay", served.state_folder, "--history").out, live);
    ck_assert_str_eq(run_program(ATMOSD, "replay", served.state_folder, "--history", "--json", "--user", "ada").out,
                     live_json);
}
END_TEST

START_TEST(subscribers_hear_at_once_between_ticks) {
    Served served = serve_world(shared_world(), "--rate", "0.001");
    Wire ada = sign_in(&served, OVER_TCP, add_user(&served, "ada", "player"));
    Wire prompt = wire_open(&served, OVER_WEBSOCKET), patient = wire_open(&served, OVER_TCP);
    wire_call(&prompt, "subscribe", "[{\"commands\": true}]");
    wire_notification(&prompt, "snapshot");
    wire_call(&patient, "subscribe", "[{\"every\": 5}]");
    wire_notification(&patient, "snapshot");

    wire_refusal(&ada, "press", "[\"nothing\"]");
    wire_call(&ada, "set", "[\"hatch.Open\", 1]");
    const msgpack_object *delta = wire_notification(&prompt, "delta");
    ck_assert_double_eq(number_at(object_member(object_member(delta, "state"), "hatch"), "Open"), 1);
    ck_assert_str_eq(summary_of(object_member(wire_notification(&prompt, "commands"), "commands")), "ada set ok;");
    assert_status(served_ctl(&served, "rate", "0.002"), 0);
    ck_assert_double_eq(number_at(wire_notification(&prompt, "delta"), "rate"), 0.002);

    assert_contains(served_ctl(&served, "announce", "two\nlines").err, "one line");
    assert_status(served_ctl(&served, "announce", "<b>Restart</b> in 5 %s"), 0);
    Wire *everyone[] = {&ada, &prompt, &patient};
    for (size_t i = 0; i < COUNT_OF(everyone); i++) {
        ck_assert_str_eq(text_at(wire_notification(everyone[i], "announcement"), "text"), "<b>Restart</b> in 5 %s");
        wire_close(everyone[i]);
    }
    served_stop(&served);
}
END_TEST

START_TEST(commands_that_come_together_share_frames_and_all_are_counted) {
    enum { COMMANDS = 8000 };
    Served served = serve_world(shared_world(), "--paused");
    Wire admin = wire_open_as_admin(&served, OVER_TCP), slow = wire_open(&served, OVER_TCP),
         prompt = wire_open(&served, OVER_TCP);
    wire_call(&prompt, "subscribe", "[]");
    wire_call(&admin, "resume", "[]");
    wire_call(&admin, "rate", "[0.001]");
    wire_call(&slow, "subscribe", "[{\"commands\": true, \"every\": 1000}]");
    wire_notification(&slow, "snapshot");
    Text batch = {0};
    for (int i = 1; i <= COMMANDS; i++) wire_pack(&admin, &batch, "set", formatted("[\"chip.Setting\", %d]", i));
    wire_send_bytes(&admin, batch.items, batch.count);
    list_free(&batch);
    for (int i = 0; i < COMMANDS; i++) wire_reply(&admin);
    ck_assert_double_lt(served_metric(&served, "atmosd_deltas_total"), COMMANDS / 10.0);
    wire_call(&admin, "pause", "[]");
    wire_notification(&slow, "delta");
    const msgpack_object *heard = wire_notification(&slow, "commands");
    const msgpack_object_array latest = object_member(heard, "commands")->via.array;
    ck_assert_double_gt(number_at(heard, "missed"), 0);
    ck_assert_double_eq(number_at(heard, "missed") + latest.size, COMMANDS);
    ck_assert_double_eq(number_of(&object_member(latest.ptr, "arguments")->via.array.ptr[1]),
                        COMMANDS - latest.size + 1);
    wire_close(&admin);
    wire_close(&slow);
    wire_close(&prompt);
    served_stop(&served);
}
END_TEST

START_TEST(users_keys_and_followers_outlive_a_rewind) {
    Served served = serve_world(shared_world(), "--paused");
    assert_status(served_ctl(&served, "step", "2"), 0);
    const char *token = add_user(&served, "ada", "builder"), *injection = once("a", "inject", ONE_MOLE);
    Wire ada = sign_in(&served, OVER_TCP, token), follower = wire_open(&served, OVER_TCP);
    wire_call(&ada, "once", injection);
    wire_call(&follower, "subscribe", "[{\"commands\": true}]");
    assert_status(served_ctl(&served, "rewind", "1"), 0);
    wire_call(&ada, "once", injection);
    wire_call(&ada, "set", "[\"hatch.Open\", 1]");
    const char *heard = "";
    while (!strstr(heard, "ada set ok;")) {
        const RpcMessage *message = wire_next(&follower);
        if (object_is_text(&message->method, "commands"))
            heard = summary_of(object_member(message->params.via.array.ptr, "commands"));
    }
    wire_close(&follower);
    wire_close(&ada);

    kill_and_restart(&served, ARGUMENTS("--paused"));
    ada = sign_in(&served, OVER_TCP, token);
    wire_call(&ada, "once", injection);
    ck_assert_double_eq(moles_injected(&ada), 0);
    ck_assert_str_eq(summary_of(wire_call(&ada, "history", "[]")), "ada inject ok;admin rewind ok;ada set ok;");
    wire_close(&ada);
    served_stop(&served);
}
END_TEST

static bool is_paused(Served *served) { return strstr(served_ctl(served, "status", "--json").out, "\"paused\":true"); }

START_TEST(only_an_admins_pause_outlives_the_server) {
    Served served = serve_world(shared_world(), "--paused");
    kill_and_restart(&served, ARGUMENTS(shared_world()));
    ck_assert(!is_paused(&served));
    assert_status(served_ctl(&served, "pause"), 0);
    for (int i = 0; i < 2; i++) {
        kill_and_restart(&served, ARGUMENTS(shared_world()));
        ck_assert(is_paused(&served));
    }
    assert_status(served_ctl(&served, "resume"), 0);
    kill_and_restart(&served, ARGUMENTS(shared_world()));
    ck_assert(!is_paused(&served));
    assert_status(served_ctl(&served, "pause"), 0);
    kill_and_restart(&served, ARGUMENTS(shared_world(), "--fresh"));
    kill_and_restart(&served, ARGUMENTS(shared_world()));
    ck_assert(!is_paused(&served));
    served_stop(&served);
}
END_TEST

TEST_SUITE("together", users_keys_and_followers_outlive_a_rewind, a_key_is_applied_once_across_connections_and_crashes,
           a_key_outlasts_the_history_that_held_it, history_says_who_did_what_live_and_stopped,
           subscribers_hear_at_once_between_ticks, commands_that_come_together_share_frames_and_all_are_counted,
           only_an_admins_pause_outlives_the_server)
