// Each expectation has a Verdict, which starts open. It waits until its range of ticks begins, is checked at each tick
// of the range, and closes as soon as it has passed or failed, so a tick costs only the expectations that are in range.
// Refused events, chips that end in error and a ledger that is out add failed verdicts of their own.
#include "server/run/verdicts.h"

#include "common/ic10/housing.h"
#include "common/questions/inspect.h"
#include "common/things/target.h"
#include "server/threads/thread_pool.h"

#include <inttypes.h>
#include <math.h>

static int compare_first_ticks(const void *a, const void *b, void *context) {
    const Expectation *expectations = context;
    const uint64_t first = expectations[*(const uint32_t *)a].first_tick;
    const uint64_t second = expectations[*(const uint32_t *)b].first_tick;
    return (first < second) - (first > second);
}

Verdicts verdicts_start(WorldFile *file) {
    Verdicts verdicts = {.file = file};
    for (uint32_t i = 0; i < file->expectations.count; i++) {
        const Expectation *expectation = &file->expectations.items[i];
        list_push(&verdicts.list,
                  (Verdict){.kind = "expectation", .expectation = expectation, .line = expectation->line});
        list_push(&verdicts.waiting, i);
    }
    if (verdicts.waiting.count)
        qsort_r(verdicts.waiting.items, verdicts.waiting.count, sizeof(uint32_t), compare_first_ticks,
                file->expectations.items);
    return verdicts;
}

void verdicts_free(Verdicts *verdicts) {
    for (uint32_t i = 0; i < verdicts->list.count; i++) free(verdicts->list.items[i].message);
    list_free(&verdicts->list);
    list_free(&verdicts->waiting);
    list_free(&verdicts->open);
    id_map_free(&verdicts->refused_events);
}

void append_bounds(Text *text, const Condition *condition) {
    const bool has_min = isfinite(condition->min), has_max = isfinite(condition->max);
    if (condition->has_is) text_printf(text, "%.15g", condition->is);
    if (condition->has_within) text_printf(text, " within %.15g", condition->within);
    if (condition->has_is && (has_min || has_max)) text_printf(text, " and ");
    if (has_min && has_max)
        text_printf(text, "from %.15g to %.15g", condition->min, condition->max);
    else if (has_min || has_max)
        text_printf(text, "at %s %.15g", has_min ? "least" : "most", has_min ? condition->min : condition->max);
}

static void append_condition(Text *text, const Condition *condition) {
    text_printf(text, "%s is ", condition->path);
    append_bounds(text, condition);
}

static void append_range(Text *text, const Expectation *expectation) {
    if (expectation->last_tick == UNTIL_THE_END)
        text_printf(text, "at %s tick", expectation->kind == EXPECT_ONCE ? "some" : "any");
    else if (expectation->first_tick == expectation->last_tick)
        text_printf(text, "at tick %" PRIu64, expectation->first_tick);
    else
        text_printf(text, "at %s tick from %" PRIu64 " to %" PRIu64,
                    expectation->kind == EXPECT_ONCE ? "some" : "every", expectation->first_tick,
                    expectation->last_tick);
}

static void append_when(Text *text, const Expectation *expectation) {
    if (!expectation->when.path) return;
    text_printf(text, " when ");
    append_condition(text, &expectation->when);
}

void append_alarm_condition(Text *text, const AlarmCondition *alarm) {
    text_printf(text, "%s alarm", alarm->stands ? "an" : "no");
    if (alarm->code != ALARM_CODE_COUNT) text_printf(text, " %s", alarm_code_names[alarm->code]);
    if (alarm->target) text_printf(text, " of %s", alarm->target);
}

void append_expectation(Text *text, const Expectation *expectation) {
    if (expectation->wanted.path)
        append_condition(text, &expectation->wanted);
    else
        append_alarm_condition(text, &expectation->alarm);
    text_printf(text, " ");
    append_range(text, expectation);
    append_when(text, expectation);
}

static bool read_condition(World *world, const Condition *condition, double *value, Error *error) {
    if (condition->field == FIELD_None) return world_get(world, condition->path, value, error);
    Target target;
    return target_find(world, condition->target, &target, error) &&
           target_get(world, target, condition->field, value, error);
}

static bool holds(const Condition *condition, double value) {
    return value >= condition->min && value <= condition->max &&
           (!condition->has_is || fabs(value - condition->is) <= condition->within);
}

static double miss(const Condition *condition, double value) {
    return fmax(fmax(condition->min - value, value - condition->max),
                condition->has_is ? fabs(value - condition->is) : 0);
}

