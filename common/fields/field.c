#include "common/fields/field.h"

#include "common/base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const FieldInfo field_table[FIELD_COUNT] = {
#define FIELD(name, number, reading, port) [number] = {#name, reading, port},
#include "common/fields/fields.def"
#undef FIELD
};

// Lengths let a search pass over most names without comparing them.
static const uint8_t name_lengths[FIELD_COUNT] = {
#define FIELD(name, number, reading, port) [number] = sizeof #name - 1,
#include "common/fields/fields.def"
#undef FIELD
};

static bool find_exactly(const char *name, Field *field) {
    const size_t length = strlen(name);
    if (!length || length > UINT8_MAX) return false;
    for (const uint8_t *at = name_lengths + 1; at < name_lengths + FIELD_COUNT; at++) {
        at = memchr(at, (int)length, (size_t)(name_lengths + FIELD_COUNT - at));
        if (!at) break;
        *field = (Field)(at - name_lengths);
        if (!strcasecmp(name, field_table[*field].name)) return true;
    }
    return false;
}

bool field_find(const char *name, Field *field, Error *error) {
    if (find_exactly(name, field)) return true;
    const bool is_sp = strcasecmp(name, "sp") == 0;
    if (is_sp || strcasecmp(name, "ra") == 0) return find_exactly(is_sp ? "r16" : "r17", field);
    const char *old_word = strcasestr(name, "Volatiles");
    if (old_word) {
        char renamed[64];
        snprintf(renamed, sizeof renamed, "%.*sMethane%s", (int)(old_word - name), name,
                 old_word + strlen("Volatiles"));
        if (find_exactly(renamed, field)) return true;
    }
    Nearest nearest = {.typed = name};
    for (int i = 1; i < FIELD_COUNT; i++)
        if (field_table[i].name) nearest_offer(&nearest, field_table[i].name);
    return failure(error, ERROR_NOT_FOUND, "unknown field \"%.80s\"%s", name, nearest_hint(&nearest));
}

// Each list numbers its words from `first`.
static const struct {
    Field field;
    int first;
    const char *words[18];
} enumerations[] = {
    {FIELD_State, 1, {"OnLaunchMount", "Launching", "InSpace", "Landing"}},
    {FIELD_ArmState, 1, {"Up", "Down", "AnimatingDown", "AnimatingUp"}},
    {FIELD_Mode, 0, {"Outward", "Inward"}},
    {FIELD_Mode,
     0,
     {"Default", "Percent", "Power", "Kelvin", "Celsius", "Meters", "Credits", "Seconds", "Minutes", "Days", "String",
      "Fahrenheit", "Litres", "Mol", "Pa", "Newtons", "Degrees"}},
    {FIELD_Color,
     0,
     {"Blue", "Gray", "Green", "Orange", "Red", "Yellow", "White", "Black", "Brown", "Khaki", "Pink", "Purple"}},
};

bool field_value_of_word(Field field, const char *word, double *value, Error *error) {
    // A script would write Color.Red or Vent.Inward.
    const char *dot = strchr(word, '.'), *member = dot && isalpha((unsigned char)word[0]) ? dot + 1 : word;
    Nearest nearest = {.typed = member};
    for (size_t i = 0; i < COUNT_OF(enumerations); i++) {
        for (int n = 0; enumerations[i].field == field && enumerations[i].words[n]; n++) {
            nearest_offer(&nearest, enumerations[i].words[n]);
            if (strcasecmp(member, enumerations[i].words[n]) != 0) continue;
            *value = enumerations[i].first + n;
            return true;
        }
    }
    return failure(error, ERROR_BAD_REQUEST, "\"%.80s\" is neither a number nor a value of %s%s", word,
                   field_table[field].name, nearest_hint(&nearest));
}

double sample_reading(const Sample *sample, Reading reading) {
    switch (reading) {
    case READING_PRESSURE: return sample->pressure_kpa;
    case READING_TEMPERATURE: return sample->temperature_k;
    case READING_TOTAL_MOLES: return sample->total_moles;
    case READING_VOLUME_OF_LIQUID: return sample->liquid_l;
    case READING_COMBUSTION: return sample->is_alight;
    case READING_NONE: return 0;
    default: {
        // Summed afresh, because the carried total rounds apart from the species and a pure gas must read 1.
        const double moles = sample->gas.moles[reading - READING_RATIO];
        return moles > 0 ? moles / gas_total_moles(&sample->gas) : 0;
    }
    }
}

Field field_of_reading(Reading reading, Port port) {
    switch (reading ? (int)(reading * PIPE_PORT_COUNT + port) : 0) {
#define FIELD(name, number, its_reading, its_port)                                                                     \
    case (its_reading) != READING_NONE ? (its_reading)*PIPE_PORT_COUNT + (its_port):                                   \
        -1 - (number) : return FIELD_##name;
#include "common/fields/fields.def"
#undef FIELD
    default: return FIELD_None;
    }
}
