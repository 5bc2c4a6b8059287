"""One moment of either database, as a SQLite file. Nobody who writes has to wait for it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from db.copying.catalogue import quoted, table_names
from db.copying.files import scratch_database

_FETCHED_AT_A_TIME = 250


def take_snapshot(source: sa.Connection, target: Path) -> None:
    """On PostgreSQL, `source` must be one whose queries all see the same moment."""
    if source.dialect.name == "sqlite":
        copy_file(Path(str(source.engine.url.database)), target)
    else:
        _copy_rows(source, target)


def copy_file(source: Path, target: Path, *, at_rest: bool = False) -> None:
    """Free pages, where deleted text can linger, are left behind.

    A file `at_rest` is read without a lock, so it may be in a folder that cannot be written to.
    """
    address = f"{source.resolve().as_uri()}?mode=ro&immutable={int(at_rest)}"
    with closing(sqlite3.connect(address, uri=True, timeout=60)) as connection:
        connection.execute("PRAGMA trusted_schema=OFF")
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("VACUUM INTO ?", [str(target)])


def lift_time_limits(connection: sa.Connection) -> None:
    """For this transaction. A host's limits are meant for pages, and one table can take minutes."""
    connection.exec_driver_sql(
        "SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN "
        "('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')"
    )


def _copy_rows(source: sa.Connection, target: Path) -> None:
    lift_time_limits(source)
    found = sa.MetaData()
    found.reflect(source, only=table_names(source), resolve_fks=False)
    with scratch_database(target) as copy:
        # One response fills a page of the usual size.
        copy.exec_driver_sql("PRAGMA page_size=16384")
        for table in found.tables.values():
            _translate(table)
            copy.execute(sa.schema.CreateTable(table))
            _copy_table(source, table, copy)
            for index in table.indexes:
                index.create(copy)


def _translate(table: sa.Table) -> None:
    for column in table.columns:
        column.type = column.type.as_generic()
        column.server_default = None
    for index in table.indexes:
        where = index.dialect_options["postgresql"]["where"]
        if where is not None:
            index.dialect_options["sqlite"]["where"] = sa.text(where.replace("::text", ""))


def _copy_table(source: sa.Connection, table: sa.Table, copy: sa.Connection) -> None:
    """Between the two drivers, so that no value is parsed and written anew."""
    name, key = quoted(table.name), ", ".join(quoted(each.name) for each in table.primary_key)
    values = ", ".join(map(_as_sqlite_holds_it, table.columns))
    insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(table.columns))})"
    postgres: Any = source.connection.driver_connection
    with postgres.cursor("snapshot", binary=True) as rows:
        rows.execute(f"SELECT {values} FROM {name} ORDER BY {key}")
        while some := rows.fetchmany(_FETCHED_AT_A_TIME):
            copy.exec_driver_sql(insert, some)


def _as_sqlite_holds_it(column: sa.Column[Any]) -> str:
    name = quoted(column.name)
    if isinstance(column.type, sa.JSON):
        return f"{name}::text"
    if isinstance(column.type, sa.DateTime):
        return f"to_char({name} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US')"
    # The driver binds a number many times faster than a bool.
    return f"{name}::int" if isinstance(column.type, sa.Boolean) else name
