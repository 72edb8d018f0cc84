// Internet addresses: a client's, or one that the server listens on.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Peer;

typedef struct {
    char text[INET6_ADDRSTRLEN + 8];
} PeerName;

PeerName peer_name(const Peer *peer); // HOST:PORT
bool peer_is_loopback(const Peer *peer);
bool peer_is_any(const Peer *peer); // 0.0.0.0 or [::]

// The address by which this machine reaches a socket that is bound to `bound`.
Peer peer_reachable(const Peer *bound);

// The address by which other machines on its network reach that socket. For 0.0.0.0 or [::] it is that of the first
// interface which is not loopback, if there is one.
Peer peer_reachable_by_others(const Peer *bound);

// The same for all of one party's connections: an IPv4 address, or an IPv6 /64.
uint64_t peer_party(const Peer *peer);
