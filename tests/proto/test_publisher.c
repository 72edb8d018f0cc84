#include "common/values/values.h"
#include "proto/packing.h"
#include "tests/support/files.h"
#include "tests/support/observer.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <string.h>

static World *world;
static Publisher *publisher;

static void begin_hab(Coord far_corner) {
    world = scene_begin(ROLE_AUTHORITY, "mars");
    scene_room(world, "hab", AT(0, 0, 0), far_corner, 100);
    scene_pipe(world, "line", 70);
    scene_spawn(world, scene_spec(THING_DOOR, "hatch", AT(0, 0, 0), FACE_MINUS_X));
}

static void start_publishing(void) {
    scene_finish(world);
    publisher = publisher_create(world);
}

static void tick(void) {
    game_tick(world);
    publisher_advance(publisher, (Moment){0});
}

static void finish(Observer *observers, size_t count) {
    for (size_t i = 0; i < count; i++) observer_leave(publisher, &observers[i]);
    publisher_destroy(publisher);
    world_destroy(world);
}

static Observer joined(Subscription subscription) {
    Observer observer = observer_join(publisher, subscription);
    ck_assert(observer_receive(publisher, &observer) && observer.last.is_snapshot);
    return observer;
}

START_TEST(equal_subscriptions_share_their_frames) {
    begin_hab(AT(5, 1, 5));
    start_publishing();
    scene_set(world, "hatch.Open", 1);
    Observer observers[] = {joined(all_cells()), joined(all_cells())};
    ck_assert_ptr_eq(observers[0].last.frames[0], observers[1].last.frames[0]);
    tick();
    ck_assert(observer_receive(publisher, &observers[0]) && observer_receive(publisher, &observers[1]));
    ck_assert_ptr_eq(observers[0].last.frames[0], observers[1].last.frames[0]);
    ck_assert(!observers[0].last.is_snapshot && !observer_receive(publisher, &observers[0]));
    finish(observers, 2);
}
END_TEST

START_TEST(a_replica_follows_the_planet_and_sees_a_pipe_burst) {
    world =
        world_of("planet: vulcan\nday: {length: 40}\npipes: [{name: line, gas: {pressure: 1e6, mix: {helium: 1}}}]\n"
                 "things: [{id: 7, type: pipe, at: [0, 0, 0], pipe: line, health: 30, insulated: true}]");
    publisher = publisher_create(world);
    tick();
    Observer observer = joined(all_cells());
    ck_assert_ptr_null(atmos_replica_find(observer.replica, "thing/7"));
    while (world->tick < 10) {
        tick();
        ck_assert(observer_receive(publisher, &observer));
    }
    double burst = 0;
    ck_assert(atmos_replica_get(observer.replica, "thing/7", "Burst", &burst) && burst == 1);
    AtmosSample far_away;
    atmos_sample_global_atmosphere(observer.replica, (AtmosCoord){900, 0, 0}, &far_away);
    ck_assert_double_eq_tol(far_away.temperature_k, 975, 0.001);
    finish(&observer, 1);
}
END_TEST

// Whether the observer's last frame lists exactly these pieces, each at that many centimetres along x.
static bool was_sent_pieces(const Observer *observer, const int32_t *x_cm, size_t count) {
    Text wanted = {0};
    msgpack_packer packer = packer_into(&wanted);
    pack_text(&packer, "pieces");
    msgpack_pack_array(&packer, count);
    for (size_t i = 0; i < count; i++) {
        msgpack_pack_array(&packer, 3);
        msgpack_pack_int32(&packer, x_cm[i]);
        msgpack_pack_int32(&packer, 0);
        msgpack_pack_int32(&packer, 0);
    }
    const Frame *frame = observer->last.frames[0];
    const bool is_there = memmem(frame->bytes, frame->size, wanted.items, wanted.count) != NULL;
    list_free(&wanted);
    return is_there;
}