// Starts a failure's message, for the caller to go on with what was found.
static Text describe_wanted(const Expectation *expectation, bool with_range) {
    Text text = {0};
    if (expectation->wanted.path) {
        text_printf(&text, "%s: wanted ", expectation->wanted.path);
        append_bounds(&text, &expectation->wanted);
    } else {
        text_printf(&text, "wanted ");
        append_alarm_condition(&text, &expectation->alarm);
    }
    if (with_range) {
        text_printf(&text, " ");
        append_range(&text, expectation);
    }
    append_when(&text, expectation);
    return text;
}

static void fail(Verdict *verdict, uint64_t tick, const Text *message) {
    verdict->state = VERDICT_FAILED;
    verdict->tick = tick;
    verdict->message = message->items;
}

static bool alarm_matches(const World *world, const Alarm *alarm, const AlarmCondition *condition) {
    if (condition->code != ALARM_CODE_COUNT && condition->code != alarm->code) return false;
    if (!condition->target || strcmp(condition->target, alarm->target) == 0) return true;
    Target target; // a thing with a name can also be given by its id or its place
    return subject_thing(world, alarm->subject) && target_find(world, condition->target, &target, NULL) &&
           target.kind == TARGET_THING && target.index == alarm->subject.index;
}

static const Alarm *find_alarm(const World *world, const AlarmCondition *condition) {
    for (uint32_t i = 0; i < world->alarms.list.count; i++)
        if (alarm_matches(world, &world->alarms.list.items[i], condition)) return &world->alarms.list.items[i];
    return NULL;
}

static void check_alarm(const World *world, Verdict *verdict) {
    const Expectation *expectation = verdict->expectation;
    const Alarm *found = find_alarm(world, &expectation->alarm);
    const bool met = (found != NULL) == expectation->alarm.stands;
    if (expectation->kind == EXPECT_ONCE) {
        if (met) verdict->state = VERDICT_PASSED;
    } else if (!met) {
        Text message = describe_wanted(expectation, false);
        if (found)
            text_printf(&message, ", found %s: %s", alarm_code_names[found->code], found->text);
        else
            text_printf(&message, ", found none");
        fail(verdict, world->tick, &message);
    }
}

static void check_now(World *world, Verdict *verdict) {
    const Expectation *expectation = verdict->expectation;
    const Condition *wanted = &expectation->wanted;
    double value = 0;
    if (expectation->when.path &&
        !(read_condition(world, &expectation->when, &value, NULL) && holds(&expectation->when, value)))
        return;
    verdict->was_checked = true;
    if (!wanted->path) {
        check_alarm(world, verdict);
        return;
    }
    Error error;
    // Wording an error searches every name, which is too slow for each tick of waiting for a thing to be spawned.
    const bool readable = read_condition(world, wanted, &value, expectation->kind == EXPECT_ONCE ? NULL : &error);
    const bool met = readable && holds(wanted, value);
    if (expectation->kind == EXPECT_ONCE) {
        if (met) verdict->state = VERDICT_PASSED;
        if (!readable || (verdict->has_found && miss(wanted, value) >= miss(wanted, verdict->found))) return;
        verdict->has_found = true;
        verdict->found = value;
        verdict->tick = world->tick;
    } else if (!met) {
        Text message = describe_wanted(expectation, false);
        if (readable)
            text_printf(&message, ", found %.10g", value);
        else
            text_printf(&message, ", but %s", error.message);
        verdict->has_found = readable;
        verdict->found = value;
        fail(verdict, world->tick, &message);
    }
}

// For an expectation that is still open when its range, or the run, ends.
static void conclude(const World *world, Verdict *verdict) {
    const Expectation *expectation = verdict->expectation;
    if (expectation->kind == EXPECT_ALWAYS && verdict->was_checked) {
        verdict->state = VERDICT_PASSED;
        return;
    }
    Text message = describe_wanted(expectation, true);
    if (world->tick < expectation->first_tick)
        text_printf(&message, ", but the run ended before that");
    else if (!verdict->was_checked)
        text_printf(&message, ", but its \"when\" never held");
    else if (!expectation->wanted.path)
        text_printf(&message, ", but that was never so");
    else if (verdict->has_found)
        text_printf(&message, ", found %.10g at the nearest, at tick %" PRIu64, verdict->found, verdict->tick);
    else
        text_printf(&message, ", but it could never be read");
    fail(verdict, world->tick, &message);
}

static void add_failure(Verdicts *verdicts, const char *kind, uint32_t line, const Text *message) {
    Verdict verdict = {.kind = kind, .line = line};
    fail(&verdict, verdicts->file->world->tick, message);
    list_push(&verdicts->list, verdict);
}

