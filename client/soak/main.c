// atmos-soak: its command line.
#include "client/soak/report.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"

enum { OBSERVERS, PLAYERS, SECONDS, RATE, SEED, CHAOS, LISTEN, SERVER, TOKEN_FILE, JSON };
enum { MOST_OBSERVERS = 20000, MOST_SECONDS = 7 * 24 * 3600, MOST_HZ = 1000, DRAWN_SEEDS = 1000000 };

static const Option options[] = {
    [OBSERVERS] = {"observers", "N", "how many clients keep a replica (100)", 0},
    [PLAYERS] = {"players", "N", "how many named users act at once, of each role in turn (4)", 0},
    [SECONDS] = {"seconds", "S", "how long to run (30)", 0},
    [RATE] = {"rate", "HZ", "the server's ticks a second (20)", 0},
    [SEED] = {"seed", "K", "chooses the commands and the chaos (a new one each time)", 0},
    [CHAOS] = {"chaos", NULL, "add clients that misbehave, rewinds, and kill -9 with restart", 0},
    [LISTEN] = {"listen", "[HOST:]PORT", "--chaos, and let your own clients in over a bad link (on loopback)", 0},
    [SERVER] = {"server", "HOST:PORT", "only observe a server that is already running", 0},
    [TOKEN_FILE] = {"token-file", "FILE", "that server's observer token", 0},
    [JSON] = {"json", NULL, "print the report as one line of JSON", 0},
};

static const Usage usage = {
    .command = "atmos-soak",
    .operands = "[WORLD]",
    .about = "Soak-test a server over real sockets.\n"
             "It starts a server of its own on loopback, with WORLD or else the demo station, connects observers and\n"
             "sends seeded commands. Every replica must match the server's hash on every frame and be refused\n"
             "CloneGlobalAtmosphere, and the ledger must balance.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static Plan read_plan(const Arguments *arguments) {
    const Plan plan = {
        .world = arguments->operands.count ? arguments->operands.items[0] : NULL,
        .server = arguments->values[SERVER],
        .token_file = arguments->values[TOKEN_FILE],
        .observers = (uint32_t)option_whole(arguments, OBSERVERS, 100, 1, MOST_OBSERVERS),
        .listen = arguments->values[LISTEN],
        .players = (uint32_t)option_whole(arguments, PLAYERS, arguments->values[SERVER] ? 0 : 4, 0, MOST_PLAYERS),
        .seconds = option_number(arguments, SECONDS, 30, 0.1, MOST_SECONDS),
        .rate_hz = option_number(arguments, RATE, 20, 0.1, MOST_HZ),
        .seed = option_whole(arguments, SEED, scramble(wall_clock_us()) % DRAWN_SEEDS, 0, INT64_MAX),
        .chaos = arguments->values[CHAOS] || arguments->values[LISTEN],
    };
    if (arguments->operands.count > 1) usage_error(&usage, "it takes one world at most");
    if (plan.token_file && !plan.server) usage_error(&usage, "--token-file goes with --server");
    if (!plan.server) return plan;

    const char *change = plan.chaos ? "--chaos" : plan.world ? "a world" : arguments->values[RATE] ? "--rate" : NULL;
    if (plan.players) change = "--players";
    if (plan.listen) change = "--listen";
    if (change) usage_error(&usage, "--server only observes, so it does not go with %s", change);
    char host[ADDRESS_BYTES];
    uint16_t port;
    Error error;
    if (!address_split(plan.server, host, &port, &error)) usage_error(&usage, "%s", error.message);
    return plan;
}

int main(int argc, char **argv) {
    reserve_standard_streams();
    Arguments arguments = arguments_parse(&usage, argc, argv);
    Soak soak = {.plan = read_plan(&arguments)};
    Error error = {0};
    int status;
    if ((soak.plan.token_file && !token_file_read(soak.plan.token_file, soak.token, &error)) ||
        !soak_run(&soak, &error)) {
        print_error(NULL, &error);
        status = error.code == ERROR_IO ? STATUS_FAILED : STATUS_BAD_INPUT;
    } else {
        report(&soak, argv[0], arguments.values[JSON] != NULL);
        status = soak.failure[0] ? STATUS_FAILED : STATUS_OK;
    }
    soak_free(&soak);
    arguments_free(&arguments);
    return finish_output(status);
}
