"""Reading and writing many rows, without the cost of an object for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, func, insert, select
from sqlmodel import Session, SQLModel, col

Value = TypeVar("Value")

# Rows that are let go this soon never cost the garbage collector a full pass.
FETCHED_AT_A_TIME = 500
_ROWS_WORTH_COUNTING = 2000
_JOINED_TABLES = "items, revisions, models, conditions, runs, cells, responses, labels"


def columns(**named: Any) -> Any:
    """A query for these columns, under these names."""
    return select(*(column.label(name) for name, column in named.items()))


def count_rows(db: Session, query: Any) -> int:
    return db.scalars(select(func.count()).select_from(query.subquery())).one()


def rows_by_column(db: Session, query: Any) -> dict[str, list[Any]]:
    found = db.connection().execute(query)
    values: dict[str, list[Any]] = {name: [] for name in found.keys()}  # noqa: SIM118
    for rows in found.partitions(FETCHED_AT_A_TIME):
        for column, part in zip(values.values(), zip(*rows, strict=True), strict=True):
            column += part
    return values


def sets_by_key(pairs: Iterable[tuple[int, Value]]) -> defaultdict[int, set[Value]]:
    values = defaultdict(set)
    for key, value in pairs:
        values[key].add(value)
    return values


def insert_rows(db: Session, table: type[SQLModel], rows: Sequence[dict[str, Any]]) -> list[int]:
    """The new ids, in the order of the rows, which must all have the same keys."""
    if not rows:
        return []
    target = SQLModel.metadata.tables[str(table.__tablename__)]
    db.flush()
    # Both databases count ids up in the order of the rows. Asking SQLAlchemy to vouch for that
    # order would make it send SQLite one row at a time.
    return sorted(db.connection().execute(insert(target).returning(target.c.id), rows).scalars())


def refresh_statistics(db: Session, added: int) -> None:
    """PostgreSQL counts new rows only after a minute, and until then a join can take as long."""
    if added >= _ROWS_WORTH_COUNTING and db.get_bind().dialect.name == "postgresql":
        db.connection().exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {_JOINED_TABLES}")


def in_batches(values: Iterable[Value]) -> Iterator[list[Value]]:
    """For `IN (...)`, since each database limits how many values one query takes."""
    rest = iter(values)
    while batch := list(islice(rest, 5000)):
        yield batch


def unindexed(column: Any) -> ColumnElement[int]:
    """A whole-number column, in a form for which neither database will use its index.

    For a test on rows that are found another way. By a project's or a rater's index, a planner
    would walk all of their rows to find a few.
    """
    return col(column) + 0


def prefer_indexes(db: Session) -> None:
    """For this transaction. PostgreSQL's default plans for a spinning disk, and scans long rows."""
    if db.get_bind().dialect.name != "sqlite":
        db.connection().exec_driver_sql("SET LOCAL random_page_cost = 1.1")
