#include "server/import/guesses.h"

const GuessWords guess_words[GUESS_KIND_COUNT] = {
#define X(constant, code, weight, heading, predicate) {code, heading, predicate, WEIGHT_##weight},
    GUESSES(X)
#undef X
};
