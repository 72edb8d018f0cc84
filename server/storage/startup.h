// Starting a store: recovering the world that a folder holds, or giving it a new one.
#pragma once

#include "server/storage/store_state.h"

// The folder is locked, and the simulation is the world file's. A failure may leave the database open.
bool startup_load(Store *store, const StoreOptions *options, Error *error);
