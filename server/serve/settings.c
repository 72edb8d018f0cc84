#include "server/serve/settings.h"

#include "common/cli/document_parse.h"
#include "common/cli/files.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/values/quantities.h"
#include "common/values/values.h"
#include "proto/state_folder.h"
#include "server/serve/origin.h"
#include "server/threads/thread_pool.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE_PREFIX "ATMOSD_"
enum { MAX_CONFIG_BYTES = 1 << 20 };

typedef enum { AS_FLAG, AS_NUMBER, AS_WHOLE, AS_NAME, AS_PATH, AS_ADDRESS, AS_ADDRESS_OR_OFF, AS_URL } SettingKind;

typedef struct {
    const char *name, *argument;
    SettingKind kind;
    size_t offset;
    const char *fallback, *help;
    double least, most;
} Setting;

#define AT(member) offsetof(Settings, member)

static const Setting table[] = {
    {"world", "FILE", AS_PATH, AT(world), NULL, "the same as WORLD", 0, 0},
    {"listen", "HOST:PORT", AS_ADDRESS, AT(listen), "127.0.0.1:7450", "msgpack-rpc; port 0 picks a free one", 0, 0},
    {"http", "HOST:PORT|off", AS_ADDRESS_OR_OFF, AT(http), "127.0.0.1:7451", "the viewer, /ws, /metrics, /healthz", 0,
     0},
    {"state", "DIR", AS_PATH, AT(state), NULL, "where the world is kept ($XDG_STATE_HOME/atmosd/NAME)", 0, 0},
    {"rate", "HZ", AS_NUMBER, AT(rate_hz), "2", "ticks a second; each simulates 0.5 s", MIN_RATE_HZ, MAX_RATE_HZ},
    {"name", "NAME", AS_NAME, AT(name), NULL, "replace the world's own name", 0, 0},
    {"paused", NULL, AS_FLAG, AT(paused), NULL, "start paused", 0, 0},
    {"fresh", NULL, AS_FLAG, AT(fresh), NULL, "move the stored world aside and start from the file", 0, 0},
    {"resume", NULL, AS_FLAG, AT(resume), NULL, "go on with the stored world, and ignore the file", 0, 0},
    {"config", "FILE", AS_PATH, AT(config), NULL, "read settings from a YAML file", 0, 0},
    {"observer-token-file", "FILE", AS_PATH, AT(observer_token_file), NULL, "observers need this file's token", 0, 0},
    {"public", NULL, AS_FLAG, AT(public), NULL, "let anyone observe, beyond loopback too", 0, 0},
    {"public-url", "URL", AS_URL, AT(public_url), NULL, "the address of a proxy in front of --http", 0, 0},
    {"max-clients", "N", AS_WHOLE, AT(max_clients), "16384", "TCP and WebSocket clients at once", 1, 1e6},
    {"max-request-rate", "N", AS_WHOLE, AT(max_request_rate), "100000", "requests a second from one non-admin", 1, 1e9},
    {"max-command-rate", "N", AS_WHOLE, AT(max_command_rate), "20", "commands a second from one player or builder", 1,
     1e9},
    {"max-input", "MIB", AS_WHOLE, AT(max_input_mib), "64", "memory for all clients' unhandled requests", 1, 1e6},
    {"max-output", "MIB", AS_WHOLE, AT(max_output_mib), "256", "memory for all clients' unsent messages", 1, 1e6},
    {"client-timeout", "SECONDS", AS_NUMBER, AT(client_timeout_s), "10", "to authenticate, or finish a message", 0.1,
     3600},
    {"history", "MIB", AS_WHOLE, AT(history_mib), "128", "disk for the past that rewind, history and replay read", 1,
     1e6},
    {"threads", "N", AS_WHOLE, AT(threads), NULL, THREADS_HELP, 1, MAX_THREADS},
    {"json", NULL, AS_FLAG, AT(json), NULL, "print the addresses as one line of JSON", 0, 0},
};
enum { SETTING_COUNT = COUNT_OF(table) };

// Where a value came from. Each outranks those before it.
typedef enum { FROM_NOWHERE, FROM_FILE, FROM_VARIABLE, FROM_FLAG } Source;

