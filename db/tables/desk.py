from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel, col

from db.enums import KnownUse, RemarkKind, Tier
from db.tables.columns import DatedRecord, Record, choice, text, unique_where


class Lease(Record, table=True):
    """One of a response's places is kept for a person. They meet theirs in the order of `id`."""

    __tablename__ = "leases"
    __table_args__ = (UniqueConstraint("response_id", "person_id"),)

    response_id: int = Field(foreign_key="responses.id")
    person_id: int = Field(foreign_key="people.id", index=True)
    batch_id: int = Field(foreign_key="batches.id")
    # Set if it is a hidden check.
    known_answer_id: int | None = Field(default=None, foreign_key="known_answers.id")
    expires_at: datetime


class Remark(DatedRecord, table=True):
    """One that is changed or taken back is `withdrawn`, and stays."""

    __tablename__ = "remarks"
    __table_args__ = (
        unique_where(
            "ix_remarks_one_standing", ["response_id", "person_id", "kind"], "NOT withdrawn"
        ),
    )

    response_id: int = Field(foreign_key="responses.id", index=True)
    person_id: int = Field(foreign_key="people.id", index=True)
    kind: RemarkKind = choice(RemarkKind)
    note: str = text(default="")
    withdrawn: bool = False


class OptOut(SQLModel, table=True):
    """It holds in every project."""

    __tablename__ = "opt_outs"

    person_id: int = Field(foreign_key="people.id", primary_key=True)
    tier: Tier = choice(Tier, primary_key=True)


class KnownAnswer(DatedRecord, table=True):
    """The label that a lead holds to be right. It has no say in the consensus."""

    __tablename__ = "known_answers"
    __table_args__ = (unique_where("ix_known_answers_one_in_use", ["response_id"], "NOT retired"),)

    project_id: int = Field(foreign_key="projects.id", index=True)
    response_id: int = Field(foreign_key="responses.id")
    use: KnownUse = choice(KnownUse)
    label: str = text()
    # Shown after a practice response.
    explanation: str = text(default="")
    retired: bool = False
    created_by: int | None = Field(foreign_key="people.id")


class Attempt(DatedRecord, table=True):
    """What a person made of a known answer. It is no label, so it enters no rate or kappa."""

    __tablename__ = "attempts"

    known_answer_id: int = Field(foreign_key="known_answers.id")
    person_id: int = Field(foreign_key="people.id", index=True)
    # The batch in which a check was hidden.
    batch_id: int | None = Field(foreign_key="batches.id")
    value: str = text()
    seconds: float | None = None


REMARK_STANDS = ~col(Remark.withdrawn)
