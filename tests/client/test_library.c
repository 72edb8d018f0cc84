// The client library over real sockets. Each test ends by proving that its loop closes.
#include "client/atmos.h"
#include "tests/serve/people.h"
#include "tests/support/suite.h"

#include <uv.h>

#define VENT_PAIR ATMOS_SOURCE_DIR "/tests/worlds/vent-pair.yaml"

static uv_loop_t loop;
static AtmosClient *client;
static struct {
    int frames, snapshots, disconnects, replies;
    bool retrying;
    AtmosError why, error;
    double number;
} seen;

#define run_until(condition)                                                                                           \
    while (!(condition)) uv_run(&loop, UV_RUN_ONCE)

static void on_frame(void *context, const AtmosFrame *frame) {
    (void)context;
    seen.frames++;
    seen.snapshots += frame->is_snapshot;
}

static void on_disconnect(void *context, const AtmosError *why, bool retrying) {
    (void)context;
    seen.disconnects++;
    seen.why = *why;
    seen.retrying = retrying;
}

// `context` is how many replies must have come before this one.
static void on_reply(void *context, const AtmosValue *result, const AtmosError *error) {
    ck_assert_int_eq(seen.replies++, (intptr_t)context);
    seen.error = error ? *error : (AtmosError){0};
    seen.number = result && result->kind == ATMOS_NUMBER ? result->number : NAN;
}

static void open_client(AtmosOptions options) {
    signal(SIGPIPE, SIG_IGN);
    memset(&seen, 0, sizeof seen);
    if (!options.listener.on_frame) options.listener.on_frame = on_frame;
    options.on_disconnect = on_disconnect;
    client = atmos_connect(&loop, &options, NULL);
    ck_assert_ptr_nonnull(client);
}

static void close_client_and_loop(void) {
    atmos_close(client);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}

static void call_and_wait(const char *method, const char *arguments) {
    const intptr_t before = seen.replies;
    ck_assert(atmos_call_json(client, method, arguments, on_reply, (void *)before));
    run_until(seen.replies > before);
}

