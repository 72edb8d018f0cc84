#include "common/base/dense_pool.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "tests/support/suite.h"

enum { ITEMS = 200, STEPS = 20000 };

START_TEST(the_pool_agrees_with_a_plain_list_under_random_operations) {
    DensePool pool = {0};
    Random random = {1};
    uint32_t slots[ITEMS], plain[ITEMS], count = 0;
    uint64_t refusals = 0;
    for (int i = 0; i < ITEMS; i++) slots[i] = NO_ID;
    for (int step = 0; step < STEPS; step++) {
        const uint32_t item = random_below(&random, ITEMS), slot = slots[item];
        uint32_t at = 0;
        while (at < count && plain[at] != item) at++;
        if (random_below(&random, 2)) {
            ck_assert(dense_pool_add(&pool, item, &slots[item]) == (at == count));
            refusals += at < count;
            if (at == count) plain[count++] = item;
        } else {
            const uint32_t moved = dense_pool_remove(&pool, &slots[item]);
            if (moved != NO_ID) slots[moved] = slot;
            if (at < count) plain[at] = plain[--count];
        }
        bool agrees = pool.members.count == count && pool.refused == refusals;
        for (uint32_t i = 0; agrees && i < count; i++)
            agrees = pool.members.items[i] == plain[i] && slots[plain[i]] == i;
        if (!agrees) ck_abort_msg("the pool differs at step %d", step);
    }
    ck_assert_uint_gt(refusals, 0);
    list_free(&pool.members);
}
END_TEST

START_TEST(the_map_agrees_with_an_array_under_random_operations) {
    IdMap map = {0};
    Random random = {2};
    uint32_t plain[ITEMS];
    for (int i = 0; i < ITEMS; i++) plain[i] = NO_ID;
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t key = random_below(&random, ITEMS), probe = random_below(&random, ITEMS);
        plain[key] = random_below(&random, 3) ? step : NO_ID;
        if (plain[key] == NO_ID)
            id_map_remove(&map, key);
        else
            id_map_put(&map, key, step);
        if (id_map_get(&map, probe) != plain[probe]) ck_abort_msg("the map differs at step %u", step);
    }
    id_map_free(&map);
}
END_TEST

START_TEST(users_text_cannot_drive_a_terminal) {
    Text text = {0};
    text_append_printable(&text, "caf\xc3\xa9\x1b[2J\n\xc2\x9b\xff\xed\xa0\x80");
    ck_assert_str_eq(text.items, "caf\xc3\xa9\\x1b[2J\\x0a\\xc2\\x9b\\xff\\xed\\xa0\\x80");
    list_free(&text);
}
END_TEST

START_TEST(only_a_close_word_is_offered) {
    Nearest close = {.typed = "pasive_VENT"}, far = {.typed = "teleporter"};
    const char *const words[] = {"active_vent", "passive_vent", "pipe"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        nearest_offer(&close, words[i]);
        nearest_offer(&far, words[i]);
    }
    ck_assert_str_eq(nearest_hint(&close), "; did you mean \"passive_vent\"?");
    ck_assert_str_eq(nearest_hint(&far), "");
}
END_TEST

TEST_SUITE("containers", the_pool_agrees_with_a_plain_list_under_random_operations,
           the_map_agrees_with_an_array_under_random_operations, users_text_cannot_drive_a_terminal,
           only_a_close_word_is_offered)
