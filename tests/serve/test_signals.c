// However the server was started, and whichever signal stops it, it writes a checkpoint first.
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

// `script` is given the server's command line as "$@".
static Served serve_through_shell(const char *script) {
    static unsigned started;
    started++;
    Served served = {.state_folder = temp_path(formatted("state-%u", started))};
    served.process = process_start(ARGUMENTS("sh", "-c", script, "sh", (ATMOSD), "serve", leaky_world(), "--state",
                                             served.state_folder, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"),
                                   NULL);
    while (!state_folder_address(served.state_folder, served.address, NULL)) {
        ck_assert(process_is_running(&served.process));
        sleep_ms(10);
    }
    return served;
}

START_TEST(a_hangup_is_a_clean_stop) {
    signal(SIGHUP, SIG_DFL); // in case the tests run under nohup
    const char *world = leaky_world();
    const int signals[] = {SIGHUP, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Served served = serve_world(world, "--rate", "1000");
        Wire wire = wire_open(&served, OVER_TCP);
        while (wire_status(&wire, "tick") < 5) sleep_ms(5);
        const Outcome outcome = process_stop(&served.process, signals[i]);
        assert_status(outcome, 0);
        assert_contains(wire_closing(&wire), "the server is stopping");
        static const char said[] = ": stopping at tick ";
        assert_contains(outcome.err, said);
        const double last_tick = strtod(strstr(outcome.err, said) + strlen(said), NULL);

        served = serve_in_folder(served.state_folder, ARGUMENTS(world, "--paused"));
        ck_assert_double_eq(served_metric(&served, "atmosd_tick"), last_tick);
        served_stop(&served);
    }
}
END_TEST

START_TEST(it_outlives_a_hangup_under_nohup_and_the_user_signals) {
    Served served = serve_through_shell("exec nohup \"$@\"");
    process_signal(&served.process, SIGHUP);
    process_signal(&served.process, SIGUSR1);
    process_signal(&served.process, SIGUSR2);
    assert_status(served_ctl(&served, "status"), 0);
    assert_contains(served_stop(&served).err, "SIGTERM: stopping");
}
END_TEST

START_TEST(closed_standard_streams_do_no_harm) {
    for (const char *const *closed = ARGUMENTS("<&-", ">&-", "2>&-", "<&- >&- 2>&-"); *closed; closed++) {
        const char *script = formatted("exec \"$@\" %s", *closed);
        Served served = serve_through_shell(script);
        const Outcome got =
            run_program("sh", "-c", script, "sh", (ATMOSCTL), "--state", served.state_folder, "get", "hab.Pressure");
        const bool can_print = strcmp(*closed, "<&-") == 0 || strcmp(*closed, "2>&-") == 0;
        assert_status(got, can_print ? 0 : 1);
        served_stop(&served);
    }
}
END_TEST

TEST_SUITE("signals", a_hangup_is_a_clean_stop, it_outlives_a_hangup_under_nohup_and_the_user_signals,
           closed_standard_streams_do_no_harm)
