#include "server/worldfile/digest.h"

#include "common/base/random.h"
#include "common/values/quantities.h"
#include "common/values/values.h"

#include <string.h>
#include <xxhash.h>

enum { SALT_NUMBER = 1, SALT_LIST, SALT_MAP };

static uint64_t combine(uint64_t first, uint64_t second) { return scramble(scramble(first) + second); }

// Under these keys, two spellings of a number are different things.
static bool holds_text(const char *key) {
    return strcmp(key, "name") == 0 || strcmp(key, "label") == 0 || strcmp(key, "prefab") == 0 ||
           strcmp(key, "seed") == 0;
}

static uint64_t digest_scalar(const char *key, const Value *value) {
    double number;
    bool boolean;
    const char *rest = scan_number(value->string, &number);
    if (!rest && scan_boolean(value->string, &boolean)) {
        number = boolean;
        rest = "";
    }
    if (!rest || *rest || holds_text(key)) return XXH3_64bits(value->string, value->count);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return combine(SALT_NUMBER, bits);
}

static uint64_t digest_value(const char *key, const Value *value) {
    if (value->kind == VALUE_STRING) return digest_scalar(key, value);
    uint64_t digest = value->kind == VALUE_MAP ? SALT_MAP : SALT_LIST;
    for (size_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        digest = combine(digest, digest_value(key, &value->items[i]));
    if (value->kind != VALUE_MAP) return digest;

    const bool order_matters = strcmp(key, "logic") == 0; // its keys are writes
    for (size_t i = 0; i < value->count; i++) {
        const uint64_t pair = digest_add(0, value->items[2 * i].string, &value->items[2 * i + 1]);
        digest = order_matters ? combine(digest, pair) : digest + pair;
    }
    return digest;
}

uint64_t digest_add(uint64_t digest, const char *key, const Value *value) {
    return combine(digest + XXH3_64bits(key, strlen(key)), digest_value(key, value));
}
