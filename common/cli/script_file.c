#include "common/cli/script_file.h"

#include "common/base/bounds.h"
#include "common/cli/files.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool read_script(const char *path, Text *source, Error *error) {
    if (!read_file(path, MAX_SCRIPT_BYTES, source, error)) return false;
    if (strlen(source->items) < source->count) {
        list_free(source);
        return failure(error, ERROR_BAD_REQUEST, "it holds NUL bytes, as UTF-16 does; save the script as UTF-8");
    }
    Text saved = *source;
    *source = (Text){0};
    text_append(source, "", 0);
    const char *at = saved.items, *end = at + saved.count;
    // The mark and the carriage returns go, so that a checkout on another system is still the same world.
    if (strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) at += strlen(BYTE_ORDER_MARK);
    while (at < end) {
        for (const char *valid_end = at + utf8_valid_length(at, (size_t)(end - at)); at < valid_end; at++)
            if (at[0] != '\r' || at[1] != '\n') text_append(source, at, 1);
        if (at == end) break;
        // An old editor's accents should not stop a script, but clients are sent only UTF-8: take them as Latin-1.
        const unsigned char byte = (unsigned char)*at++;
        text_append(source, (const char[]){(char)(0xC0 | byte >> 6), (char)(0x80 | (byte & 0x3F))}, 2);
    }
    list_free(&saved);
    return true;
}
