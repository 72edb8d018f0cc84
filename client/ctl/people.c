#include "client/ctl/people.h"

#include "client/ctl/results.h"
#include "client/lib/errors.h"
#include "client/lib/values.h"
#include "common/cli/history.h"

#include <ctype.h>
#include <string.h>

static void fail_with(Session *session, const Error *error) {
    AtmosError refusal;
    report_error(&refusal, error);
    session_fail(session, &refusal);
}

// Ends the session and returns false unless the reply to `status` gives the viewer's address.
static bool take_viewer_address(Session *session, const AtmosValue *status, const AtmosError *failure) {
    if (failure) {
        session_fail(session, failure);
        return false;
    }
    const AtmosValue *viewer = atmos_member(status, "viewer");
    if (viewer && viewer->kind == ATMOS_STRING) {
        text_printf(&session->link, "%s", viewer->string);
        return true;
    }
    Error error;
    error_set(&error, ERROR_NOT_FOUND, NULL, "this server has no viewer: it was started with --http off");
    fail_with(session, &error);
    return false;
}

static void append_token(Text *link, const char *token) {
    text_printf(link, "#token=");
    for (const char *at = token; *at; at++)
        text_printf(link, isalnum((uint8_t)*at) || strchr("-._~", *at) ? "%c" : "%%%02X", *at);
}

// `token` may be NULL.
static void show_link(Session *session, const char *token) {
    const AtmosValue pairs[] = {atmos_string("url"), atmos_string(session->link.items), atmos_string("token"),
                                atmos_string(token ? token : "")};
    const AtmosValue map = {ATMOS_MAP, token ? 2 : 1, .items = pairs};
    show_reply(session, session->json ? &map : &pairs[1], NULL);
}

static bool append_admin_token(Session *session, const AtmosValue *status, Error *error) {
    const AtmosValue *role = atmos_member(status, "role");
    if (!role || role->kind != ATMOS_STRING || strcmp(role->string, "admin") != 0)
        return failure(error, ERROR_FORBIDDEN, "--admin needs the admin token");
    if (session->state_folder && !state_folder_token(session->state_folder, session->token, error)) return false;
    append_token(&session->link, session->token);
    return true;
}

static void on_status_for_web(void *context, const AtmosValue *status, const AtmosError *failure) {
    Session *session = context;
    if (!take_viewer_address(session, status, failure)) return;
    Error error;
    if (session->admin && !append_admin_token(session, status, &error))
        fail_with(session, &error);
    else
        show_link(session, NULL);
}

ExitStatus run_web(Session *session, Words words) {
    (void)words;
    return run_one_call(session, "status", NULL, 0, on_status_for_web);
}

static bool is_on_loopback(const char *link) {
    return strstr(link, "://127.") || strstr(link, "://[::1]") || strstr(link, "://localhost:");
}

static void on_user_added(void *context, const AtmosValue *token, const AtmosError *failure) {
    Session *session = context;
    if (failure || token->kind != ATMOS_STRING) {
        show_reply(session, token, failure);
        return;
    }
    if (is_on_loopback(session->link.items))
        print_line(stderr, STYLE_YELLOW,
                   "atmosctl: only this machine can open this link. For others, serve with --http 0.0.0.0:PORT or "
                   "--public-url, and put the same #token after the new address");
    append_token(&session->link, token->string);
    show_link(session, token->string);
}

// The address comes first, so that no user is added whose link cannot be made.
static void on_status_for_invite(void *context, const AtmosValue *status, const AtmosError *failure) {
    Session *session = context;
    if (!take_viewer_address(session, status, failure)) return;
    const AtmosValue arguments[] = {atmos_string(session->invited[0]), atmos_string(session->invited[1])};
    atmos_call(session->client, "add_user", arguments, COUNT_OF(arguments), on_user_added, session);
}

ExitStatus run_invite(Session *session, Words words) {
    session->invited = words.items;
    return run_one_call(session, "status", NULL, 0, on_status_for_invite);
}

static void on_history(void *context, const AtmosValue *result, const AtmosError *failure) {
    Session *session = context;
    if (failure || session->json) {
        show_reply(session, result, failure);
        return;
    }
    json_t *deeds = json_of_result(result);
    print_history(deeds);
    json_decref(deeds);
    session_end(session, STATUS_OK);
}

ExitStatus run_history(Session *session, Words words) {
    (void)words;
    Arena arena = {0};
    const AtmosValue options = public_value(&session->history_options, &arena);
    const ExitStatus status = run_one_call(session, "history", &options, 1, on_history);
    arena_free(&arena);
    return status;
}
