from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from db.enums import BatchDesign
from db.tables.columns import DatedRecord, choice, json, text


class Batch(DatedRecord, table=True):
    """Only `closed`, and who takes part, change after it is drawn."""

    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    design: BatchDesign = choice(BatchDesign)
    # All that the lead chose, with the seed.
    plan: dict[str, Any] = json(nullable=False)
    # Each has a `name`, its number of `responses`, and how many were `drawn`.
    strata: list[dict[str, Any]] = json(nullable=False)
    # One response in so many is a hidden check. 0 for none.
    check_every: int
    closed: bool = False
    created_by: int | None = Field(foreign_key="people.id")


class BatchFrame(SQLModel, table=True):
    """Every response that could have been drawn, with its stratum at that time."""

    __tablename__ = "batch_frames"

    batch_id: int = Field(foreign_key="batches.id", primary_key=True)
    # Two compressed arrays, since a row for each would outgrow the labels.
    content: bytes


class Draw(SQLModel, table=True):
    __tablename__ = "draws"

    batch_id: int = Field(foreign_key="batches.id", primary_key=True)
    response_id: int = Field(foreign_key="responses.id", primary_key=True, index=True)
    # Its place in the batch's `strata`.
    stratum: int
    # None if it was picked.
    probability: float | None
    labels_wanted: int
    # Random. Each person's order is worked out from it.
    shuffle: int
    labelled_before: bool


class Participant(SQLModel, table=True):
    """A batch with none is open to everyone who may label."""

    __tablename__ = "participants"

    batch_id: int = Field(foreign_key="batches.id", primary_key=True)
    person_id: int = Field(foreign_key="people.id", primary_key=True)
