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
    // An old editor's accents in a comment should not stop a script, but clients are sent only UTF-8.
    for (size_t at = 0; (at += utf8_valid_length(source->items + at, source->count - at)) < source->count;)
        source->items[at] = '?';
    // So that a checkout on another system is still the same world.
    const char *in = source->items;
    if (strncmp(in, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) in += strlen(BYTE_ORDER_MARK);
    for (source->count = 0; *in; in++)
        if (in[0] != '\r' || in[1] != '\n') source->items[source->count++] = *in;
    source->items[source->count] = '\0';
    return true;
}
