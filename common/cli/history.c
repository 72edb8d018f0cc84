#include "common/cli/history.h"

#include "common/cli/terminal.h"
#include "common/cli/times.h"
#include "common/values/value_tree.h"

#include <string.h>

enum { MOST_SHOWN_BYTES = 100 }; // of one argument, such as a script

Value history_options(const Arguments *arguments, size_t first, Arena *arena) {
    Collection map = map_in(arena);
    for (size_t row = first; row < first + HISTORY_OPTION_COUNT; row++) {
        const Option *option = &arguments->usage->options[row];
        const char *given = arguments->values[row];
        time_t moment = 0;
        if (!given || strcmp(option->argument, "TIME") != 0)
            collection_put_text(&map, option->name, given);
        else if (time_of_text(given, &moment))
            collection_put_number(&map, option->name, (double)moment);
        else
            usage_error(arguments->usage, "--%s takes a time such as " TIME_EXAMPLES ", not \"%s\"", option->name,
                        given);
    }
    return map.value;
}

static const char *text_at(const json_t *deed, const char *key) {
    const char *text = json_string_value(json_object_get(deed, key));
    return text ? text : "?";
}

static void append_shortened(Text *line, const char *text) {
    const size_t length = strlen(text);
    const size_t kept = utf8_valid_length(text, length < MOST_SHOWN_BYTES ? length : MOST_SHOWN_BYTES);
    text_printf(line, " %.*s%s", (int)kept, text, kept < length ? "..." : "");
}

// A plain word is shown bare. Anything else is shown as JSON, so that no argument can pass for the rest of the line.
static void append_argument(Text *line, const json_t *argument) {
    const char *word = json_string_value(argument);
    if (word && *word && !strpbrk(word, " \"\n")) {
        append_shortened(line, word);
        return;
    }
    char *json = json_dumps(argument, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    append_shortened(line, json ? json : "?");
    free(json);
}

void append_deed(Text *line, const json_t *deed) {
    text_printf(line, "%s: %s", text_at(deed, "user"), text_at(deed, "command"));
    const json_t *arguments = json_object_get(deed, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) append_argument(line, json_array_get(arguments, i));
    if (json_object_get(deed, "message")) text_printf(line, "  (refused: %s)", text_at(deed, "message"));
}

void print_history(const json_t *deeds) {
    if (!json_array_size(deeds)) print_line(stderr, STYLE_PLAIN, "no command was found");
    Text line = {0};
    for (size_t i = 0; i < json_array_size(deeds); i++) {
        const json_t *deed = json_array_get(deeds, i);
        const time_t moment = (time_t)json_integer_value(json_object_get(deed, "time"));
        char stamp[32] = "?";
        struct tm local;
        if (localtime_r(&moment, &local)) strftime(stamp, sizeof stamp, "%F %T", &local);
        line.count = 0;
        append_deed(&line, deed);
        print_line(stdout, STYLE_PLAIN, "%-8s %s  tick %-7lld %s", text_at(deed, "id"), stamp,
                   json_integer_value(json_object_get(deed, "tick")), line.items);
    }
    list_free(&line);
}
