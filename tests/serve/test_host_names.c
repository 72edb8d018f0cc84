// Host names that a real resolver cannot be made to give. This program replaces getaddrinfo for itself, and runs the
// server's and the library's own code against that.
#include "client/atmos.h"
#include "server/serve/serve.h"
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"
#include "tests/support/wire.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <netdb.h>
#include <unistd.h>
#include <uv.h>

#define SILENT_ADDRESS "127.0.0.2"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int getaddrinfo(const char *name, const char *service,
                                                       const struct addrinfo *hints, struct addrinfo **found) {
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    if (hints->ai_flags & AI_NUMERICHOST) return real(name, service, hints, found);
    if (strcmp(name, "later.test") == 0) return EAI_AGAIN;
    if (strcmp(name, "two.test") != 0) return EAI_NONAME;
    const int status = real(SILENT_ADDRESS, service, hints, found);
    return status ? status : real("127.0.0.1", service, hints, &(*found)->ai_next);
}

static int status_of_serving_at(char *address) {
    char *arguments[] = {"serve", "--listen", address, "--http", "off", "--state", (char *)temp_path("state"), NULL};
    return serve_main(COUNT_OF(arguments) - 1, arguments);
}

// The systemd unit restarts the server after status 1, and not after 2.
START_TEST(a_lookup_that_may_work_later_is_not_a_bad_setting) {
    ck_assert_int_eq(status_of_serving_at("later.test:0"), 1);
    ck_assert_int_eq(status_of_serving_at("absent.test:0"), 2);
}
END_TEST

static void on_reply(void *client, const AtmosValue *result, const AtmosError *error) {
    ck_assert_msg(result, "%s", error->message);
    atmos_close(client);
}

START_TEST(the_client_goes_on_to_the_next_address_when_one_is_silent) {
    Served served = serve_world(leaky_world());
    // Once the queue of a listener is full, the kernel answers no more attempts to connect.
    const struct sockaddr_in address = {AF_INET, htons(served.port), {inet_addr(SILENT_ADDRESS)}, {0}};
    const int silent = socket(AF_INET, SOCK_STREAM, 0), filler = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(silent, (const struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(silent, 0), 0);
    ck_assert_int_eq(connect(filler, (const struct sockaddr *)&address, sizeof address), 0);

    uv_loop_t loop;
    uv_loop_init(&loop);
    const AtmosOptions options = {.address = formatted("two.test:%u", served.port), .no_reconnect = true};
    AtmosClient *client = atmos_connect(&loop, &options, NULL);
    atmos_call(client, "status", NULL, 0, on_reply, client);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    ck_assert_double_eq(served_metric(&served, "atmosd_requests_total"), 1);
    close(filler);
    close(silent);
    served_stop(&served);
}
END_TEST

TEST_SUITE("host names", a_lookup_that_may_work_later_is_not_a_bad_setting,
           the_client_goes_on_to_the_next_address_when_one_is_silent)
