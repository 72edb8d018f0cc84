// The sections `events` and `expect`.
#include "common/ic10/aliases.h"
#include "common/ic10/housing.h"
#include "common/questions/inspect.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/things/wiring.h"
#include "common/world/names.h"
#include "server/worldfile/loader.h"
#include "server/worldfile/slips.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

#define DEFAULT_TOLERANCE_SHARE 1e-6
#define DEFAULT_TOLERANCE 1e-9

static bool read_tick(Loader *loader, const Value *value, const char *what, uint64_t *tick) {
    if (!value) return true;
    int64_t whole = 0;
    if (!read_whole(value, what, 0, MAX_TICK, &whole, loader->error)) return false;
    *tick = (uint64_t)whole;
    if (*tick < loader->first_tick)
        return failure_at(loader->error, value, ERROR_BAD_REQUEST,
                          "this world begins at tick %" PRIu64 ", so tick %" PRIu64 " is past", loader->first_tick,
                          *tick);
    loader->names_a_tick = true;
    if (*tick > loader->last_named_tick) loader->last_named_tick = *tick;
    return true;
}

// The world's networks and rockets are all there is: no command makes one.
static bool check_spawn_networks(Loader *loader, const Value *thing, const ThingSpec *spec) {
    const World *world = loader->world;
    Error *error = loader->error;
    Thing draft = thing_blank(NO_ID);
    bool known = (!spec->rocket || name_find(world, NAMED_ROCKET, spec->rocket, "rocket", error) != NO_ID) &&
                 wiring_find(world, spec, &draft, error);
    for (size_t port = 0; known && port < PIPE_PORT_COUNT; port++)
        known = !spec->pipes[port] ||
                name_find(world, NAMED_PIPE, spec->pipes[port], spec->type->ports[port].name, error) != NO_ID;
    return known || error_locate(error, thing);
}

static bool check_source(Loader *loader, const char *source, const char *script_name) {
    const uint64_t key = XXH3_64bits(source, strlen(source));
    if (id_map_get(&loader->checked_sources, key) != NO_ID) return true;
    id_map_put(&loader->checked_sources, key, 0);
    return housing_check_script(loader->world, source, script_name, loader->error);
}

static bool prepare_spawn(Loader *loader, Value *thing) {
    const char *script_name;
    ThingSpec spec;
    if (!inline_script(loader, thing, &script_name) || !read_thing(thing, &loader->item_arena, &spec, loader->error))
        return false;
    const Value *source = thing_spec_key(&spec, "source");
    if (!thing_spec_check(&spec, loader->error) || (source && !check_source(loader, source->string, script_name)))
        return error_locate(loader->error, thing);
    if (spec.name) id_map_put(&loader->file->spawned_names, XXH3_64bits(spec.name, strlen(spec.name)), 0);
    return check_spawn_networks(loader, thing, &spec);
}

static bool read_arguments(Loader *loader, const Value *given, Event *event) {
    const bool is_list = given->kind == VALUE_LIST;
    event->arguments = (Value){.kind = VALUE_LIST,
                               .count = is_list ? given->count : 1,
                               .line = given->line,
                               .column = given->column,
                               .items = is_list ? given->items : given};
    if (event->arguments.count == 1 && strcmp(event->command->name, "spawn") == 0) {
        Value *thing = arena_allocate(&loader->item_arena, sizeof *thing);
        *thing = event->arguments.items[0];
        event->arguments.items = thing;
        return prepare_spawn(loader, thing);
    }
    if (!command_check(event->command, &event->arguments, loader->error)) return false;
    for (uint32_t i = 0; i < event->arguments.count; i++) {
        const Value *argument = &event->arguments.items[i];
        if (event->command->parameters[i].kind == PARAMETER_SOURCE && argument->kind == VALUE_STRING &&
            !check_source(loader, argument->string, NULL))
            return error_locate(loader->error, argument);
    }
    return true;
}

static const char *const timing_keys[] = {"tick", "every"};
const KeyList event_keys = {timing_keys, COUNT_OF(timing_keys)};

