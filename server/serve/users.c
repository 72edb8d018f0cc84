// A token is 256 random bits, so nobody can guess it from its SHA-256, and the hash needs no salt or stretching.
#include "server/serve/users.h"

#include "common/cli/document_parse.h"
#include "common/cli/files.h"
#include "common/values/values.h"
#include "server/serve/folder.h"
#include "server/storage/folder.h"

#include <assert.h>
#include <jansson.h>
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <nettle/sha2.h>
#include <string.h>
#include <strings.h>

enum { HASH_DIGITS = 2 * TOKEN_HASH_BYTES, MAX_FILE_BYTES = 1 << 20 };

User *user_hold(User *user) {
    user->holders++;
    return user;
}

void user_release(User *user) {
    if (!user) return;
    assert(user->holders > 0);
    user->holders--;
    if (!user->holders) free(user);
}

static void hash_token(const char *token, uint8_t hash[TOKEN_HASH_BYTES]) {
    struct sha256_ctx hashing;
    sha256_init(&hashing);
    sha256_update(&hashing, strlen(token), (const uint8_t *)token);
    sha256_digest(&hashing, TOKEN_HASH_BYTES, hash);
}

User *users_find_by_token(const Users *users, const char *token) {
    uint8_t hash[TOKEN_HASH_BYTES];
    hash_token(token, hash);
    User *found = NULL;
    for (uint32_t i = 0; i < users->named.count; i++)
        if (memeql_sec(users->named.items[i]->token_hash, hash, sizeof hash)) found = users->named.items[i];
    return found;
}

User *users_find(Users *users, const char *name) {
    if (!strcasecmp(name, users->admin.name)) return &users->admin;
    if (!strcasecmp(name, users->observer.name)) return &users->observer;
    for (uint32_t i = 0; i < users->named.count; i++)
        if (!strcasecmp(name, users->named.items[i]->name)) return users->named.items[i];
    return NULL;
}

static bool read_role(const Value *value, Access *access, Error *error) {
    for (*access = ACCESS_OBSERVER; *access <= ACCESS_ADMIN; (*access)++)
        if (value_is_word(value, access_word(*access))) return true;
    return wrong_value(error, value, "the role", "observer, player, builder or admin");
}

// Puts a user who has no token yet at the end of the list. Returns NULL on failure.
static User *append_user(Users *users, const Value *name_value, const Value *role, Error *error) {
    const char *name = NULL;
    Access access = ACCESS_OBSERVER;
    if (!read_name(name_value, "a user's name", &name, error) || !read_role(role, &access, error)) return NULL;
    if (users_find(users, name)) {
        error_set(error, ERROR_CONFLICT, NULL, "there is already a user named %s", users_find(users, name)->name);
        return NULL;
    }
    if (users->named.count == MAX_USERS) {
        error_set(error, ERROR_LIMIT, NULL, "a server has at most %d users", MAX_USERS);
        return NULL;
    }
    User *user = allocate_zeroed(1, sizeof *user);
    snprintf(user->name, sizeof user->name, "%s", name);
    user->access = access;
    list_push(&users->named, user_hold(user));
    return user;
}

static bool save_all_but(const Users *users, const User *left_out, Error *error) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < users->named.count; i++) {
        const User *user = users->named.items[i];
        if (user == left_out) continue;
        char digits[HASH_DIGITS + 1] = "";
        base16_encode_update(digits, TOKEN_HASH_BYTES, user->token_hash);
        json_array_append_new(
            list, json_pack("{ss ss ss}", "name", user->name, "role", access_word(user->access), "sha256", digits));
    }
    char *text = json_dumps(list, JSON_INDENT(2));
    const bool saved = folder_write_file(users->folder, USERS_FILE, text, error);
    free(text);
    json_decref(list);
    return saved;
}

bool users_save(const Users *users, Error *error) { return save_all_but(users, NULL, error); }

bool users_add(Users *users, const Value *name, const Value *role, char token[TOKEN_BYTES], Error *error) {
    if (!token_make(token, error)) return false;
    User *user = append_user(users, name, role, error);
    if (!user) return false;
    hash_token(token, user->token_hash);
    if (users_save(users, error)) return true;
    users->named.count--;
    user_release(user);
    return false;
}

bool users_remove(Users *users, User *user, Error *error) {
    uint32_t index = 0;
    while (index < users->named.count && users->named.items[index] != user) index++;
    if (index == users->named.count)
        return failure(error, ERROR_BAD_REQUEST, "%s is built in: change its token's file, and restart", user->name);
    if (!save_all_but(users, user, error)) return false;
    users->named.count--;
    memmove(users->named.items + index, users->named.items + index + 1, (users->named.count - index) * sizeof(User *));
    user_release(user);
    return true;
}

static bool read_hash(const Value *value, uint8_t hash[TOKEN_HASH_BYTES], Error *error) {
    struct base16_decode_ctx decoding;
    base16_decode_init(&decoding);
    size_t length = 0;
    const bool is_read = value->kind == VALUE_STRING && value->count == HASH_DIGITS &&
                         base16_decode_update(&decoding, &length, hash, HASH_DIGITS, value->string);
    return (is_read && length == TOKEN_HASH_BYTES) || wrong_value(error, value, "sha256", "64 hexadecimal digits");
}

static bool read_user(Users *users, const Value *map, Error *error) {
    enum { NAME, ROLE, HASH, KEY_COUNT };
    static const char *const keys[KEY_COUNT] = {"name", "role", "sha256"};
    const Value *found[KEY_COUNT] = {0};
    if (!read_keys(map, "a user", keys, KEY_COUNT, found, error)) return false;
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (!require_key(found[i], map, "a user", keys[i], error)) return false;
    User *user = append_user(users, found[NAME], found[ROLE], error);
    return user && read_hash(found[HASH], user->token_hash, error);
}

static bool read_users(Users *users, const Text *text, Error *error) {
    Document document;
    if (!document_parse(text->items, text->count, &document, error)) return false;
    Arena arena = {0};
    Value list;
    bool is_read = document_read(&document, &(Cursor){0}, &arena, &list, error) &&
                   (list.kind == VALUE_LIST || wrong_value(error, &list, "the file", "a list of users"));
    for (uint32_t i = 0; is_read && i < list.count; i++) is_read = read_user(users, &list.items[i], error);
    arena_free(&arena);
    document_free(&document);
    return is_read;
}

bool users_load(Users *users, const char *folder, Error *error) {
    *users = (Users){.folder = folder,
                     .admin = {.name = "admin", .access = ACCESS_ADMIN, .holders = 1},
                     .observer = {.name = "observer", .access = ACCESS_OBSERVER, .holders = 1}};
    Text path = {0}, text = {0};
    text_printf(&path, "%s/" USERS_FILE, folder);
    Error cause;
    const bool is_loaded = !path_exists(path.items) ||
                           (read_file(path.items, MAX_FILE_BYTES, &text, &cause) && read_users(users, &text, &cause));
    if (!is_loaded)
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s: %s; mend it, or delete it and add the users again", path.items,
                  cause.message);
    list_free(&path);
    list_free(&text);
    return is_loaded;
}

void users_free(Users *users) {
    for (uint32_t i = 0; i < users->named.count; i++) user_release(users->named.items[i]);
    list_free(&users->named);
}