static void event_refused(void *context, const Event *event, const Error *error) {
    Verdicts *verdicts = context;
    const uint64_t index = (uint64_t)(event - verdicts->file->schedule.events.items);
    if (id_map_get(&verdicts->refused_events, index) != NO_ID) return;
    id_map_put(&verdicts->refused_events, index, 0);
    Text message = {0};
    text_printf(&message, "the event \"%s\" was refused: %s", event->command->name, error->message);
    add_failure(verdicts, "event", event->line, &message);
}

static void check_expectations(Verdicts *verdicts) {
    const WorldFile *file = verdicts->file;
    World *world = file->world;
    IdList *waiting = &verdicts->waiting, *open = &verdicts->open;
    while (waiting->count && file->expectations.items[waiting->items[waiting->count - 1]].first_tick <= world->tick)
        list_push(open, waiting->items[--waiting->count]);
    for (uint32_t i = 0; i < open->count;) {
        Verdict *verdict = &verdicts->list.items[open->items[i]];
        check_now(world, verdict);
        if (verdict->state == VERDICT_OPEN && world->tick == verdict->expectation->last_tick) conclude(world, verdict);
        if (verdict->state == VERDICT_OPEN)
            i++;
        else
            open->items[i] = open->items[--open->count];
    }
}

void verdicts_apply_tick_zero(Verdicts *verdicts) {
    schedule_apply(&verdicts->file->schedule, verdicts->file->world, event_refused, verdicts);
}

void verdicts_check_tick_zero(Verdicts *verdicts) { check_expectations(verdicts); }

void verdicts_tick(Verdicts *verdicts) {
    verdicts->file->world->workers = thread_pool();
    schedule_tick(&verdicts->file->schedule, verdicts->file->world, event_refused, verdicts);
    check_expectations(verdicts);
}

static void note_if_error_is_read(const World *world, const Condition *condition, IdMap *things) {
    Target target;
    if (condition->path && condition->field == FIELD_Error && target_find(world, condition->target, &target, NULL) &&
        target.kind == TARGET_THING)
        id_map_put(things, target.index, 0);
}

static void note_if_error_is_expected(const World *world, const AlarmCondition *condition, IdMap *things) {
    if (!condition->stands || condition->code != ALARM_CHIP_ERROR) return;
    for (const Alarm *alarm = world->alarms.list.items; alarm != world->alarms.list.items + world->alarms.list.count;
         alarm++)
        if (alarm_matches(world, alarm, condition)) id_map_put(things, alarm->subject.index, 0);
}

static void fail_broken_chips(Verdicts *verdicts) {
    const WorldFile *file = verdicts->file;
    const World *world = file->world;
    IdMap watched = {0};
    for (uint32_t i = 0; i < file->expectations.count; i++) {
        note_if_error_is_read(world, &file->expectations.items[i].wanted, &watched);
        note_if_error_is_read(world, &file->expectations.items[i].when, &watched);
        note_if_error_is_expected(world, &file->expectations.items[i].alarm, &watched);
    }
    FOR_EACH_LISTED (thing, &world->things, &world->things.with_chips_step) {
        if (!thing->type->run_chip || !chip_of(thing)->fault || id_map_get(&watched, thing->index) != NO_ID) continue;
        Text message = {0};
        thing_append_target(world, thing, &message);
        text_printf(&message, " ends in error: ");
        housing_append_error(world, thing, &message);
        add_failure(verdicts, "chip", 0, &message);
    }
    id_map_free(&watched);
}

void verdicts_finish(Verdicts *verdicts, bool cut_short) {
    World *world = verdicts->file->world;
    for (uint32_t i = 0; i < verdicts->list.count; i++) {
        Verdict *verdict = &verdicts->list.items[i];
        if (verdict->state != VERDICT_OPEN) continue;
        if (cut_short)
            verdict->state = VERDICT_SKIPPED;
        else
            conclude(world, verdict);
    }
    fail_broken_chips(verdicts);
    const double ledger_error = world_ledger_error(world);
    if (!(ledger_error <= LEDGER_TOLERANCE)) {
        Text message = {0};
        text_printf(&message, "the ledger is out by %.3g, which is a fault in atmosd", ledger_error);
        add_failure(verdicts, "ledger", 0, &message);
    }
    for (uint32_t i = 0; i < verdicts->list.count; i++) {
        verdicts->passed += verdicts->list.items[i].state == VERDICT_PASSED;
        verdicts->failed += verdicts->list.items[i].state == VERDICT_FAILED;
        verdicts->skipped += verdicts->list.items[i].state == VERDICT_SKIPPED;
    }
}