bool load_event(Loader *loader, Value *item) {
    enum { TICK, EVERY, FIRST_COMMAND, KEY_COUNT = FIRST_COMMAND + COMMAND_COUNT };
    const char *keys[KEY_COUNT] = {timing_keys[TICK], timing_keys[EVERY]};
    for (size_t i = 0; i < COMMAND_COUNT; i++) keys[FIRST_COMMAND + i] = command_table[i].name;
    const Value *found[KEY_COUNT], *given = NULL;
    Error *error = loader->error;
    Event event = {.tick = loader->first_tick, .line = item->line};
    int64_t every = 0;
    if (!read_keys(item, "an event", keys, KEY_COUNT, found, error) ||
        !read_tick(loader, found[TICK], "tick", &event.tick) ||
        !read_whole(found[EVERY], "every", 1, MAX_TICK, &every, error))
        return false;
    event.every = (uint64_t)every;
    for (size_t key = FIRST_COMMAND; key < KEY_COUNT; key++) {
        if (!found[key]) continue;
        if (given)
            return failure_at(error, found[key] - 1, ERROR_BAD_REQUEST,
                              "an event has one command, and this has \"%s\" and \"%s\"", event.command->name,
                              keys[key]);
        given = found[key];
        event.command = &command_table[key - FIRST_COMMAND];
    }
    if (!given)
        return failure_at(error, item, ERROR_BAD_REQUEST, "an event needs a command, such as set: [door.Open, 1]");
    if (!read_arguments(loader, given, &event)) return false;
    find_event_slips(loader, &event);
    schedule_add(&loader->file->schedule, &event);

    // The digest takes the arguments as they were kept, with any script's text.
    const size_t size = 2 * sizeof(Value) * item->count;
    Value *items = memcpy(arena_allocate(&loader->item_arena, size), item->items, size);
    items[given - item->items] = event.arguments;
    item->items = items;
    return true;
}

bool world_file_may_spawn(const WorldFile *file, const char *name) {
    return id_map_get(&file->spawned_names, XXH3_64bits(name, strlen(name))) != NO_ID;
}

static bool check_target(const WorldFile *file, const char *text, Error *error) {
    Target target;
    Error cause;
    if (world_file_may_spawn(file, text)) return true;
    // What stands at a place, or has an id, is known only when the time comes.
    if (target_find(file->world, text, &target, &cause) || (cause.code == ERROR_NOT_FOUND && strchr(text, '/')))
        return true;
    *error = cause;
    return false;
}

bool world_file_check_path(const WorldFile *file, const char *path, Error *error) {
    char target[TARGET_TEXT_BYTES];
    Field field;
    double value;
    if (alias_path_get(file->world, path, &value)) return true;
    if (!path_split(path, target, &field, error) || !check_target(file, target, error)) return false;
    return strchr(target, '/') || world_file_may_spawn(file, target) || world_get(file->world, path, &value, error);
}

static bool check_partner_name(Loader *loader, const Value *name) {
    return !name || name->kind != VALUE_STRING || check_target(loader->file, name->string, loader->error) ||
           error_locate(loader->error, name);
}

static bool check_partner_names(Loader *loader, const Value *thing) {
    const Value *pins = value_member(thing, "pins");
    for (uint32_t i = 0; pins && pins->kind == VALUE_MAP && i < pins->count; i++)
        if (!check_partner_name(loader, &pins->items[2 * i + 1])) return false;
    return check_partner_name(loader, value_member(thing, "vent"));
}

bool check_event_names(Loader *loader) {
    // An exported world's events may well name a thing that someone has since removed.
    if (loader->saved.count) return true;
    const Schedule *schedule = &loader->file->schedule;
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        const Value *first = &event->arguments.items[0];
        if (strcmp(event->command->name, "spawn") == 0 && !check_partner_names(loader, first)) return false;
        if (event->command->parameters[0].kind != PARAMETER_TEXT) continue;
        char target[TARGET_TEXT_BYTES];
        Field field;
        const bool is_path = strcmp(event->command->name, "set") == 0;
        if ((is_path && !path_split(first->string, target, &field, loader->error)) ||
            !check_target(loader->file, is_path ? target : first->string, loader->error))
            return error_locate(loader->error, first);
    }
    return true;
}

