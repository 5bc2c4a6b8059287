"""A copy of the whole database as one SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine, MetaData, create_engine, select, text

from db.engine import for_reading


def back_up(engine: Engine, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    try:
        if engine.dialect.name == "sqlite":
            _copy_pages(engine, partial)
        else:
            _copy_rows(engine, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _copy_pages(engine: Engine, target: Path) -> None:
    with (
        closing(sqlite3.connect(str(engine.url.database))) as source,
        closing(sqlite3.connect(target)) as copy,
    ):
        source.backup(copy)


def _copy_rows(engine: Engine, target: Path) -> None:
    """Reflects the tables, since they are an older version's and not this code's."""
    copy = create_engine(URL.create("sqlite", database=str(target)))
    with for_reading(engine).connect() as source, copy.begin() as destination:
        tables = MetaData()
        tables.reflect(source)
        for table in tables.sorted_tables:
            for column in table.columns:
                column.type = column.type.as_generic()
                column.server_default = None
            for index in table.indexes:
                where = index.dialect_options["postgresql"]["where"]
                if where is not None:
                    index.dialect_options["sqlite"]["where"] = text(where.replace("::text", ""))
            table.create(destination)
            rows = source.execute(select(table).execution_options(yield_per=2000))
            for chunk in rows.mappings().partitions():
                destination.execute(table.insert(), [dict(row) for row in chunk])
    copy.dispose()
