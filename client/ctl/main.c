#include "client/ctl/actions.h"
#include "client/ctl/people.h"
#include "client/ctl/press.h"
#include "client/ctl/watch.h"
#include "common/cli/history.h"
#include "common/cli/why_options.h"
#include "proto/rpc_methods.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

enum { OPTION_STATE, OPTION_SERVER, OPTION_TOKEN_FILE, OPTION_JSON, OPTION_ADMIN, OPTION_OF, OPTION_HISTORY };

static const Option options[] = {
    [OPTION_STATE] = {"state", "DIR", "the server that runs in this state folder, as admin", 0},
    [OPTION_SERVER] = {"server", "HOST:PORT", "the server at this address, as an observer", 0},
    [OPTION_TOKEN_FILE] = {"token-file", "FILE", "with --server: send the token in this file", 0},
    [OPTION_JSON] = {"json", NULL, "print JSON", 0},
    [OPTION_ADMIN] = {"admin", NULL, "with web: put the admin token in the address", 0},
    [OPTION_OF] = OF_OPTION,
    [OPTION_HISTORY] = HISTORY_OPTIONS,
};

// One thing that can be typed: atmosctl's own, a method or a command.
typedef struct {
    const char *name, *help;
    uint32_t least_words, most_words;
    Parameter parameters[3];
    ExitStatus (*run)(Session *session, Words words); // NULL for a plain call
} Action;

static const Action own_actions[] = {
    {"watch", "follow the world: a live table, or JSON lines when piped", 0, UINT32_MAX, {{"target", 0}}, run_watch},
    {"web", "print the viewer's address", 0, 0, {{0}}, run_web},
    {"invite",
     "add a user, and print a link to the viewer that signs in",
     2,
     2,
     {{"name", 0}, {"role", 0}},
     run_invite},
    {"clone",
     "call CloneGlobalAtmosphere on a replica, which refuses",
     3,
     3,
     {{"x", 0}, {"y", 0}, {"z", 0}},
     run_clone},
};

enum { ACTION_COUNT = COUNT_OF(own_actions) + METHOD_COUNT + COMMAND_COUNT };

static Action action_at(size_t row) {
    if (row < COUNT_OF(own_actions)) return own_actions[row];
    row -= COUNT_OF(own_actions);
    if (row < METHOD_COUNT) {
        const MethodInfo *method = &method_table[row];
        Action action = {method->name, method->help, method->least_params, method_most_params(method), {{0}}, NULL};
        memcpy(action.parameters, method->parameters, sizeof method->parameters);
        if (row == METHOD_SUBSCRIBE) action.run = run_subscribe;
        if (row == METHOD_CHECK_SCRIPT) action.run = run_check_script;
        if (row == METHOD_HISTORY) return (Action){method->name, method->help, 0, 0, {{0}}, run_history};
        return action;
    }
    const Command *command = &command_table[row - METHOD_COUNT];
    const uint32_t least_words = command->parameter_count - command->optional_count;
    Action action = {command->name, command->help, least_words, command->parameter_count, {{0}}, NULL};
    memcpy(action.parameters, command->parameters, sizeof command->parameters);
    if (strcmp(command->name, "press") == 0) action.run = run_press;
    return action;
}

static void append_synopsis(const Action *action, Text *text) {
    text_printf(text, "%s", action->name);
    const uint32_t name_end = text->count;
    for (uint32_t i = 0; i < COUNT_OF(action->parameters) && action->parameters[i].name; i++) {
        const Parameter parameter = action->parameters[i];
        text_printf(text, i < action->least_words ? " %s%s" : " [%s%s]",
                    parameter.kind == PARAMETER_SOURCE ? "file" : parameter.name,
                    action->most_words == UINT32_MAX ? "..." : "");
    }
    for (uint32_t i = name_end; i < text->count; i++) text->items[i] = (char)toupper(text->items[i]);
}

static void print_actions(void) {
    puts("Methods:");
    Text synopsis = {0};
    for (size_t row = 0; row < ACTION_COUNT; row++) {
        const Action action = action_at(row);
        synopsis.count = 0;
        append_synopsis(&action, &synopsis);
        print_help_row(synopsis.items, action.help);
    }
    list_free(&synopsis);
    puts("\nExamples:\n"
         "  atmosctl get hab.Pressure\n"
         "  atmosctl why hab --of heat\n"
         "  atmosctl invite ada player\n"
         "  atmosctl history --target hatch --since 10min\n"
         "  atmosctl inject hab '{moles: {oxygen: 50}, temperature: 20 C}'\n"
         "  atmosctl spawn '{type: wall, at: [0, 0, 0], face: -x}'");
}

static const Usage usage = {
    .command = "atmosctl",
    .operands = "METHOD [ARGUMENT]...",
    .about = "Ask or command a running atmosd. With neither --state nor --server, it finds the one\n"
             "that runs under the default state folder.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_actions,
};

static Action find_action(const char *name, Words words) {
    Nearest nearest = {.typed = name};
    for (size_t row = 0; row < ACTION_COUNT; row++) {
        const Action action = action_at(row);
        nearest_offer(&nearest, action.name);
        if (strcmp(action.name, name) != 0) continue;
        if (words.count >= action.least_words && words.count <= action.most_words) return action;
        Text synopsis = {0};
        append_synopsis(&action, &synopsis);
        usage_error(&usage, "%s; the form is \"%s\"",
                    words.count < action.least_words ? "an argument is missing"
                                                     : "too many arguments (put quotes around one that has spaces)",
                    synopsis.items);
    }
    usage_error(&usage, "unknown method \"%s\"%s", name, nearest_hint(&nearest));
}

int main(int argc, char **argv) {
    reserve_standard_streams();
    signal(SIGPIPE, SIG_IGN);
    Arguments arguments = arguments_parse(&usage, argc, argv);
    Session session = {.state_folder = arguments.values[OPTION_STATE],
                       .address = arguments.values[OPTION_SERVER],
                       .token_file = arguments.values[OPTION_TOKEN_FILE],
                       .json = arguments.values[OPTION_JSON] != NULL,
                       .admin = arguments.values[OPTION_ADMIN] != NULL};
    if (!arguments.operands.count) usage_error(&usage, "name a method, such as \"status\" or \"watch\"");
    if (session.state_folder && session.address) usage_error(&usage, "give --state or --server, not both");
    if (session.token_file && !session.address) usage_error(&usage, "--token-file goes with --server");
    Words words = {arguments.operands.items + 1, arguments.operands.count - 1};
    const Action action = find_action(arguments.operands.items[0], words);
    if (session.admin && action.run != run_web) usage_error(&usage, "--admin goes with web");
    char *question[] = {words.count ? words.items[0] : (char *)"world", (char *)arguments.values[OPTION_OF]};
    if (arguments.values[OPTION_OF]) {
        if (strcmp(action.name, "why") != 0 || words.count > 1) usage_error(&usage, "--of goes with why [TARGET]");
        words = (Words){question, COUNT_OF(question)};
    }
    Arena arena = {0};
    session.history_options = history_options(&arguments, OPTION_HISTORY, &arena);
    if (session.history_options.count && action.run != run_history)
        usage_error(&usage, "--%s goes with history", session.history_options.items[0].string);

    const ExitStatus status =
        action.run ? action.run(&session, words) : run_call(&session, action.name, action.parameters, words);
    arena_free(&arena);
    list_free(&session.link);
    list_free(&session.found_folder);
    arguments_free(&arguments);
    return finish_output((int)status);
}
