#include "proto/subscription.h"

#include "common/values/quantities.h"
#include "common/values/values.h"
#include "proto/block_record.h"

static const Value *unless_nil(const Value *value) { return value && value->kind != VALUE_NIL ? value : NULL; }

static int32_t lower_block(int32_t a, int32_t b) { return (a < b ? a : b) >> 2; }
static int32_t upper_block(int32_t a, int32_t b) { return (a > b ? a : b) >> 2; }

bool subscription_from_value(const Value *options, Subscription *subscription, Error *error) {
    enum { CELLS, REGION, INDEX, EVERY, COMMANDS, OPTION_COUNT };
    static const char *const keys[OPTION_COUNT] = {"cells", "region", "index", "every", "commands"};
    const Value *found[OPTION_COUNT] = {0};
    if (unless_nil(options) && !read_keys(options, "a subscription", keys, OPTION_COUNT, found, error)) return false;

    bool cells = false;
    if (!read_boolean(unless_nil(found[CELLS]), "cells", &cells, error)) return false;
    bool index = cells;
    bool commands = false;
    int64_t every = 1;
    if (!read_boolean(unless_nil(found[COMMANDS]), "commands", &commands, error) ||
        !read_boolean(unless_nil(found[INDEX]), "index", &index, error) ||
        !read_whole(unless_nil(found[EVERY]), "every", 1, MAX_EVERY_TICKS, &every, error))
        return false;

    Coord a = {-MAX_PUBLISHED_COORDINATE, -MAX_PUBLISHED_COORDINATE, -MAX_PUBLISHED_COORDINATE};
    Coord b = {MAX_PUBLISHED_COORDINATE, MAX_PUBLISHED_COORDINATE, MAX_PUBLISHED_COORDINATE};
    const Value *region = unless_nil(found[REGION]);
    if (region && (region->kind != VALUE_LIST || region->count != 2))
        return wrong_value(error, region, "region", "two corners, as in [[0, 0, 0], [7, 3, 7]]");
    if (region && !(read_coord(&region->items[0], "a corner of region", &a, error) &&
                    read_coord(&region->items[1], "a corner of region", &b, error)))
        return false;

    *subscription = (Subscription){.cells = cells, .index = index, .commands = commands, .every = (uint32_t)every};
    if (!cells) return true;
    subscription->from = (Coord){lower_block(a.x, b.x), lower_block(a.y, b.y), lower_block(a.z, b.z)};
    subscription->to = (Coord){upper_block(a.x, b.x), upper_block(a.y, b.y), upper_block(a.z, b.z)};
    return true;
}
