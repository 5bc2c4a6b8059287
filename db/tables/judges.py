from typing import Any

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from db.enums import JudgmentStatus
from db.tables.columns import DatedRecord, choice, json, text, unique_where


class Judgment(DatedRecord, table=True):
    """What came of asking a model, or a council, to judge a response. Only some end in a label."""

    __tablename__ = "judgments"
    __table_args__ = (
        Index("ix_judgments_response_id_rater_id", "response_id", "rater_id"),
        Index("ix_judgments_rater_id_status", "rater_id", "status"),
        unique_where("ix_judgments_one_verdict", ["response_id", "rater_id"], "status <> 'failed'"),
    )

    response_id: int = Field(foreign_key="responses.id")
    rater_id: int = Field(foreign_key="raters.id")
    status: JudgmentStatus = choice(JudgmentStatus)
    # Why it has no label.
    note: str | None = text(default=None)
    # A two-stage judge drew it at random, among those on which no marker fired.
    audited: bool = False
    model_version: str | None = text(default=None)
    cost: float | None = None
    request: dict[str, Any] | None = json()
    raw: str | None = text(default=None)


class LearnedWeights(SQLModel, table=True):
    __tablename__ = "learned_weights"

    rater_id: int = Field(foreign_key="raters.id", primary_key=True)
    # Arrays and JSON, never a pickle.
    content: bytes
