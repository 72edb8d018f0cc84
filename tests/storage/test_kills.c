// kill -9 at seeded moments, while commands and saves are in flight. After each, the recovered world must be the
// one that this test has run, unbroken, beside it. ATMOS_KILLS sets how many, and ATMOS_SEED which.
#include "common/state/hash.h"
#include "server/storage/batch.h"
#include "server/storage/journal.h"
#include "server/worldfile/world_file.h"
#include "tests/storage/stored.h"

#include <math.h>

enum { USUAL_KILLS = 6, MOST_IN_A_ROUND = 4096 };

// The hall is never at rest, so that a checkpoint has several parts.
static const char station[] =
    "planet: mars\n"
    "rooms:\n"
    "  - {name: hab, from: [0, 0, 0], to: [3, 1, 3], gas: air}\n"
    "  - {name: hall, from: [20, 0, 0], to: [59, 7, 39], gas: air}\n"
    "pipes: [{name: line}]\n"
    "things:\n"
    "  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}\n"
    "  - {name: outside, type: passive_vent, at: [8, 0, 1], pipe: line}\n"
    "  - {name: hatch, type: door, at: [3, 0, 1], face: +x}\n"
    "  - {name: field, type: force_field_door, at: [0, 0, 1], face: -x, logic: {Open: 0}}\n"
    "  - {type: ic_housing, at: [0, 0, 0], source: \"rand r1\\nadd r0 r0 r1\\nmod sp sp 99\\npush r0\\nj 0\"}\n"
    "events:\n"
    "  - {tick: 0, every: 9, inject: [cell/40/4/20, {moles: {helium: 500}}]}\n";

typedef struct {
    const char *method, *arguments;
    Reply reply, status; // the status that was asked for just after it
} Sent;

typedef struct {
    Simulation unbroken;
    int64_t journal_id;
    Random random;
    Sent sent[MOST_IN_A_ROUND];
    uint32_t sent_count, applied, statuses_checked;
    uint64_t acknowledged, statuses, kills_in_a_save;
} Trial;

static void choose_command(Random *random, Sent *sent) {
    const uint32_t amount = 1 + random_below(random, 5000), spot = random_below(random, 4);
    switch (random_below(random, 6)) {
    case 0: *sent = (Sent){.method = "press", "[\"hatch\"]"}; break;
    case 1: *sent = (Sent){.method = "set", formatted("[\"mains.Supply\", %u]", amount)}; break;
    case 2: *sent = (Sent){.method = "remove", formatted("[\"face/1/0/%u/+x\"]", spot)}; break;
    case 3:
        *sent =
            (Sent){.method = "spawn", formatted("[{\"type\": \"wall\", \"at\": [1, 0, %u], \"face\": \"+x\"}]", spot)};
        break;
    case 4:
        *sent =
            (Sent){.method = "inject", formatted("[\"cell/2/1/%u\", {\"moles\": {\"water\": 0.%u}}]", spot, amount)};
        break;
    default: *sent = (Sent){.method = "inject", formatted("[\"hab\", {\"moles\": {\"oxygen\": 0.%u}}]", amount)};
    }
}

static bool was_answered(const Reply *reply) { return reply->answered && strcmp(reply->error.code, "io") != 0; }

static void run_to(Trial *trial, uint64_t tick) {
    ck_assert_uint_le(trial->unbroken.world->tick, tick);
    while (trial->unbroken.world->tick < tick) simulation_tick(&trial->unbroken);
}

// What the live server said of itself, after the last command applied here and before the next.
static void check_status(Trial *trial) {
    const Reply *status = trial->applied ? &trial->sent[trial->applied - 1].status : NULL;
    if (!status || trial->statuses_checked == trial->applied || !was_answered(status)) return;
    trial->statuses_checked = trial->applied;
    run_to(trial, (uint64_t)status->number);
    ck_assert_uint_eq(status->hash, world_hash(trial->unbroken.world));
    trial->statuses++;
}

