#include "server/storage/receipts.h"

#include "proto/rpc.h"

#include <assert.h>
#include <time.h>
#include <uv.h>
#include <xxhash.h>

enum { MAX_RECEIPTS = 1 << 20, SERIAL_MASK = INT32_MAX };

struct Receipt {
    uint64_t key_hash, command_hash;
    int64_t unix_time;
    KeyState state; // KEY_NEW once it has been forgotten
    ErrorCode code; // these two are a refusal's
    char *message;
};

static uint64_t hash_of(ByteReader bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.at, (size_t)(bytes.end - bytes.at), seed);
}

static uint64_t key_hash_of(const Receipts *receipts, const BatchEntry *entry) {
    return hash_of(entry->key, hash_of(entry->user, receipts->seed));
}

static Receipt *receipt_create(const Receipts *receipts, const BatchEntry *entry, int64_t unix_time) {
    Receipt *receipt = allocate_zeroed(1, sizeof *receipt);
    *receipt = (Receipt){.key_hash = key_hash_of(receipts, entry),
                         .command_hash = hash_of(entry->command, receipts->seed),
                         .unix_time = unix_time,
                         .state = KEY_PENDING};
    return receipt;
}

static void keep(Receipts *receipts, Receipt *receipt) {
    id_map_put(&receipts->serials, receipt->key_hash, (receipts->first_serial + receipts->all.count) & SERIAL_MASK);
    list_push(&receipts->all, receipt);
    if (receipt->unix_time > receipts->newest_time) receipts->newest_time = receipt->unix_time;
}

static Receipt *find(const Receipts *receipts, uint64_t key_hash) {
    const uint32_t serial = id_map_get(&receipts->serials, key_hash);
    return serial == NO_ID ? NULL : receipts->all.items[(serial - receipts->first_serial) & SERIAL_MASK];
}

static void drop_oldest(Receipts *receipts) {
    Receipt *oldest = receipts->all.items[receipts->dropped];
    if (find(receipts, oldest->key_hash) == oldest) id_map_remove(&receipts->serials, oldest->key_hash);
    free(oldest->message);
    free(oldest);
    receipts->dropped++;
}

static void drop_expired(Receipts *receipts) {
    const int64_t oldest_kept = time(NULL) - ONCE_WINDOW_S;
    while (receipts->dropped < receipts->all.count) {
        const Receipt *oldest = receipts->all.items[receipts->dropped];
        if (oldest->unix_time >= oldest_kept || oldest->state == KEY_PENDING) break;
        drop_oldest(receipts);
    }
    // Closing the gap only when it is the larger half keeps the cost of each receipt constant.
    if (receipts->dropped <= receipts->all.count / 2) return;
    receipts->all.count -= receipts->dropped;
    memmove(receipts->all.items, receipts->all.items + receipts->dropped, receipts->all.count * sizeof(Receipt *));
    receipts->first_serial += receipts->dropped;
    receipts->dropped = 0;
}

KeyState receipts_look_up(Receipts *receipts, const BatchEntry *entry, Error *error) {
    drop_expired(receipts);
    const Receipt *receipt = find(receipts, key_hash_of(receipts, entry));
    if (!receipt || receipt->state == KEY_NEW) {
        // To forget a key early would break the promise, so a new one is turned away instead.
        if (receipts->all.count - receipts->dropped < MAX_RECEIPTS) return KEY_NEW;
        error_set(error, ERROR_LIMIT, NULL, "once has had %d keys within %d s", MAX_RECEIPTS, ONCE_WINDOW_S);
        return KEY_REFUSED;
    }
    if (receipt->command_hash != hash_of(entry->command, receipts->seed)) {
        error_set(error, ERROR_CONFLICT, NULL, "this key has already come with another command");
        return KEY_REFUSED;
    }
    if (receipt->state == KEY_REFUSED) error_set(error, receipt->code, NULL, "%s", receipt->message);
    return receipt->state;
}

Receipt *receipts_add(Receipts *receipts, const BatchEntry *entry) {
    Receipt *receipt = receipt_create(receipts, entry, time(NULL));
    keep(receipts, receipt);
    return receipt;
}

static void note_refusal(Receipt *receipt, ErrorCode code, const char *message) {
    receipt->state = KEY_REFUSED;
    receipt->code = code;
    receipt->message = copy_string(message);
}

// After ERROR_IO the command may still be on the disk, but the row that stores a second try replaces or refuses it.
void receipt_settle(Receipt *receipt, const Error *error) {
    assert(receipt->state == KEY_PENDING);
    if (!error)
        receipt->state = KEY_ACCEPTED;
    else if (error->code == ERROR_STORAGE || error->code == ERROR_IO)
        receipt->state = KEY_NEW;
    else
        note_refusal(receipt, error->code, error->message);
}

int64_t receipts_needed_since(const Receipts *receipts) {
    const int64_t oldest_kept = time(NULL) - ONCE_WINDOW_S;
    return receipts->newest_time >= oldest_kept ? oldest_kept : INT64_MAX;
}

typedef struct {
    const Receipts *receipts;
    int64_t oldest_kept;
    LIST(Receipt *) found; // newest first
} Loading;

static bool is_in_window(void *context, int64_t unix_time) {
    const Loading *loading = context;
    return unix_time >= loading->oldest_kept;
}

static void note_stored_refusal(Receipt *receipt, ByteReader refusal) {
    char *word = take_string(&refusal);
    char *message = take_string(&refusal);
    note_refusal(receipt, error_code_of_word(word ? word : ""), message ? message : "it was refused");
    free(word);
    free(message);
}

static bool load_deed(void *context, const Deed *deed) {
    Loading *loading = context;
    if (!deed->entry.key.at) return true;
    Receipt *receipt = receipt_create(loading->receipts, &deed->entry, deed->unix_time);
    if (deed->outcome == OUTCOME_ACCEPTED)
        receipt->state = KEY_ACCEPTED;
    else if (deed->outcome == OUTCOME_REFUSED)
        note_stored_refusal(receipt, deed->refusal);
    else
        note_refusal(receipt, ERROR_IO, "the command was tried, but its outcome was lost to damage");
    list_push(&loading->found, receipt);
    return true;
}

bool receipts_load(Receipts *receipts, Database *database, const JournalEnd *end, Error *error) {
    if (uv_random(NULL, NULL, &receipts->seed, sizeof receipts->seed, 0, NULL)) abort();
    Loading loading = {.receipts = receipts, .oldest_kept = time(NULL) - ONCE_WINDOW_S};
    const bool walked = deeds_walk(database, &(DeedWalk){end, 0, &loading, is_in_window, load_deed}, error);
    for (uint32_t i = loading.found.count; i > 0; i--) keep(receipts, loading.found.items[i - 1]);
    list_free(&loading.found);
    return walked;
}

void receipts_free(Receipts *receipts) {
    while (receipts->dropped < receipts->all.count) drop_oldest(receipts);
    list_free(&receipts->all);
    id_map_free(&receipts->serials);
}
