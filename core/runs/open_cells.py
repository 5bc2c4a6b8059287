"""The cells that a run's job still has to ask."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, or_, select

from core.erasure.marks import ERASED
from db.enums import Outcome
from db.tables import Cell, Job, Response, Revision

_RESPONSES = select(Response.id).where(Response.cell_id == Cell.id)
_ANSWERED = col(Response.outcome) != Outcome.FAILED
_ASKED = aliased(Revision)
_PROMPT = select(_ASKED.prompt).where(_ASKED.id == Cell.revision_id).scalar_subquery()

NEVER_ASKED = ~_RESPONSES.exists()


def cells_of(job: Job, *columns: Any) -> Any:
    """Without those whose prompt was erased, which stay unasked."""
    own = (Cell.run_id == job.run_id, Cell.model_id == job.model_id)
    return select(*columns).where(*own, _PROMPT.is_distinct_from(ERASED))


def unsettled_in(attempt: int) -> ColumnElement[bool]:
    """It has no answer, and this attempt has not failed at it either."""
    return ~_RESPONSES.where(or_(_ANSWERED, Response.attempt == attempt)).exists()


def has_open_cells(db: Session, job: Job, *, only_failed: bool) -> bool:
    cells = cells_of(job, Cell.id).where(~_RESPONSES.where(_ANSWERED).exists())
    return (
        db.exec((cells.where(~NEVER_ASKED) if only_failed else cells).limit(1)).first() is not None
    )
