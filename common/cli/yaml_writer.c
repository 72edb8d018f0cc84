// libyaml writes no comments. So each setting, and each run of items between two comments, is a document of its own
// with no markers, and the runs are indented on their way out.
#include "common/cli/yaml_writer.h"

#include "common/cli/json.h"
#include "common/values/values.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define INDENT "  "
#define LARGEST_WHOLE 0x1p53
enum { NUMBER_BYTES = 32 };

static int take_output(void *user, unsigned char *bytes, size_t size) {
    YamlWriter *writer = user;
    const char *end = (const char *)bytes + size;
    for (const char *at = (const char *)bytes; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        const char *next = line_end ? line_end + 1 : end;
        if (writer->is_in_section && !writer->is_in_line && *at != '\n')
            text_append(writer->out, INDENT, strlen(INDENT));
        text_append(writer->out, at, (size_t)(next - at));
        writer->is_in_line = !line_end;
        at = next;
    }
    return 1;
}

// A Value's text is valid UTF-8 and the events are in order, so only a lack of memory can fail.
static void emit(YamlWriter *writer, int is_made, yaml_event_t *event) {
    const bool is_emitted = is_made && yaml_emitter_emit(&writer->emitter, event);
    assert(is_emitted);
}

static void emit_scalar(YamlWriter *writer, const char *text, size_t length, yaml_scalar_style_t style) {
    yaml_event_t event;
    const int is_made =
        yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, (int)length, true, true, style);
    emit(writer, is_made, &event);
}

static void emit_word(YamlWriter *writer, const char *word) {
    emit_scalar(writer, word, strlen(word), YAML_PLAIN_SCALAR_STYLE);
}

// Most numbers are coordinates, and printf would take a third of the time.
static void emit_whole(YamlWriter *writer, int64_t whole) {
    char text[NUMBER_BYTES];
    char *end = text + sizeof text;
    char *first = end;
    for (int64_t rest = llabs(whole); rest || first == end; rest /= 10) *--first = (char)('0' + rest % 10);
    if (whole < 0) *--first = '-';
    emit_scalar(writer, first, (size_t)(end - first), YAML_PLAIN_SCALAR_STYLE);
}

static void emit_fraction(YamlWriter *writer, double number) {
    char text[NUMBER_BYTES];
    snprintf(text, sizeof text, "%.*g", writer->digits ? writer->digits : digits_to_read_back(number), number);
    // To readers of YAML 1.1, 1e-05 is a word and 1.0e-05 a number.
    char *exponent = strchr(text, 'e');
    if (exponent && !strchr(text, '.')) {
        memmove(exponent + 2, exponent, strlen(exponent) + 1);
        exponent[0] = '.';
        exponent[1] = '0';
    }
    emit_word(writer, text);
}

static void emit_number(YamlWriter *writer, double number) {
    if (isnan(number))
        emit_word(writer, ".nan");
    else if (isinf(number))
        emit_word(writer, number > 0 ? ".inf" : "-.inf");
    else if (fabs(number) <= LARGEST_WHOLE && number == (double)(int64_t)number)
        emit_whole(writer, (int64_t)number);
    else
        emit_fraction(writer, number);
}

// A name, a key or a face, which every version of YAML reads as text.
static bool is_plain_word(const Value *text) {
    const char *first = text->string + (text->string[0] == '+' || text->string[0] == '-');
    if (!isalpha((unsigned char)*first)) return false;
    for (const char *at = first; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_' && *at != '-') return false;
    if (text->count > strlen("false") || !strchr("tfynoTFYNO", text->string[0])) return true;
    bool boolean;
    return text->count > 1 && strcasecmp(text->string, "null") != 0 && !scan_boolean(text->string, &boolean);
}

static bool suits_a_block(const Value *value) {
    if (value->kind != VALUE_STRING || !strchr(value->string, '\n')) return false;
    // A block that ends in an empty line would take in the one that comes before the next section.
    if (value->count == 1 || !strcmp(value->string + value->count - 2, "\n\n")) return false;
    // libyaml also ends a line at U+0085, U+2028 and U+2029, where take_output would not indent the next.
    return !strstr(value->string, "\xC2\x85") && !strstr(value->string, "\xE2\x80\xA8") &&
           !strstr(value->string, "\xE2\x80\xA9");
}

static bool holds_a_block(const Value *map) {
    for (uint32_t i = 0; map->kind == VALUE_MAP && i < map->count; i++)
        if (suits_a_block(&map->items[2 * i + 1])) return true;
    return false;
}

static void emit_value(YamlWriter *writer, const Value *value, bool may_be_block);

static void emit_list(YamlWriter *writer, const Value *list) {
    yaml_event_t event;
    emit(writer, yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_FLOW_SEQUENCE_STYLE), &event);
    for (uint32_t i = 0; i < list->count; i++) emit_value(writer, &list->items[i], false);
    emit(writer, yaml_sequence_end_event_initialize(&event), &event);
}

