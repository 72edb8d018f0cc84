#include "client/ctl/actions.h"

#include "client/ctl/results.h"
#include "client/lib/values.h"
#include "common/cli/document_parse.h"
#include "common/cli/json.h"
#include "common/cli/script_file.h"
#include "common/cli/terminal.h"
#include "common/values/values.h"
#include "proto/rpc_methods.h"

#include <string.h>

bool read_flow_text(const char *text, const char *what, Arena *arena, Value *value, Error *error) {
    Document document;
    Error cause;
    bool is_read = document_parse(text, strlen(text), &document, &cause);
    if (is_read) {
        is_read = document_read(&document, &(Cursor){0}, arena, value, &cause);
        if (is_read) *value = value_copy(value, arena);
        document_free(&document);
    }
    return is_read || failure(error, cause.code, "in the %s: %s", what, cause.message);
}

// The server reads numbers from text, with their units and words, so they are left as they were typed.
static ExitStatus read_argument(const Session *session, Parameter parameter, const char *word, Arena *arena,
                                Value *value) {
    Error error;
    *value = value_of_text(word);
    if (parameter.kind == PARAMETER_DATA && !read_flow_text(word, parameter.name, arena, value, &error))
        return session_refuse(session, NULL, &error);
    if (parameter.kind != PARAMETER_SOURCE) return STATUS_OK;
    Text source = {0};
    if (!read_script(strcmp(word, "-") == 0 ? "/dev/stdin" : word, &source, &error))
        return session_refuse(session, word, &error);
    *value = value_of_text(arena_copy_string(arena, source.items, source.count));
    list_free(&source);
    return STATUS_OK;
}

ExitStatus run_one_call(Session *session, const char *method, const AtmosValue *arguments, uint32_t count,
                        AtmosReply *reply) {
    const ExitStatus found = session_find_server(session);
    if (found != STATUS_OK) return found;
    if (!session_connect(session, (AtmosOptions){.no_reconnect = true})) return STATUS_BAD_INPUT;
    atmos_call(session->client, method, arguments, count, reply, session);
    return session_run(session);
}

static bool is_list_of_alarms(const AtmosValue *result) {
    return result->kind == ATMOS_LIST && result->count && atmos_member(&result->items[0], "code");
}

static void print_alarms(const AtmosValue *alarms) {
    for (size_t i = 0; i < alarms->count; i++) {
        json_t *alarm = json_of_result(&alarms->items[i]);
        json_int_t tick = 0;
        const char *code = "", *text = "";
        json_unpack(alarm, "{sI ss ss}", "tick", &tick, "code", &code, "text", &text);
        print_line(stdout, STYLE_PLAIN, "tick %" JSON_INTEGER_FORMAT ": %s [%s]", tick, text, code);
        json_decref(alarm);
    }
}

void show_reply(void *context, const AtmosValue *result, const AtmosError *error) {
    Session *session = context;
    if (error) {
        session_fail(session, error);
        return;
    }
    const AtmosValue *explanation = atmos_member(result, "routes") ? atmos_member(result, "text") : NULL;
    if (session->json)
        print_json(json_of_result(result));
    else if (explanation && explanation->kind == ATMOS_STRING)
        print_text_lines("", explanation->string);
    else if (is_list_of_alarms(result))
        print_alarms(result);
    else
        print_result(result);
    session_end(session, STATUS_OK);
}

static ExitStatus call_with_words(Session *session, const char *method, const Parameter *parameters, Words words,
                                  AtmosReply *reply) {
    Arena arena = {0};
    AtmosValue arguments[MAX_PARAMETERS];
    ExitStatus status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < words.count; i++) {
        Value value;
        status = read_argument(session, parameters[i], words.items[i], &arena, &value);
        if (status == STATUS_OK) arguments[i] = public_value(&value, &arena);
    }
    if (status == STATUS_OK) status = run_one_call(session, method, arguments, words.count, reply);
    arena_free(&arena);
    return status;
}

ExitStatus run_call(Session *session, const char *method, const Parameter *parameters, Words words) {
    return call_with_words(session, method, parameters, words, show_reply);
}

static void print_finding(const char *kind, const json_t *finding) {
    const char *text = json_string_value(json_object_get(finding, "text"));
    print_line(stdout, STYLE_PLAIN, "line %lld: %s: %s", json_integer_value(json_object_get(finding, "line")), kind,
               text ? text : "");
}

static void on_script_checked(void *context, const AtmosValue *result, const AtmosError *error) {
    Session *session = context;
    if (error) {
        session_fail(session, error);
        return;
    }
    json_t *report = json_of_result(result);
    const json_t *fault = json_object_get(report, "error"), *warnings = json_object_get(report, "warnings");
    const bool would_load = !json_is_object(fault);
    if (session->json) {
        print_json(json_incref(report));
    } else {
        if (!would_load) print_finding("error", fault);
        for (size_t i = 0; i < json_array_size(warnings); i++) print_finding("warning", json_array_get(warnings, i));
        if (would_load && !json_array_size(warnings)) puts("ok");
    }
    json_decref(report);
    session_end(session, would_load ? STATUS_OK : STATUS_FAILED);
}

ExitStatus run_check_script(Session *session, Words words) {
    const MethodInfo *method = &method_table[METHOD_CHECK_SCRIPT];
    return call_with_words(session, method->name, method->parameters, words, on_script_checked);
}

typedef struct {
    Session *session;
    AtmosCoord at;
} Cloning;

static void on_frame_for_clone(void *context, const AtmosFrame *frame) {
    (void)frame;
    const Cloning *cloning = context;
    Session *session = cloning->session;
    AtmosReplica *replica = atmos_replica(session->client);
    AtmosSample sample;
    const bool exists = atmos_replica_cell(replica, cloning->at, &sample);
    atmos_sample_global_atmosphere(replica, cloning->at, &sample);
    if (!session->json) {
        printf("SampleGlobalAtmosphere(%d, %d, %d) reads %.3f kPa at %.2f K, from %s\n", cloning->at.x, cloning->at.y,
               cloning->at.z, sample.pressure_kpa, sample.temperature_k, exists ? "the cell" : "the planet");
        fflush(stdout);
    }
    AtmosError refusal;
    if (atmos_clone_global_atmosphere(replica, cloning->at, &refusal))
        session_end(session, STATUS_OK);
    else
        session_fail(session, &refusal);
}

static void on_disconnect_for_clone(void *context, const AtmosError *why, bool retrying) {
    (void)retrying;
    session_fail(((Cloning *)context)->session, why);
}

ExitStatus run_clone(Session *session, Words words) {
    const Value along[] = {value_of_text(words.items[0]), value_of_text(words.items[1]), value_of_text(words.items[2])};
    Coord at;
    Error error;
    if (!read_coord(&(Value){.kind = VALUE_LIST, .count = 3, .items = along}, "the cell", &at, &error))
        return session_refuse(session, NULL, &error);
    const ExitStatus found = session_find_server(session);
    if (found != STATUS_OK) return found;
    Cloning cloning = {session, {at.x, at.y, at.z}};
    const AtmosOptions options = {.no_reconnect = true,
                                  .listener = {&cloning, on_frame_for_clone, NULL},
                                  .on_disconnect = on_disconnect_for_clone};
    if (!session_connect(session, options)) return STATUS_BAD_INPUT;
    atmos_subscribe(session->client,
                    &(AtmosSubscription){.cells = true, .has_region = true, .from = cloning.at, .to = cloning.at});
    return session_run(session);
}
