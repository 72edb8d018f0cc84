#include "common/ic10/literals.h"

#include "common/fields/field.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *family, *name;
    double value;
} Member;

// Families that no script can spell, as they hold a space.
#define BATCH_MODES "batch mode"
#define REAGENT_MODES "reagent mode"
#define UNPREFIXED "no prefix"

static const Member members[] = {
    {BATCH_MODES, "Average", 0},    {BATCH_MODES, "Sum", 1},      {BATCH_MODES, "Minimum", 2},
    {BATCH_MODES, "Maximum", 3},    {BATCH_MODES, "Count", 4},    {REAGENT_MODES, "Contents", 0},
    {REAGENT_MODES, "Required", 1}, {REAGENT_MODES, "Recipe", 2}, {REAGENT_MODES, "TotalContents", 3},
    {UNPREFIXED, "Equals", 0},      {UNPREFIXED, "Greater", 1},   {UNPREFIXED, "Less", 2},
    {UNPREFIXED, "NotEquals", 3},
#define MEMBER(family, name, number) {#family, #name, number},
#include "common/ic10/enums.def"
#undef MEMBER
#define SLOT_FIELD(name, number) {"LogicSlotType", #name, number},
#include "common/fields/slot_fields.def"
#undef SLOT_FIELD
};

static const struct {
    const char *name;
    double value;
} constants[] = {
    {"pi", M_PI},
    {"tau", 2 * M_PI},
    {"pinf", INFINITY},
    {"ninf", -INFINITY},
    {"nan", NAN},
    {"epsilon", 0x1p-1074},
    {"rgas", 8.31446261815324},
    {"deg2rad", 0.01745329238474369},
    {"rad2deg", 57.295780181884766},
};

enum { LONGEST_MEMBER = 64 };

static bool accept(Literal *literal, double value, Oddity oddity) {
    *literal = (Literal){value, oddity};
    return true;
}

static bool find_current_member(const char *family, const char *name, Literal *literal) {
    if (!strcasecmp(family, "LogicType")) {
        for (int field = 0; field < LOGIC_TYPE_COUNT; field++) {
            const char *known = field_table[field].name;
            if (known && known[0] == name[0] && !strcmp(known, name)) return accept(literal, field, ODDITY_NONE);
        }
        return false;
    }
    for (const Member *member = members; member < members + COUNT_OF(members); member++)
        if (member->name[0] == name[0] && !strcmp(member->name, name) && !strcasecmp(member->family, family))
            return accept(literal, member->value, ODDITY_NONE);
    return false;
}

static bool find_member(const char *family, const char *name, Literal *literal) {
    static const char old_word[] = "Volatiles";
    const char *old = strstr(name, old_word);
    if (!old) return find_current_member(family, name, literal);
    char renamed[LONGEST_MEMBER];
    snprintf(renamed, sizeof renamed, "%.*sMethane%s", (int)(old - name), name, old + strlen(old_word));
    return find_current_member(family, renamed, literal) && accept(literal, literal->value, ODDITY_OLD_NAME);
}

bool literal_enum(const char *word, Literal *literal) {
    if (!isalpha((unsigned char)word[0])) return false;
    const char *dot = strchr(word, '.');
    if (!dot) return find_member(UNPREFIXED, word, literal);
    char family[LONGEST_MEMBER];
    snprintf(family, sizeof family, "%.*s", (int)(dot - word), word);
    return find_member(family, dot + 1, literal);
}

static const char *family_of(OperandRole role) {
    switch (role) {
    case ROLE_FIELD: return "LogicType";
    case ROLE_SLOT_FIELD: return "LogicSlotType";
    case ROLE_BATCH_MODE: return BATCH_MODES;
    default: return REAGENT_MODES;
    }
}

bool literal_selector(const char *word, OperandRole role, Literal *literal) {
    return find_member(family_of(role), word, literal);
}

void literal_offer_selectors(OperandRole role, Nearest *nearest) {
    for (int field = 0; role == ROLE_FIELD && field < LOGIC_TYPE_COUNT; field++)
        if (field_table[field].name) nearest_offer(nearest, field_table[field].name);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!strcmp(members[i].family, family_of(role))) nearest_offer(nearest, members[i].name);
}

size_t literal_name_count(void) { return COUNT_OF(members) + COUNT_OF(constants); }

void literal_append_name(size_t index, Text *text) {
    if (index >= COUNT_OF(members)) {
        text_printf(text, "%s", constants[index - COUNT_OF(members)].name);
        return;
    }
    const Member *member = &members[index];
    if (!strchr(member->family, ' ')) text_printf(text, "%s.", member->family);
    text_printf(text, "%s", member->name);
}

bool literal_integer(const char *word, Literal *literal) {
    char *end;
    const long long value = strtoll(word, &end, 10);
    return end != word && !*end && value >= INT32_MIN && value <= INT32_MAX &&
           accept(literal, (double)value, ODDITY_NONE);
}

// .NET's parser also takes commas among the whole digits, and a sign at the end.
static bool read_numeral(const char *word, Literal *literal) {
    static const char digits[] = "0123456789";
    const bool sign_first = *word == '-' || *word == '+';
    const char *start = word + sign_first, *end = start;
    if (isdigit((unsigned char)*end)) end += strspn(end, "0123456789,");
    if (*end == '.') end += 1 + strspn(end + 1, digits);
    const bool sign_last = !sign_first && (*end == '-' || *end == '+');
    if (end[sign_last] || !strpbrk(start, digits)) return false;
    if (!sign_last && !strchr(start, ',')) return accept(literal, strtod(word, NULL), ODDITY_NONE);

    Text plain = {0};
    text_append(&plain, sign_last ? end : word, sign_first || sign_last);
    for (const char *at = start; at < end; at++) text_append(&plain, at, *at != ',');
    accept(literal, strtod(plain.items, NULL), ODDITY_LOOSE_NUMERAL);
    list_free(&plain);
    return true;
}

bool literal_value(const char *word, Literal *literal) {
    if (read_numeral(word, literal)) return true;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (!strcasecmp(word, constants[i].name)) return accept(literal, constants[i].value, ODDITY_NONE);
    return literal_enum(word, literal);
}
