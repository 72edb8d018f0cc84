// Recovery reads only the newest checkpoint and the rows after it. Damage anywhere else would otherwise stay hidden
// until the day that it is needed.
#pragma once

#include "server/storage/database.h"

// Reads every page and checks every checksum, without replaying anything.
bool audit_finds_damage(Database *database);
