"""Connections to SQLite and PostgreSQL that behave alike."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

BUSY_SECONDS = 60
# Any further one is closed after each use, and a new one costs more than most requests.
_KEPT_CONNECTIONS = 20
# In JSON text: an escaped backslash, both halves of a character, or else what cannot be stored.
_ESCAPES = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..))")


def connect(url: URL) -> Engine:
    if url.get_backend_name() != "sqlite":
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
            json_serializer=_storable_json,
            pool_pre_ping=True,
            pool_size=_KEPT_CONNECTIONS,
            max_overflow=25,
        )
        event.listen(engine, "connect", _prepare_postgres)
        return engine
    engine = create_engine(
        url,
        connect_args={"timeout": BUSY_SECONDS},
        json_serializer=_storable_json,
        pool_size=_KEPT_CONNECTIONS,
        max_overflow=-1,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


class WriterQueue:
    """SQLite makes a writer that finds it busy sleep ever longer, and others slip in meanwhile.

    So this process's threads wait here, and are woken as soon as the writer before them is done.
    """

    def __init__(self) -> None:
        self._lock = Lock()

    @contextmanager
    def turn(self, engine: Engine) -> Iterator[None]:
        if engine.dialect.name != "sqlite":
            yield
            return
        if not self._lock.acquire(timeout=BUSY_SECONDS):
            raise OperationalError(None, None, sqlite3.OperationalError("database is locked"))
        try:
            yield
        finally:
            self._lock.release()


def for_writing(engine: Engine) -> Engine:
    return engine.execution_options(writes=True)


def for_reading(engine: Engine) -> Engine:
    """Every query of one transaction sees the same moment, as it always does on SQLite."""
    if engine.dialect.name == "sqlite":
        return engine
    return engine.execution_options(isolation_level="REPEATABLE READ")


def _storable_json(value: Any) -> str:
    """As `storable` does for text. PostgreSQL would take them, and fail any query that looks in."""
    return _ESCAPES.sub(lambda found: r"\ufffd" if found[1] else found[0], json.dumps(value))


def _prepare_postgres(connection: Any, _record: object) -> None:
    # Compiling a page's query takes a second, and running it a tenth of that.
    connection.execute("SET jit = off")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transaction handling leaves out reads and schema changes.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock at once: upgrading a read lock fails instead of waiting.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
