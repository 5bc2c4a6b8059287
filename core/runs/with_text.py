"""Finding the responses that have text by indexes alone. Their rows are long, and slow to read."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import literal_column
from sqlmodel import Session, col, func, select

from core.runs.withheld import IS_WITHHELD
from db.enums import Outcome
from db.numbers import joined, numbers_in
from db.tables import Cell, Response


def without_text(project_id: int) -> tuple[Any, ...]:
    # As a literal, or the index of such responses would not be used.
    return Response.project_id == project_id, col(Response.text) == literal_column("''")


def count_with_text(db: Session, project_id: int) -> int:
    every = db.exec(select(func.count()).where(Response.project_id == project_id)).one()
    return every - db.exec(select(func.count()).where(*without_text(project_id))).one()


def ids_that_had_text(
    db: Session, project_id: int, outcomes: Collection[Outcome], model_id: int | None = None
) -> NDArray[np.int64]:
    """In any order. One whose text an imported release withheld is among them."""
    own = select(joined(Response.id)).where(Response.project_id == project_id)
    query = own.where(col(Response.outcome).in_(outcomes))
    if model_id is not None:
        cells = select(Cell.id).where(Cell.model_id == model_id)
        query = query.where(col(Response.cell_id).in_(cells))
    ids = numbers_in(db.exec(query).one())
    blank = db.exec(own.where(*without_text(project_id), ~IS_WITHHELD)).one()
    return ids[~np.isin(ids, numbers_in(blank))]
