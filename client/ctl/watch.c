// Both subscribe, and reconnect by themselves. `watch` draws a table on a terminal, and otherwise prints JSON lines.
#include "client/ctl/watch.h"

#include "client/ctl/results.h"
#include "client/ctl/table.h"
#include "common/cli/history.h"
#include "common/cli/json.h"
#include "common/things/target.h"
#include "proto/publisher.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { REDRAW_MS = 100, SCREEN_BYTES = 64 << 10 };
static const int handled_signals[] = {SIGINT, SIGTERM, SIGWINCH};

typedef struct {
    struct Watch *watch;
    char name[TARGET_TEXT_BYTES];
    Field field;       // FIELD_None for all
    json_t *inspected; // the last answer, for a target that frames do not carry, such as a cell
    bool is_known;
} Watched;

typedef struct Watch {
    Session *session;
    LIST(Watched) targets;
    uint32_t unanswered;
    bool draws, has_connected, wants_commands;
    json_t *notices; // since the last line
    char *trouble;   // while the connection is down
    Table table;
    uv_timer_t redraw;
    uint64_t drawn_ms;
    uv_signal_t signals[COUNT_OF(handled_signals)];
} Watch;

static void close_handles(Watch *watch) {
    uv_close((uv_handle_t *)&watch->redraw, NULL);
    for (size_t i = 0; i < COUNT_OF(watch->signals); i++) uv_close((uv_handle_t *)&watch->signals[i], NULL);
}

static void stop(Watch *watch, const AtmosError *error) {
    if (!watch->session->client) return;
    close_handles(watch);
    if (error)
        session_fail(watch->session, error);
    else
        session_end(watch->session, STATUS_OK);
}

static void flush_output(Watch *watch) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return;
    if (errno == EPIPE) clearerr(stdout); // a reader such as `head` has had enough, which is no failure
    stop(watch, NULL);
}

static json_t *json_of_fields(const AtmosEntry *entry, uint64_t from_seq) {
    json_t *fields = json_object();
    for (uint32_t i = 0; i < entry->field_count; i++)
        if (entry->fields[i].seq >= from_seq)
            json_object_set_new(fields, entry->fields[i].name, json_of_number(entry->fields[i].value));
    return fields;
}

static json_t *json_of_changes(const AtmosReplica *replica) {
    json_t *state = json_object();
    uint32_t cursor = 0;
    for (const AtmosEntry *entry = atmos_replica_next_changed(replica, &cursor); entry;
         entry = atmos_replica_next_changed(replica, &cursor))
        json_object_set_new(state, entry->name,
                            entry->gone ? json_null() : json_of_fields(entry, atmos_replica_frame(replica)->seq));
    return state;
}

static json_t *json_of_targets(const Watch *watch, const AtmosReplica *replica) {
    json_t *state = json_object();
    for (uint32_t i = 0; i < watch->targets.count; i++) {
        const Watched *target = &watch->targets.items[i];
        const AtmosEntry *entry = atmos_replica_find(replica, target->name);
        json_t *fields = entry ? json_of_fields(entry, 0) : json_incref(target->inspected);
        if (!json_object_get(state, target->name))
            json_object_set_new(state, target->name, fields ? json_object() : json_null());
        json_t *shown = json_object_get(state, target->name);
        if (target->field == FIELD_None)
            json_object_update(shown, fields);
        else
            json_object_set(shown, field_table[target->field].name,
                            json_object_get(fields, field_table[target->field].name));
        json_decref(fields);
    }
    return state;
}

static void on_redraw(uv_timer_t *timer) {
    Watch *watch = timer->data;
    const AtmosReplica *replica = atmos_replica(watch->session->client);
    if (!watch->trouble && !atmos_replica_frame(replica)) return;
    json_t *targets = watch->targets.count ? json_of_targets(watch, replica) : NULL;
    table_draw(&watch->table, replica, targets, watch->trouble);
    json_decref(targets);
    watch->drawn_ms = uv_now(timer->loop);
    flush_output(watch);
}

static void redraw_soon(Watch *watch) {
    if (!watch->draws || uv_is_active((uv_handle_t *)&watch->redraw)) return;
    const uint64_t since_ms = uv_now(watch->redraw.loop) - watch->drawn_ms;
    uv_timer_start(&watch->redraw, on_redraw, since_ms < REDRAW_MS ? REDRAW_MS - since_ms : 0, 0);
}

