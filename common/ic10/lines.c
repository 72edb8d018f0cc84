// The game rewrites a line as text before it splits it into words. STR("..."), HASH("..."), %binary and $hex are each
// replaced by a decimal number, in that order. This file does the same, so that the game's quirks come out alike.
#include "common/ic10/lines.h"

#include "common/world/thing.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { EDITOR_LINES = 128, EDITOR_COLUMNS = 90, EDITOR_BYTES = 4096, STR_BYTES = 6 };

static size_t span_length(Span span) { return (size_t)(span.end - span.start); }
static Span span_of(const Text *text) { return (Span){text->items, text->items + text->count}; }

static bool starts_with(Span span, const char *prefix) {
    return span_length(span) >= strlen(prefix) && !memcmp(span.start, prefix, strlen(prefix));
}

static Span trimmed(Span span) {
    while (span.end > span.start && isspace((unsigned char)span.end[-1])) span.end--;
    return span;
}

Span line_code(Span line) {
    const char *comment = memchr(line.start, '#', span_length(line));
    return trimmed((Span){line.start, comment ? comment : line.end});
}

static size_t count_ascii(Span span) {
    size_t count = 0;
    for (const char *at = span.start; at < span.end; at++) count += isascii(*at) != 0;
    return count;
}

Span script_body(const char *bytes, size_t length) {
    Span body = {bytes, bytes + length};
    while (starts_with(body, "\xEF\xBB\xBF")) body.start += 3;
    return trimmed(body);
}

bool take_line(Span *rest, Span *line) {
    if (rest->start == rest->end) return false;
    const char *newline = memchr(rest->start, '\n', span_length(*rest));
    *line = trimmed((Span){rest->start, newline ? newline : rest->end});
    rest->start = newline ? newline + 1 : rest->end;
    return true;
}

void check_editor_limits(Span body, ScriptReport *report) {
    uint32_t number = 0, long_comments = 0, first_long_comment = 0;
    size_t size = 0;
    for (Span line; take_line(&body, &line); number++) {
        const Span code = line_code(line);
        const size_t columns = count_ascii(line), size_before = size;
        if (count_ascii(code) > EDITOR_COLUMNS)
            report_warning(report, number, "editor_cuts", "the game's editor would cut this line's code at %d columns",
                           EDITOR_COLUMNS);
        if (count_ascii(code) <= EDITOR_COLUMNS && columns > EDITOR_COLUMNS) {
            if (!long_comments) first_long_comment = number;
            long_comments++;
        }
        if (count_ascii(code) < span_length(code))
            report_warning(report, number, "editor_cuts",
                           "the game's editor would delete the characters of this line that are not ASCII");
        if (memchr(line.start, '\r', span_length(line)))
            report_warning(report, number, "carriage_return",
                           "a carriage return alone does not end a line; save the script with LF or CRLF line ends");
        if (number < EDITOR_LINES) size += (columns < EDITOR_COLUMNS ? columns : EDITOR_COLUMNS) + (number ? 2 : 0);
        if (size_before <= EDITOR_BYTES && size > EDITOR_BYTES)
            report_warning(report, number, "editor_cuts",
                           "the script passes %d bytes here, so the game's editor would refuse it", EDITOR_BYTES);
    }
    if (long_comments)
        report_warning(report, first_long_comment, "editor_cuts",
                       "the game's editor would cut this comment at %d columns (%u in all); no code is lost",
                       EDITOR_COLUMNS, long_comments);
    if (number > EDITOR_LINES)
        report_warning(report, EDITOR_LINES, "editor_cuts",
                       "the game's editor keeps %d lines and would cut the rest; all %u run here", EDITOR_LINES,
                       number);
}

typedef struct {
    Text text;
    uint32_t number;
    ScriptReport *report;
} LineText;

static void replace_text(LineText *line, Text *done, const char *rest) {
    text_append(done, rest, (size_t)(span_of(&line->text).end - rest));
    list_free(&line->text);
    line->text = *done;
}

static Fault pack_string(Span quoted, int64_t *value) {
    if (count_ascii(quoted) < span_length(quoted)) return FAULT_InvalidStringNonAscii;
    if (span_length(quoted) > STR_BYTES) return FAULT_InvalidStringLength;
    for (const char *at = quoted.start; at < quoted.end; at++) *value = *value << 8 | *at;
    return FAULT_None;
}

static Fault hash_string(Span quoted, int64_t *value) {
    Text text = {0};
    text_append(&text, quoted.start, span_length(quoted));
    *value = game_hash(text.items);
    list_free(&text);
    return FAULT_None;
}