START_TEST(calls_are_pipelined_and_the_replica_follows) {
    Served served = serve_world(VENT_PAIR, "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.address = formatted("localhost:%u", served.port), .token = served.admin_token});
    atmos_subscribe(client, &(AtmosSubscription){.cells = true});
    const AtmosValue path = atmos_string("world.Tick");
    for (intptr_t i = 0; i < 200; i++) atmos_call(client, "get", &path, 1, on_reply, (void *)i);
    run_until(seen.replies == 200 && seen.snapshots == 1);
    ck_assert(!atmos_call_json(client, "step", "{}", on_reply, NULL));
    call_and_wait("get", "[\"nothing.Pressure\"]");
    ck_assert_str_eq(seen.error.code, "not_found");

    call_and_wait("step", "[10]");
    call_and_wait("get", "[\"cell/1/0/1.Pressure\"]");
    AtmosReplica *replica = atmos_replica(client);
    run_until(atmos_replica_frame(replica)->tick == 10);
    AtmosSample sample;
    atmos_sample_global_atmosphere(replica, (AtmosCoord){1, 0, 1}, &sample);
    assert_near(sample.pressure_kpa, seen.number, 1e-4);
    ck_assert_double_lt(sample.pressure_kpa, 101);

    atmos_subscribe(client,
                    &(AtmosSubscription){.cells = true, .has_region = true, .from = {99, 0, 0}, .to = {99, 0, 0}});
    run_until(seen.snapshots == 2);
    ck_assert(!atmos_replica_cell(replica, (AtmosCoord){1, 0, 1}, &sample));
    const AtmosCounts counts = atmos_counts(client);
    ck_assert(counts.frames == (uint64_t)seen.frames && counts.connections == 1 && !counts.hash_mismatches);
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

// A fan keeps up a steady draught along a hall, so the server has no new cells to send. A replica has no devices: if
// game_tick simulated there, the hall would level out.
START_TEST(a_client_that_ticks_neither_simulates_nor_clones) {
    enum { LENGTH = 4 };
    const char *world = write_temp_file(
        "hall.yaml", "rooms: [{name: hall, from: [0, 1, 1], to: [3, 1, 1], gas: air}]\n"
                     "pipes: [{name: duct, volume: 1000}]\n"
                     "things:\n"
                     "  - {name: fan, type: active_vent, at: [0, 1, 1], pipe: duct, logic: {On: 1, Mode: 1}}\n"
                     "  - {name: grille, type: passive_vent, at: [3, 1, 1], pipe: duct}\n");
    Served served = serve_world(world, "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.address = served.address, .token = served.admin_token});
    call_and_wait("step", "[2000]");
    atmos_subscribe(client, &(AtmosSubscription){.cells = true});
    run_until(seen.snapshots == 1);
    AtmosReplica *replica = atmos_replica(client);
    AtmosSample sampled[LENGTH], published;
    for (int x = 0; x < LENGTH; x++) atmos_sample_global_atmosphere(replica, (AtmosCoord){x, 1, 1}, &sampled[x]);
    ck_assert_double_gt(sampled[LENGTH - 1].pressure_kpa, sampled[0].pressure_kpa + 1);

    call_and_wait("step", "[20]");
    run_until(atmos_replica_frame(replica)->tick == 2020);
    for (int x = 0; x < LENGTH; x++) {
        const AtmosCoord at = {x, 1, 1};
        ck_assert(atmos_replica_cell(replica, at, &published));
        atmos_sample_global_atmosphere(replica, at, &sampled[x]);
        assert_near(sampled[x].pressure_kpa, published.pressure_kpa, 1e-4);
        AtmosError error = {0};
        ck_assert(!atmos_clone_global_atmosphere(replica, at, &error));
        ck_assert_str_eq(error.code, "not_authority");
    }
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

// The first is written at once, and the others wait to share a write.
START_TEST(calls_made_just_before_closing_are_sent) {
    Served served = serve_world(VENT_PAIR, "--paused");
    uv_loop_init(&loop);
    const AtmosOptions options = {.address = formatted("127.0.0.1:%u", served.port), .token = served.admin_token};
    open_client(options);
    call_and_wait("hello", "[]");
    ck_assert(atmos_call_json(client, "set", "[\"mains.Supply\", 1]", NULL, NULL));
    ck_assert(atmos_call_json(client, "set", "[\"mains.Supply\", 2]", NULL, NULL));
    atmos_close(client);
    open_client(options);
    while (seen.number != 2) call_and_wait("get", "[\"mains.Supply\"]");
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

START_TEST(it_subscribes_again_after_a_crash_and_repeats_no_call) {
    Served served = serve_world(VENT_PAIR, "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.state_folder = served.state_folder});
    atmos_subscribe(client, &(AtmosSubscription){0});
    run_until(seen.snapshots == 1);
    process_stop(&served.process, SIGKILL);
    call_and_wait("step", "[1]");
    ck_assert_str_eq(seen.error.code, "io");
    ck_assert(seen.retrying && atmos_replica_find(atmos_replica(client), "line"));

    served = serve_in_folder(served.state_folder, ARGUMENTS(VENT_PAIR, "--paused"));
    run_until(seen.snapshots == 2);
    call_and_wait("get", "[\"world.Tick\"]");
    ck_assert_double_eq(seen.number, 0);
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

START_TEST(it_gives_up_when_its_token_is_refused) {
    Served served = serve_world(VENT_PAIR, "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.address = served.address, .token = "guess"});
    call_and_wait("status", "[]");
    ck_assert_str_eq(seen.error.code, "forbidden");
    ck_assert(seen.disconnects == 1 && !seen.retrying);
    call_and_wait("status", "[]");
    ck_assert_str_eq(seen.error.code, "io");
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

static void close_on_frame(void *context, const AtmosFrame *frame) {
    on_frame(context, frame);
    atmos_close(client);
}

START_TEST(it_can_be_closed_from_a_callback_or_at_any_moment) {
    Served served = serve_world(VENT_PAIR, "--rate", "1000");
    for (int iterations = 0; iterations < 5; iterations++) {
        uv_loop_init(&loop);
        open_client(
            (AtmosOptions){.address = iterations % 2 ? served.address : formatted("localhost:%u", served.port)});
        atmos_subscribe(client, &(AtmosSubscription){.cells = true});
        for (int i = 0; i < iterations; i++) uv_run(&loop, UV_RUN_NOWAIT);
        close_client_and_loop();
    }
    uv_loop_init(&loop);
    open_client((AtmosOptions){.address = served.address, .listener.on_frame = close_on_frame});
    atmos_subscribe(client, &(AtmosSubscription){0});
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert(seen.frames == 1 && !seen.disconnects && uv_loop_close(&loop) == 0);
    served_stop(&served);
}
END_TEST

// A false server: whoever connects is sent a snapshot whose hash is wrong.
static uv_tcp_t listener, accepted[2];
static size_t accepted_count;

static void on_visitor(uv_stream_t *server, int status) {
    static char lie[] = "\x93\x02\xA8snapshot\x91\x84\xA3seq\x01\xA4tick\x01\xA4hash\x07\xA5state\x80";
    ck_assert_int_eq(status, 0);
    uv_tcp_t *visitor = &accepted[accepted_count++];
    uv_tcp_init(&loop, visitor);
    uv_accept(server, (uv_stream_t *)visitor);
    uv_try_write((uv_stream_t *)visitor, (uv_buf_t[]){uv_buf_init(lie, sizeof lie - 1)}, 1);
}

START_TEST(a_wrong_hash_is_counted_and_told) {
    uv_loop_init(&loop);
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(&loop, &listener);
    ck_assert(!uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) &&
              !uv_listen((uv_stream_t *)&listener, 1, on_visitor));
    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &(int){sizeof address});
    open_client((AtmosOptions){.address = formatted("127.0.0.1:%u", ntohs(address.sin_port))});
    run_until(seen.disconnects == 2);
    ck_assert_str_eq(seen.why.code, "bad_hash");
    ck_assert(atmos_counts(client).hash_mismatches == 2 && !seen.frames);
    uv_close((uv_handle_t *)&listener, NULL);
    for (size_t i = 0; i < accepted_count; i++) uv_close((uv_handle_t *)&accepted[i], NULL);
    close_client_and_loop();
}
END_TEST

static void on_success(void *context, const AtmosValue *result, const AtmosError *error) {
    on_reply(context, result, error);
    ck_assert_msg(!error, "%s", error->message);
}

START_TEST(keyed_commands_happen_exactly_once_across_kills) {
    enum { KILLS = 5, AT_A_TIME = 40 };
    Served served = serve_world(shared_world(), "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.state_folder = served.state_folder});
    call_and_wait("status", "[]");
    const AtmosValue amount[] = {atmos_string("nitrogen"), atmos_number(1)};
    const AtmosValue gas[] = {atmos_string("moles"), {ATMOS_MAP, 1, .items = amount}};
    const AtmosValue arguments[] = {atmos_string("tank"), {ATMOS_MAP, 1, .items = gas}};
    for (unsigned kill = 0; kill < KILLS; kill++) {
        const intptr_t before = seen.replies;
        for (intptr_t i = 0; i < AT_A_TIME; i++)
            atmos_call_once(client, "inject", arguments, 2, on_success, (void *)(before + i));
        // The kill comes before, during or after their commit, and before any reply is read.
        atmos_set_reading(client, false);
        uv_run(&loop, UV_RUN_NOWAIT);
        sleep_ms(kill * kill * 2);
        kill_and_restart(&served, ARGUMENTS("--paused"));
        atmos_call_once(client, "inject", arguments, 2, on_success, (void *)(before + AT_A_TIME));
        atmos_set_reading(client, true);
        run_until(seen.replies > before + AT_A_TIME);
    }
    call_and_wait("get", "[\"tank.TotalMoles\"]");
    assert_near(seen.number, KILLS * (AT_A_TIME + 1), 1e-9);
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

static void on_announcement(void *heard, const char *user, const char *text) {
    *(const char **)heard = formatted("%s: %s", user, text);
}

static void on_command(void *heard, const AtmosValue *command, uint64_t missed) {
    ck_assert_uint_eq(missed, 0);
    on_announcement(heard, atmos_member(command, "user")->string, atmos_member(command, "command")->string);
}

START_TEST(a_user_hears_others_and_stays_out_once_kicked) {
    Served served = serve_world(shared_world(), "--paused");
    uv_loop_init(&loop);
    open_client((AtmosOptions){.address = served.address, .token = add_user(&served, "ada", "player")});
    const char *heard = "";
    atmos_listen_to_people(client, &(AtmosPeopleListener){&heard, on_announcement, on_command});
    atmos_subscribe(client, &(AtmosSubscription){0});
    atmos_check_script(client, "yield", on_success, (void *)0);
    atmos_program(client, "chip", "sleep 1", "yield", on_success, (void *)1);
    atmos_program(client, "chip", "sleep 2", "yield", on_reply, (void *)2);
    run_until(seen.replies == 3 && !strcmp(heard, "ada: program"));
    ck_assert_str_eq(seen.error.code, "conflict");
    assert_status(served_ctl(&served, "announce", "hello"), 0);
    run_until(!strcmp(heard, "admin: hello"));
    assert_status(served_ctl(&served, "kick", "ada"), 0);
    run_until(seen.disconnects);
    ck_assert(!seen.retrying);
    ck_assert_str_eq(seen.why.code, "forbidden");
    close_client_and_loop();
    served_stop(&served);
}
END_TEST

TEST_SUITE("client library", keyed_commands_happen_exactly_once_across_kills,
           a_user_hears_others_and_stays_out_once_kicked, calls_are_pipelined_and_the_replica_follows,
           a_client_that_ticks_neither_simulates_nor_clones, calls_made_just_before_closing_are_sent,
           it_subscribes_again_after_a_crash_and_repeats_no_call, it_gives_up_when_its_token_is_refused,
           it_can_be_closed_from_a_callback_or_at_any_moment, a_wrong_hash_is_counted_and_told)
