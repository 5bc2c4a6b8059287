"""The cells that a run's job still has to ask."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select

from db.enums import Outcome
from db.tables import Cell, Job, Response

_RESPONSES = select(Response.id).where(Response.cell_id == Cell.id)
_ANSWERED = col(Response.outcome) != Outcome.FAILED

NEVER_ASKED = ~_RESPONSES.exists()


def cells_of(job: Job, *columns: Any) -> Any:
    return select(*columns).where(Cell.run_id == job.run_id, Cell.model_id == job.model_id)


def unsettled_in(attempt: int) -> ColumnElement[bool]:
    """It has no answer, and this attempt has not failed at it either."""
    return ~_RESPONSES.where(or_(_ANSWERED, Response.attempt == attempt)).exists()


def has_open_cells(db: Session, job: Job, *, only_failed: bool) -> bool:
    cells = cells_of(job, Cell.id).where(~_RESPONSES.where(_ANSWERED).exists())
    return (
        db.exec((cells.where(~NEVER_ASKED) if only_failed else cells).limit(1)).first() is not None
    )