static bool substitute_quoted(LineText *line, const char *opening, Fault (*convert)(Span, int64_t *)) {
    const char *rest = line->text.items, *match = strstr(rest, opening);
    if (!match) return true;
    Text done = {0};
    for (; match; match = strstr(match < rest ? rest : match + 1, opening)) {
        const char *start = match + strlen(opening), *end = strchr(start, '"');
        if (!end || end == start || end[1] != ')') continue;
        int64_t value = 0;
        const Fault fault = convert((Span){start, end}, &value);
        if (fault) {
            list_free(&done);
            return report_error(line->report, line->number, fault, "%s", fault_meaning(fault));
        }
        text_append(&done, rest, (size_t)(match - rest));
        text_printf(&done, "%" PRId64, value);
        rest = end + 2;
    }
    replace_text(line, &done, rest);
    return true;
}

typedef struct {
    char mark;
    const char *digits;
    unsigned digit_bits;
    Fault fault;
} Radix;

static const Radix binary = {'%', "01_", 1, FAULT_InvalidProcessBinary};
static const Radix hexadecimal = {'$', "0123456789abcdefABCDEF_", 4, FAULT_InvalidPreprocessHex};

typedef struct {
    Span text;
    uint64_t bits;
} Numeral;

static bool read_digits(const Radix *radix, Numeral *numeral) {
    bool any = false;
    for (const char *at = numeral->text.start + 1; at < numeral->text.end; at++) {
        if (*at == '_') continue;
        if (numeral->bits >> (64 - radix->digit_bits)) return false;
        numeral->bits = numeral->bits << radix->digit_bits | (uint64_t)(*at <= '9' ? *at - '0' : (*at | 32) - 'a' + 10);
        any = true;
    }
    return any;
}

// The game replaces each numeral's text throughout the line, so in "$F $FF" the first also replaces the start of the
// second. Returns the earlier numeral that does so to `text`, or NULL.
static const Numeral *earlier_prefix(const Numeral *earlier, size_t count, Span text) {
    for (const Numeral *numeral = earlier; numeral < earlier + count; numeral++) {
        const size_t length = span_length(numeral->text);
        if (length <= span_length(text) && !memcmp(numeral->text.start, text.start, length))
            return length < span_length(text) ? numeral : NULL;
    }
    return NULL;
}

static bool substitute_radix(LineText *line, const Radix *radix) {
    const char *rest = line->text.items, *match = strchr(rest, radix->mark);
    if (!match) return true;
    Text done = {0};
    Numeral earlier[MAX_OPERANDS];
    size_t earlier_count = 0;
    for (; match; match = strchr(match + 1, radix->mark)) {
        Numeral numeral = {{match, match + 1 + strspn(match + 1, radix->digits)}, 0};
        if (span_length(numeral.text) == 1) continue;
        if (!read_digits(radix, &numeral)) {
            list_free(&done);
            return report_error(line->report, line->number, radix->fault, "%s", fault_meaning(radix->fault));
        }
        const Numeral *prefix = earlier_prefix(earlier, earlier_count, numeral.text),
                      *used = prefix ? prefix : &numeral;
        text_append(&done, rest, (size_t)(match - rest));
        text_printf(&done, "%" PRId64, (int64_t)used->bits);
        rest = match + span_length(used->text);
        if (prefix || isdigit((unsigned char)*rest))
            report_warning(line->report, line->number, "damaged_number",
                           "the game replaces only the \"%.*s\" of a longer number here, so its value is wrong",
                           (int)span_length(used->text), match);
        if (earlier_count < MAX_OPERANDS) earlier[earlier_count++] = numeral;
    }
    replace_text(line, &done, rest);
    return true;
}

// The length of the white space at `at`. It counts the invisible characters that come from web pages, East Asian
// keyboards and files that were joined together.
static size_t space_at(const char *at) {
    static const char *const invisible[] = {"\u00A0", "\u2002", "\u2003", "\u2009",
                                            "\u200B", "\u202F", "\u3000", "\uFEFF"};
    if (isascii(*at)) return isspace((unsigned char)*at) != 0;
    for (size_t i = 0; i < COUNT_OF(invisible); i++)
        if (!strncmp(at, invisible[i], strlen(invisible[i]))) return strlen(invisible[i]);
    return 0;
}

static void split_words(const char *at, Text *words, LineWords *found) {
    for (*found = (LineWords){0};; found->count++) {
        while (space_at(at)) at += space_at(at);
        if (!*at) return;
        const char *start = at;
        while (*at && !space_at(at)) at++;
        if (found->count >= COUNT_OF(found->starts)) continue;
        found->starts[found->count] = words->count;
        text_append(words, start, (size_t)(at - start));
        text_append(words, "", 1);
    }
}

bool split_line(Span line, uint32_t number, Text *words, LineWords *found, ScriptReport *report) {
    const Span code = line_code(line);
    LineText work = {.number = number, .report = report};
    text_append(&work.text, code.start, span_length(code));
    const bool loads = substitute_quoted(&work, "STR(\"", pack_string) &&
                       substitute_quoted(&work, "HASH(\"", hash_string) && substitute_radix(&work, &binary) &&
                       substitute_radix(&work, &hexadecimal);
    if (loads) split_words(work.text.items, words, found);
    list_free(&work.text);
    return loads;
}
