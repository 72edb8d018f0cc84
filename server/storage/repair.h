// Giving a running store a new world.db, when its own is damaged or has been deleted. The world in memory is right
// either way, and the open database can still be read after its files have lost their names.
#pragma once

#include "server/storage/store_state.h"

// Blocks the loop. The writer must be idle. On success the new file holds the present state as `store->checkpoint`.
bool repair_store(Store *store, Error *error);
