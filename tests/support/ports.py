"""Ports for servers that listen only seconds later, or that are killed and started again."""

import socket

# Systems pick ports of their own from 32768 up, so none of these goes to another socket by chance.
PORTS = range(21000, 32768)
_claims = []


def reserve_port():
    """A free TCP port, which no other caller gets while this process lives.

    The claim is the UDP port of the same number: every process sees it, and it hinders no server.
    """
    for port in PORTS:
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise OSError(f"No port from {PORTS[0]} to {PORTS[-1]} is free.")