START_TEST(the_index_follows_the_pieces_of_a_network) {
    world = world_of("pipes: [{name: line, gas: air}]\nrockets: [{name: lifter}]\nthings:\n"
                     "- {id: 7, type: pipe, at: [-1, 0, 0], offset: [0.5, 0, 0], pipe: line}\n"
                     "- {type: pipe, at: [2, 0, 0], pipe: line}\n"
                     "- {type: pipe_analyzer, at: [2, 0, 0], pipe: line}\n"
                     "- {type: pipe, at: [9, 0, 0], pipe: line, rocket: lifter}");
    publisher = publisher_create(world);
    Observer observer = joined((Subscription){.index = true, .every = 1});
    ck_assert(was_sent_pieces(&observer, (int32_t[]){-150, 400}, 2));

    scene_inject(world, "line", SPECIES_OXYGEN, 1);
    tick();
    ck_assert(observer_receive(publisher, &observer) && !was_sent_pieces(&observer, (int32_t[]){-150, 400}, 2));

    // As many pieces as before, of the same volume.
    scene_remove(world, "thing/7");
    ThingSpec piece = scene_spec(THING_PIPE, "new", AT(3, 0, 0), FACE_MINUS_X);
    piece.pipes[PORT_OWN] = "line";
    scene_spawn(world, piece);
    tick();
    ck_assert(observer_receive(publisher, &observer) && was_sent_pieces(&observer, (int32_t[]){400, 600}, 2));

    scene_remove(world, "new");
    tick();
    ck_assert(observer_receive(publisher, &observer) && was_sent_pieces(&observer, (int32_t[]){400}, 1));
    finish(&observer, 1);
}
END_TEST

START_TEST(deltas_come_every_so_many_ticks_and_for_everyone_while_paused) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    tick();
    Observer observer = joined((Subscription){.every = 5});
    for (int ticks = 1; ticks <= 12; ticks++) {
        tick();
        ck_assert_int_eq(observer_receive(publisher, &observer), ticks % 5 == 0);
    }
    scene_set(world, "hatch.Open", 1);
    publisher_advance(publisher, (Moment){.paused = true, .for_everyone = true});
    double open = 0;
    ck_assert(observer_receive(publisher, &observer) && atmos_replica_get(observer.replica, "hatch", "open", &open));
    ck_assert_double_eq(open, 1);
    finish(&observer, 1);
}
END_TEST

START_TEST(a_world_at_rest_sends_next_to_nothing) {
    begin_hab(AT(19, 3, 19));
    start_publishing();
    tick();
    Observer observer = joined(all_cells());
    tick();
    ck_assert(observer_receive(publisher, &observer));
    ck_assert_uint_lt(observer.last.bytes, 64);
    ck_assert_ptr_null(atmos_replica_next_changed(observer.replica, &(uint32_t){0}));
    finish(&observer, 1);
}
END_TEST

START_TEST(a_large_snapshot_is_prepared_in_slices_and_comes_in_parts) {
    begin_hab(AT(3, 0, 3));
    Random random = {1};
    for (int i = 0; i < 3000; i++)
        scene_spawn(world, scene_spec(THING_DOOR, formatted("door%d", i), AT(i % 60 * 2, 40, i / 60), FACE_PLUS_X));
    for (int i = 0; i < 80000; i++) {
        const GasSpec gas = {GAS_BY_PRESSURE, 1000 * random_unit(&random), 1 + 999 * random_unit(&random), {1, 1}};
        assert_accepted(
            build_cell(builder_of(world), AT(i % 100, 8 + i / 10000, i / 100 % 100), CELL_VOLUME_L, &gas, &error));
    }
    start_publishing();
    Observer observers[2] = {observer_join(publisher, all_cells())};
    ck_assert(!publisher_deliver(publisher, &observers[0].subscriber, &observers[0].last));
    int slices = 0;
    for (; !publisher_prepare(publisher); slices++)
        if (slices % 4 == 0) tick();
    ck_assert_int_gt(slices, 4);
    ck_assert(observer_receive(publisher, &observers[0]));
    const Delivery snapshot = observers[0].last;
    ck_assert_uint_gt(snapshot.count, 3);
    for (uint32_t i = 0; i < snapshot.count; i++) ck_assert_uint_lt(snapshot.frames[i]->size, 512 << 10);
    ck_assert_uint_eq(atmos_replica_frame(observers[0].replica)->bytes, snapshot.bytes);
    ck_assert_uint_eq(replica_world(observers[0].replica)->cell_count, world->cell_count);

    // Another region has the same entries, in the very same parts.
    observers[1] = joined(cells_between(AT(0, 0, 0), AT(0, 0, 0)));
    ck_assert_ptr_eq(observers[1].last.frames[0], snapshot.frames[0]);
    ck_assert_ptr_nonnull(atmos_replica_find(observers[1].replica, "door2999"));
    finish(observers, 2);
}
END_TEST

