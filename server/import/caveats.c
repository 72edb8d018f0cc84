#include "server/import/caveats.h"

const char *guess_network(const Base *base, const Guess *guess) {
    if (guess->network != NO_ID) return base->networks.items[guess->network].name;
    return guess->cable == NO_ID ? NULL : base->cables.items[guess->cable].name;
}

const char *guess_subject(const Base *base, const Guess *guess) {
    if (guess->room != NO_ID) return base->rooms.items[guess->room].name;
    if (guess->piece == NO_ID) return guess_network(base, guess);
    const Piece *piece = &base->pieces.items[guess->piece];
    return piece->name ? piece->name : prefab_name_of(base, saved_of(base, piece));
}

void describe_caveat(const Base *base, const Guess *guess, Text *text) {
    const char *network = guess_network(base, guess);
    text_printf(text, "%s", guess_subject(base, guess));
    if (guess->piece != NO_ID) {
        text_printf(text, " (%s)", prefab_name_of(base, saved_of(base, &base->pieces.items[guess->piece])));
        if (network) text_printf(text, ", on %s,", network);
    }
    text_printf(text, " %s", guess_words[guess->kind].predicate);
}
