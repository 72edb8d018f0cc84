// Keeps the server's resident memory near what it uses. Left alone, glibc keeps nearly every page that a crowd of
// clients, a rewind or a search has ever needed, and keeps them apart for each thread.
#pragma once

#include <stdint.h>

// Has all threads allocate from one heap, so that each can reuse what another has freed. Call it before any starts.
void heap_share(void);

// Gives free pages back to the system. Returns the time, by uv_hrtime, before which it is not worth doing again.
uint64_t heap_trim(void);
