from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, col

from db.enums import JudgeMethod, RaterKind, Say
from db.tables.columns import DatedRecord, choice, index_where, json, text, unique_where


class Rater(DatedRecord, table=True):
    """A person, a judge or a column of an imported file."""

    __tablename__ = "raters"
    __table_args__ = (
        UniqueConstraint("project_id", "name"),
        UniqueConstraint("project_id", "person_id", "say"),
    )

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    kind: RaterKind = choice(RaterKind)
    say: Say = choice(Say)
    person_id: int | None = Field(default=None, foreign_key="people.id")
    # Exactly how a judge decides. A changed definition is another rater.
    definition: dict[str, Any] | None = json()
    # Only for Demur's own judges. `family` is the name that a judge's versions share.
    method: JudgeMethod | None = choice(JudgeMethod, default=None)
    family: str | None = text(default=None)
    version: int | None = None


class Label(DatedRecord, table=True):
    __tablename__ = "labels"
    __table_args__ = (
        Index("ix_labels_response_id_rater_id", "response_id", "rater_id"),
        unique_where(
            "ix_labels_one_standing", ["response_id", "rater_id", "rubric_id"], "NOT superseded"
        ),
        # With this, a rater's labels are counted without reading the long rows.
        index_where(
            "ix_labels_said",
            ["rater_id", "rubric_id", "value", "reason_code", "response_id"],
            "NOT superseded",
        ),
    )

    response_id: int = Field(foreign_key="responses.id")
    rater_id: int = Field(foreign_key="raters.id", index=True)
    rubric_id: int = Field(foreign_key="rubric_versions.id")
    value: str = text()
    # None where Demur cannot know, as for an imported column.
    blind: bool | None = None
    rationale: str | None = text(default=None)
    reason_code: str | None = text(default=None)
    # By label, from a judge that gives them.
    probabilities: dict[str, float] | None = json()
    # To the rubric's extra questions, by name.
    answers: dict[str, str] | None = json()
    # How long the response was on screen, at the desk.
    seconds: float | None = None
    superseded: bool = False


STANDING = ~col(Label.superseded)