static void show(Watch *watch) {
    const AtmosReplica *replica = atmos_replica(watch->session->client);
    const AtmosFrame *frame = atmos_replica_frame(replica);
    redraw_soon(watch);
    if (watch->draws || !frame) return;
    json_t *line = json_pack("{sIsIsbsbso}", "seq", (json_int_t)frame->seq, "tick", (json_int_t)frame->tick, "snapshot",
                             frame->is_snapshot, "paused", frame->paused, "state",
                             watch->targets.count ? json_of_targets(watch, replica) : json_of_changes(replica));
    if (watch->notices) json_object_set_new(line, "notices", watch->notices);
    watch->notices = NULL;
    print_json(line);
    flush_output(watch);
}

// A target that is missing at the start is a mistake; one that goes missing later is news.
static void on_inspected(void *context, const AtmosValue *result, const AtmosError *error) {
    Watched *target = context;
    Watch *watch = target->watch;
    watch->unanswered--;
    if (error && !strcmp(error->code, "io")) return;
    AtmosError lack = {.code = "not_found"};
    if (result && target->field != FIELD_None && !atmos_member(result, field_table[target->field].name)) {
        snprintf(lack.message, sizeof lack.message, "%s has no field %s", target->name,
                 field_table[target->field].name);
        error = &lack;
    }
    if (error && !target->is_known) {
        stop(watch, error);
        return;
    }
    target->is_known = true;
    json_decref(target->inspected);
    const bool is_carried = atmos_replica_find(atmos_replica(watch->session->client), target->name) != NULL;
    target->inspected = result && !is_carried ? json_of_result(result) : NULL;
    if (!watch->unanswered) show(watch);
}

static json_t *json_of_public_notice(const AtmosNotice *notice) {
    json_t *json = json_pack("{ss ss sI sI ss}", "code", notice->code, "text", notice->text, "tick",
                             (json_int_t)notice->tick, "id", (json_int_t)notice->id, "target", notice->target);
    if (!notice->state) return json;
    json_object_set_new(json, "state", json_string(notice->state));
    json_object_set_new(json, "alarm", json_integer((json_int_t)notice->alarm));
    return json;
}

static void take_notices(Watch *watch) {
    const AtmosReplica *replica = atmos_replica(watch->session->client);
    uint32_t cursor = 0;
    for (const AtmosNotice *notice = atmos_replica_next_notice(replica, &cursor); notice;
         notice = atmos_replica_next_notice(replica, &cursor)) {
        if (watch->draws) {
            Text line = {0};
            if (notice->alarm == notice->id && notice->state) text_printf(&line, "ALARM %s: ", notice->code);
            text_printf(&line, "%s", notice->text);
            table_add_notice(&watch->table, line.items);
            list_free(&line);
        } else {
            if (!watch->notices) watch->notices = json_array();
            json_array_append_new(watch->notices, json_of_public_notice(notice));
        }
    }
}

static void on_frame(void *context, const AtmosFrame *frame) {
    (void)frame;
    Watch *watch = context;
    AtmosClient *client = watch->session->client;
    take_notices(watch);
    if (watch->unanswered) return;
    for (uint32_t i = 0; i < watch->targets.count; i++) {
        Watched *target = &watch->targets.items[i];
        if (target->is_known && atmos_replica_find(atmos_replica(client), target->name)) continue;
        const AtmosValue name = atmos_string(target->name);
        atmos_call(client, "inspect", &name, 1, on_inspected, target);
        watch->unanswered++;
    }
    if (!watch->unanswered) show(watch);
}

static void show_among_notices(Watch *watch, Text *line) {
    table_add_notice(&watch->table, line->items);
    list_free(line);
    redraw_soon(watch);
}

static void on_announcement(void *context, const char *user, const char *text) {
    Watch *watch = context;
    if (!watch->draws) {
        print_line(stderr, STYLE_PLAIN, "atmosctl: %s announces: %s", user, text);
        return;
    }
    Text line = {0};
    text_printf(&line, "%s announces: %s", user, text);
    show_among_notices(watch, &line);
}

static void on_command(void *context, const AtmosValue *command, uint64_t missed) {
    Watch *watch = context;
    json_t *deed = json_of_result(command);
    if (watch->draws) {
        Text line = {0};
        append_deed(&line, deed);
        show_among_notices(watch, &line);
    } else {
        print_json(json_pack("{sOsI}", "command", deed, "missed", (json_int_t)missed));
        flush_output(watch);
    }
    json_decref(deed);
}

