#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

// Reads an IC10 script as it was saved, into UTF-8 text with no byte-order mark and with plain line ends.
// As with read_file, the message leaves the path to the caller.
bool read_script(const char *path, Text *source, Error *error);
