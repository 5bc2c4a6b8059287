"""Searching every table of the workspace for a text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlmodel import Session

from core.erasure.documents import may_be_in_pieces
from core.erasure.eraser import Eraser
from core.erasure.marks import ERASED, last_erasure
from core.erasure.places import Treatment, place_of, searched_columns
from core.erasure.rows import PROJECT, Key, Row, changes_to, key_of, rows_with
from db.queries import FETCHED_AT_A_TIME

_AROUND_THE_MARK = 40


class Hit(NamedTuple):
    project_id: int | None
    columns: frozenset[str]


class _Reach(NamedTuple):
    """How far a table was read: the highest number in its first key, and its rows up to that."""

    highest: int
    rows: int


@dataclass
class Search:
    # By table, and then by the row's key.
    hits: dict[str, dict[Key, Hit]] = field(default_factory=dict)
    # By project and table, how one of the texts will read.
    examples: dict[tuple[int | None, str], str] = field(default_factory=dict)
    # People sign in by these, so they stay.
    names_in_use: int = 0
    reached: dict[str, _Reach] = field(default_factory=dict)
    last_erasure: int = 0

    @property
    def rows(self) -> int:
        return sum(map(len, self.hits.values()))

    @property
    def projects(self) -> set[int]:
        hits = (hit for own in self.hits.values() for hit in own.values())
        return {hit.project_id for hit in hits if hit.project_id is not None}

    def ids(self, table: str, *columns: str) -> list[int]:
        """Of the rows that hold it in one of these columns, or with none given, in any."""
        own = self.hits.get(table, {}).items()
        return [key[0] for key, hit in own if not columns or not hit.columns.isdisjoint(columns)]


def search(db: Session, eraser: Eraser, earlier: Search | None = None) -> Search:
    """After an `earlier` one for the same text, it reads only what can have changed since."""
    found = Search(last_erasure=last_erasure(db))
    for table, columns in searched_columns().items():
        first_key = next(iter(table.primary_key))
        unread: sa.ColumnElement[bool] = sa.true()
        hits: dict[Key, Hit] = {}
        if place_of(table.name).only_grows:
            reach = earlier.reached[table.name] if earlier else None
            # On PostgreSQL, a row can be committed after one with a higher id.
            if earlier and reach and _reach(db, first_key, first_key <= reach.highest) == reach:
                unread, hits = first_key > reach.highest, dict(earlier.hits.get(table.name, {}))
            if earlier is None:
                found.reached[table.name] = _reach(db, first_key, sa.true())
        for rows in rows_with(db, table, list(_suspects(db, table, columns, eraser, unread))):
            for row in rows:
                changes = changes_to(row, columns, eraser, {})
                if changes and table.name == "people" and row["active"]:
                    found.names_in_use += 1
                elif changes:
                    hits[key_of(table, row)] = Hit(row[PROJECT], _shared(frozenset(changes)))
                    _note_example(found, table, row, changes.values())
        if hits:
            found.hits[table.name] = hits
    return found


_COLUMN_SETS: dict[frozenset[str], frozenset[str]] = {}


def _shared(columns: frozenset[str]) -> frozenset[str]:
    """A system prompt can be in a million rows."""
    return _COLUMN_SETS.setdefault(columns, columns)


def _reach(db: Session, key: sa.Column[Any], which: sa.ColumnElement[bool]) -> _Reach:
    # Apart, so that each is answered from an index.
    highest = db.scalar(sa.select(sa.func.max(key)).where(which)) or 0
    rows = db.scalar(sa.select(sa.func.count()).select_from(key.table)) or 0
    later = db.scalar(sa.select(sa.func.count()).where(key > highest)) or 0
    return _Reach(highest, rows - later)


def _suspects(
    db: Session,
    table: sa.Table,
    columns: Mapping[str, Treatment],
    eraser: Eraser,
    which: sa.ColumnElement[bool],
) -> Iterator[Key]:
    """A quick look at each row as it is stored, which misses none and parses nothing.

    SQL can only leave out the rows with no text. `LIKE` would not see through escapes or accents.
    """
    texts = [
        (sa.cast if isinstance(column.type, sa.JSON) else sa.type_coerce)(column, sa.Text)
        for column in (table.c[name] for name in columns)
    ]
    query = sa.select(*table.primary_key, *texts).where(which, sa.or_(*(t != "" for t in texts)))
    width, treatments = len(table.primary_key), list(columns.values())
    raw = width + treatments.index(Treatment.RAW) if Treatment.RAW in treatments else None
    for row in db.connection().execute(query.execution_options(yield_per=FETCHED_AT_A_TIME)):
        if any(map(eraser.finds, filter(None, row[width:]))) or (
            raw and may_be_in_pieces(row[raw] or "")
        ):
            yield tuple(row[:width])


def _note_example(found: Search, table: sa.Table, row: Row, values: Iterable[Any]) -> None:
    # Nobody else may read a draft, and a row of no project can be about somebody else's.
    where = (row[PROJECT], table.name)
    if where in found.examples or row[PROJECT] is None or table.name == "drafts":
        return
    for value in values:
        if isinstance(value, str) and ERASED in value:
            before, _, after = value.partition(ERASED)
            if len(before) > _AROUND_THE_MARK:
                before = f"…{before[-_AROUND_THE_MARK:]}"
            if len(after) > _AROUND_THE_MARK:
                after = f"{after[:_AROUND_THE_MARK]}…"
            found.examples[where] = " ".join(f"{before}{ERASED}{after}".split())
            return
