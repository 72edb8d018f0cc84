#include "server/serve/tokens.h"

#include "common/base/random.h"
#include "server/serve/clock.h"

#include <nettle/memops.h>
#include <string.h>

#define RETRY_SPAN (250 * MILLISECOND)
enum { UNGUESSABLE_LENGTH = 32 };

// Takes the same time wherever they differ, and whatever the secret's length.
static bool matches(const char secret[TOKEN_BYTES], const char padded[TOKEN_BYTES]) {
    return memeql_sec(secret, padded, TOKEN_BYTES) && secret[0] != '\0';
}

TokenVerdict token_try(Tokens *tokens, Guards *guards, const Peer *peer, const char *token, User **user) {
    char padded[TOKEN_BYTES] = {0};
    const size_t length = strnlen(token, TOKEN_BYTES);
    memcpy(padded, token, length);
    User *owner = users_find_by_token(&tokens->users, token);
    if (matches(tokens->observer, padded)) owner = &tokens->users.observer;
    if (matches(tokens->admin, padded)) owner = &tokens->users.admin;

    // A right token that could be guessed is delayed too, or the delay would tell a guesser to move on. One that is
    // too long to guess goes straight in, so that a guesser behind the same address cannot lock its owner out.
    const uint64_t now = uv_hrtime();
    uint64_t *next_try = &tokens->next_try[scramble(peer_party(peer)) % PARTY_SLOTS];
    if (now < *next_try && !(owner && length >= UNGUESSABLE_LENGTH)) return TOKEN_WAIT;
    if (owner) {
        *user = owner;
        return TOKEN_RIGHT;
    }
    *next_try = now + RETRY_SPAN;
    guard_trip(guards, GUARD_BAD_TOKEN, peer, "wrong token; the next try from this address is delayed");
    return TOKEN_WRONG;
}
