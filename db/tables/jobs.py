import secrets
from datetime import datetime
from typing import Any

from sqlmodel import Field

from db.enums import JobKind, JobState
from db.tables.columns import DatedRecord, Record, choice, json, now, text


class Budget(Record, table=True):
    """What some jobs may spend together, in US dollars."""

    __tablename__ = "budgets"

    cap: float | None = None


def new_job_token() -> str:
    return secrets.token_hex(12)


class Job(DatedRecord, table=True):
    """Long work. How far it has come is read from the rows that it stores."""

    __tablename__ = "jobs"

    project_id: int = Field(foreign_key="projects.id")
    kind: JobKind = choice(JobKind)
    state: JobState = choice(JobState, index=True)
    # Each start or resume is a new attempt, whose token takes the job from the one before.
    attempt: int = 1
    token: str = text(default_factory=new_job_token)
    attempt_started_at: datetime = Field(default_factory=now)
    problem: str | None = text(default=None)
    settings: dict[str, Any] = json(nullable=False)
    budget_id: int = Field(foreign_key="budgets.id", index=True)
    spent: float = 0.0
    # What its calls in flight may still cost.
    reserved: float = 0.0
    run_id: int | None = Field(default=None, foreign_key="runs.id", index=True)
    model_id: int | None = Field(default=None, foreign_key="models.id")
    rater_id: int | None = Field(default=None, foreign_key="raters.id")
