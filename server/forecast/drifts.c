#include "server/forecast/drifts.h"

#include "common/alarms/room_roles.h"
#include "common/questions/why.h"
#include "common/things/target.h"
#include "server/forecast/accounts.h"

#include <math.h>

#define MARK_K 10.0
#define MARK_SHARE 0.2 // of a room's pressure or oxygen
#define STORE_MARK_SHARE 0.25
#define LEAST_ROOM_KPA 10.0
#define LEAST_STORE_MOLES 100.0

enum { LOOK_TICKS = 64, MOST_EXPLAINED = 200 };

typedef enum { DRIFT_HEAT, DRIFT_PRESSURE, DRIFT_OXYGEN, DRIFT_STORE } DriftKind;

typedef struct {
    Subject subject;
    DriftKind kind;
    double start, mark;
    bool has_passed;
    Account account;
} Watched;

struct DriftWatch {
    Forecast *forecast;
    LIST(Watched) list;
    uint32_t explained;
};

// A tank is pooled with its network, so they empty together.
static double store_moles(const World *world, uint32_t pipe) {
    return atmosphere_total_moles(&world->atmospheres, world->pipes.items[pipe].atmosphere);
}

static double measure(World *world, Subject subject, DriftKind kind) {
    if (kind == DRIFT_STORE) return store_moles(world, subject.index);
    const RoomReading room = room_reading(world, subject.index);
    return kind == DRIFT_HEAT ? room.air.temperature_k : kind == DRIFT_OXYGEN ? room.air.oxygen_kpa : room.pressure_kpa;
}

static double size_of(World *world, const Watched *watched) {
    const double change = measure(world, watched->subject, watched->kind) - watched->start;
    const bool only_falls = watched->kind == DRIFT_OXYGEN || watched->kind == DRIFT_STORE;
    return (only_falls ? -change : fabs(change)) / watched->mark;
}

static void watch_one(DriftWatch *watch, Subject subject, DriftKind kind) {
    const double start = measure(watch->forecast->file->world, subject, kind);
    const double mark = kind == DRIFT_HEAT ? MARK_K : start * (kind == DRIFT_STORE ? STORE_MARK_SHARE : MARK_SHARE);
    list_push(&watch->list, (Watched){.subject = subject, .kind = kind, .start = start, .mark = mark});
}

DriftWatch *drifts_start(Forecast *forecast) {
    World *world = forecast->file->world;
    DriftWatch *watch = allocate_zeroed(1, sizeof *watch);
    watch->forecast = forecast;
    for (uint32_t room = 0; room < world->rooms.count; room++) {
        const RoomReading *now = &forecast->rooms_now[room];
        const bool is_lived_in = air_has_fine_gases(now->air) || room_is_greenhouse(world, room);
        if (!is_lived_in || now->pressure_kpa < LEAST_ROOM_KPA || room_is_airlock(world, room)) continue;
        const Subject subject = subject_of(SUBJECT_ROOM, room);
        watch_one(watch, subject, DRIFT_PRESSURE);
        watch_one(watch, subject, DRIFT_HEAT);
        if (air_has_fine_gases(now->air)) watch_one(watch, subject, DRIFT_OXYGEN);
    }
    double *tank_moles = allocate_zeroed(world->pipes.count + 1, sizeof *tank_moles);
    FOR_EACH_LISTED (thing, &world->things, &world->things.with_atmosphere)
        if (thing->type->traits & TRAIT(TANK) && thing->pipes[PORT_OWN] != NO_ID)
            tank_moles[thing->pipes[PORT_OWN]] += atmosphere_total_moles(&world->atmospheres, thing->atmosphere);
    for (uint32_t pipe = 0; pipe < world->pipes.count; pipe++) {
        const double moles = store_moles(world, pipe);
        if (moles > 0 && moles + tank_moles[pipe] >= LEAST_STORE_MOLES)
            watch_one(watch, subject_of(SUBJECT_PIPE, pipe), DRIFT_STORE);
    }
    free(tank_moles);
    return watch;
}

static bool is_driven(const World *world, const Route *route) {
    for (uint32_t i = 0; i < route->via_count; i++) {
        Target target;
        if (!target_find(world, route->via[i], &target, NULL) || target.kind != TARGET_THING) continue;
        const ThingType *type = thing_at(&world->things, target.index)->type;
        if (type->traits & TRAIT(PUMP) || (type_draws_power(type) && !(type->traits & TRAIT(VALVE)))) return true;
    }
    return false;
}