// A condition's keys come first among an expectation's.
enum {
    GET,
    IS,
    WITHIN,
    MIN,
    MAX,
    CONDITION_KEY_COUNT,
    TICK = CONDITION_KEY_COUNT,
    TICKS,
    BY,
    FROM,
    WHEN,
    ALARM,
    NO_ALARM,
    TARGET,
    KEY_COUNT
};
static const char *const expectation_keys[KEY_COUNT] = {"get", "is",   "within", "min",   "max",      "tick",  "ticks",
                                                        "by",  "from", "when",   "alarm", "no_alarm", "target"};

const KeyList condition_keys = {expectation_keys, CONDITION_KEY_COUNT};
const KeyList all_expectation_keys = {expectation_keys, KEY_COUNT};

static bool read_tolerance(const Value *value, Condition *condition, Error *error) {
    condition->within = fabs(condition->is) * DEFAULT_TOLERANCE_SHARE + DEFAULT_TOLERANCE;
    if (!value) return true;
    const Unit unit = field_unit(condition->field);
    double number;
    const char *symbol = value->kind == VALUE_STRING ? scan_number(value->string, &number) : NULL;
    if (symbol && strcmp(symbol + strspn(symbol, " "), "%") == 0 && unit != UNIT_SHARE) {
        if (!read_quantity(value, "within", UNIT_SHARE, 0, DBL_MAX, &number, error)) return false;
        condition->within = fabs(condition->is) * number;
        return true;
    }
    return read_difference(value, "within", unit, &condition->within, error);
}

// A field comes before an alias of the same name, as in world_get.
static bool read_path_or_alias(Loader *loader, const Value *value, const char **path, Field *field) {
    World *world = loader->world;
    Target target;
    double ignored;
    if (value->kind != VALUE_STRING || !alias_path_get(world, value->string, &ignored))
        return read_path(value, "get", path, field, loader->error);
    *path = value->string;
    if (!path_find(world, *path, &target, field, NULL) || !target_get(world, target, *field, &ignored, NULL))
        *field = FIELD_None;
    return true;
}

static bool read_condition(Loader *loader, const Value *map, const char *what, const Value *const *found,
                           Condition *condition) {
    Error *error = loader->error;
    const char *path = NULL;
    *condition = (Condition){
        .has_is = found[IS] != NULL, .has_within = found[WITHIN] != NULL, .min = -INFINITY, .max = INFINITY};
    if (!require_key(found[GET], map, what, "get", error) ||
        !read_path_or_alias(loader, found[GET], &path, &condition->field))
        return false;
    if (!world_file_check_path(loader->file, path, error)) return error_locate(error, found[GET]);
    if (!found[IS] && !found[MIN] && !found[MAX])
        return failure_at(error, map, ERROR_BAD_REQUEST, "%s needs \"is\", \"min\" or \"max\"", what);
    if (found[WITHIN] && !found[IS])
        return failure_at(error, found[WITHIN] - 1, ERROR_BAD_REQUEST, "\"within\" needs \"is\"");
    if (!read_field_value(found[IS], condition->field, &condition->is, error) ||
        !read_tolerance(found[WITHIN], condition, error) ||
        !read_field_value(found[MIN], condition->field, &condition->min, error) ||
        !read_field_value(found[MAX], condition->field, &condition->max, error))
        return false;
    if (condition->min > condition->max)
        return failure_at(error, map, ERROR_BAD_REQUEST, "\"min\" is above \"max\", so this can never hold");
    condition->path = arena_copy_string(&loader->file->arena, path, strlen(path));
    condition->target = arena_copy_string(&loader->file->arena, path, strcspn(path, "."));
    return true;
}

static bool read_range(Loader *loader, const Value *item, const Value *const *found, Expectation *expectation) {
    Error *error = loader->error;
    if (!!found[TICK] + !!found[TICKS] + !!found[BY] != 1)
        return failure_at(error, item, ERROR_BAD_REQUEST, "an expectation needs one of \"tick\", \"ticks\" and \"by\"");
    if (found[FROM] && !found[BY])
        return failure_at(error, found[FROM] - 1, ERROR_BAD_REQUEST, "\"from\" needs \"by\"");
    const Value *first = found[BY] ? found[FROM] : found[TICK], *last = found[BY] ? found[BY] : found[TICK];
    if (found[TICKS]) {
        if (found[TICKS]->kind != VALUE_LIST || found[TICKS]->count != 2)
            return wrong_value(error, found[TICKS], "ticks", "a range, as [first, last]");
        first = &found[TICKS]->items[0];
        last = &found[TICKS]->items[1];
    }
    expectation->kind = found[BY] ? EXPECT_ONCE : EXPECT_ALWAYS;
    if (!read_tick(loader, first, "a tick", &expectation->first_tick) ||
        !read_tick(loader, last, "a tick", &expectation->last_tick))
        return false;
    return expectation->first_tick <= expectation->last_tick ||
           failure_at(error, last, ERROR_BAD_REQUEST, "the range of ticks ends before it starts");
}

