#include "server/serve/tokens.h"

#include "common/base/random.h"
#include "server/serve/clock.h"

#include <string.h>

#define RETRY_SPAN (250 * MILLISECOND)
enum { UNGUESSABLE_LENGTH = 32 };

// Takes the same time wherever they differ, and whatever the secret's length.
static bool matches(const char secret[TOKEN_BYTES], const char padded[TOKEN_BYTES]) {
    volatile unsigned difference = secret[0] == '\0';
    for (size_t i = 0; i < TOKEN_BYTES; i++) difference |= (uint8_t)(secret[i] ^ padded[i]);
    return difference == 0;
}

TokenVerdict token_try(Tokens *tokens, Guards *guards, const Peer *peer, const char *token, Access *access) {
    char padded[TOKEN_BYTES] = {0};
    const size_t length = strnlen(token, TOKEN_BYTES);
    memcpy(padded, token, length);
    const bool admin = matches(tokens->admin, padded), observer = matches(tokens->observer, padded);

    // A right token that could be guessed is delayed too, or the delay would tell a guesser to move on. One that is
    // too long to guess goes straight in, so that a guesser behind the same address cannot lock its owner out.
    const uint64_t now = uv_hrtime();
    uint64_t *next_try = &tokens->next_try[scramble(peer_party(peer)) % PARTY_SLOTS];
    if (now < *next_try && !((admin || observer) && length >= UNGUESSABLE_LENGTH)) return TOKEN_WAIT;
    if (admin || observer) {
        *access = admin ? ACCESS_ADMIN : ACCESS_OBSERVER;
        return TOKEN_RIGHT;
    }
    *next_try = now + RETRY_SPAN;
    guard_trip(guards, GUARD_BAD_TOKEN, peer, "wrong token; the next try from this address is delayed");
    return TOKEN_WRONG;
}