// A store that is being used, or that a machine throws out on purpose, is no trouble.
static bool escapes(World *world, const char *target) {
    Arena arena = {0};
    Why why;
    double lost = 0, escaped = 0;
    const bool is_answered = world_why(world, target, &arena, &why, NULL);
    for (uint32_t i = 0; is_answered && i < why.route_count; i++) {
        lost += fmax(0, -why.routes[i].moles);
        if (strcmp(why.routes[i].to, "outdoors") == 0 && !is_driven(world, &why.routes[i]))
            escaped -= why.routes[i].moles;
    }
    arena_free(&arena);
    return escaped > lost / 2;
}

static void explain(DriftWatch *watch, Watched *watched) {
    static const char *const questions[] = {"heat", "pressure", "oxygen", "moles"};
    Forecast *forecast = watch->forecast;
    World *world = forecast->file->world;
    const uint32_t index = watched->subject.index;
    const bool is_store = watched->kind == DRIFT_STORE;
    const char *name = is_store ? world->pipes.items[index].name : world->rooms.items[index].name;
    watched->has_passed = true;
    watch->explained++;
    if (is_store && !escapes(world, name)) return;
    watched->account.target = name;
    watched->account.cause = cause_from_why(forecast, name, questions[watched->kind]);
    account_locate(forecast, watched->subject, &watched->account);
}

// The first ticks are each looked at, as a short pipe can empty in a few.
void drifts_follow(DriftWatch *watch) {
    World *world = watch->forecast->file->world;
    const uint64_t tick = forecast_ticks_run(watch->forecast);
    const bool is_due = tick % LOOK_TICKS == 0 || tick == watch->forecast->ticks ||
                        (tick < LOOK_TICKS && __builtin_popcountll(tick) == 1);
    for (uint32_t i = 0; is_due && i < watch->list.count && watch->explained < MOST_EXPLAINED; i++) {
        Watched *watched = &watch->list.items[i];
        if (!watched->has_passed && size_of(world, watched) >= 1) explain(watch, watched);
    }
}

static void append_drift(const Watched *watched, double end, Text *text) {
    const char *name = watched->account.target;
    const double start = watched->start;
    if (watched->kind == DRIFT_HEAT)
        text_printf(text, "room \"%s\" %s from %.0f °C to %.0f °C", name, end > start ? "warms" : "cools",
                    celsius_of(start), celsius_of(end));
    else if (watched->kind == DRIFT_STORE)
        text_printf(text, "pipe network \"%s\" loses %.0f%% of its contents to the outdoors", name,
                    100 * (1 - end / start));
    else
        text_printf(text, "the %s of room \"%s\" %s from %.1f kPa to %.1f kPa",
                    watched->kind == DRIFT_OXYGEN ? "oxygen" : "pressure", name, end > start ? "rises" : "falls", start,
                    end);
}

static bool has_had_alarm(const Forecast *forecast, const char *target) {
    for (uint32_t i = 0; i < forecast->alarms.count; i++)
        if (strcmp(forecast->alarms.items[i].account.target, target) == 0) return true;
    return false;
}

static int compare_drifts(const void *a, const void *b) {
    const Drift *first = a, *second = b;
    if (first->subject.kind != second->subject.kind) return first->subject.kind == SUBJECT_ROOM ? -1 : 1;
    if (first->size != second->size) return first->size > second->size ? -1 : 1;
    return (int)first->subject.index - (int)second->subject.index;
}

void drifts_finish(DriftWatch *watch) {
    Forecast *forecast = watch->forecast;
    World *world = forecast->file->world;
    uint64_t last_told = UINT64_MAX; // a room is told of once
    for (uint32_t i = 0; i < watch->list.count; i++) {
        const Watched *watched = &watch->list.items[i];
        if (!watched->account.target || subject_key(watched->subject) == last_told) continue;
        Drift drift = {watched->account, watched->subject, size_of(world, watched)};
        if (drift.size < 1 || has_had_alarm(forecast, drift.account.target)) continue;
        Text text = {0};
        append_drift(watched, measure(world, watched->subject, watched->kind), &text);
        drift.account.text = forecast_keep(forecast, &text);
        list_push(&forecast->drifts, drift);
        last_told = subject_key(watched->subject);
    }
    if (forecast->drifts.count) qsort(forecast->drifts.items, forecast->drifts.count, sizeof(Drift), compare_drifts);
    list_free(&watch->list);
    free(watch);
}
