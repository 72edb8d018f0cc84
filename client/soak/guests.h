// --listen: letting outside clients in, each over a link that misbehaves (guest_link.h).
#pragma once

#include "client/soak/guest_link.h"

enum { MOST_GUEST_LINKS = 64, MOST_GUESTS = 1024 };

struct Guests {
    int listener;
    char address[ADDRESS_BYTES];
    uint64_t accepted;
    LIST(GuestLink *) links;
    uint32_t count;
    Guest each[MOST_GUESTS];
};

bool guests_listen(Soak *soak, Error *error);
void guests_invite(Soak *soak); // makes them a user, and prints its token with the address
void guests_beat(Soak *soak);
bool guests_are_back(const Soak *soak);
void guests_free(Soak *soak);
