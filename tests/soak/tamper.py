"""tamper.py PORT FAULT: a proxy to a server on loopback that commits one fault. It prints its own address."""
import socket
import sys
import threading

import msgpack

port, fault = int(sys.argv[1]), sys.argv[2]


def pass_on(source, destination):
    while data := source.recv(65536):
        destination.sendall(data)


def tamper(server, client):
    deltas = 0
    for message in msgpack.Unpacker(server.makefile("rb", buffering=0), read_size=65536):
        if message[0] == 1 and fault == "ledger" and isinstance(message[3], dict):
            message[3]["ledger_error"] = 1e-6
        if message[:2] == [2, "delta"]:
            deltas += 1
            if deltas == 3 and fault == "value":
                message[2][0].setdefault("state", {})["mains"] = {"Supply": 1234}
            if deltas == 3 and fault == "gap":
                continue
            if deltas == 3 and fault == "drop":
                return client.shutdown(socket.SHUT_RDWR)
        client.sendall(msgpack.packb(message))


listener = socket.create_server(("127.0.0.1", 0))
print("%s:%d" % listener.getsockname(), flush=True)
while True:
    client, _ = listener.accept()
    server = socket.create_connection(("127.0.0.1", port))
    threading.Thread(target=pass_on, args=(client, server)).start()
    threading.Thread(target=tamper, args=(server, client)).start()
