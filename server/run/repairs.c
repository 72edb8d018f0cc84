#include "server/run/repairs.h"

#include "common/commands/commands.h"
#include "common/values/values.h"

Repairs repairs_from_options(const Arguments *arguments, size_t set_option) {
    for (uint32_t i = 0; i < arguments->given.count; i++) {
        const GivenOption *given = &arguments->given.items[i];
        if (given->option == set_option && !strchr(given->value, '='))
            usage_error(arguments->usage, "--set needs PATH=VALUE, as in valve.On=0, and not \"%s\"", given->value);
    }
    return (Repairs){arguments, set_option};
}

static bool apply(World *world, const char *name, const Value *words, uint32_t count, Error *error) {
    const Value list = {.kind = VALUE_LIST, .count = count, .items = words};
    Error cause;
    return command_apply(world, command_find(name, NULL), &list, &cause) ||
           failure(error, cause.code, "--%s: %s", name, cause.message);
}

static bool apply_set(World *world, const char *text, Error *error) {
    size_t length = strcspn(text, "=");
    const char *value = text + length + 1;
    while (length && text[length - 1] == ' ') length--;
    char *path = copy_string(text);
    path[length] = '\0';
    const Value words[] = {value_of_text(path), value_of_text(value + strspn(value, " "))};
    const bool is_applied = apply(world, "set", words, COUNT_OF(words), error);
    free(path);
    return is_applied;
}

bool repairs_apply(Repairs repairs, World *world, Error *error) {
    for (uint32_t i = 0; i < repairs.arguments->given.count; i++) {
        const GivenOption *given = &repairs.arguments->given.items[i];
        const Value target = value_of_text(given->value);
        if (given->option == repairs.set_option && !apply_set(world, given->value, error)) return false;
        if (given->option == repairs.set_option + 1 && !apply(world, "remove", &target, 1, error)) return false;
    }
    return true;
}
