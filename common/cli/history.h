// Listing who did what on a command line, as `atmosctl history` and `atmosd replay --history` both do.
#pragma once

#include "common/base/arena.h"
#include "common/base/text.h"
#include "common/base/value.h"
#include "common/cli/options.h"

#include <jansson.h>

enum { HISTORY_OPTION_COUNT = 6 };

// Rows for a table of options. Each is named as the option of the method `history` that it gives.
// clang-format off
#define HISTORY_OPTIONS                                                                                                \
    {"user", "NAME", "with history: only this user's commands", 0},                                                    \
    {"target", "TARGET", "with history: only commands on this target", 0},                                             \
    {"since", "TIME", "with history: from a local time such as 03:00, or 10min ago", 0},                               \
    {"until", "TIME", "with history: up to that time", 0},                                                             \
    {"before", "ID", "with history: only commands before this one", 0},                                                \
    {"limit", "N", "with history: the latest N, by default 100", 0}
// clang-format on

// The map of those that were given. `first` is the row of the first. Ends the process if a time is malformed.
Value history_options(const Arguments *arguments, size_t first, Arena *arena);

// Who sent one entry of the result of `history`, and what it was. It is not escaped.
void append_deed(Text *line, const json_t *deed);
void print_history(const json_t *deeds); // a line for each