typedef struct {
    Settings *settings;
    Source sources[SETTING_COUNT];
} Reading;

static bool is_off(const Value *value) {
    bool is_on = true;
    return read_boolean(value, "", &is_on, &(Error){0}) && !is_on;
}

static bool read_setting_text(const Setting *setting, const Value *value, const char *what, const char **text,
                              Error *error) {
    if (setting->kind == AS_NAME) return read_name(value, what, text, error);
    if (setting->kind == AS_ADDRESS_OR_OFF && is_off(value)) return true;
    if (!read_text(value, what, PATH_MAX, text, error)) return false;
    if (setting->kind == AS_PATH) return **text || wrong_value(error, value, what, "a path");
    if (setting->kind == AS_URL)
        return origin_of_url(*text, &(WebOrigin){0}) ||
               wrong_value(error, value, what, "an address such as https://atmos.example.org/");
    char host[ADDRESS_BYTES];
    return address_split(*text, host, &(uint16_t){0}, NULL) ||
           wrong_value(error, value, what, "HOST:PORT, as in 127.0.0.1:7450");
}

static const char *keep_text(Settings *settings, const Setting *setting, Source source, const char *text) {
    // A path in the file is relative to the file.
    const char *slash = source == FROM_FILE ? strrchr(settings->config, '/') : NULL;
    Text whole = {0};
    if (setting->kind == AS_PATH && slash && text[0] != '/')
        text_append(&whole, settings->config, (size_t)(slash + 1 - settings->config));
    text_append(&whole, text, strlen(text));
    const char *kept = arena_copy_string(&settings->arena, whole.items, whole.count);
    list_free(&whole);
    return kept;
}

// `what` is the setting as its source spells it.
static bool apply(Reading *reading, const Setting *setting, Source source, const Value *value, const char *what,
                  Error *error) {
    if (setting->offset == AT(fresh) && source != FROM_FLAG)
        return failure_at(error, value, ERROR_BAD_REQUEST,
                          "%s would start the world over at every restart; give --fresh on the command line", what);
    if (setting->offset == AT(config) && source == FROM_FILE)
        return failure_at(error, value, ERROR_BAD_REQUEST, "one settings file cannot name another");

    // A value that is outranked is still checked.
    Settings outranked;
    Source *best = &reading->sources[setting - table];
    void *place = (char *)(source < *best ? &outranked : reading->settings) + setting->offset;
    if (source > *best) *best = source;
    switch (setting->kind) {
    case AS_FLAG: return read_boolean(value, what, place, error);
    case AS_NUMBER: return read_quantity(value, what, UNIT_NONE, setting->least, setting->most, place, error);
    case AS_WHOLE: return read_whole(value, what, (int64_t)setting->least, (int64_t)setting->most, place, error);
    default: {
        const char *text = NULL;
        if (!read_setting_text(setting, value, what, &text, error)) return false;
        *(const char **)place = text ? keep_text(reading->settings, setting, source, text) : NULL;
        return true;
    }
    }
}

static bool apply_text(Reading *reading, const Setting *setting, Source source, const char *text, const char *what,
                       Error *error) {
    const Value value = value_of_text(text);
    return apply(reading, setting, source, &value, what, error);
}

// Takes any letter case, and _ for -.
static const Setting *setting_find(const char *word, size_t length, Error *error) {
    char name[80] = {0};
    for (size_t i = 0; i < length && i < sizeof name - 1; i++)
        name[i] = (char)(word[i] == '_' ? '-' : tolower((uint8_t)word[i]));
    Nearest nearest = {.typed = name};
    for (const Setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        if (strcmp(setting->name, name) == 0) return setting;
        nearest_offer(&nearest, setting->name);
    }
    error_set(error, ERROR_BAD_REQUEST, NULL, "unknown setting \"%s\"%s", name, nearest_hint(&nearest));
    return NULL;
}

static void print_more_help(void) {
    puts("Each option but --fresh is also a variable, such as " VARIABLE_PREFIX "MAX_CLIENTS, and a key of the\n"
         "--config file. An option outranks a variable, and a variable the file.");
}

