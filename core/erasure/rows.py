"""Reading the rows of any table, and working out what an erasure leaves of one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session

from core.erasure.documents import erase_in_document, erase_in_reply
from core.erasure.eraser import Eraser
from core.erasure.places import Treatment
from db.queries import FETCHED_AT_A_TIME

# The values of a row's primary key.
Key = tuple[Any, ...]
Row = Mapping[str, Any]

PROJECT = "_project"


def key_of(table: sa.Table, row: Row) -> Key:
    return tuple(row[column.name] for column in table.primary_key)


def rows_with(db: Session, table: sa.Table, keys: Sequence[Key]) -> Iterator[Sequence[Row]]:
    """Some at a time. Each also has its project's id, under `PROJECT`."""
    query = sa.select(table, _project_of(table).label(PROJECT)).order_by(*table.primary_key)
    for start in range(0, len(keys), FETCHED_AT_A_TIME):
        some = keys[start : start + FETCHED_AT_A_TIME]
        parts = zip(table.primary_key, zip(*some, strict=True), strict=True)
        found = db.connection().execute(query.where(*(c.in_(set(values)) for c, values in parts)))
        wanted = set(some)
        yield [row for row in map(dict, found.mappings()) if key_of(table, row) in wanted]


def _project_of(table: sa.Table) -> sa.ColumnElement[Any]:
    """By way of the rows that it belongs to. NULL for a table of the whole workspace."""
    if table.name == "projects":
        return table.c.id
    if "project_id" in table.c:
        return table.c.project_id
    for column in table.columns:
        for reference in () if column.nullable else column.foreign_keys:
            owner = _project_of(reference.column.table)
            if not isinstance(owner, sa.Null):
                return sa.select(owner).where(reference.column == column).scalar_subquery()
    return sa.null()


def changes_to(
    row: Row, columns: Mapping[str, Treatment], eraser: Eraser, renamed: Mapping[str, str]
) -> dict[str, Any]:
    """The new values of those columns that hold the text."""
    changes: dict[str, Any] = {}
    # The reply comes last, since what becomes of it depends on the rest.
    for name, how in sorted(columns.items(), key=lambda each: each[1] is Treatment.RAW):
        old, names = row[name], {} if how is Treatment.TEXT else renamed
        new: Any
        if not old:
            continue
        if how is Treatment.RAW:
            new = erase_in_reply(old, eraser, is_tainted=bool(changes))
        elif isinstance(old, str):
            new = names.get(old) or eraser.erase(old)
        elif isinstance(old, tuple):
            new = tuple(eraser.erase_across([names.get(line, line) for line in old]))
        else:
            new = erase_in_document(old, eraser, names)
        if new != old:
            changes[name] = new
    return changes
