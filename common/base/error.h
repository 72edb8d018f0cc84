// Bad input returns an error; only a bug asserts.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Each code with the word that the protocol sends for it.
#define ERROR_CODES(X)                                                                                                 \
    X(NONE, "ok")                                                                                                      \
    X(BAD_REQUEST, "bad_request")                                                                                      \
    X(NOT_FOUND, "not_found")                                                                                          \
    X(FORBIDDEN, "forbidden")                                                                                          \
    X(LIMIT, "limit")                                                                                                  \
    X(NOT_AUTHORITY, "not_authority")                                                                                  \
    X(STORAGE, "storage")                                                                                              \
    X(IO, "io")                                                                                                        \
    X(CONFLICT, "conflict")

typedef enum {
#define X(name, word) ERROR_##name,
    ERROR_CODES(X)
#undef X
} ErrorCode;

typedef struct {
    ErrorCode code;
    uint32_t line, column; // from 1; 0 when the input has no position
    const char *key;       // static text: the key of a description that is at fault, or NULL
    char message[512];     // valid UTF-8; may quote users' text, so escape it for a terminal
} Error;

const char *error_code_word(ErrorCode code);
ErrorCode error_code_of_word(const char *word); // ERROR_BAD_REQUEST for a word that is not a failure's

// Fills `error`, which may be NULL.
__attribute__((format(printf, 4, 5), cold)) void error_set(Error *error, ErrorCode code, const char *key,
                                                           const char *format, ...);

// Both are false, so that a caller can write `return failure(...)`.
#define failure(error, code, ...) (error_set(error, code, 0, __VA_ARGS__), false)
#define failure_at_key(error, code, key, ...) (error_set(error, code, key, __VA_ARGS__), false)