static void read_flags(Reading *reading, int argc, char **argv) {
    Option options[SETTING_COUNT];
    char helps[SETTING_COUNT][96];
    Error error;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        options[i] = (Option){table[i].name, table[i].argument, table[i].help, 0};
        if (!table[i].fallback) continue;
        snprintf(helps[i], sizeof helps[i], "%s (%s)", table[i].help, table[i].fallback);
        options[i].help = helps[i];
        apply_text(reading, &table[i], FROM_NOWHERE, table[i].fallback, table[i].name, &error);
    }
    const Usage usage = {.command = "atmosd serve",
                         .operands = "[WORLD]",
                         .about = "Host a world; with none, the built-in demo station.",
                         .options = options,
                         .option_count = SETTING_COUNT,
                         .more_help = print_more_help};
    Arguments arguments = arguments_parse(&usage, argc, argv);
    const bool too_many = arguments.operands.count + (arguments.values[0] != NULL) > 1;
    if (arguments.operands.count) arguments.values[0] = arguments.operands.items[0];
    arguments_free(&arguments);
    if (too_many) usage_error(&usage, "one server hosts one world");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!arguments.values[i]) continue;
        char flag[48];
        snprintf(flag, sizeof flag, "--%s", table[i].name);
        if (!apply_text(reading, &table[i], FROM_FLAG, table[i].argument ? arguments.values[i] : "true", flag, &error))
            usage_error(&usage, "%s", error.message);
    }
    if (reading->settings->fresh && reading->settings->resume)
        usage_error(&usage, "give --fresh or --resume, not both");
}

static bool read_variables(Reading *reading, Error *error) {
    const size_t prefix = strlen(VARIABLE_PREFIX);
    for (char **variable = environ; *variable; variable++) {
        const char *equals = strchr(*variable, '=');
        if (strncmp(*variable, VARIABLE_PREFIX, prefix) != 0 || !equals || !equals[1]) continue;
        char name[80];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *variable), *variable);
        const Setting *setting = setting_find(name + prefix, strlen(name + prefix), error);
        // Only a warning: container platforms make up such variables for any service called atmosd.
        if (!setting) print_line(stderr, STYLE_YELLOW, "atmosd: warning: %s is ignored: %s", name, error->message);
        if (setting && !apply_text(reading, setting, FROM_VARIABLE, equals + 1, name, error)) return false;
    }
    return true;
}

static bool read_document(Reading *reading, Document *document, Error *error) {
    Value root;
    if (!document_read(document, &(Cursor){0}, &reading->settings->arena, &root, error)) return false;
    if (root.kind == VALUE_NIL) return true;
    if (root.kind != VALUE_MAP) return wrong_value(error, &root, "the file", "lines of \"setting: value\"");
    bool seen[SETTING_COUNT] = {0};
    for (const Value *key = root.items; key < root.items + 2 * (size_t)root.count; key += 2) {
        if (key->kind != VALUE_STRING) return wrong_value(error, key, "a setting", "a word");
        const Setting *setting = setting_find(key->string, key->count, error);
        if (!setting) return error_locate(error, key);
        if (seen[setting - table])
            return failure_at(error, key, ERROR_BAD_REQUEST, "\"%s\" is given twice", setting->name);
        seen[setting - table] = true;
        if (!apply(reading, setting, FROM_FILE, key + 1, setting->name, error)) return false;
    }
    return true;
}

static bool read_config(Reading *reading, Error *error) {
    Text text = {0};
    Document document;
    bool good = read_file(reading->settings->config, MAX_CONFIG_BYTES, &text, error) &&
                document_parse(text.items, text.count, &document, error);
    if (good) {
        good = read_document(reading, &document, error);
        document_free(&document);
    }
    list_free(&text);
    return good;
}

bool settings_read(int argc, char **argv, Settings *settings) {
    *settings = (Settings){0};
    Reading reading = {.settings = settings};
    Error error = {0};
    read_flags(&reading, argc, argv);
    const bool variables_are_good = read_variables(&reading, &error);
    if (variables_are_good && (!settings->config || read_config(&reading, &error))) return true;
    print_error(variables_are_good ? settings->config : NULL, &error);
    return false;
}
