// Named users. They are kept in a file of their own in the state folder, so that they outlive any one world.
#pragma once

#include "common/base/bounds.h"
#include "proto/state_folder.h"
#include "server/serve/scheduler.h"

#define USERS_FILE "users.json"

enum { MAX_USERS = 1000, TOKEN_HASH_BYTES = 32 };

typedef struct {
    char name[MAX_NAME_BYTES + 1];
    Access access;
    uint8_t token_hash[TOKEN_HASH_BYTES];
    Share share;          // all of the user's connections are charged to it
    uint32_t connections; // that are open
    uint32_t holders;     // connections that point here, open or not, and the list of users while it is in it
} User;

typedef struct {
    const char *folder;
    LIST(User *) named; // in the order of their adding
    // Whoever has the admin token, and whoever has the observer token or needs none. Neither has a `token_hash`.
    User admin, observer;
} Users;

bool users_load(Users *users, const char *folder, Error *error); // a folder without the file has no named users
bool users_save(const Users *users, Error *error);
void users_free(Users *users);

User *users_find(Users *users, const char *name); // in any letter case, the built-in two included; or NULL

// Takes the same time whichever named user has the token, if any does.
User *users_find_by_token(const Users *users, const char *token);

// Each returns once the change is on the disk, and changes nothing if it cannot be stored.
bool users_add(Users *users, const Value *name, const Value *role, char token[TOKEN_BYTES], Error *error);
bool users_remove(Users *users, User *user, Error *error);

User *user_hold(User *user);
void user_release(User *user); // does nothing with NULL
