// Commands as the protocol gives them: numbers as numbers, and no positions.
#include "common/commands/schedule.h"
#include "common/questions/inspect.h"
#include "common/state/hash.h"
#include "common/things/target.h"
#include "common/values/quantities.h"
#include "common/values/values.h"
#include "server/worldfile/world_file.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#define TEXT(words) value_of_text(words)
#define NUMBER(amount) ((Value){.kind = VALUE_NUMBER, .number = (amount)})
#define VALUES(type, size, ...)                                                                                        \
    ((Value){.kind = (type), .count = COUNT_OF(((Value[]){__VA_ARGS__})) / (size), .items = (Value[]){__VA_ARGS__}})
#define LIST_OF(...) VALUES(VALUE_LIST, 1, __VA_ARGS__)
#define MAP_OF(...) VALUES(VALUE_MAP, 2, __VA_ARGS__)
#define ORIGIN LIST_OF(NUMBER(0), NUMBER(0), NUMBER(0))

static WorldFile load_station(void) {
    static const char text[] = "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0]}]\n"
                               "things: [{name: d, type: door, at: [0, 0, 0], face: +x}]\n";
    WorldFile file;
    Error error;
    ck_assert(world_file_load(&(WorldSource){.bytes = text, .length = strlen(text)}, &file, &error));
    return file;
}

static double get(World *world, const char *path) {
    double value;
    ck_assert(world_get(world, path, &value, NULL));
    return value;
}

static void apply(World *world, const char *name, Value arguments) {
    Error error;
    ck_assert_msg(command_apply(world, command_find(name, NULL), &arguments, &error), "%s", error.message);
}

static void assert_refused(World *world, const char *name, Value arguments, bool needs_world, const char *cause) {
    const uint64_t hash = world_hash(world);
    const Command *command = command_find(name, NULL);
    Error error;
    ck_assert(command_check(command, &arguments, NULL) == needs_world);
    ck_assert(!command_apply(world, command, &arguments, &error));
    assert_contains(error.message, cause);
    ck_assert_uint_eq(world_hash_afresh(world), hash);
}

START_TEST(each_command_changes_the_world) {
    WorldFile file = load_station();
    World *world = file.world;
    apply(world, "set", LIST_OF(TEXT("d.open"), (Value){.kind = VALUE_BOOL, .boolean = true}));
    assert_near(get(world, "d.Open"), 1, 0);
    apply(world, "press", LIST_OF(TEXT("d")));
    assert_near(get(world, "d.Open"), 0, 0);
    apply(world, "inject", LIST_OF(TEXT("hab"), MAP_OF(TEXT("pressure"), NUMBER(40))));
    assert_near(get(world, "hab.Pressure"), 40, 1e-12);
    apply(world, "damage", LIST_OF(TEXT("d"), TEXT("12.5")));
    assert_near(get(world, "d.Health"), 87.5, 0);
    apply(world, "spawn", LIST_OF(MAP_OF(TEXT("type"), TEXT("pipe"), TEXT("at"), ORIGIN)));
    assert_near(get(world, "world.Pool"), 2, 0);
    apply(world, "remove", LIST_OF(TEXT("d")));
    assert_near(get(world, "world.Pool"), 1, 0);
    world_file_free(&file);
}
END_TEST

START_TEST(a_refused_command_changes_nothing) {
    WorldFile file = load_station();
    World *world = file.world;
    assert_refused(world, "set", LIST_OF(TEXT("d.Open")), false, "takes 2 arguments");
    assert_refused(world, "set", LIST_OF(NUMBER(1), NUMBER(1)), false, "TARGET.Field");
    assert_refused(world, "set", LIST_OF(TEXT("d.Open"), NUMBER(NAN)), false, "finite");
    assert_refused(world, "set", LIST_OF(TEXT("d.Open"), NUMBER(-INFINITY)), false, "finite");
    assert_refused(world, "set", LIST_OF(TEXT("d.Health"), NUMBER(1)), true, "Health");
    assert_refused(world, "set", LIST_OF(TEXT("mains.Supply"), NUMBER(-1)), true, "Supply");
    assert_refused(world, "damage", LIST_OF(TEXT("d"), NUMBER(-1)), false, "at least 0");
    assert_refused(world, "remove", LIST_OF((Value){0}), false, "the target must be");
    assert_refused(world, "inject", LIST_OF(TEXT("hob"), TEXT("air")), true, "did you mean \"hab\"?");
    assert_refused(world, "inject", LIST_OF(TEXT("hab"), MAP_OF(TEXT("moles"), MAP_OF(TEXT("water"), NUMBER(-1)))),
                   false, "from 0");
    assert_refused(world, "spawn",
                   LIST_OF(MAP_OF(TEXT("type"), TEXT("wall"), TEXT("at"), ORIGIN, TEXT("face"), TEXT("+x"))), true,
                   "already holds");
    Error error;
    ck_assert_ptr_null(command_find("spwan", &error));
    assert_contains(error.message, "did you mean \"spawn\"?");
    world_file_free(&file);
}
END_TEST

START_TEST(short_decimals_read_exactly_as_strtod_does) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        char text[64];
        const double drawn = (random_unit(&random) - 0.5) * (double)(1ULL << random_below(&random, 60));
        snprintf(text, sizeof text, "%.*f", (int)random_below(&random, 18), drawn);
        double number;
        const char *rest = scan_number(text, &number);
        if (!rest || *rest || number != strtod(text, NULL)) ck_abort_msg("%s was misread", text);
    }
}
END_TEST

static void note_line(void *lines, const Event *event, const Error *error) {
    ck_assert_int_eq(error->code, ERROR_NOT_FOUND);
    list_push((IdList *)lines, event->line);
}

// Every event is refused, which shows the order in which they were tried.
START_TEST(what_is_due_follows_from_the_tick_alone) {
    WorldFile file = load_station();
    Schedule *schedule = &file.schedule;
    Random random = {2};
    for (uint32_t i = 0; i < 60; i++)
        schedule_add(schedule, &(Event){random_below(&random, 80), random_below(&random, 3) * random_below(&random, 9),
                                        command_find("press", NULL), LIST_OF(TEXT("absent")), i});
    IdList lines = {0};
    for (int step = 0; step < 500; step++) {
        const uint64_t tick = file.world->tick = step % 50 ? file.world->tick + 1 : random_below(&random, 100);
        lines.count = 0;
        const uint32_t due = schedule_apply(schedule, file.world, note_line, &lines);
        uint32_t found = 0;
        for (uint32_t i = 0; i < schedule->events.count; i++) {
            const Event *event = &schedule->events.items[i];
            if (tick != event->tick &&
                !(tick > event->tick && event->every && (tick - event->tick) % event->every == 0))
                continue;
            ck_assert(found < lines.count && lines.items[found] == i);
            found++;
        }
        ck_assert(found == lines.count && found == due);
    }
    list_free(&lines);
    world_file_free(&file);
}
END_TEST

TEST_SUITE("commands", each_command_changes_the_world, a_refused_command_changes_nothing,
           short_decimals_read_exactly_as_strtod_does, what_is_due_follows_from_the_tick_alone)
