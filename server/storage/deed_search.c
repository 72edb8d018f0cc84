#include "server/storage/deed_search.h"

#include "common/values/values.h"
#include "proto/packing.h"

#include <stdio.h>
#include <strings.h>

enum { USUAL_LIMIT = 100, MAX_LIMIT = 10000, MOST_FOUND_BYTES = 2 << 20 };
#define LATEST_TIME (INT64_C(1) << 53)

static bool read_filter(const Value *value, const char *what, char *filter, size_t size, Error *error) {
    const char *text = "";
    if (!read_text(value, what, size - 1, &text, error)) return false;
    snprintf(filter, size, "%s", text);
    return true;
}

static bool read_id(const Value *value, CommandId *id, Error *error) {
    if (!value) return true;
    char *end = NULL;
    if (value->kind == VALUE_STRING) id->row = strtoll(value->string, &end, 10);
    if (end && *end == '.') id->number = strtoll(end + 1, &end, 10);
    return (end && !*end && id->row > 0 && id->number > 0) ||
           wrong_value(error, value, "before", "a command's id, as text such as \"17.1\"");
}

bool deed_search_from_value(const Value *options, DeedSearch *search, Error *error) {
    enum { USER, TARGET, SINCE, UNTIL, BEFORE, LIMIT, OPTION_COUNT };
    static const char *const keys[OPTION_COUNT] = {"user", "target", "since", "until", "before", "limit"};
    const Value *found[OPTION_COUNT] = {0};
    const bool is_given = options && options->kind != VALUE_NIL;
    if (is_given && !read_keys(options, "history", keys, OPTION_COUNT, found, error)) return false;
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (found[i] && found[i]->kind == VALUE_NIL) found[i] = NULL;
    *search = (DeedSearch){.until = LATEST_TIME, .limit = USUAL_LIMIT};
    return read_filter(found[USER], "user", search->user, sizeof search->user, error) &&
           read_filter(found[TARGET], "target", search->target, sizeof search->target, error) &&
           read_whole(found[SINCE], "since", 0, LATEST_TIME, &search->since, error) &&
           read_whole(found[UNTIL], "until", 0, LATEST_TIME, &search->until, error) &&
           read_id(found[BEFORE], &search->before, error) &&
           read_whole(found[LIMIT], "limit", 1, MAX_LIMIT, &search->limit, error);
}

typedef struct {
    DeedSearch *search;
    Text packed; // newest first
    IdList starts;
} Findings;

// It does not stop at `since`, as the clock may once have been set back.
static bool goes_on(void *context, __attribute__((unused)) int64_t unix_time) {
    const Findings *findings = context;
    return !atomic_load(&findings->search->is_cancelled);
}

static bool is_from(const Deed *deed, const char *user) {
    const ByteReader sender = deed->entry.user;
    const size_t length = strlen(user);
    return (size_t)(sender.end - sender.at) == length && !strncasecmp((const char *)sender.at, user, length);
}

static bool matches(const DeedSearch *search, const Deed *deed) {
    if (deed->unix_time < search->since || deed->unix_time > search->until) return false;
    if (deed->id.row == search->before.row && deed->id.number >= search->before.number) return false;
    if (search->user[0] && !is_from(deed, search->user)) return false;
    return !search->target[0] || deed_concerns(deed, search->target);
}

static bool keep_if_it_matches(void *context, const Deed *deed) {
    Findings *findings = context;
    if (!matches(findings->search, deed)) return true;
    list_push(&findings->starts, findings->packed.count);
    msgpack_packer packer = packer_into(&findings->packed);
    deed_pack(&packer, deed);
    return findings->starts.count < findings->search->limit && findings->packed.count < MOST_FOUND_BYTES;
}

bool deed_search_run(Database *database, DeedSearch *search, const JournalEnd *end, Text *found, Error *error) {
    Findings findings = {.search = search};
    const DeedWalk walk = {end, search->before.row, &findings, goes_on, keep_if_it_matches};
    const bool walked = deeds_walk(database, &walk, error);
    msgpack_packer packer = packer_into(found);
    msgpack_pack_array(&packer, findings.starts.count);
    uint32_t stop = findings.packed.count;
    for (uint32_t i = findings.starts.count; i > 0; i--) {
        const uint32_t start = findings.starts.items[i - 1];
        text_append(found, findings.packed.items + start, stop - start);
        stop = start;
    }
    list_free(&findings.packed);
    list_free(&findings.starts);
    return walked;
}
