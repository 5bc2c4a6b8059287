"""Filling an empty database from a snapshot, within the caller's transaction.

Only rows are taken from the snapshot. Its format's tables are made by our own migrations.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import Connection, inspect

from db.copying.catalogue import FORMAT_TABLE, quoted, table_names
from db.migrate import upgrade

Columns = dict[str, list[str]]

# For each, a statement that drops it and one that makes it again.
_SQLITE_INDEXES = """
SELECT 'DROP INDEX main."' || name || '"', sql FROM main.sqlite_master
WHERE type = 'index' AND sql IS NOT NULL
"""
_POSTGRES_INDEXES_AND_KEYS = """
SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index
WHERE indrelid = ANY(%(tables)s::regclass[])
    AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
UNION ALL
SELECT concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', quote_ident(conname)),
    concat('ALTER TABLE ', conrelid::regclass, ' ADD CONSTRAINT ', quote_ident(conname), ' ',
        pg_get_constraintdef(oid))
FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'
"""


class Misfit(Exception):
    """The snapshot lacks a column of its format, or has a value that the database refuses."""


def load_snapshot(target: Connection, snapshot: Path, its_format: str) -> None:
    """Ends with this version's tables."""
    upgrade(target, its_format)
    columns = {
        table: [column["name"] for column in inspect(target).get_columns(table)]
        for table in table_names(target)
        if table != FORMAT_TABLE
    }
    with closing(sqlite3.connect(snapshot)) as source:
        _require_columns(source, columns)
        # Made afterwards they are quicker, and rows may then refer to later ones.
        put_off = _indexes_and_keys(target, list(columns))
        for dropping, _ in put_off:
            target.exec_driver_sql(dropping)
        for table in columns:  # Of any rows that a migration starts it with.
            target.exec_driver_sql(f"DELETE FROM {quoted(table)}")
        if target.dialect.name == "sqlite":
            _fill_sqlite(target, snapshot, columns)
        else:
            _fill_postgres(target, source, columns)
    for _, making in put_off:
        target.exec_driver_sql(making)
    upgrade(target, "head")


def _require_columns(source: sqlite3.Connection, wanted: Columns) -> None:
    of_table = (
        "SELECT info.name FROM sqlite_master AS own, pragma_table_info(own.name) AS info "
        "WHERE own.type = 'table' AND own.name = ?"
    )
    for table, columns in wanted.items():
        found = {name for (name,) in source.execute(of_table, [table])}
        if not found:
            raise Misfit(f"it has no table {table}")
        if odd := found.symmetric_difference(columns):
            has = "an unknown" if min(odd) in found else "no"
            raise Misfit(f"its table {table} has {has} column {min(odd)}")


def _indexes_and_keys(target: Connection, tables: list[str]) -> list[Any]:
    if target.dialect.name == "sqlite":
        return list(target.exec_driver_sql(_SQLITE_INDEXES))
    return list(target.exec_driver_sql(_POSTGRES_INDEXES_AND_KEYS, {"tables": tables}))


def _listed(columns: list[str]) -> str:
    return ", ".join(map(quoted, columns))


def _fill_sqlite(target: Connection, snapshot: Path, tables: Columns) -> None:
    target.exec_driver_sql("ATTACH ? AS snapshot", (str(snapshot),))
    for table, columns in tables.items():
        target.exec_driver_sql(
            f"INSERT INTO main.{quoted(table)} ({_listed(columns)}) "
            f"SELECT {_listed(columns)} FROM snapshot.{quoted(table)} ORDER BY rowid"
        )
    # A later migration must not find a table there that it has dropped here.
    target.commit()
    target.exec_driver_sql("DETACH snapshot")


def _fill_postgres(target: Connection, source: sqlite3.Connection, tables: Columns) -> None:
    """PostgreSQL reads each value as SQLite holds it, so JSON keeps its every character."""
    target.exec_driver_sql("SET LOCAL TIME ZONE 'UTC'")
    postgres: Any = target.connection.driver_connection
    for table, columns in tables.items():
        name, listed = quoted(table), _listed(columns)
        try:
            with postgres.cursor().copy(f"COPY {name} ({listed}) FROM STDIN (FREEZE)") as copy:
                for row in source.execute(f"SELECT {listed} FROM {name} ORDER BY rowid"):
                    copy.write_row(row)
        except (psycopg.DataError, psycopg.IntegrityError) as error:
            raise Misfit(_refusal(table, error)) from error
        if "id" in columns:
            target.exec_driver_sql(
                f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
            )
    # Until the rows are counted, a page's join can take a minute.
    target.exec_driver_sql(f"ANALYZE {_listed(list(tables))}")


def _refusal(table: str, error: psycopg.Error) -> str:
    # The context reads "COPY labels, line 5, column value: ...", where a line is a row.
    place = (error.diag.context or "").rpartition(f"COPY {table}, ")[2].partition(":")[0]
    where = f", {place.replace('line', 'row', 1)}" if place else ""
    return f"PostgreSQL refuses a value in {table}{where} ({error.diag.message_primary or error})"