static void on_connect(void *context) {
    Watch *watch = context;
    if (watch->trouble && !watch->draws) print_line(stderr, STYLE_PLAIN, "atmosctl: connected again");
    watch->has_connected = true;
    free(watch->trouble);
    watch->trouble = NULL;
    table_forget_notices(&watch->table); // the snapshot brings them again
}

static void on_disconnect(void *context, const AtmosError *why, bool retrying) {
    Watch *watch = context;
    if (!retrying || !watch->has_connected) {
        stop(watch, why);
        return;
    }
    if (watch->trouble) return;
    watch->trouble = copy_string(why->message);
    if (!watch->draws) print_line(stderr, STYLE_PLAIN, "atmosctl: %s; trying again", why->message);
    redraw_soon(watch);
}

static void on_signal(uv_signal_t *handle, int number) {
    if (number == SIGWINCH)
        redraw_soon(handle->data);
    else
        stop(handle->data, NULL);
}

static ExitStatus follow(Watch *watch, const AtmosSubscription *subscription) {
    Session *session = watch->session;
    const ExitStatus found = session_find_server(session);
    if (found != STATUS_OK) return found;
    const AtmosOptions options = {
        .listener = {watch, on_frame, NULL}, .on_connect = on_connect, .on_disconnect = on_disconnect};
    if (!session_connect(session, options)) return STATUS_BAD_INPUT;
    const bool hears_commands = watch->draws || watch->wants_commands;
    atmos_listen_to_people(session->client,
                           &(AtmosPeopleListener){watch, on_announcement, hears_commands ? on_command : NULL});
    atmos_subscribe(session->client, subscription);
    static char screen[SCREEN_BYTES]; // one write for each drawing, so that it does not flicker
    setvbuf(stdout, screen, _IOFBF, sizeof screen);
    uv_timer_init(session->loop, &watch->redraw);
    watch->redraw.data = watch;
    for (size_t i = 0; i < COUNT_OF(watch->signals); i++) {
        uv_signal_init(session->loop, &watch->signals[i]);
        watch->signals[i].data = watch;
        uv_signal_start(&watch->signals[i], on_signal, handled_signals[i]);
    }
    const ExitStatus status = session_run(session);
    for (uint32_t i = 0; i < watch->targets.count; i++) json_decref(watch->targets.items[i].inspected);
    json_decref(watch->notices);
    free(watch->trouble);
    table_free(&watch->table);
    return status;
}

static bool read_target(const char *word, Watched *target, Error *error) {
    if (strchr(word, '.')) return path_split(word, target->name, &target->field, error);
    if (strlen(word) >= sizeof target->name) return failure(error, ERROR_BAD_REQUEST, "\"%.80s\" is no target", word);
    memcpy(target->name, word, strlen(word) + 1);
    return true;
}

ExitStatus run_watch(Session *session, Words words) {
    const char *terminal = getenv("TERM");
    Watch watch = {.session = session,
                   .draws = !session->json && isatty(STDOUT_FILENO) && !(terminal && !strcmp(terminal, "dumb"))};
    ExitStatus status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < words.count; i++) {
        Error error;
        list_push(&watch.targets, (Watched){.watch = &watch});
        if (!read_target(words.items[i], &watch.targets.items[i], &error))
            status = session_refuse(session, NULL, &error);
    }
    if (status == STATUS_OK) status = follow(&watch, &(AtmosSubscription){.index = watch.draws && !words.count});
    list_free(&watch.targets);
    return status;
}

ExitStatus run_subscribe(Session *session, Words words) {
    Arena arena = {0};
    Value options = {0};
    Subscription asked;
    Error error;
    const bool is_read = (!words.count || read_flow_text(words.items[0], "options", &arena, &options, &error)) &&
                         subscription_from_value(&options, &asked, &error);
    arena_free(&arena);
    if (!is_read) return session_refuse(session, NULL, &error);
    const AtmosSubscription subscription = {
        .cells = asked.cells,
        .index = asked.index,
        .has_region = asked.from.x * BLOCK_SIDE >= -MAX_COORDINATE,
        .from = {asked.from.x * BLOCK_SIDE, asked.from.y * BLOCK_SIDE, asked.from.z * BLOCK_SIDE},
        .to = {asked.to.x * BLOCK_SIDE, asked.to.y * BLOCK_SIDE, asked.to.z * BLOCK_SIDE},
        .every = asked.every};
    return follow(&(Watch){.session = session, .wants_commands = asked.commands}, &subscription);
}
