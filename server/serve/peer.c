#include "server/serve/peer.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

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

bool peer_is_any(const Peer *peer) {
    if (peer->any.sa_family == AF_INET6) return IN6_IS_ADDR_UNSPECIFIED(&peer->v6.sin6_addr);
    return peer->v4.sin_addr.s_addr == INADDR_ANY;
}

Peer peer_reachable(const Peer *bound) {
    Peer peer = *bound;
    if (!peer_is_any(bound)) return peer;
    if (peer.any.sa_family == AF_INET6)
        peer.v6.sin6_addr = in6addr_loopback;
    else
        peer.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return peer;
}

Peer peer_reachable_by_others(const Peer *bound) {
    Peer peer = peer_reachable(bound);
    uv_interface_address_t *interfaces = NULL;
    int count = 0;
    if (!peer_is_any(bound) || uv_interface_addresses(&interfaces, &count) != 0) return peer;
    for (int i = 0; i < count && peer_is_loopback(&peer); i++) {
        const struct sockaddr_in *v4 = &interfaces[i].address.address4;
        const struct in6_addr *v6 = &interfaces[i].address.address6.sin6_addr;
        if (interfaces[i].is_internal || v4->sin_family != bound->any.sa_family) continue;
        if (v4->sin_family == AF_INET)
            peer.v4.sin_addr = v4->sin_addr;
        else if (!IN6_IS_ADDR_LINKLOCAL(v6))
            peer.v6.sin6_addr = *v6;
    }
    uv_free_interface_addresses(interfaces, count);
    return peer;
}

uint64_t peer_party(const Peer *peer) {
    if (peer->any.sa_family != AF_INET6) return peer->v4.sin_addr.s_addr;
    uint64_t halves[2];
    memcpy(halves, &peer->v6.sin6_addr, sizeof halves);
    return halves[IN6_IS_ADDR_V4MAPPED(&peer->v6.sin6_addr) ? 1 : 0];
}
