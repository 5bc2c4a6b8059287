"""The briefs that a generation's job still has to ask."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select

from db.enums import ReplyStatus
from db.tables import Brief, Generation, Job, Reply

_REPLIES = select(Reply.id).where(Reply.brief_id == Brief.id).correlate_except(Reply)
ANSWERS = col(Reply.status) != ReplyStatus.FAILED
UNANSWERED = ~_REPLIES.where(ANSWERS).exists()
NEVER_ASKED = ~_REPLIES.exists()


def generation_of(db: Session, job: Job) -> Generation:
    return db.exec(select(Generation).where(Generation.budget_id == job.budget_id)).one()


def briefs_of(generation: Generation, job: Job, *columns: Any) -> Any:
    own = (Brief.generation_id == generation.id, Brief.model_id == job.model_id)
    return select(*columns).where(*own)


def unsettled_in(attempt: int) -> ColumnElement[bool]:
    """It has no answer, and this attempt has not failed at it either."""
    return ~_REPLIES.where(or_(ANSWERS, Reply.attempt == attempt)).exists()
