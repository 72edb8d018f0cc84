// The library's errors carry a word, so that its header need not list the codes of every server to come.
#pragma once

#include "client/atmos.h"
#include "common/base/error.h"

#include <stdio.h>

// Fills `to`, which may be NULL, and returns false.
static inline bool report(AtmosError *to, const char *code, const char *message) {
    if (!to) return false;
    snprintf(to->code, sizeof to->code, "%s", code);
    snprintf(to->message, sizeof to->message, "%s", message);
    return false;
}

static inline bool report_error(AtmosError *to, const Error *error) {
    return report(to, error_code_word(error->code), error->message);
}
