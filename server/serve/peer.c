#include "server/serve/peer.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

PeerName peer_name(const Peer *peer) {
    PeerName name;
    char host[INET6_ADDRSTRLEN];
    if (peer->any.sa_family == AF_INET6)
        snprintf(name.text, sizeof name.text, "[%s]:%u", inet_ntop(AF_INET6, &peer->v6.sin6_addr, host, sizeof host),
                 ntohs(peer->v6.sin6_port));
    else
        snprintf(name.text, sizeof name.text, "%s:%u", inet_ntop(AF_INET, &peer->v4.sin_addr, host, sizeof host),
                 ntohs(peer->v4.sin_port));
    return name;
}

bool peer_is_loopback(const Peer *peer) {
    if (peer->any.sa_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&peer->v6.sin6_addr);
    return ntohl(peer->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

Peer peer_reachable(const Peer *bound) {
    Peer peer = *bound;
    if (peer.any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&peer.v6.sin6_addr))
        peer.v6.sin6_addr = in6addr_loopback;
    if (peer.any.sa_family == AF_INET && peer.v4.sin_addr.s_addr == INADDR_ANY)
        peer.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return peer;
}

uint64_t peer_party(const Peer *peer) {
    if (peer->any.sa_family != AF_INET6) return peer->v4.sin_addr.s_addr;
    uint64_t halves[2];
    memcpy(halves, &peer->v6.sin6_addr, sizeof halves);
    return halves[IN6_IS_ADDR_V4MAPPED(&peer->v6.sin6_addr) ? 1 : 0];
}
