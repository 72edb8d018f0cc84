#include "common/commands/commands.h"

#include "common/commands/read_thing.h"
#include "common/commands/target_commands.h"
#include "common/things/holding_keys.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/world/empty_blocks.h"

#include <assert.h>
#include <float.h>
#include <string.h>
#include <strings.h>

// Without a world this checks only the form, and leaves `target` alone.
static bool read_target(const World *world, const Value *value, Target *target, Error *error) {
    if (value->kind != VALUE_STRING || value->count >= TARGET_TEXT_BYTES)
        return wrong_value(error, value, "the target", "a name, thing/ID, cell/X/Y/Z or face/X/Y/Z/+x");
    return !world || target_find(world, value->string, target, error) || error_locate(error, value);
}

static bool run_set(World *world, const Value *arguments, Error *error) {
    const char *path = NULL;
    Field field = FIELD_None;
    double value = 0;
    Target target;
    return read_path(&arguments[0], "the path", &path, &field, error) &&
           read_field_value(&arguments[1], field, &value, error) &&
           (!world ||
            (path_find(world, path, &target, &field, error) && target_set(world, target, field, value, error)));
}

static bool run_press(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    return read_target(world, &arguments[0], &target, error) && (!world || target_press(world, target, error));
}

static bool run_inject(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    GasSpec gas = {0};
    return read_target(world, &arguments[0], &target, error) && read_gas(&arguments[1], "the gas", &gas, error) &&
           (!world || target_inject(world, target, &gas, error));
}

static bool run_spawn(World *world, const Value *arguments, Error *error) {
    Arena arena = {0};
    ThingSpec spec;
    const bool done = read_thing(&arguments[0], &arena, &spec, error) &&
                      (!world || world_spawn(world, &spec, NULL, error) || error_locate(error, &arguments[0]));
    arena_free(&arena);
    return done;
}

static bool run_remove(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    return read_target(world, &arguments[0], &target, error) && (!world || target_remove(world, target, error));
}

static bool run_damage(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    double amount = 0;
    return read_target(world, &arguments[0], &target, error) &&
           read_quantity(&arguments[1], "the amount", UNIT_NONE, 0, DBL_MAX, &amount, error) &&
           (!world || target_damage(world, target, amount, error));
}

static bool run_repair(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    return read_target(world, &arguments[0], &target, error) && (!world || target_repair(world, target, error));
}

static bool run_program(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    const char *source = NULL, *replaced = NULL;
    const Value *replaces = arguments[2].kind == VALUE_NIL ? NULL : &arguments[2];
    if (!read_target(world, &arguments[0], &target, error) ||
        !read_text(&arguments[1], "the source", MAX_SCRIPT_BYTES, &source, error) ||
        !read_text(replaces, "the script that it replaces", MAX_SCRIPT_BYTES, &replaced, error))
        return false;
    if (!world) return true;
    if (replaced && !target_holds_script(world, target, replaced, error)) return false;
    return target_program(world, target, source, error);
}

static bool run_spark(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    return read_target(world, &arguments[0], &target, error) && (!world || target_spark(world, target, error));
}

static bool read_rule(const Value *value, Rule *rule, Error *error) {
    for (*rule = 0; value->kind == VALUE_STRING && *rule < RULE_COUNT; (*rule)++)
        if (!strcasecmp(value->string, rule_names[*rule])) return true;
    return wrong_value(error, value, "the rule", "heat, phase_change, fire or damage");
}

static bool run_rule(World *world, const Value *arguments, Error *error) {
    Rule rule = RULE_COUNT;
    bool on = false;
    if (!read_rule(&arguments[0], &rule, error) || !read_boolean(&arguments[1], "the rule's state", &on, error))
        return false;
    if (!world) return true;
    if (!check_authority(world, error)) return false;
    world_set_rule(world, rule, on);
    return true;
}

static bool run_insert(World *world, const Value *arguments, Error *error) {
    Target target = {0};
    if (!read_target(world, &arguments[0], &target, error)) return false;
    if (world) return target_insert(world, target, &arguments[1], error);
    Item *item = read_item(&arguments[1], NULL, SLOT_ANY, error);
    const bool is_valid = item != NULL;
    item_free(item);
    return is_valid;
}