// The journal says at which tick each command applied.
static bool follow_row(void *context, const JournalRow *row, bool intact) {
    Trial *trial = context;
    ck_assert(intact && row->id == ++trial->journal_id);
    ByteReader batch = reader_of(row->commands, row->command_bytes);
    for (BatchEntry entry; batch_take(&batch, row->format, &entry); trial->applied++) {
        check_status(trial);
        run_to(trial, row->tick);
        ck_assert_uint_lt(trial->applied, trial->sent_count);
        const Sent *sent = &trial->sent[trial->applied];
        ByteReader ahead = entry.command;
        char *name = take_text(&ahead, MAX_NAME_BYTES);
        ck_assert_str_eq(name, sent->method);
        free(name);
        Error error;
        const bool succeeded = simulation_apply(&trial->unbroken, entry.command, &error);
        if (was_answered(&sent->reply))
            ck_assert_str_eq(sent->reply.error.code, succeeded ? "" : error_code_word(error.code));
    }
    return true;
}

static void check_recovery(Trial *trial, const Served *served) {
    Database *database = database_open(formatted("%s/world.db", served->state_folder), DATABASE_READ, NULL);
    ck_assert(database && journal_scan(database, trial->journal_id, follow_row, trial, NULL));
    database_close(database);
    for (uint32_t i = 0; i < trial->sent_count; i++) {
        if (!was_answered(&trial->sent[i].reply)) continue;
        ck_assert_msg(i < trial->applied, "an acknowledged command is lost");
        trial->acknowledged++;
    }
    const Reply recovered = status_of(served);
    run_to(trial, (uint64_t)recovered.number);
    ck_assert_uint_eq(recovered.hash, world_hash(trial->unbroken.world));
    trial->sent_count = trial->applied = trial->statuses_checked = 0;
}

static void run_and_kill(Trial *trial, Served *served, bool with_saves) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosClient *commander = connect_admin(&loop, served), *saver = connect_admin(&loop, served);
    Reply resumed = {0}, saved = {.answered = true};
    atmos_call_json(commander, "resume", "[]", note_reply, &resumed);
    while (!resumed.answered) uv_run(&loop, UV_RUN_ONCE);
    for (uint32_t turns = 1 + random_below(&trial->random, 400); turns; turns--) {
        const bool is_idle = !trial->sent_count || trial->sent[trial->sent_count - 1].reply.answered;
        for (uint32_t burst = is_idle ? random_below(&trial->random, 5) : 0; burst; burst--) {
            Sent *sent = &trial->sent[trial->sent_count++];
            choose_command(&trial->random, sent);
            ck_assert(atmos_call_json(commander, sent->method, sent->arguments, note_reply, &sent->reply));
            if (!random_below(&trial->random, 8)) atmos_call_json(commander, "status", "[]", note_reply, &sent->status);
        }
        if (with_saves && saved.answered) {
            saved.answered = false;
            atmos_call_json(saver, "save", "[]", note_reply, &saved);
        }
        uv_run(&loop, UV_RUN_NOWAIT);
        nanosleep(&(struct timespec){.tv_nsec = random_below(&trial->random, 600000)}, NULL);
    }
    process_stop(&served->process, SIGKILL);
    // Replies that had left the server count as acknowledged.
    while (!saved.answered || (trial->sent_count && !trial->sent[trial->sent_count - 1].reply.answered))
        uv_run(&loop, UV_RUN_ONCE);
    trial->kills_in_a_save += !was_answered(&saved);
    atmos_close(commander);
    atmos_close(saver);
    close_loop(&loop);
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

