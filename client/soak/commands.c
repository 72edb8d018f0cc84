#include "client/soak/commands.h"

#include "client/soak/observers.h"
#include "common/base/bounds.h"
#include "common/gas/gas.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { COMMANDS_PER_S = 20, MOST_UNANSWERED = 64, OWN_THINGS = 8 };

// A memory device, far from any base and on no cable, where no script reaches it.
// It counts, so that a lost command shows after a kill.
#define MARK "atmos-soak-mark"

typedef LIST(char *) Names;

struct Commands {
    Names rooms, pipes, doors, switches, devices; // of the world as it was at the start
    uint64_t chosen;
    uint32_t unanswered;
    bool mark_is_pending;
    uint64_t mark_acknowledged;
    bool mark_must_stand; // no rewind has been sent since it was acknowledged
    bool is_rewinding;
};

typedef struct {
    Soak *soak;
    struct Commands *commands;
    const AtmosReplica *world;
    Random random;
} Choice;

static bool is_lost(const AtmosError *error) { return error && strcmp(error->code, error_code_word(ERROR_IO)) == 0; }

// A command may well be refused: the face is taken, the door is locked. But the server must not be at fault.
static void on_reply(void *context, const AtmosValue *result, const AtmosError *error) {
    (void)result;
    Soak *soak = context;
    soak->commands->unanswered--;
    if (is_lost(error)) return;
    soak->counts.commands++;
    if (!error) return;
    soak->counts.commands_refused++;
    if (strcmp(error->code, error_code_word(ERROR_BAD_REQUEST)) != 0 &&
        strcmp(error->code, error_code_word(ERROR_NOT_FOUND)) != 0 &&
        strcmp(error->code, error_code_word(ERROR_LIMIT)) != 0)
        soak_fail(soak, "a command failed: %s", error->message);
}

static void on_reply_to_bad_command(void *context, const AtmosValue *result, const AtmosError *error) {
    if (!error) soak_fail(context, "the server accepted a command that it must refuse");
    on_reply(context, result, error);
}

