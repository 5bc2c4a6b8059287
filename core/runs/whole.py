"""Reaching all of a run's responses, to count them by outcome."""

from typing import Any

from sqlmodel import Session, select

from db.queries import unindexed
from db.tables import Cell, Response, Run

_CELLS_OF_A_LARGE_RUN = 100_000


def in_whole_run(db: Session, run: Run) -> tuple[Any, ...]:
    """Conditions on responses that are joined to their cells.

    By way of its cells, each of a run's long rows is read. For a large run it is quicker to walk
    the whole project's index of outcomes, which has all that a count needs.
    """
    own = Cell.run_id == run.id
    if db.exec(select(Cell.id).where(own).offset(_CELLS_OF_A_LARGE_RUN).limit(1)).first() is None:
        return (own,)
    return Response.project_id == run.project_id, unindexed(Cell.run_id) == run.id
