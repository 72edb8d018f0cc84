#include "server/worldfile/script_file.h"

#include "common/base/bounds.h"
#include "common/cli/files.h"
#include "server/worldfile/yaml_text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool read_script(const char *path, Text *source, Error *error) {
    if (!read_file(path, MAX_SCRIPT_BYTES, source, error)) return false;
    const size_t valid = utf8_valid_length(source->items, strlen(source->items));
    if (valid < source->count) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "this is not plain text in UTF-8; save the script as UTF-8");
        error_locate_byte(error, source->items, valid);
        list_free(source);
        return false;
    }
    // So that a checkout on another system is still the same world.
    const char *in = source->items;
    if (strncmp(in, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) in += strlen(BYTE_ORDER_MARK);
    for (source->count = 0; *in; in++)
        if (in[0] != '\r' || in[1] != '\n') source->items[source->count++] = *in;
    source->items[source->count] = '\0';
    return true;
}