// "alarm: none" is short for "no_alarm: any".
static bool read_alarm_code(Loader *loader, const Value *value, AlarmCondition *alarm) {
    enum { ANY = ALARM_CODE_COUNT, NONE, WORD_COUNT };
    const char *words[WORD_COUNT] = {[ANY] = "any", [NONE] = "none"};
    memcpy(words, alarm_code_names, sizeof alarm_code_names);
    Nearest nearest = {.typed = value->kind == VALUE_STRING ? value->string : ""};
    for (int word = 0; word < (alarm->stands ? WORD_COUNT : NONE); word++) {
        nearest_offer(&nearest, words[word]);
        if (!value_is_word(value, words[word])) continue;
        alarm->code = word == NONE ? ALARM_CODE_COUNT : (AlarmCode)word;
        alarm->stands &= word != NONE;
        return true;
    }
    return failure_at(loader->error, value, ERROR_BAD_REQUEST, "this needs an alarm's code, such as breach, or any%s",
                      nearest_hint(&nearest));
}

static bool read_alarm(Loader *loader, const Value *item, const Value *const *found, Expectation *expectation) {
    Error *error = loader->error;
    for (int key = 0; key < CONDITION_KEY_COUNT; key++)
        if (found[key])
            return failure_at(error, found[key] - 1, ERROR_BAD_REQUEST, "\"%s\" is for a field, not for an alarm",
                              expectation_keys[key]);
    if (found[ALARM] && found[NO_ALARM])
        return failure_at(error, item, ERROR_BAD_REQUEST, "an expectation has \"alarm\" or \"no_alarm\", not both");
    AlarmCondition *alarm = &expectation->alarm;
    alarm->stands = found[ALARM] != NULL;
    if (!read_alarm_code(loader, found[ALARM] ? found[ALARM] : found[NO_ALARM], alarm)) return false;
    const char *target = NULL;
    if (!read_text(found[TARGET], "target", TARGET_TEXT_BYTES, &target, error)) return false;
    if (target && !check_target(loader->file, target, error)) return error_locate(error, found[TARGET]);
    if (target) alarm->target = arena_copy_string(&loader->file->arena, target, strlen(target));
    if (found[TICK] || found[TICKS] || found[BY] || found[FROM]) return read_range(loader, item, found, expectation);
    expectation->kind = alarm->stands ? EXPECT_ONCE : EXPECT_ALWAYS;
    expectation->last_tick = UNTIL_THE_END;
    return true;
}

static bool read_wanted(Loader *loader, const Value *item, const Value *const *found, Expectation *expectation) {
    if (found[ALARM] || found[NO_ALARM]) return read_alarm(loader, item, found, expectation);
    if (found[TARGET])
        return failure_at(loader->error, found[TARGET] - 1, ERROR_BAD_REQUEST, "\"target\" needs \"alarm\"");
    return read_condition(loader, item, "an expectation", found, &expectation->wanted) &&
           read_range(loader, item, found, expectation);
}

bool load_expectation(Loader *loader, Value *item) {
    const Value *found[KEY_COUNT], *when[CONDITION_KEY_COUNT];
    Expectation expectation = {.first_tick = loader->first_tick, .line = item->line};
    if (!read_keys(item, "an expectation", expectation_keys, KEY_COUNT, found, loader->error) ||
        !read_wanted(loader, item, found, &expectation))
        return false;
    if (found[WHEN] && (!read_keys(found[WHEN], "when", expectation_keys, CONDITION_KEY_COUNT, when, loader->error) ||
                        !read_condition(loader, found[WHEN], "when", when, &expectation.when)))
        return false;
    list_push(&loader->file->expectations, expectation);
    return true;
}
