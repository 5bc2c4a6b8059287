"""Having a database to oneself, and putting another in its place in one step."""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine

from db.copying.catalogue import quoted, table_names
from db.copying.files import flush
from db.copying.snapshot import lift_time_limits
from db.migrate import lock_for_migration

# A health check's connection is gone by then, and so is one that was just closed.
PATIENCE_SECONDS = 2.0
_OTHERS = """
SELECT concat_ws(' from ', 'process ' || pid, host(client_addr)) FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


class InUse(Exception):
    """Its arguments are the connections of others, where the database can name them."""


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def files_of(database: Path) -> list[Path]:
    """A SQLite database's logs, and last the database itself."""
    return [database.with_name(database.name + end) for end in ("-wal", "-shm", "-journal", "")]


def require_unused(database: Path) -> None:
    """Even an idle connection holds a lock on the file."""
    if not database.exists():
        return
    try:
        with closing(sqlite3.connect(database, timeout=0)) as probe:
            probe.execute("PRAGMA locking_mode=EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise InUse from error
        if not is_damage(error):
            raise
        _require_unlocked(database)


def _require_unlocked(database: Path) -> None:
    """SQLite stops at a damaged header before it meets the lock. Windows replaces no open file."""
    if sys.platform != "win32":
        import fcntl

        with database.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError) as error:
                raise InUse from error


def swap_in(ready: Path, database: Path) -> None:
    with closing(sqlite3.connect(ready)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    flush(ready)
    # This also folds a killed process's log into the old file, which is then whole without it.
    require_unused(database)
    for log in files_of(database)[:-1]:
        log.unlink(missing_ok=True)
    flush(database.parent)
    ready.replace(database)
    flush(database.parent)


@contextmanager
def postgres_alone(engine: Engine) -> Iterator[Connection]:
    """A transaction for the caller to commit. Whoever opens the workspace meanwhile waits."""
    with engine.connect() as connection:
        lift_time_limits(connection)
        # First without locks, which would stall the people who are at work.
        _require_no_others(connection)
        lock_for_migration(connection)
        if tables := table_names(connection):
            connection.exec_driver_sql(f"LOCK TABLE {', '.join(map(quoted, tables))}")
        _require_no_others(connection)
        yield connection


def _require_no_others(connection: Connection) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        connection.exec_driver_sql("SELECT pg_stat_clear_snapshot()")
        if not (others := connection.exec_driver_sql(_OTHERS).scalars().all()):
            return
        if time.monotonic() > deadline:
            raise InUse(*others)
        time.sleep(0.1)


def empty_postgres(connection: Connection) -> None:
    if tables := table_names(connection):
        connection.exec_driver_sql(f"DROP TABLE {', '.join(map(quoted, tables))}")
        # The queue of jobs, which names rows that are gone. A worker makes it again.
        connection.exec_driver_sql("DROP SCHEMA IF EXISTS dbos CASCADE")
