"""Rewriting a database's files, so that they hold no earlier version of any row."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from sqlalchemy import Engine, inspect, text

from db.engine import BUSY_SECONDS

# For those who were already reading, and for whom the old rows are kept.
READERS_SECONDS = 30.0
_NAP_SECONDS = 0.1
# DBOS keeps the exception that ended a job, which can quote a row. It is pickled, and never read.
_JOB_FAULTS = ("workflow_status", "operation_outputs")
_OLDER_READERS = text("""
    SELECT pg_snapshot_xmin(pg_current_snapshot()) <= CAST(:mark AS xid8) OR EXISTS (
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'
        AND age(backend_xmin) >= age(CAST(CAST(:mark AS xid8) AS xid))
    )
""")


class StillRead(Exception):
    pass


def vacuum_sqlite(path: str) -> None:
    """`secure_delete` would not do: it misses what was freed earlier, and what moved in a page."""
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        for table in tables.intersection(_JOB_FAULTS):
            connection.execute(f"UPDATE {table} SET error = NULL WHERE error IS NOT NULL")
        connection.execute("VACUUM")
        # Writers wait for as long as a checkpoint does, so it is tried often and briefly.
        connection.execute("PRAGMA busy_timeout=250")
        _wait_while(lambda: connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def vacuum_postgres(engine: Engine, tables: Sequence[str]) -> None:
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.detach()  # So that nobody else gets its short patience.
        run = connection.exec_driver_sql
        # Everyone else queues behind a lock that is waited for.
        run("SET lock_timeout = '10s'")
        of_jobs = set(inspect(connection).get_table_names("dbos")).intersection(_JOB_FAULTS)
        for table in of_jobs:
            run(f"UPDATE dbos.{table} SET error = NULL WHERE error IS NOT NULL")
        names = [*(f'"{table}"' for table in tables), *(f"dbos.{table}" for table in of_jobs)]
        # The planner's statistics quote a column's commonest values.
        run(f"ANALYZE {', '.join(names)}")
        mark = {"mark": run("SELECT pg_current_xact_id()::text").scalar()}
        _wait_while(lambda: connection.scalar(_OLDER_READERS, mark))
        run(f"VACUUM FULL {', '.join(names)}, pg_catalog.pg_statistic")


def _wait_while(is_read: Callable[[], object]) -> None:
    deadline = time.monotonic() + READERS_SECONDS
    while is_read():
        if time.monotonic() > deadline:
            raise StillRead("something long, such as a backup or a release, is still reading it")
        time.sleep(_NAP_SECONDS)
