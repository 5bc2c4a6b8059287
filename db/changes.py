"""Telling whether anything was written, by any process, since an earlier look."""

import sqlite3
from threading import Lock

from sqlalchemy import Engine


class ChangeWatch:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._turn = engine, Lock()
        self._own: sqlite3.Connection | None = None

    def stamp(self) -> str:
        """Two that are equal had no commit between them. Two that differ may have had one."""
        if self._engine.dialect.name != "sqlite":
            with self._engine.connect() as connection:
                return str(connection.exec_driver_sql("SELECT pg_current_snapshot()").scalar())
        with self._turn:
            # SQLite counts other connections' commits, for each connection apart.
            if self._own is None:
                path = str(self._engine.url.database)
                self._own = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            return str(self._own.execute("PRAGMA data_version").fetchone()[0])

    def close(self) -> None:
        with self._turn:
            if self._own is not None:
                self._own.close()
