"""Named locks that every process of a workspace sees, and that are freed when a holder dies."""

import threading
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import OperationalError

# So that PostgreSQL frees the locks of a machine that vanished within half a minute.
_KEEPALIVE = {"tcp_keepalives_idle": 10, "tcp_keepalives_interval": 5, "tcp_keepalives_count": 3}


class Locks(Protocol):
    def take(self, name: str) -> bool:
        """Never waits. False if anyone has it, another thread of this process included."""

    def holds(self, name: str) -> bool:
        """False once a lock that was taken is lost, as when the database restarted."""

    def is_taken(self, name: str) -> bool: ...

    def were_lost_within(self, seconds: float) -> bool:
        """If so, other processes' locks may be lost too, and about to be taken again."""

    def free(self, name: str) -> None: ...

    def close(self) -> None: ...


def locks_for(engine: Engine, folder: Path) -> Locks:
    return _FileLocks(folder) if engine.dialect.name == "sqlite" else _AdvisoryLocks(engine)


class _FileLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[str, FileLock] = {}
        self._turn = threading.RLock()

    def take(self, name: str) -> bool:
        with self._turn:
            if name in self._held:
                return False
            lock = FileLock(self._folder / name, thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return False
            self._held[name] = lock
            return True

    def holds(self, name: str) -> bool:
        return name in self._held

    def is_taken(self, name: str) -> bool:
        with self._turn:
            if not self.take(name):
                return True
            self.free(name)
            return False

    def were_lost_within(self, seconds: float) -> bool:
        return False

    def free(self, name: str) -> None:
        with self._turn:
            if lock := self._held.pop(name, None):
                # Each job has a new name. Whoever has opened the file sees that it has gone.
                with suppress(OSError):
                    (self._folder / name).unlink()
                lock.release()

    def close(self) -> None:
        for name in list(self._held):
            self.free(name)


class _AdvisoryLocks:
    """All on one connection, since a run of many models would otherwise use up the server's."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None
        self._held: set[str] = set()
        self._has_connected = False
        self._reconnected_at = float("-inf")
        self._turn = threading.RLock()

    def take(self, name: str) -> bool:
        with self._turn:
            if name in self._held or not self._ask(func.pg_try_advisory_lock(_key(name))):
                return False
            self._held.add(name)
            return True

    def holds(self, name: str) -> bool:
        with self._turn:
            self._ask(func.now())
            return name in self._held

    def is_taken(self, name: str) -> bool:
        with self._turn:
            if not self.take(name):
                return True
            self.free(name)
            return False

    def were_lost_within(self, seconds: float) -> bool:
        return time.monotonic() - self._reconnected_at < seconds

    def free(self, name: str) -> None:
        with self._turn, suppress(OperationalError):  # A lost connection has freed it already.
            if name in self._held:
                self._held.remove(name)
                self._ask(func.pg_advisory_unlock(_key(name)))

    def close(self) -> None:
        with self._turn:
            self._held.clear()
            self._disconnect()

    def _ask(self, expression: Any) -> Any:
        if self._connection is not None:
            with suppress(OperationalError):
                return self._connection.scalar(select(expression))
            self._disconnect()
        return self._connect().scalar(select(expression))

    def _connect(self) -> Connection:
        connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        connection.detach()
        for setting, value in _KEEPALIVE.items():
            connection.exec_driver_sql(f"SET {setting} = {value}")
        self._held = {
            name
            for name in self._held
            if connection.scalar(select(func.pg_try_advisory_lock(_key(name))))
        }
        if self._has_connected:
            self._reconnected_at = time.monotonic()
        self._connection, self._has_connected = connection, True
        return connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