START_TEST(one_who_keeps_subscribing_does_not_hold_back_anothers_snapshot) {
    begin_hab(AT(199, 0, 99));
    start_publishing();
    const GasSpec gas = {GAS_BY_PRESSURE, 400, 50, {1, 1}};
    Observer observers[] = {observer_join(publisher, cells_between(AT(0, 0, 0), AT(99, 0, 99))),
                            observer_join(publisher, all_cells())};
    for (int turn = 0; !publisher_deliver(publisher, &observers[0].subscriber, &observers[0].last); turn++) {
        ck_assert_int_lt(turn, 10);
        assert_accepted(target_inject(world, scene_target(world, "hab"), &gas, &error));
        publisher_advance(publisher, (Moment){0});
        const Subscription elsewhere = cells_between(AT(100, 0, 0), AT(199, 4 * turn, 99));
        publisher_subscribe(publisher, &observers[1].subscriber, &elsewhere);
        ck_assert(!publisher_deliver(publisher, &observers[1].subscriber, &observers[1].last));
        publisher_prepare(publisher);
    }
    finish(observers, 2);
}
END_TEST

START_TEST(a_large_delta_is_prepared_in_slices_while_the_world_and_its_observers_change) {
    begin_hab(AT(99, 0, 99));
    start_publishing();
    const GasSpec gas = {GAS_BY_PRESSURE, 400, 50, {1, 1}};
    Observer observer = joined(all_cells());
    for (int round = 0; round < 2; round++) {
        assert_accepted(target_inject(world, scene_target(world, "hab"), &gas, &error));
        tick();
        ck_assert(!publisher_deliver(publisher, &observer.subscriber, &observer.last));
        ck_assert(publisher_is_preparing_delta(publisher));
        ck_assert(!publisher_prepare(publisher) && !publisher_prepare(publisher));
        assert_accepted(target_inject(world, scene_target(world, "hab"), &gas, &error));
        publisher_advance(publisher, (Moment){.for_everyone = true});
        if (round) { // the published copy of the cells goes with their last observer
            publisher_subscribe(publisher, &observer.subscriber, &(Subscription){.every = 1});
            while (!publisher_prepare(publisher)) continue;
            const Subscription again = all_cells();
            publisher_subscribe(publisher, &observer.subscriber, &again);
        }
        ck_assert(observer_receive(publisher, &observer));
        ck_assert_int_eq(observer.last.is_snapshot, round);
        double pressure_kpa = 0;
        assert_accepted(world_get(world, "hab.Pressure", &pressure_kpa, &error));
        for (int32_t at = 1; at < 100; at += 7) {
            AtmosSample cell;
            ck_assert(atmos_replica_cell(observer.replica, (AtmosCoord){at, 0, at}, &cell));
            ck_assert_double_eq_tol(cell.pressure_kpa, pressure_kpa, 0.1);
        }
    }
    finish(&observer, 1);
}
END_TEST

