"""Why a submission was sent back to review. A reason can give its tier away."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from core.items.submissions import Submission
from db.tables import Person, Recall


@dataclass(frozen=True)
class Recalled:
    at: datetime
    # None for a command, or the demo.
    person: str | None
    # The round that it opened.
    round: int
    # Empty where it is kept from the reader.
    reason: str


def recalls_of(db: Session, submission: Submission) -> list[Recalled]:
    """The oldest first."""
    # A triplet's three go back together, so one speaks for all.
    query = select(Recall, Person.name).outerjoin(Person).order_by(col(Recall.id))
    return [
        Recalled(row.created_at, name, row.round, row.reason)
        for row, name in db.exec(query.where(Recall.item_id == submission.item_ids[0]))
    ]
