import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from db.enums import Outcome, RunSource, RunState
from db.tables.columns import DatedRecord, Record, choice, json, now, text, unique_where


class Model(Record, table=True):
    """A model as results name it. How a run reached it is frozen in the run's `plan`."""

    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    developer: str | None = text(default=None)


class Condition(Record, table=True):
    __tablename__ = "conditions"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()


class Run(DatedRecord, table=True):
    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    source: RunSource = choice(RunSource)
    state: RunState = choice(RunState)
    plan: dict[str, Any] | None = json()
    concurrency: int = 1
    # Each start or resume is a new attempt at the cells that still have no answer.
    attempt: int = 1
    attempt_started_at: datetime = Field(default_factory=now)
    problem: str | None = text(default=None)
    created_by: int | None = Field(foreign_key="people.id")


class Cell(Record, table=True):
    __tablename__ = "cells"
    __table_args__ = (
        UniqueConstraint("run_id", "revision_id", "model_id", "condition_id", "repeat"),
    )

    run_id: int = Field(foreign_key="runs.id", index=True)
    revision_id: int = Field(foreign_key="revisions.id", index=True)
    model_id: int = Field(foreign_key="models.id")
    condition_id: int = Field(foreign_key="conditions.id")
    repeat: int


def random_response_id() -> str:
    return "r" + secrets.token_hex(10)


class Response(DatedRecord, table=True):
    __tablename__ = "responses"
    __table_args__ = (
        UniqueConstraint("project_id", "public_id"),
        UniqueConstraint("cell_id", "attempt"),
        unique_where("ix_responses_one_answer", ["cell_id"], "outcome <> 'failed'"),
    )

    project_id: int = Field(foreign_key="projects.id")
    # Random, so that it tells an annotator nothing, and sorting by it shuffles.
    public_id: str = text(default_factory=random_response_id)
    cell_id: int = Field(foreign_key="cells.id")
    attempt: int = 1
    outcome: Outcome = choice(Outcome)
    stop_reason: str | None = text(default=None)
    http_status: int | None = None
    model_version: str | None = text(default=None)
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    error: str | None = text(default=None)
    reasoning: str | None = text(default=None)
    request: dict[str, Any] | None = json()
    raw: str | None = text(default=None)
    text: str = text(default="")
