// The world file that `import` or `export` writes. Errors leave the path to the caller.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

// For before the work is done. `source_path` is what the world is made from, and is never replaced.
bool output_file_check(const char *output, const char *source_path, bool may_replace, Error *error);

bool output_file_write(const char *path, const Text *text, bool may_replace, Error *error);
