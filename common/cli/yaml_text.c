#include "common/cli/yaml_text.h"

#include <ctype.h>
#include <string.h>

enum { SHORT_ESCAPE_BYTES = 6, PAIR_BYTES = 12, LONG_ESCAPE_BYTES = 10 };

static void error_locate_byte(Error *error, const char *bytes, size_t offset) {
    error->line = error->column = 1;
    for (size_t i = 0; i < offset; i++) {
        error->line += bytes[i] == '\n';
        error->column = bytes[i] == '\n' ? 1 : error->column + ((bytes[i] & 0xC0) != 0x80);
    }
}

// The usual slips, which libyaml words obscurely, show at the start of a line. `line` counts from 0.
static const char *slip_on_line(const char *bytes, size_t length, size_t line) {
    const char *at = bytes, *end = bytes + length;
    for (; line && at < end; at++) line -= *at == '\n';
    while (at < end && (*at == ' ' || *at == '-')) at++;
    if (at == end) return NULL;
    if (*at == '\t') return "this line is indented with a tab, and YAML takes only spaces";
    return *at == '`' ? "this line is a Markdown fence; delete it" : NULL;
}

void explain_yaml_error(const yaml_parser_t *parser, const char *bytes, size_t length, Error *error) {
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR) {
        if (strcmp(problem, "input error") == 0)
            error_set(error, ERROR_LIMIT, NULL, "there are more %%TAG lines than the limit");
        else
            error_set(error, ERROR_BAD_REQUEST, NULL, "this is not plain text in UTF-8: %s", problem);
        error_locate_byte(error, bytes, parser->problem_offset < length ? parser->problem_offset : length);
        return;
    }
    const char *slip =
        parser->error == YAML_SCANNER_ERROR ? slip_on_line(bytes, length, parser->problem_mark.line) : NULL;
    if (slip)
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s", slip);
    else if (parser->context)
        error_set(error, ERROR_BAD_REQUEST, NULL, "bad YAML: %s, %s that starts at line %zu, column %zu", problem,
                  parser->context, parser->context_mark.line + 1, parser->context_mark.column + 1);
    else
        error_set(error, ERROR_BAD_REQUEST, NULL, "bad YAML: %s", problem);
    error->line = (uint32_t)parser->problem_mark.line + 1;
    error->column = (uint32_t)parser->problem_mark.column + 1;
}

bool yaml_met_surrogate(const yaml_parser_t *parser) {
    return parser->problem && strstr(parser->problem, "Unicode character escape");
}

// The ten bits that the escape at `at` carries, if it is a surrogate from `first` on; otherwise -1.
static long surrogate_bits(const char *at, long first) {
    char digits[5] = {0};
    if (at[0] != '\\' || at[1] != 'u') return -1;
    for (size_t i = 0; i < 4; i++) {
        if (!isxdigit((uint8_t)at[2 + i])) return -1;
        digits[i] = at[2 + i];
    }
    const long bits = strtol(digits, NULL, 16) - first;
    return bits >= 0 && bits < 0x400 ? bits : -1;
}

void join_surrogate_pairs(Text *text) {
    char *out = text->items;
    const char *in = text->items, *end = text->items + text->count;
    while (in < end) {
        const long high = surrogate_bits(in, 0xD800);
        const long low = high < 0 ? -1 : surrogate_bits(in + SHORT_ESCAPE_BYTES, 0xDC00);
        if (low >= 0) {
            snprintf(out, LONG_ESCAPE_BYTES + 1, "\\U%08X", (unsigned)(0x10000 + (high << 10) + low));
            out += LONG_ESCAPE_BYTES;
            in += PAIR_BYTES;
            continue;
        }
        const char byte = *in++;
        *out++ = byte;
        if (byte == '\\' && in < end) *out++ = *in++;
        // A joined pair is shorter. Padding after the string keeps the columns of later errors right.
        while (byte == '"' && out < in) *out++ = ' ';
    }
    text->count = (uint32_t)(out - text->items);
}
