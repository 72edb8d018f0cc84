#include "common/base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 80 };

void text_append(Text *text, const char *bytes, size_t length) {
    list_reserve(text, text->count + length + 1);
    if (length) memcpy(text->items + text->count, bytes, length);
    text->count += (uint32_t)length;
    text->items[text->count] = '\0';
}

void text_printf(Text *text, const char *format, ...) {
    for (size_t wanted = 64;;) {
        list_reserve(text, text->count + wanted + 1);
        const size_t spare = text->capacity - text->count;
        va_list arguments;
        va_start(arguments, format);
        wanted = (size_t)vsnprintf(text->items + text->count, spare, format, arguments);
        va_end(arguments);
        if (wanted >= spare) continue;
        text->count += (uint32_t)wanted;
        return;
    }
}

typedef struct {
    size_t length; // in bytes; 0 if it is malformed
    uint32_t point;
} Character;

static Character read_character(const uint8_t *at, size_t left) {
    if (at[0] < 0x80) return (Character){1, at[0]};
    const size_t length = at[0] < 0xC2 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : at[0] < 0xF5 ? 4 : 0;
    if (!length || length > left) return (Character){0};
    uint32_t point = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return (Character){0};
        point = point << 6 | (at[i] & 0x3FU);
    }
    const uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_valid = point >= least && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
    return (Character){is_valid ? length : 0, point};
}

size_t utf8_valid_length(const char *bytes, size_t length) {
    size_t valid = 0;
    while (valid < length) {
        const size_t step = read_character((const uint8_t *)bytes + valid, length - valid).length;
        if (!step) break;
        valid += step;
    }
    return valid;
}

// True for what reorders the text around it, breaks the line, or takes no space and so hides a difference.
// The two joiners, U+200C and U+200D, are left alone: Persian, Indic scripts and emoji need them.
static bool is_layout_control(uint32_t point) {
    static const uint32_t ranges[][2] = {{0x061C, 0x061C}, {0x200B, 0x200B}, {0x200E, 0x200F}, {0x2028, 0x202E},
                                         {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0xFFF9, 0xFFFB}, {0xFFFE, 0xFFFF}};
    for (size_t i = 0; i < COUNT_OF(ranges) && point >= ranges[i][0]; i++)
        if (point <= ranges[i][1]) return true;
    return false;
}

void text_append_printable(Text *text, const char *untrusted) {
    text_append(text, "", 0);
    for (size_t left = strlen(untrusted); left;) {
        Character next = read_character((const uint8_t *)untrusted, left);
        if (!next.length || next.point < 0x20 || (next.point >= 0x7F && next.point < 0xA0)) {
            text_printf(text, "\\x%02x", (uint8_t)untrusted[0]);
            next.length = 1;
        } else if (is_layout_control(next.point)) {
            text_printf(text, "\\u%04x", next.point);
        } else {
            text_append(text, untrusted, next.length);
        }
        untrusted += next.length;
        left -= next.length;
    }
}

static size_t least_of(size_t a, size_t b) { return a < b ? a : b; }

// Gives up, with some figure over `most`, as soon as the distance must pass it.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length, size_t most) {
    if (a_length > b_length + most || b_length > a_length + most) return most + 1;
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++) row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0], least = i;
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replaced = diagonal + (tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = least_of(replaced, least_of(row[j], row[j - 1]) + 1);
            least = least_of(least, row[j]);
        }
        if (least > most) return least;
    }
    return row[b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    const size_t typed_length = strnlen(nearest->typed, LONGEST_WORD + 1), length = strlen(candidate);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD) return;
    const size_t longer = typed_length > length ? typed_length : length;
    if (nearest->best && !nearest->distance) return;
    const size_t most = least_of((longer + 1) / 2, nearest->best ? nearest->distance - 1 : SIZE_MAX);
    const size_t distance = edit_distance(nearest->typed, typed_length, candidate, length, most);
    if (distance > most) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

const char *nearest_hint(Nearest *nearest) {
    if (!nearest->best) return "";
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%s\"?", nearest->best);
    return nearest->hint;
}
