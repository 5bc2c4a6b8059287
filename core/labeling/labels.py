"""Storing labels. A correction supersedes the old label, which stays."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, insert, text, update
from sqlmodel import Session, col

from db.tables import STANDING, Label
from db.tables.columns import now

# STANDING in the very words of the index of a rater's labels, or SQLite would not use it.
STANDING_AS_INDEXED = text("NOT superseded")


@dataclass(frozen=True, slots=True)
class NewLabel:
    response_id: int
    rater_id: int
    value: str
    blind: bool | None = None
    rationale: str | None = None
    corrects: bool = False
    reason_code: str | None = None
    probabilities: dict[str, float] | None = None
    answers: dict[str, str] | None = None
    seconds: float | None = None
    # For one that was given in another tool, before it came here.
    given_at: datetime | None = None


def store_labels(db: Session, rubric_id: int, labels: Sequence[NewLabel]) -> None:
    corrected: list[dict[str, Any]] = [
        {"response": label.response_id, "rater": label.rater_id}
        for label in labels
        if label.corrects
    ]
    if corrected:
        old = update(Label).where(
            col(Label.response_id) == bindparam("response"),
            col(Label.rater_id) == bindparam("rater"),
            col(Label.rubric_id) == rubric_id,
            STANDING,
        )
        db.connection().execute(old.values(superseded=True), corrected)
    stored_at = now()
    rows = [
        {
            "response_id": label.response_id,
            "rater_id": label.rater_id,
            "rubric_id": rubric_id,
            "value": label.value,
            "blind": label.blind,
            "rationale": label.rationale,
            "reason_code": label.reason_code,
            "probabilities": label.probabilities,
            "answers": label.answers,
            "seconds": label.seconds,
            "created_at": label.given_at or stored_at,
        }
        for label in labels
    ]
    if rows:
        # Asking for their ids, as `insert_rows` does, takes three times the work on PostgreSQL.
        db.flush()
        db.connection().execute(insert(Label), rows)