const Command command_table[COMMAND_COUNT] = {
    {"set", ACCESS_PLAYER, "write a field", 2, {{"path", PARAMETER_TEXT}, {"value", PARAMETER_NUMBER}}, run_set, 0},
    {"press",
     ACCESS_PLAYER,
     "press a button, a lever, a door's handle or a console",
     1,
     {{"name", PARAMETER_TEXT}},
     run_press,
     0},
    {"inject",
     ACCESS_BUILDER,
     "add gas or liquid to a cell, a network or each cell of a room",
     2,
     {{"target", PARAMETER_TEXT}, {"gas", PARAMETER_DATA}},
     run_inject,
     0},
    {"spawn",
     ACCESS_BUILDER,
     "build a thing, written as in a world file",
     1,
     {{"thing", PARAMETER_DATA}},
     run_spawn,
     0},
    {"remove",
     ACCESS_BUILDER,
     "remove a thing, a structure or the item in a slot",
     1,
     {{"target", PARAMETER_TEXT}},
     run_remove,
     0},
    {"damage",
     ACCESS_BUILDER,
     "lower the Health of a structure, a pipe or a tank",
     2,
     {{"target", PARAMETER_TEXT}, {"amount", PARAMETER_NUMBER}},
     run_damage,
     0},
    {"program",
     ACCESS_PLAYER,
     "load IC10 text into a housing; with a second file, only in place of that script",
     3,
     {{"name", PARAMETER_TEXT}, {"source", PARAMETER_SOURCE}, {"replaces", PARAMETER_SOURCE}},
     run_program,
     1},
    {"spark",
     ACCESS_BUILDER,
     "spark a cell, a network, a tank or each cell of a room",
     1,
     {{"target", PARAMETER_TEXT}},
     run_spark,
     0},
    {"rule",
     ACCESS_ADMIN,
     "switch heat, phase_change, fire or damage on or off",
     2,
     {{"rule", PARAMETER_WORD}, {"on", PARAMETER_NUMBER}},
     run_rule,
     0},
    {"repair",
     ACCESS_BUILDER,
     "mend a cable network that has burnt or blown its fuse",
     1,
     {{"target", PARAMETER_TEXT}},
     run_repair,
     0},
    {"insert",
     ACCESS_BUILDER,
     "put an item in a slot",
     2,
     {{"slot", PARAMETER_TEXT}, {"item", PARAMETER_DATA}},
     run_insert,
     0},
};

const Command *command_find(const char *name, Error *error) {
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(command_table[i].name, name) == 0) return &command_table[i];
    if (!error) return NULL;
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < COMMAND_COUNT; i++) nearest_offer(&nearest, command_table[i].name);
    error_set(error, ERROR_NOT_FOUND, NULL, "unknown command \"%.64s\"%s", name, nearest_hint(&nearest));
    return NULL;
}

// Whether the text can only be a thing as a whole, if it has a field to write at all: not the world, nor a slot.
static bool may_name_device(const char *target) {
    if (strcasestr(target, "/slot/") || strcasestr(target, "/reagent/")) return false;
    if (name_is_valid(target)) return strcasecmp(target, "world") != 0;
    return !strncasecmp(target, "thing/", strlen("thing/")) || !strncasecmp(target, "face/", strlen("face/"));
}

// A device's own fields are those that the game has, which a player's script could write too. This goes by the path
// alone, since the world may change before the command is applied.
static Access access_to_set(const Value *arguments) {
    char target[TARGET_TEXT_BYTES];
    Field field = FIELD_None;
    const bool has_path = arguments->kind == VALUE_LIST && arguments->count && arguments->items[0].kind == VALUE_STRING;
    // command_check refuses these, and says why.
    if (!has_path || !path_split(arguments->items[0].string, target, &field, &(Error){0})) return ACCESS_PLAYER;
    return field < LOGIC_TYPE_COUNT && may_name_device(target) ? ACCESS_PLAYER : ACCESS_BUILDER;
}

Access command_access(const Command *command, const Value *arguments) {
    assert(command->access >= ACCESS_PLAYER);
    return command->run == run_set ? access_to_set(arguments) : command->access;
}

bool command_check(const Command *command, const Value *arguments, Error *error) {
    return command_apply(NULL, command, arguments, error);
}

bool command_apply(World *world, const Command *command, const Value *arguments, Error *error) {
    const uint32_t least = command->parameter_count - command->optional_count;
    if (arguments->kind == VALUE_LIST && arguments->count >= least && arguments->count <= command->parameter_count) {
        Value padded[MAX_PARAMETERS];
        for (size_t i = 0; i < MAX_PARAMETERS; i++)
            padded[i] = i < arguments->count ? arguments->items[i] : (Value){.kind = VALUE_NIL};
        if (!command->run(world, padded, error)) return false;
        if (!world) return true; // the command was only checked
        world->books.has_commands = true;
        empty_blocks_release_if_due(world); // a paused world has no tick to do this
        return true;
    }
    Text wanted = {0};
    for (size_t i = 0; i < command->parameter_count; i++)
        text_printf(&wanted, "%s%s%s", i ? ", " : "", i < least ? "" : "optionally ", command->parameters[i].name);
    error_set(error, ERROR_BAD_REQUEST, NULL, "%s takes %u argument%s, as [%s], and was given %u", command->name, least,
              least == 1 ? "" : "s", wanted.items, arguments->kind == VALUE_LIST ? arguments->count : 0);
    list_free(&wanted);
    return error_locate(error, arguments);
}
