#include "tests/support/served.h"

enum { MOST_ARGUMENTS = 64, POLL_MS = 10 };

static bool is_among(const char *option, const char *const *arguments) {
    for (; *arguments; arguments++)
        if (strcmp(*arguments, option) == 0) return true;
    return false;
}

Process serve_start(const char *state_folder, const char *const *arguments) {
    const char *const defaults[][2] = {
        {"--state", state_folder}, {"--listen", "127.0.0.1:0"}, {"--http", "127.0.0.1:0"}};
    const char *all[MOST_ARGUMENTS] = {ATMOSD, "serve"};
    size_t count = 2;
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        if (is_among(defaults[i][0], arguments)) continue;
        all[count++] = defaults[i][0];
        all[count++] = defaults[i][1];
    }
    for (; *arguments; arguments++) {
        if (count + 1 == MOST_ARGUMENTS) abort();
        all[count++] = *arguments;
    }
    return process_start(all, NULL);
}

Served serve_in_folder(const char *state_folder, const char *const *arguments) {
    static unsigned folders;
    Served served = {.state_folder = state_folder ? state_folder : temp_path(formatted("served-%u", ++folders))};
    served.process = serve_start(served.state_folder, arguments);
    while (!state_folder_address(served.state_folder, served.address, NULL)) {
        ck_assert_msg(process_is_running(&served.process), "atmosd ended with status %d:\n%.3000s",
                      served.process.status, read_whole_file(served.process.err_path, NULL));
        sleep_ms(POLL_MS);
    }
    Error error = {0};
    char host[ADDRESS_BYTES];
    ck_assert_msg(address_split(served.address, host, &served.port, &error) &&
                      state_folder_token(served.state_folder, served.admin_token, &error),
                  "%s", error.message);
    return served;
}

uint16_t served_http_port(Served *served) {
    static const char start[] = "http://127.0.0.1:";
    process_wait_for_text(&served->process, start);
    const char *printed = formatted("%s%s", read_whole_file(served->process.out_path, NULL),
                                    read_whole_file(served->process.err_path, NULL));
    return (uint16_t)strtoul(strstr(printed, start) + strlen(start), NULL, 10);
}

Outcome served_stop(Served *served) {
    const Outcome outcome = process_stop(&served->process, SIGTERM);
    assert_status(outcome, 0);
    return outcome;
}
