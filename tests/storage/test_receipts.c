// Receipts over hours of a clock that the test turns, against a plain table of when each key came.
#include "common/base/random.h"
#include "proto/rpc.h"
#include "server/storage/receipts.h"
#include "tests/support/suite.h"

#include <time.h>

enum { KEYS = 5000, TRIES = 100000 };

static time_t clock_s = 1800000000;

// Takes the place of the C library's.
time_t time(time_t *copy) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    if (copy) *copy = clock_s;
    return clock_s;
}

static BatchEntry entry_of(const uint32_t *key) {
    const ByteReader bytes = reader_of((const uint8_t *)key, sizeof *key);
    return (BatchEntry){.user = bytes, .key = bytes, .command = bytes};
}

static KeyState look_up(Receipts *receipts, uint32_t key, Error *error) {
    const BatchEntry entry = entry_of(&key);
    return receipts_look_up(receipts, &entry, error);
}

static uint64_t add(Receipts *receipts, uint32_t key) {
    const BatchEntry entry = entry_of(&key);
    return receipts_add(receipts, &entry);
}

START_TEST(each_key_is_kept_for_its_window_and_no_longer) {
    static struct {
        time_t came;
        KeyState state;
    } known[KEYS];
    Receipts receipts = {0};
    for (uint64_t i = 0; i < TRIES; i++) {
        const uint64_t choice = scramble(i + 1);
        if (choice % 10 == 0) clock_s++;
        if (i % 30000 == 0) clock_s += ONCE_WINDOW_S + 1;
        const uint32_t key = (uint32_t)(choice >> 32) % KEYS;
        const KeyState wanted = clock_s - known[key].came > ONCE_WINDOW_S ? KEY_NEW : known[key].state;
        Error error, refusal;
        error_set(&refusal, ERROR_NOT_FOUND, NULL, "no thing %u", key);
        const KeyState found = look_up(&receipts, key, &error);
        if (found != wanted) ck_abort_msg("try %u: key %u is in state %d, not %d", (unsigned)i, key, found, wanted);
        if (found == KEY_REFUSED && (error.code != refusal.code || strcmp(error.message, refusal.message) != 0))
            ck_abort_msg("key %u has another's refusal: %s", key, error.message);
        if (found != KEY_NEW) continue;

        const KeyState outcomes[] = {KEY_ACCEPTED, KEY_REFUSED, KEY_NEW};
        known[key].came = clock_s;
        known[key].state = outcomes[choice % COUNT_OF(outcomes)];
        if (known[key].state == KEY_NEW) refusal.code = ERROR_STORAGE;
        receipts_settle(&receipts, add(&receipts, key), known[key].state == KEY_ACCEPTED ? NULL : &refusal);
    }
    ck_assert_uint_lt(receipts.all.count, 2 * KEYS);
    receipts_free(&receipts);
}
END_TEST

START_TEST(a_pending_receipt_is_settled_after_the_list_has_moved) {
    Receipts receipts = {0};
    Error error;
    for (uint32_t key = 0; key < KEYS; key++) receipts_settle(&receipts, add(&receipts, key), NULL);
    clock_s += ONCE_WINDOW_S;
    const uint64_t serial = add(&receipts, KEYS);
    clock_s++;
    ck_assert_int_eq(look_up(&receipts, KEYS, &error), KEY_PENDING);
    ck_assert_uint_eq(receipts.all.count, 1);
    receipts_settle(&receipts, serial, NULL);
    ck_assert_int_eq(look_up(&receipts, KEYS, &error), KEY_ACCEPTED);
    receipts_free(&receipts);
}
END_TEST

TEST_SUITE("receipts", each_key_is_kept_for_its_window_and_no_longer,
           a_pending_receipt_is_settled_after_the_list_has_moved)
