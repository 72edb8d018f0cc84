// The words that stand for numbers in every script: numerals, constants and the members of enums.
#pragma once

#include "common/base/text.h"
#include "common/ic10/instructions.h"

// What a user should be told about a word that was accepted.
typedef enum { ODDITY_NONE, ODDITY_LOOSE_NUMERAL, ODDITY_OLD_NAME } Oddity;

typedef struct {
    double value;
    Oddity oddity;
} Literal;

// Each is false if `word` is not of its kind.
bool literal_integer(const char *word, Literal *literal);                    // of 32 bits
bool literal_enum(const char *word, Literal *literal);                       // dotted, or one of the four comparisons
bool literal_value(const char *word, Literal *literal);                      // an enum, a constant or any numeral
bool literal_selector(const char *word, OperandRole role, Literal *literal); // a bare member

void literal_offer_selectors(OperandRole role, Nearest *nearest);

// The constants and the members of enums other than LogicType, each as a script spells it.
size_t literal_name_count(void);
void literal_append_name(size_t index, Text *text);
