// One connection of an outside client, passed on to the server over a bad link: bytes are split, and held up.
#pragma once

#include "client/soak/soak.h"

// What one outside client has received, over all its connections.
typedef struct {
    char host[ADDRESS_BYTES];
    bool is_connected, is_websocket;
    bool was_cut; // and has not come back since
    uint64_t connections, cuts, returns, stalls;
    uint64_t bytes, frames, snapshots, last_tick; // of a WebSocket only the bytes are counted
} Guest;

typedef struct GuestLink GuestLink;

GuestLink *guest_link_create(Soak *soak, Guest *guest, int socket, Random random); // takes the socket

// Returns false once the link has ended, by a cut or because either side closed.
bool guest_link_beat(GuestLink *link);

void guest_link_destroy(GuestLink *link);
