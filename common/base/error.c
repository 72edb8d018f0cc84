#include "common/base/error.h"

#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *error_code_word(ErrorCode code) {
    static const char *const words[] = {
#define X(name, word) word,
        ERROR_CODES(X)
#undef X
    };
    return words[code];
}

ErrorCode error_code_of_word(const char *word) {
#define X(name, spelling)                                                                                              \
    if (ERROR_##name != ERROR_NONE && !strcmp(word, spelling)) return ERROR_##name;
    ERROR_CODES(X)
#undef X
    return ERROR_BAD_REQUEST;
}

void error_set(Error *error, ErrorCode code, const char *key, const char *format, ...) {
    if (!error) return;
    // Formatted aside, so that a caller can wrap the message that `error` already holds.
    Error made = {.code = code, .key = key};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    made.message[utf8_valid_length(made.message, strlen(made.message))] = '\0';
    *error = made;
}