START_TEST(no_kill_loses_an_acknowledged_command_or_changes_a_hash) {
    const uint64_t kills = setting("ATMOS_KILLS", USUAL_KILLS);
    const char *world = write_temp_file("station.yaml", station);
    WorldFile file;
    ck_assert(world_file_load(&(WorldSource){.path = world}, &file, NULL));
    static Trial trial;
    trial.unbroken = (Simulation){.world = file.world, .schedule = file.schedule};
    trial.random.state = setting("ATMOS_SEED", 1);
    schedule_apply(&trial.unbroken.schedule, file.world, NULL, NULL);

    Served served = serve_world(world, "--paused", "--rate", "200");
    for (uint64_t kill = 0; kill < kills; kill++) {
        run_and_kill(&trial, &served, kill % 2);
        served = serve_again(served, world, "--paused", "--rate", "200");
        check_recovery(&trial, &served);
    }
    served_stop(&served);
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
    printf("%lu kills, %lu during a save; %lu commands acknowledged and kept; %lu live hashes matched; tick %lu\n",
           kills, trial.kills_in_a_save, trial.acknowledged, trial.statuses, file.world->tick);
    file.schedule = trial.unbroken.schedule;
    arena_free(&trial.unbroken.arguments);
    world_file_free(&file);
}
END_TEST

// Returns whether the rewind was acknowledged.
static bool rewind_and_kill(Served *served, const char *to, long wait_ns) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    AtmosClient *client = connect_admin(&loop, served);
    Reply greeted = {0}, rewound = {0};
    atmos_call_json(client, "status", "[]", note_reply, &greeted);
    while (!greeted.answered) uv_run(&loop, UV_RUN_ONCE);
    atmos_call_json(client, "rewind", to, note_reply, &rewound);
    for (const uint64_t end_ns = uv_hrtime() + (uint64_t)wait_ns; uv_hrtime() < end_ns;) {
        uv_run(&loop, UV_RUN_NOWAIT);
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
    process_stop(&served->process, SIGKILL);
    while (!rewound.answered) uv_run(&loop, UV_RUN_ONCE);
    atmos_close(client);
    close_loop(&loop);
    if (was_answered(&rewound)) ck_assert_str_eq(rewound.error.code, "");
    return was_answered(&rewound);
}

START_TEST(a_kill_leaves_a_rewind_whole_or_not_begun) {
    const uint64_t kills = 2 * setting("ATMOS_KILLS", USUAL_KILLS);
    Random random = {setting("ATMOS_SEED", 1)};
    const char *world = write_temp_file("station.yaml", station);
    Served served = serve_world(world, "--paused");
    uint64_t acknowledged = 0, found = 0;
    Reply abandoned = {0};
    double wait_ns = 4e6; // it follows the time that a rewind takes, so that kills fall around its commit
    for (uint64_t kill = 0; kill < kills; kill++) {
        Reply wanted = {0};
        for (int part = 0; part < 2; part++) {
            wanted = status_of(&served);
            call(&served, "step", formatted("[%u]", 1 + random_below(&random, 3)));
            Sent sent;
            choose_command(&random, &sent);
            try_call(&served, sent.method, sent.arguments);
        }
        const bool undoes = abandoned.answered && !random_below(&random, 3);
        if (undoes) wanted = abandoned;
        const Reply before = status_of(&served);
        const char *to = undoes ? "[\"undo\"]" : formatted("[%.0f]", wanted.number);
        const bool was_acknowledged = rewind_and_kill(&served, to, (long)(wait_ns * (0.5 + random_unit(&random))));

        served = serve_again(served, world, "--paused");
        const bool is_rewound = was_acknowledged || status_of(&served).hash != before.hash;
        assert_state(&served, is_rewound ? wanted : before);
        if (is_rewound) abandoned = before;
        acknowledged += was_acknowledged;
        found += is_rewound;
        wait_ns = is_rewound ? wait_ns / 1.5 : fmin(wait_ns * 2, 3e8);
    }
    served_stop(&served);
    assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
    printf("%lu kills during a rewind; %lu rewinds stood, of which %lu had been acknowledged\n", kills, found,
           acknowledged);
}
END_TEST

TEST_SUITE("kills", a_kill_leaves_a_rewind_whole_or_not_begun, no_kill_loses_an_acknowledged_command_or_changes_a_hash)