START_TEST(a_name_can_come_back_as_another_type_between_two_frames) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    Observer observer = joined((Subscription){.index = true, .every = 1});
    ck_assert_str_eq(atmos_replica_find(observer.replica, "hatch")->type, "door");
    scene_remove(world, "hatch");
    scene_spawn(world, scene_spec(THING_WINDOW, "hatch", AT(0, 0, 0), FACE_MINUS_X));
    tick();
    ck_assert(observer_receive(publisher, &observer));
    ck_assert_str_eq(atmos_replica_find(observer.replica, "hatch")->type, "window");
    ck_assert(!atmos_replica_get(observer.replica, "hatch", "Open", &(double){0}));

    scene_remove(world, "hatch");
    tick();
    ck_assert(observer_receive(publisher, &observer) && !atmos_replica_find(observer.replica, "hatch"));
    const AtmosEntry *entry;
    for (uint32_t cursor = 0; (entry = atmos_replica_next_changed(observer.replica, &cursor)) && !entry->gone;)
        continue;
    ck_assert(entry && !strcmp(entry->name, "hatch"));
    finish(&observer, 1);
}
END_TEST

START_TEST(only_a_subscriber_far_behind_many_removals_gets_a_new_snapshot) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    Observer observers[] = {joined((Subscription){.every = 1}), joined((Subscription){.every = 1})};
    for (int round = 0; round < 60; round++) {
        for (int i = 0; i < 300; i++) {
            if (round) scene_remove(world, formatted("v%d-%d", round - 1, i));
            scene_vent(world, formatted("v%d-%d", round, i), AT(1, 0, 1), NULL);
        }
        tick();
        ck_assert(observer_receive(publisher, &observers[0]) && !observers[0].last.is_snapshot);
    }
    ck_assert(observer_receive(publisher, &observers[1]) && observers[1].last.is_snapshot);
    ck_assert_uint_eq(atmos_replica_hash(observers[0].replica), atmos_replica_hash(observers[1].replica));
    finish(observers, 2);
}
END_TEST

static void count_notice(void *count, const char *code, const char *text) {
    ck_assert_str_eq(code, "test");
    ck_assert_str_eq(text, "a word");
    ++*(int *)count;
}

START_TEST(each_notice_comes_once) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    int count = 0;
    for (int i = 0; i < 25; i++) notice_add(world, "test", subject_of(SUBJECT_WORLD, 0), "a word");
    Observer observer = {.replica = atmos_replica_create(&(AtmosListener){&count, NULL, count_notice})};
    publisher_subscribe(publisher, &observer.subscriber, &(Subscription){.every = 2});
    ck_assert(observer_receive(publisher, &observer));
    ck_assert_int_eq(count, 20);
    notice_add(world, "test", subject_of(SUBJECT_WORLD, 0), "a word");
    for (int i = 0; i < 6; i++) {
        tick();
        observer_receive(publisher, &observer);
    }
    ck_assert_int_eq(count, 21);
    finish(&observer, 1);
}
END_TEST

START_TEST(a_replica_refuses_to_clone_or_simulate) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    scene_set(world, "hatch.Open", 1);
    tick();
    Observer observer = joined(all_cells());
    AtmosReplica *replica = observer.replica;
    const uint32_t cells = replica_world(replica)->cell_count;
    const AtmosCoord places[] = {{0, 0, 0}, {90, 0, 90}};
    AtmosSample before[2], after;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        AtmosError error;
        ck_assert_int_eq(atmos_replica_cell(replica, places[i], &after), i == 0);
        atmos_sample_global_atmosphere(replica, places[i], &before[i]);
        ck_assert(!atmos_clone_global_atmosphere(replica, places[i], &error));
        ck_assert_str_eq(error.code, "not_authority");
    }
    assert_near(before[1].temperature_k, 226.24, 1e-9);
    ck_assert(!atmos_run_simulation(replica));
    ck_assert_uint_eq(atmos_game_tick(replica), world->tick + 1);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        atmos_sample_global_atmosphere(replica, places[i], &after);
        ck_assert_mem_eq(&after, &before[i], sizeof after);
    }
    ck_assert_uint_eq(replica_world(replica)->cell_count, cells);
    finish(&observer, 1);
}
END_TEST

