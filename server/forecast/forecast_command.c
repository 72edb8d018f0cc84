// atmosd forecast: says what will go wrong in a base that is left alone.
#include "server/forecast/forecast_command.h"

#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "common/cli/times.h"
#include "server/forecast/telling.h"
#include "server/run/repairs.h"
#include "server/threads/thread_pool.h"

#include <math.h>

#define MOST_SECONDS (365 * 86400.0)

enum { MOST_PEOPLE = 1000 };
enum { FOR, PEOPLE, SET, REMOVE, ALL, THREADS, JSON };

static const Option options[] = {
    [FOR] = {"for", "TIME", "how much game time to cover, as in 90s, 30min or 2h; by default 1h", 0},
    [PEOPLE] = {"people", "N", "put N people in the largest breathable room", 0},
    [SET] = SET_OPTION,
    [REMOVE] = REMOVE_OPTION,
    [ALL] = {"all", NULL, "leave nothing out to fit the screen", 0},
    [THREADS] = THREADS_OPTION,
    [JSON] = {"json", NULL, "print one JSON object", 0},
};

static void print_examples(void) {
    puts("Examples:\n"
         "  atmosd forecast MyBase.save\n"
         "  atmosd forecast MyBase.save --for 8h --people 2\n"
         "  atmosd forecast MyBase.save --set dump-valve.On=0\n\n"
         "Exit status: 0 whatever it foresees, 2 for bad usage or a bad file.");
}

static const Usage usage = {
    .command = "atmosd forecast",
    .operands = "SAVE-OR-WORLD",
    .about = "Run a base untouched, and say what will go wrong, when, why and where.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_examples,
};

static uint64_t ticks_to_cover(const char *text) {
    double seconds = 3600;
    if (text && !(seconds_of_text(text, &seconds) && seconds >= TICK_SECONDS && seconds <= MOST_SECONDS))
        usage_error(&usage, "--for needs a time with its unit, from 0.5s to 365d, such as 30min or 2h; not \"%s\"",
                    text);
    return (uint64_t)round(seconds / TICK_SECONDS);
}

static bool prepare(Forecast *forecast, const char *path, Repairs repairs, uint32_t people, Error *error) {
    WorldFile *file = forecast->file;
    if (!world_file_load(&(WorldSource){.path = path}, file, error)) return false;
    schedule_apply(&file->schedule, file->world, NULL, NULL);
    return repairs_apply(repairs, file->world, error) && forecast_add_people(forecast, people, error);
}

int forecast_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (arguments.operands.count != 1) usage_error(&usage, "name one save or world file");
    const char *path = arguments.operands.items[0];
    const uint32_t people = (uint32_t)option_whole(&arguments, PEOPLE, 0, 0, MOST_PEOPLE);
    thread_pool_take_option(&arguments, THREADS);
    WorldFile file;
    Forecast forecast = {.file = &file, .ticks = ticks_to_cover(arguments.values[FOR])};
    Error error;
    const bool is_ready = prepare(&forecast, path, repairs_from_options(&arguments, SET), people, &error);
    if (is_ready)
        forecast_run(&forecast);
    else
        print_error(path, &error);
    if (arguments.values[JSON])
        print_json(is_ready ? json_of_forecast(&forecast, path) : json_of_bad_file(path, &error));
    else if (is_ready)
        print_forecast(&forecast, arguments.values[ALL] != NULL);
    forecast_free(&forecast);
    world_file_free(&file);
    arguments_free(&arguments);
    return is_ready ? STATUS_OK : STATUS_BAD_INPUT;
}
