// msgpack-rpc straight on a socket.
#pragma once

#include "server/serve/peer.h"

void tcp_accepted(void *server, int socket, const Peer *peer);
