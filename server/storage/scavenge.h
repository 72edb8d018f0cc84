// The last resort of `atmosd backup`, for a database that has lost a page without which SQLite finds nothing: its first
// page, or one that leads to the checkpoints' parts.
#pragma once

#include "server/storage/database.h"

// Copies the database at `path` to `work_path`, mends the copy and opens it. Returns NULL if that fails. Either way the
// caller removes the copy. Its rows still have their checksums, so it needs no more trust than the original.
Database *scavenge_database(const char *path, const char *work_path);
