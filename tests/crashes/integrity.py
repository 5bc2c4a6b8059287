"""The databases' own checks of their files."""

import sqlite3
from contextlib import closing

_TABLES_AND_INDEXES = """
    FROM pg_class JOIN pg_namespace ON relnamespace = pg_namespace.oid
    WHERE nspname IN ('public', 'dbos')
"""
_BTREE = "(SELECT oid FROM pg_am WHERE amname = 'btree')"


def check_integrity(workspace):
    if workspace.engine.dialect.name == "sqlite":
        for file in workspace.home.glob("*.sqlite"):
            with closing(sqlite3.connect(file, timeout=60)) as connection:
                faults = connection.execute("PRAGMA integrity_check").fetchall()
                faults += connection.execute("PRAGMA foreign_key_check").fetchall()
            assert faults == [("ok",)], f"{file.name} is damaged: {faults[:5]}"
        return
    with workspace.engine.begin() as connection:
        ask = connection.exec_driver_sql
        ask("CREATE EXTENSION IF NOT EXISTS amcheck SCHEMA pg_catalog")
        # It raises at an index that is out of order or lacks a row of its table.
        ask(f"SELECT bt_index_check(pg_class.oid, true) {_TABLES_AND_INDEXES} AND relam = {_BTREE}")
        faults = ask(f"SELECT verify_heapam(pg_class.oid) {_TABLES_AND_INDEXES} AND relkind = 'r'")
        assert not (found := faults.all()), f"PostgreSQL's tables are damaged: {found[:5]}"