static void emit_map(YamlWriter *writer, const Value *map, bool is_block) {
    const yaml_mapping_style_t style = is_block ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE;
    yaml_event_t event;
    emit(writer, yaml_mapping_start_event_initialize(&event, NULL, NULL, true, style), &event);
    for (uint32_t i = 0; i < 2 * map->count; i++) emit_value(writer, &map->items[i], is_block);
    emit(writer, yaml_mapping_end_event_initialize(&event), &event);
}

static void emit_value(YamlWriter *writer, const Value *value, bool may_be_block) {
    switch (value->kind) {
    case VALUE_NIL: emit_word(writer, "null"); break;
    case VALUE_BOOL: emit_word(writer, value->boolean ? "true" : "false"); break;
    case VALUE_NUMBER: emit_number(writer, value->number); break;
    case VALUE_LIST: emit_list(writer, value); break;
    case VALUE_MAP: emit_map(writer, value, may_be_block && holds_a_block(value)); break;
    case VALUE_STRING:
        emit_scalar(writer, value->string, value->count,
                    is_plain_word(value)                   ? YAML_PLAIN_SCALAR_STYLE
                    : may_be_block && suits_a_block(value) ? YAML_LITERAL_SCALAR_STYLE
                                                           : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
        break;
    }
}

static void open_document(YamlWriter *writer) {
    const bool is_ready = yaml_emitter_initialize(&writer->emitter);
    assert(is_ready);
    yaml_emitter_set_output(&writer->emitter, take_output, writer);
    yaml_emitter_set_unicode(&writer->emitter, true);
    yaml_emitter_set_width(&writer->emitter, writer->width ? writer->width : -1);
    yaml_event_t event;
    emit(writer, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    emit(writer, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true), &event);
}

// The stream is never ended, since that may write a "..." after a block.
static void close_document(YamlWriter *writer) {
    yaml_event_t event;
    emit(writer, yaml_document_end_event_initialize(&event, true), &event);
    yaml_emitter_delete(&writer->emitter);
}

static void close_list(YamlWriter *writer) {
    if (!writer->is_in_list) return;
    yaml_event_t event;
    emit(writer, yaml_sequence_end_event_initialize(&event), &event);
    close_document(writer);
    writer->is_in_list = false;
}

static void write_section_key(YamlWriter *writer) {
    if (!writer->unwritten_section) return;
    text_printf(writer->out, "\n%s:\n", writer->unwritten_section);
    writer->unwritten_section = NULL;
    writer->is_in_section = true;
}

void yaml_writer_finish(YamlWriter *writer) {
    close_list(writer);
    writer->unwritten_section = NULL;
    writer->is_in_section = false;
}

void yaml_write_setting(YamlWriter *writer, const char *key, const Value *value) {
    yaml_writer_finish(writer);
    const Value pair[] = {value_of_text(key), *value};
    open_document(writer);
    emit_map(writer, &(Value){.kind = VALUE_MAP, .count = 1, .items = pair}, true);
    close_document(writer);
}

void yaml_write_section(YamlWriter *writer, const char *key) {
    yaml_writer_finish(writer);
    writer->unwritten_section = key;
}

void yaml_write_item(YamlWriter *writer, const Value *item) {
    write_section_key(writer);
    assert(writer->is_in_section);
    if (!writer->is_in_list) {
        yaml_event_t event;
        open_document(writer);
        emit(writer, yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_SEQUENCE_STYLE), &event);
        writer->is_in_list = true;
    }
    emit_value(writer, item, true);
}

void yaml_write_comment(YamlWriter *writer, const char *text) {
    close_list(writer);
    write_section_key(writer);
    Text line = {0};
    for (const char *at = text; *at;) {
        line.count = 0;
        text_append(&line, at, strcspn(at, "\n"));
        at += line.count + (at[line.count] == '\n');
        text_printf(writer->out, "%s#%s", writer->is_in_section ? INDENT : "", line.count ? " " : "");
        text_append_printable(writer->out, line.items);
        text_append(writer->out, "\n", 1);
    }
    list_free(&line);
}
