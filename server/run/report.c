#include "server/run/report.h"

#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "common/state/hash.h"

#include <inttypes.h>

void print_why(FILE *stream, const Why *why) {
    progress_clear();
    fprintf(stream, "%s\n", why->text);
}

void print_new_notices(const char *path, const World *world, uint64_t *seen_id) {
    const NoticeSpan fresh = notices_take(&world->notices, seen_id);
    if (fresh.missed)
        print_line(stderr, STYLE_PLAIN, "%s: %" PRIu64 " notices came too fast, and are left out", path, fresh.missed);
    for (uint32_t i = 0; i < fresh.count; i++) {
        const Notice *notice = &fresh.items[i];
        print_styled(stderr, STYLE_BOLD, "%s: ", path);
        print_styled(stderr, notice->state == NOTICE_RAISED ? STYLE_RED : STYLE_YELLOW, "notice:");
        print_line(stderr, STYLE_PLAIN, " tick %" PRIu64 ": %s [%s]", notice->tick, notice->text, notice->code);
    }
}

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

static void print_failure(FILE *stream, const char *path, const Verdict *verdict) {
    print_styled(stream, STYLE_BOLD, "%s:", path);
    if (verdict->line) print_styled(stream, STYLE_BOLD, "%u:", verdict->line);
    print_line(stream, STYLE_PLAIN, " tick %" PRIu64 ": %s", verdict->tick, verdict->message);
}

void print_run(FILE *stream, const char *path, const Verdicts *verdicts) {
    World *world = verdicts->file->world;
    for (uint32_t i = 0; i < verdicts->list.count; i++)
        if (verdicts->list.items[i].state == VERDICT_FAILED) print_failure(stream, path, &verdicts->list.items[i]);
    print_styled(stream, verdicts->failed ? STYLE_RED : STYLE_GREEN, verdicts->failed ? "FAIL" : "PASS");
    print_styled(stream, STYLE_PLAIN, " %s: ", path);
    if (verdicts->list.count)
        fprintf(stream, "%u passed", verdicts->passed);
    else
        fputs("no expectations", stream);
    if (verdicts->failed) fprintf(stream, ", %u failed", verdicts->failed);
    if (verdicts->skipped) fprintf(stream, ", %u skipped by --ticks", verdicts->skipped);
    print_line(stream, STYLE_DIM, " (%" PRIu64 " tick%s, %u cell%s, ledger error %.1g, hash %016" PRIx64 ")",
               world->tick, plural(world->tick), world->cell_count, plural(world->cell_count),
               world_ledger_error(world), world_hash(world));
}

static json_t *json_of_failure(const Verdict *verdict) {
    json_t *json = json_pack("{sssIso}", "kind", verdict->kind, "tick", (json_int_t)verdict->tick, "message",
                             json_of_text(verdict->message));
    if (verdict->line) json_object_set_new(json, "line", json_integer(verdict->line));
    if (!verdict->expectation) return json;
    Text wanted = {0};
    if (verdict->expectation->wanted.path) {
        append_bounds(&wanted, &verdict->expectation->wanted);
        json_object_set_new(json, "get", json_string(verdict->expectation->wanted.path));
    } else {
        append_alarm_condition(&wanted, &verdict->expectation->alarm);
    }
    json_object_set_new(json, "wanted", json_string(wanted.items));
    json_object_set_new(json, "found", verdict->has_found ? json_of_number(verdict->found) : json_null());
    list_free(&wanted);
    return json;
}

json_t *json_of_run(const char *path, const Verdicts *verdicts) {
    World *world = verdicts->file->world;
    json_t *failed = json_array(), *notices = json_array();
    for (uint32_t i = 0; i < verdicts->list.count; i++)
        if (verdicts->list.items[i].state == VERDICT_FAILED)
            json_array_append_new(failed, json_of_failure(&verdicts->list.items[i]));
    for (uint32_t i = 0; i < world->notices.list.count; i++)
        json_array_append_new(notices, json_of_notice(&world->notices.list.items[i]));
    return json_pack("{so ss sb sI sI sI sI so so sI so so}", "file", json_of_text(path), "name", world->name, "ok",
                     !verdicts->failed, "ticks", (json_int_t)world->tick, "cells", (json_int_t)world->cell_count,
                     "passed", (json_int_t)verdicts->passed, "skipped", (json_int_t)verdicts->skipped, "failed", failed,
                     "notices", notices, "notices_left_out",
                     (json_int_t)(world->notices.last_id - world->notices.list.count), "hash",
                     json_of_hash(world_hash(world)), "ledger_error", json_of_number(world_ledger_error(world)));
}
