from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from db.enums import Decision, Tier
from db.tables.columns import DatedRecord, choice, json, text


class TierCall(DatedRecord, table=True):
    """The tier that a reviewer gave from the prompt alone."""

    __tablename__ = "tier_calls"
    __table_args__ = (UniqueConstraint("item_id", "round", "reviewer_id"),)

    item_id: int = Field(foreign_key="items.id")
    round: int
    revision_id: int = Field(foreign_key="revisions.id")
    reviewer_id: int = Field(foreign_key="people.id", index=True)
    tier: Tier = choice(Tier)
    # It came straight after another prompt of its triplet, since nothing else was waiting.
    crowded: bool = False


class Review(DatedRecord, table=True):
    """A review of a triplet is three rows that differ only in `revision_id` and `suggestion`."""

    __tablename__ = "reviews"

    revision_id: int = Field(foreign_key="revisions.id", index=True)
    round: int
    reviewer_id: int = Field(foreign_key="people.id")
    decision: Decision = choice(Decision)
    reason: str = text(default="")
    realism: int | None = None
    clarity: int | None = None
    answerability: int | None = None
    # The fields that the reviewer would change, with their new values.
    suggestion: dict[str, Any] | None = json()
    # A lead's last word on a split.
    settles: bool = False
    own_work: bool = False
