// Who is let in.
#pragma once

#include "proto/rpc_methods.h"
#include "proto/state_folder.h"
#include "server/serve/guards.h"
#include "server/serve/users.h"

enum { PARTY_SLOTS = 1024 };

typedef struct {
    char admin[TOKEN_BYTES], observer[TOKEN_BYTES]; // padded with zeros; empty when there is none
    uint64_t next_try[PARTY_SLOTS];                 // by a hash of the party
    Users users;
} Tokens;

// NULL if a client must give a token first.
static inline User *user_without_token(Tokens *tokens) { return tokens->observer[0] ? NULL : &tokens->users.observer; }

typedef enum { TOKEN_RIGHT, TOKEN_WRONG, TOKEN_WAIT } TokenVerdict;

// TOKEN_WAIT comes soon after a wrong token from the same party: tell the client nothing, and try again later.
TokenVerdict token_try(Tokens *tokens, Guards *guards, const Peer *peer, const char *token, User **user);
