// Decides what a running store does next. store_state.h gives the overview.
#pragma once

#include "server/storage/store_state.h"

void store_loop_start(Store *store, uv_loop_t *loop);

// Has it look at the store again in the next turn of the loop.
void store_loop_wake(Store *store);

// Records that a tick or a command, which began at `start_ns`, has changed the world.
void store_loop_note_change(Store *store, uint64_t start_ns);
