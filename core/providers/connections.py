"""Keeps one connection alive for each call in flight.

A shared httpx client keeps 20 connections, allows 100, and looks through them all under a lock
at each request. A client for each connection has none of those costs.
"""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class Connections:
    def __init__(self, new_client: Callable[[], Any]) -> None:
        self._new_client = new_client
        # The first reads the certificates, which many threads should not each do at once.
        self._idle = [new_client()]
        weakref.finalize(self, _close, self._idle)

    @contextmanager
    def borrowed(self) -> Iterator[Any]:
        try:
            client = self._idle.pop()  # the latest used is the likeliest to be open still
        except IndexError:
            client = self._new_client()
        try:
            yield client
        finally:
            self._idle.append(client)


def _close(clients: list[Any]) -> None:
    for client in clients:
        client.close()
