"""What the desk offers in a project that has no batch: every response with text."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.judges.ties import unsettled_ties
from core.labeling.raters import raters_of
from core.labeling.seat import Seat
from db.enums import JudgeMethod, Say
from db.tables import STANDING, Label, Response

# Agreement between people needs two of them on a response.
LABELS_WANTED = 2


def labelable(project_id: int) -> ColumnElement[bool]:
    return (col(Response.project_id) == project_id) & (col(Response.text) != "")


def next_unbatched(db: Session, seat: Seat, count: int) -> list[int]:
    """A council's ties come first, until two people agree. Then come others short of labels.

    All annotators share one random order, so they overlap.
    """
    raters = raters_of(db, seat.project_id)
    voters = [rater.id for rater in raters if rater.say is Say.VOTES]
    covered = col(Response.id).in_(
        select(Label.response_id)
        .where(col(Label.rater_id).in_(voters), Label.rubric_id == seat.rubric_id, STANDING)
        .group_by(col(Label.response_id))
        .having(func.count() >= LABELS_WANTED)
    )
    offered = select(Response.id).where(labelable(seat.project_id), seat.may_meet(Response.id))
    turns: list[ColumnElement[bool]] = [~covered, covered]
    if councils := [rater.id for rater in raters if rater.method is JudgeMethod.COUNCIL]:
        turns.insert(0, col(Response.id).in_(unsettled_ties(councils, raters)))
    ids: list[int] = []
    for turn in turns:
        if len(ids) < count:
            fresh = offered.where(turn, col(Response.id).not_in(ids))
            ids += db.exec(fresh.order_by(Response.public_id).limit(count - len(ids)))
    return ids