static const char *outcome_of(const Text *bytes, size_t size) {
    static AtmosError error;
    AtmosReplica *replica = atmos_replica_create(NULL);
    const bool applied = atmos_replica_apply(replica, bytes->items, size, &error);
    ck_assert(applied || (!atmos_replica_frame(replica) && !atmos_replica_find(replica, "hab")));
    atmos_replica_destroy(replica);
    return applied ? "ok" : error.code;
}

START_TEST(a_replica_notices_a_missed_a_changed_and_a_short_frame) {
    begin_hab(AT(2, 0, 2));
    start_publishing();
    scene_set(world, "hatch.Open", 1);
    Observer observer = observer_join(publisher, all_cells());
    Text whole = {0}, gapped = {0};
    for (int i = 0; i < 4; i++, tick()) {
        ck_assert(observer_receive(publisher, &observer));
        Frame *frame = observer.last.frames[0];
        text_append(&whole, (const char *)frame_bytes(frame), frame->size);
        if (i != 1) text_append(&gapped, (const char *)frame_bytes(frame), frame->size);
    }
    ck_assert_str_eq(outcome_of(&whole, whole.count), "ok");
    ck_assert_str_eq(outcome_of(&gapped, gapped.count), "bad_base");
    ck_assert_str_eq(outcome_of(&whole, whole.count - 1), "bad_frame");
    char *number = (char *)memmem(whole.items, whole.count, "Pressure\xCB", 9) + 12;
    *number ^= 1;
    ck_assert_str_eq(outcome_of(&whole, whole.count), "bad_hash");
    list_free(&whole);
    list_free(&gapped);
    finish(&observer, 1);
}
END_TEST

static Value number(double value) { return (Value){.kind = VALUE_NUMBER, .number = value}; }
static Value list_of(const Value *items, uint32_t count) { return (Value){VALUE_LIST, count, .items = items}; }

static bool subscribes(const char *key, Value value, Subscription *subscription) {
    const Value items[] = {value_of_text("cells"), value_of_text("true"), value_of_text(key), value};
    return subscription_from_value(&(Value){VALUE_MAP, 2, .items = items}, subscription, &(Error){0});
}

START_TEST(options_are_checked_and_regions_rounded_out) {
    Subscription found;
    ck_assert(subscription_from_value(NULL, &found, NULL) && !found.cells && !found.index && found.every == 1);
    const Value a[] = {number(4), number(-1), number(3)}, b[] = {number(-5), number(0), number(3)};
    const Value corners[] = {list_of(a, 3), list_of(b, 3)};
    ck_assert(subscribes("region", list_of(corners, 2), &found) && found.index);
    ck_assert(coord_equal(found.from, AT(-2, -1, 0)) && coord_equal(found.to, AT(1, 0, 0)));
    ck_assert(subscribes("region", (Value){0}, &found) && found.to.x * BLOCK_SIDE > MAX_COORDINATE);
    ck_assert(!subscribes("region", list_of(corners, 1), &found) && !subscribes("region", list_of(a, 2), &found));
    ck_assert(!subscribes("every", number(0), &found) && !subscribes("every", number(1.5), &found));
    ck_assert(!subscribes("evry", number(1), &found));
}
END_TEST

TEST_SUITE("publisher", equal_subscriptions_share_their_frames, a_replica_follows_the_planet_and_sees_a_pipe_burst,
           the_index_follows_the_pieces_of_a_network, deltas_come_every_so_many_ticks_and_for_everyone_while_paused,
           a_world_at_rest_sends_next_to_nothing, a_large_snapshot_is_prepared_in_slices_and_comes_in_parts,
           one_who_keeps_subscribing_does_not_hold_back_anothers_snapshot,
           a_large_delta_is_prepared_in_slices_while_the_world_and_its_observers_change,
           a_name_can_come_back_as_another_type_between_two_frames,
           only_a_subscriber_far_behind_many_removals_gets_a_new_snapshot, each_notice_comes_once,
           a_replica_refuses_to_clone_or_simulate, a_replica_notices_a_missed_a_changed_and_a_short_frame,
           options_are_checked_and_regions_rounded_out)
