// Which checkpoints to keep. History reaches back to the oldest of them, because the journal is kept from there on;
// those in between are only shortcuts, except the forks that rewinds leave.
#pragma once

#include "common/base/id_map.h"
#include "server/storage/checkpoint_rows.h"

enum { MOST_CHECKPOINTS = 64 }; // forks aside

// The index of the next checkpoint to forget, or NO_ID once history is within its bounds.
// The newest two always stay, and `budget_bytes` is for all that is older.
uint32_t checkpoint_to_forget(const Checkpoints *checkpoints, uint64_t budget_bytes);

// Forgets checkpoints until history is within its bounds, and sets `oldest_tick` to where it then begins.
bool history_trim(Database *database, uint64_t budget_bytes, uint64_t *oldest_tick, Error *error);