// Names need no escaping in JSON: they are letters, digits, "_", "-" and "/".
__attribute__((format(printf, 4, 5))) static void call(Soak *soak, AtmosReply *reply, const char *method,
                                                       const char *format, ...) {
    char json[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    if (atmos_call_json(soak->control, method, json, reply, soak))
        soak->commands->unanswered++;
    else
        soak_fail(soak, "the server gave a name that is not one: %s", json);
}

static const char *pick(Choice *choice, const Names *names) {
    return names->count ? names->items[random_below(&choice->random, names->count)] : NULL;
}

static void write_bit(Choice *choice, const Names *names, const char *field) {
    const char *name = pick(choice, names);
    if (name) call(choice->soak, on_reply, "set", "[\"%s.%s\", %u]", name, field, random_below(&choice->random, 2));
}

static void move_a_door(Choice *choice) { write_bit(choice, &choice->commands->doors, "Open"); }
static void switch_a_device(Choice *choice) { write_bit(choice, &choice->commands->devices, "On"); }

static void press_a_switch(Choice *choice) {
    const char *name = pick(choice, &choice->commands->switches);
    if (name) call(choice->soak, on_reply, "press", "[\"%s\"]", name);
}

static void inject(Choice *choice, const char *target, double pressure_kpa) {
    static const char *const species[] = {"oxygen", "nitrogen", "carbon_dioxide", "pollutant"};
    const char *chosen = RANDOM_ITEM(&choice->random, species);
    const unsigned added_kpa = 1 + random_below(&choice->random, 10);
    const unsigned temperature_k = 250 + random_below(&choice->random, 100);
    if (pressure_kpa < ONE_ATMOSPHERE_KPA)
        call(choice->soak, on_reply, "inject",
             "[\"%s\", {\"pressure\": %u, \"temperature\": %u, \"mix\": {\"%s\": 1}}]", target, added_kpa,
             temperature_k, chosen);
}

static void inject_by_name(Choice *choice, const Names *names) {
    const char *name = pick(choice, names);
    double pressure_kpa = 0;
    if (name && atmos_replica_get(choice->world, name, "Pressure", &pressure_kpa)) inject(choice, name, pressure_kpa);
}

static void fill_a_room(Choice *choice) { inject_by_name(choice, &choice->commands->rooms); }
static void fill_a_pipe(Choice *choice) { inject_by_name(choice, &choice->commands->pipes); }

static void fill_a_cell(Choice *choice) {
    const AtmosCoord at = soak_cell(choice->soak, &choice->random);
    AtmosSample sample = {0};
    atmos_replica_cell(choice->world, at, &sample);
    char target[MAX_NAME_BYTES];
    snprintf(target, sizeof target, "cell/%d/%d/%d", at.x, at.y, at.z);
    inject(choice, target, sample.pressure_kpa);
}

static void build_or_remove(Choice *choice) {
    static const char *const on_faces[] = {"wall", "window", "door", "blast_door", "force_field_door"};
    static const char *const faces[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    Random *random = &choice->random;
    char name[MAX_NAME_BYTES], rest[2 * MAX_NAME_BYTES];
    snprintf(name, sizeof name, "atmos-soak-%u", random_below(random, OWN_THINGS));
    if (atmos_replica_find(choice->world, name)) {
        if (random_below(random, 2))
            call(choice->soak, on_reply, "remove", "[\"%s\"]", name);
        else
            call(choice->soak, on_reply, "damage", "[\"%s\", 60]", name);
        return;
    }
    const AtmosCoord at = soak_cell(choice->soak, random);
    const char *pipe = pick(choice, &choice->commands->pipes), *face = RANDOM_ITEM(random, faces);
    const uint32_t kind = random_below(random, 8);
    if (kind == 0)
        snprintf(rest, sizeof rest, "\"type\": \"frame\"");
    else if (kind <= 2 && pipe)
        snprintf(rest, sizeof rest, "\"type\": \"passive_vent\", \"pipe\": \"%s\"", pipe);
    else
        snprintf(rest, sizeof rest, "\"type\": \"%s\", \"face\": \"%s\"", RANDOM_ITEM(random, on_faces), face);
    call(choice->soak, on_reply, "spawn", "[{\"name\": \"%s\", \"at\": [%d, %d, %d], %s}]", name, at.x, at.y, at.z,
         rest);
}

static void cut_or_restore_power(Choice *choice) {
    call(choice->soak, on_reply, "set", "[\"mains.Supply\", %s]", random_below(&choice->random, 4) ? "1e9" : "0");
}

static void ask_why(Choice *choice) {
    const char *room = pick(choice, &choice->commands->rooms);
    if (room) call(choice->soak, on_reply, "why", "[\"%s\"]", room);
}

static void pause_and_step(Choice *choice) {
    call(choice->soak, on_reply, "pause", "[]");
    fill_a_cell(choice);
    call(choice->soak, on_reply, "step", "[%u]", 1 + random_below(&choice->random, 3));
    call(choice->soak, on_reply, "resume", "[]");
}

static void save(Choice *choice) { call(choice->soak, on_reply, "save", "[]"); }

static void send_a_bad_command(Choice *choice) {
    static const char *const bad[][2] = {
        {"set", "[\"mains.Supply\", \"NaN\"]"},
        {"set", "[\"world.Tick\", 0]"},
        {"inject", "[\"cell/0/0/0\", {\"moles\": {\"oxygen\": -1}}]"},
        {"spawn", "[{\"type\": \"frame\", \"at\": [0, 0, 1e15]}]"},
        {"remove", "[\"atmos-soak-nothing\"]"},
    };
    const char *const *command = RANDOM_ITEM(&choice->random, bad);
    call(choice->soak, on_reply_to_bad_command, command[0], "%s", command[1]);
}

static void on_marked(void *context, const AtmosValue *result, const AtmosError *error) {
    Soak *soak = context;
    soak->commands->mark_is_pending = false;
    soak->commands->mark_acknowledged += !error;
    if (!error) soak->commands->mark_must_stand = !soak->commands->is_rewinding;
    if (error && !is_lost(error)) soak_fail(soak, "the soak's mark could not be written: %s", error->message);
    on_reply(context, result, error);
}

static void advance_the_mark(Choice *choice) {
    struct Commands *commands = choice->commands;
    if (commands->mark_is_pending) return;
    commands->mark_is_pending = true;
    if (!atmos_replica_find(choice->world, MARK))
        call(choice->soak, on_reply, "spawn",
             "[{\"name\": \"" MARK "\", \"type\": \"memory\", \"cable\": \"none\", \"at\": [-77, 77, -77]}]");
    call(choice->soak, on_marked, "set", "[\"" MARK ".Setting\", %" PRIu64 "]", commands->mark_acknowledged + 1);
}

void commands_write_mark(Soak *soak) {
    const AtmosReplica *world = observers_whole_world(soak);
    if (world) advance_the_mark(&(Choice){.soak = soak, .commands = soak->commands, .world = world});
}

static void on_mark_read(void *context, const AtmosValue *result, const AtmosError *error) {
    Soak *soak = context;
    const uint64_t acknowledged = soak->commands->mark_acknowledged;
    soak->commands->unanswered--;
    if (is_lost(error)) {
        // The attempt to connect that this waited for began before the server listened.
        commands_check_recovery(soak);
        return;
    }
    soak->commands->mark_is_pending = false;
    const double found = error ? 0 : result->number;
    if (soak->commands->mark_must_stand && found < (double)acknowledged)
        soak_fail(soak, "kill -9 lost an acknowledged command: the mark was %" PRIu64 ", and is %g", acknowledged,
                  found);
}

bool commands_have_left_a_mark(const Soak *soak) { return soak->commands->mark_must_stand; }

static void on_rewound(void *context, const AtmosValue *result, const AtmosError *error) {
    Soak *soak = context;
    soak->commands->is_rewinding = false;
    soak->last_rewind_us = wall_clock_us();
    soak->counts.rewinds += !error;
    on_reply(context, result, error);
}

void commands_rewind(Soak *soak, const char *to) {
    soak->commands->is_rewinding = true;
    soak->commands->mark_must_stand = false;
    soak->rewinds_sent++;
    call(soak, on_rewound, "rewind", "%s", to);
}

bool commands_are_rewinding(const Soak *soak) { return soak->commands->is_rewinding; }

void commands_check_recovery(Soak *soak) {
    soak->commands->mark_is_pending = true;
    call(soak, on_mark_read, "get", "[\"" MARK ".Setting\"]");
    // The kill may have come between a pause and its resume, and a pause outlasts a restart.
    call(soak, on_reply, "resume", "[]");
}

static const struct {
    void (*send)(Choice *choice);
    uint32_t weight;
} kinds[] = {
    {move_a_door, 12}, {switch_a_device, 8},    {press_a_switch, 6},       {fill_a_room, 8}, {fill_a_pipe, 4},
    {fill_a_cell, 14}, {build_or_remove, 20},   {cut_or_restore_power, 2}, {ask_why, 4},     {pause_and_step, 1},
    {save, 1},         {send_a_bad_command, 4}, {advance_the_mark, 16},
};

static void send_one(Choice *choice) {
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) total += kinds[i].weight;
    size_t kind = 0;
    for (uint32_t left = random_below(&choice->random, total); left >= kinds[kind].weight; kind++)
        left -= kinds[kind].weight;
    kinds[kind].send(choice);
}

void commands_beat(Soak *soak) {
    struct Commands *commands = soak->commands;
    const AtmosReplica *world = observers_whole_world(soak);
    for (; (double)commands->chosen < soak->ran_s * COMMANDS_PER_S; commands->chosen++)
        if (world && commands->unanswered < MOST_UNANSWERED)
            send_one(&(Choice){soak, commands, world, soak_random(soak, CHOICE_COMMAND, commands->chosen)});
}

static void learn_name(struct Commands *commands, const AtmosReplica *world, const AtmosEntry *entry) {
    double unused;
    Names *names = &commands->devices;
    if (strcmp(entry->kind, "room") == 0)
        names = &commands->rooms;
    else if (strcmp(entry->kind, "pipe") == 0)
        names = &commands->pipes;
    else if (strstr(entry->type, "door") || strcmp(entry->type, "airlock") == 0)
        names = &commands->doors;
    else if (strcmp(entry->type, "button") == 0 || strcmp(entry->type, "lever") == 0)
        names = &commands->switches;
    else if (!atmos_replica_get(world, entry->name, "On", &unused))
        return;
    list_push(names, copy_string(entry->name));
}

void commands_start(Soak *soak) {
    struct Commands *commands = allocate_zeroed(1, sizeof *commands);
    soak->commands = commands;
    const AtmosReplica *world = observers_whole_world(soak);
    uint32_t cursor = 0;
    for (const AtmosEntry *entry = atmos_replica_next(world, &cursor); entry;
         entry = atmos_replica_next(world, &cursor))
        learn_name(commands, world, entry);
    commands_write_mark(soak);
}

static void free_names(Names *names) {
    for (uint32_t i = 0; i < names->count; i++) free(names->items[i]);
    list_free(names);
}

void commands_free(Soak *soak) {
    struct Commands *commands = soak->commands;
    if (!commands) return;
    free_names(&commands->rooms);
    free_names(&commands->pipes);
    free_names(&commands->doors);
    free_names(&commands->switches);
    free_names(&commands->devices);
    free(commands);
}
