"""Writing millions of made-up rows through the driver, ten times as fast as through SQLAlchemy."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import func, select
from sqlmodel import Session, SQLModel

from db.tables import Response
from db.tables.runs import random_response_id


def copy_rows(
    db: Session, model: type[SQLModel], varying: dict[str, Iterable[Any]], **same: Any
) -> list[int]:
    """Gives the new ids. `varying` holds values as the driver takes them, so JSON as text."""
    db.flush()
    table, connection = model.__table__, db.connection()
    shared = {}
    for column in table.columns:
        if column.name in varying or column.primary_key:
            continue
        default = column.default and column.default.arg
        value = same.get(column.name, default(None) if callable(default) else default)
        convert = column.type.dialect_impl(connection.dialect).bind_processor(connection.dialect)
        if value is not None:
            shared[column.name] = convert(value) if convert else value
    names, rest = [f'"{name}"' for name in (*varying, *shared)], tuple(shared.values())
    rows = (row + rest for row in zip(*varying.values(), strict=True))
    last = db.scalar(select(func.max(table.c.id))) or 0
    cursor, target = connection.connection.cursor(), f"{table.name} ({', '.join(names)})"
    if connection.dialect.name == "sqlite":
        cursor.execute("PRAGMA cache_size = -500000")
        cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", rows)
    else:
        with cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    cursor.execute(f"SELECT id FROM {table.name} WHERE id > {last} ORDER BY id")
    return [id_ for (id_,) in cursor.fetchall()]


def add_responses(
    db: Session, project_id: int, cells: list[int], varying: dict[str, Iterable[Any]], **same: Any
) -> list[int]:
    """One for each cell."""
    own = {"cell_id": cells, "public_id": (random_response_id() for _ in cells)}
    return copy_rows(db, Response, own | varying, project_id=project_id, **same)
