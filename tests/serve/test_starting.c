#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

static const char *failed_start(int status, const char *const *arguments) {
    Process process = serve_start(temp_path("unused"), arguments);
    const Outcome outcome = process_wait(&process);
    assert_status(outcome, status);
    return outcome.err;
}

#define assert_start_fails(status, why, ...) assert_contains(failed_start(status, ARGUMENTS(__VA_ARGS__)), why)

START_TEST(a_flag_outranks_a_variable_and_a_variable_the_file) {
    leaky_world();
    write_temp_file("etc/token", "sesame");
    const char *config =
        write_temp_file("etc/atmosd.yaml", "\xEF\xBB\xBFworld: ../leaky.yaml\r\nRate: 3\r\nname: from-file\r\n"
                                           "max_clients: 5\r\n\r\npaused: yes\r\nobserver-token-file: token\r\n");
    setenv("ATMOSD_CONFIG", config, 1);
    setenv("ATMOSD_RATE", "4", 1);
    setenv("ATMOSD_NAME", "from-variable", 1);
    setenv("ATMOSD_MAX_CLIENT", "9", 1);
    Served served = serve_world("--name", "from-flag");
    Wire wire = wire_open(&served, OVER_TCP);
    wire_call(&wire, "auth", "[\"sesame\"]");
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "name"), "from-flag");
    ck_assert_double_eq(wire_status(&wire, "rate"), 4);
    ck_assert_double_eq(wire_status(&wire, "paused"), 1);
    ck_assert_double_eq(served_metric(&served, "atmosd_clients_limit"), 5);
    wire_call(&wire, "get", "[\"backup.Supply\"]");
    wire_close(&wire);
    assert_contains(served_stop(&served).err,
                    "ATMOSD_MAX_CLIENT is ignored: unknown setting \"max-client\"; did you mean");
}
END_TEST

START_TEST(a_bad_setting_is_named_and_nothing_is_made) {
    assert_start_fails(2, "--rate", "--rate", "fast");
    assert_start_fails(2, "--listen must be HOST:PORT", "--listen", "7450");
    assert_start_fails(2, "--name", "--name", "../up");
    assert_start_fails(2, "--public-url", "--public", "--public-url", "atmos.example");
    assert_start_fails(2, "not both", "--fresh", "--resume");
    assert_start_fails(2, "one world", "a.yaml", "b.yaml");
    assert_start_fails(2, "bad.yaml:1:1", write_temp_file("bad.yaml", "room: []\n"));
    assert_start_fails(2, "a.yaml:2:1", "--config", write_temp_file("a.yaml", "rate: 2\nlissen: x\n"));
    assert_start_fails(2, "twice", "--config", write_temp_file("b.yaml", "max-clients: 2\nmax_clients: 3\n"));
    assert_start_fails(2, "on the command line", "--config", write_temp_file("c.yaml", "fresh: true\n"));
    assert_start_fails(2, "No such file", "--config", temp_path("absent.yaml"));
    assert_start_fails(2, "is empty", "--observer-token-file", write_temp_file("blank", "\n"));
    assert_start_fails(2, "one line", "--observer-token-file", write_temp_file("two", "one\ntwo\n"));
    // A key with no value must not quietly leave the server open.
    assert_start_fails(2, "observer-token-file", "--config", write_temp_file("d.yaml", "observer-token-file:\n"));
    setenv("ATMOSD_FRESH", "1", 1);
    assert_start_fails(2, "ATMOSD_FRESH would start the world over", "--paused");
    ck_assert(!file_exists(temp_path("unused")));
}
END_TEST

START_TEST(reaching_beyond_loopback_must_be_meant) {
    assert_start_fails(2, "--listen reaches beyond loopback", "--listen", "0.0.0.0:0");
    assert_start_fails(2, "--http reaches beyond loopback", "--http", "0.0.0.0:0");
    assert_start_fails(2, "--observer-token-file FILE, or --public", "--public-url", "https://atmos.example");
}
END_TEST

START_TEST(a_second_server_is_refused_and_leaves_the_first_alone) {
    const char *world = leaky_world();
    Served served = serve_world(world);
    assert_start_fails(1, "Address already in use", "--listen", served.address);
    assert_start_fails(1, "choose another address with --http", "--http",
                       formatted("127.0.0.1:%u", served_http_port(&served)));
    assert_start_fails(1, "already running", world, "--fresh", "--state", served.state_folder);
    assert_start_fails(1, "Not a directory", "--state", world);
    char address[ADDRESS_BYTES];
    ck_assert(state_folder_address(served.state_folder, address, NULL));

    // What a crash leaves behind is not taken for a running server.
    process_stop(&served.process, SIGKILL);
    ck_assert(file_exists(formatted("%s/" STATE_ADDRESS_FILE, served.state_folder)));
    ck_assert(!state_folder_address(served.state_folder, address, NULL));
    assert_start_fails(2, "every observer would be an admin", world, "--state", served.state_folder,
                       "--observer-token-file", formatted("%s/" STATE_TOKEN_FILE, served.state_folder));
    assert_start_fails(2, "--resume", busy_world(), "--state", served.state_folder);
    served = serve_in_folder(served.state_folder, ARGUMENTS(temp_path("deleted.yaml"), "--resume"));
    served_stop(&served);
}
END_TEST

static Served start_demo(const char *folder) {
    Served served = {.state_folder = temp_path(formatted("state/atmosd/%s", folder))};
    served.process = process_start(
        ARGUMENTS((ATMOSD), "serve", "--listen", "localhost:0", "--http", "off", "--paused", "--json"), NULL);
    process_wait_for_text(&served.process, "}\n");
    json_t *printed = parse_json(read_whole_file(served.process.out_path, NULL));
    ck_assert_str_eq(json_string_value(json_object_get(printed, "state")), served.state_folder);
    ck_assert(json_is_null(json_object_get(printed, "http")));
    ck_assert(address_split(json_string_value(json_object_get(printed, "listen")), served.address, &served.port, NULL));
    ck_assert(state_folder_token(served.state_folder, served.admin_token, NULL));
    json_decref(printed);
    return served;
}

START_TEST(the_demo_can_be_found_and_starts_afresh) {
    for (int run = 0; run < 2; run++) {
        Served demo = start_demo("demo"), beside = start_demo("demo-2");
        Wire wire = wire_open_as_admin(&demo, OVER_TCP);
        ck_assert_double_eq(wire_status(&wire, "tick"), 0);
        wire_call(&wire, "step", "[5]");
        wire_close(&wire);
        served_stop(&demo);
        served_stop(&beside);
    }
}
END_TEST

TEST_SUITE("starting", a_flag_outranks_a_variable_and_a_variable_the_file, a_bad_setting_is_named_and_nothing_is_made,
           reaching_beyond_loopback_must_be_meant, a_second_server_is_refused_and_leaves_the_first_alone,
           the_demo_can_be_found_and_starts_afresh)
