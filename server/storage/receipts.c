// A busy server holds a great many receipts, so they lie in one list, in the order in which they expire. Those whose
// keys hash alike are chained from newest to oldest. A chain ends at the first that has expired, so none is ever
// unlinked.
#include "server/storage/receipts.h"

#include "proto/rpc.h"

#include <assert.h>
#include <time.h>
#include <uv.h>
#include <xxhash.h>

enum { MAX_RECEIPTS = 1 << 20, LINK_BITS = 30, FEWEST_CHAINS = 16, RECEIPTS_PER_CHAIN = 2 };

typedef struct {
    ErrorCode code;
    char message[];
} Refusal;

// A link is an index in `all` plus one, or 0 for none.
struct Receipt {
    uint64_t key_hash, command_hash;
    Refusal *refusal;
    uint32_t unix_time;
    uint32_t older : LINK_BITS; // the link to the next in its chain
    uint32_t state : 2;         // a KeyState: KEY_NEW once it has been forgotten
};
static_assert(sizeof(Receipt) <= 32, "docs/protocol.md gives the memory that a key takes");

static uint64_t hash_of(ByteReader bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.at, (size_t)(bytes.end - bytes.at), seed);
}

static uint64_t key_hash_of(const Receipts *receipts, const BatchEntry *entry) {
    return hash_of(entry->key, hash_of(entry->user, receipts->seed));
}

static Receipt receipt_of(const Receipts *receipts, const BatchEntry *entry, int64_t unix_time) {
    return (Receipt){.key_hash = key_hash_of(receipts, entry),
                     .command_hash = hash_of(entry->command, receipts->seed),
                     .unix_time = unix_time < UINT32_MAX ? (uint32_t)unix_time : UINT32_MAX,
                     .state = KEY_PENDING};
}

static uint32_t *chain_of(const Receipts *receipts, uint64_t key_hash) {
    return &receipts->chains[key_hash & (receipts->chain_count - 1)];
}

static void add_to_chain(Receipts *receipts, uint32_t index) {
    Receipt *receipt = &receipts->all.items[index];
    uint32_t *chain = chain_of(receipts, receipt->key_hash);
    receipt->older = *chain % (1U << LINK_BITS);
    *chain = index + 1;
}

static void chain_afresh(Receipts *receipts) {
    receipts->chain_count = FEWEST_CHAINS;
    while (receipts->chain_count * RECEIPTS_PER_CHAIN < receipts->all.count) receipts->chain_count *= 2;
    free(receipts->chains);
    receipts->chains = allocate_zeroed(receipts->chain_count, sizeof *receipts->chains);
    for (uint32_t i = receipts->dropped; i < receipts->all.count; i++) add_to_chain(receipts, i);
}

static void keep(Receipts *receipts, Receipt receipt) {
    list_push(&receipts->all, receipt);
    if (receipts->all.count > receipts->chain_count * RECEIPTS_PER_CHAIN)
        chain_afresh(receipts);
    else
        add_to_chain(receipts, receipts->all.count - 1);
    if (receipt.unix_time > receipts->newest_time) receipts->newest_time = receipt.unix_time;
}

static const Receipt *find(const Receipts *receipts, uint64_t key_hash) {
    uint32_t link = receipts->chain_count ? *chain_of(receipts, key_hash) : 0;
    while (link > receipts->dropped) {
        const Receipt *receipt = &receipts->all.items[link - 1];
        if (receipt->key_hash == key_hash) return receipt;
        link = receipt->older;
    }
    return NULL;
}

static void drop_oldest(Receipts *receipts) {
    free(receipts->all.items[receipts->dropped].refusal);
    receipts->dropped++;
}

static void drop_expired(Receipts *receipts) {
    const int64_t oldest_kept = time(NULL) - ONCE_WINDOW_S;
    while (receipts->dropped < receipts->all.count) {
        const Receipt *oldest = &receipts->all.items[receipts->dropped];
        if (oldest->unix_time >= oldest_kept || oldest->state == KEY_PENDING) break;
        drop_oldest(receipts);
    }
    // Closing the gap only when it is a quarter of the list keeps the cost of each receipt constant.
    if (receipts->dropped <= receipts->all.count / 4) return;
    receipts->all.count -= receipts->dropped;
    memmove(receipts->all.items, receipts->all.items + receipts->dropped, receipts->all.count * sizeof(Receipt));
    receipts->first_serial += receipts->dropped;
    receipts->dropped = 0;
    chain_afresh(receipts);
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
    if (receipt->refusal) error_set(error, receipt->refusal->code, NULL, "%s", receipt->refusal->message);
    return (KeyState)receipt->state;
}

uint64_t receipts_add(Receipts *receipts, const BatchEntry *entry) {
    keep(receipts, receipt_of(receipts, entry, time(NULL)));
    return receipts->first_serial + receipts->all.count - 1;
}

static void note_refusal(Receipt *receipt, ErrorCode code, const char *message) {
    const size_t size = strlen(message) + 1;
    receipt->state = KEY_REFUSED;
    receipt->refusal = allocate_zeroed(1, sizeof(Refusal) + size);
    receipt->refusal->code = code;
    memcpy(receipt->refusal->message, message, size);
}

// After ERROR_IO the command may still be on the disk, but the row that stores a second try replaces or refuses it.
void receipts_settle(Receipts *receipts, uint64_t serial, const Error *error) {
    assert(serial - receipts->first_serial < receipts->all.count);
    Receipt *receipt = &receipts->all.items[serial - receipts->first_serial];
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
    LIST(Receipt) found; // newest first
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
    Receipt receipt = receipt_of(loading->receipts, &deed->entry, deed->unix_time);
    if (deed->outcome == OUTCOME_ACCEPTED)
        receipt.state = KEY_ACCEPTED;
    else if (deed->outcome == OUTCOME_REFUSED)
        note_stored_refusal(&receipt, deed->refusal);
    else
        note_refusal(&receipt, ERROR_IO, "the command was tried, but its outcome was lost to damage");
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
    free(receipts->chains);
}
