// msgpack-rpc straight on a socket.
#pragma once

#include "server/serve/peer.h"

bool tcp_accepted(void *server, int socket, const Peer *peer); // an Accepted
