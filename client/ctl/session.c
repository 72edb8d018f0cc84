#include "client/ctl/session.h"

#include "common/cli/json.h"

#include <dirent.h>
#include <string.h>

ExitStatus session_refuse(const Session *session, const char *file, const Error *error) {
    print_error(file, error);
    if (session->json) print_json(json_pack("{so}", "error", json_of_error(file, error)));
    return STATUS_BAD_INPUT;
}

// Adds each server that runs under `root` to `servers`, keeps the last one's folder, and returns how many.
static int list_running(const char *root, Text *last_folder, json_t *servers) {
    struct dirent **entries = NULL;
    const int count = scandir(root, &entries, NULL, alphasort);
    Text folder = {0};
    for (int i = 0; i < count; i++) {
        char address[ADDRESS_BYTES];
        folder.count = 0;
        text_printf(&folder, "%s/%s", root, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && state_folder_address(folder.items, address, NULL)) {
            json_array_append_new(
                servers, json_pack("{soso}", "state", json_of_text(folder.items), "address", json_of_text(address)));
            last_folder->count = 0;
            text_append(last_folder, folder.items, folder.count);
        }
        free(entries[i]);
    }
    free(entries);
    list_free(&folder);
    return (int)json_array_size(servers);
}

static ExitStatus ask_to_choose(const Session *session, const char *root, json_t *servers) {
    const size_t count = json_array_size(servers);
    Error error;
    if (count)
        error_set(&error, ERROR_BAD_REQUEST, NULL, "%zu servers are running; choose one:", count);
    else
        error_set(
            &error, ERROR_NOT_FOUND, NULL,
            "no server is running under %s; start one with \"atmosd serve\", or name one with --state or --server",
            root);
    print_error(NULL, &error);
    for (size_t i = 0; i < count; i++) {
        const json_t *server = json_array_get(servers, i);
        print_line(stderr, STYLE_PLAIN, "  --state %s  (%s)", json_string_value(json_object_get(server, "state")),
                   json_string_value(json_object_get(server, "address")));
    }
    if (session->json) print_json(json_pack("{sosO}", "error", json_of_error(NULL, &error), "servers", servers));
    return count ? STATUS_BAD_INPUT : STATUS_FAILED;
}

ExitStatus session_find_server(Session *session) {
    Error error;
    if (session->token_file && !token_file_read(session->token_file, session->token, &error))
        return session_refuse(session, NULL, &error);
    if (session->address || session->state_folder) return STATUS_OK;
    Text root = {0};
    if (!state_root(&root, &error)) return session_refuse(session, NULL, &error);
    json_t *servers = json_array();
    const ExitStatus status = list_running(root.items, &session->found_folder, servers) == 1
                                  ? STATUS_OK
                                  : ask_to_choose(session, root.items, servers);
    session->state_folder = session->found_folder.items;
    json_decref(servers);
    list_free(&root);
    return status;
}

bool session_connect(Session *session, AtmosOptions options) {
    options.address = session->address;
    options.state_folder = session->state_folder;
    options.token = session->token_file ? session->token : NULL;
    session->loop = uv_default_loop();
    AtmosError error;
    session->client = atmos_connect(session->loop, &options, &error);
    if (!session->client) session_fail(session, &error);
    return session->client != NULL;
}

ExitStatus session_run(Session *session) {
    uv_run(session->loop, UV_RUN_DEFAULT);
    uv_loop_close(session->loop);
    return session->status;
}

void session_end(Session *session, ExitStatus status) {
    session->status = status;
    atmos_close(session->client);
    session->client = NULL;
}

void session_fail(Session *session, const AtmosError *error) {
    const bool lacks_token = !strcmp(error->code, "forbidden") && session->address && !session->token_file;
    Error shown;
    error_set(&shown, ERROR_IO, NULL, "%s (%s)%s", error->message, error->code,
              lacks_token ? "; give a token with --token-file, or use --state" : "");
    print_error(NULL, &shown);
    if (session->json)
        print_json(json_pack("{s{soso}}", "error", "code", json_of_text(error->code), "message",
                             json_of_text(error->message)));
    session_end(session, STATUS_FAILED);
}
