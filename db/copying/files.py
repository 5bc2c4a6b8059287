"""SQLite files that one process has to itself: a copy that is being written, or checked."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine


@contextmanager
def scratch_database(path: Path) -> Iterator[Connection]:
    """Without a journal, since it is thrown away unless the work ends well."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path)
        connection.execute("PRAGMA journal_mode=OFF")
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("PRAGMA trusted_schema=OFF")
        return connection

    with create_engine("sqlite://", creator=connect, poolclass=NullPool).connect() as connection:
        yield connection
        connection.commit()


def first_fault(connection: Connection, *, thorough: bool = False) -> str | None:
    """In the file's structure, or in how its rows refer to one another.

    `thorough` also compares each row with its indexes, which makes up in part for a checksum.
    """
    check = "integrity_check" if thorough else "quick_check"
    verdict = str(connection.exec_driver_sql(f"PRAGMA {check}(1)").scalar())
    if verdict != "ok":
        return verdict.splitlines()[-1]
    if loose := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        return f"row {loose.rowid} of {loose.table} refers to a missing row of {loose.parent}"
    return None


def flush(path: Path) -> None:
    """So that a file's bytes, or a folder's names, outlast a power cut."""
    if path.is_dir():
        with suppress(OSError):  # Not every system can.
            _sync(path, os.O_RDONLY)
    else:
        _sync(path, os.O_RDWR)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
