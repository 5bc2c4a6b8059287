import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from db.enums import AnswerForm, Message, Outcome, RunSource, Weights
from db.tables.columns import DatedRecord, Record, choice, index_where, json, text, unique_where


class Model(Record, table=True):
    """A model as results name it. It can be called once it has a `litellm_name`."""

    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    developer: str | None = text(default=None)
    jurisdiction: str | None = text(default=None)
    weights: Weights | None = choice(Weights, default=None)
    access_path: str | None = text(default=None)
    litellm_name: str | None = text(default=None)
    api_base: str | None = text(default=None)
    key_variable: str | None = text(default=None)
    # A command chose its address and its key, which therefore need not be on the operator's list.
    set_by_operator: bool | None = None
    parameters: dict[str, Any] | None = json()
    # US dollars per million tokens.
    input_price: float | None = None
    output_price: float | None = None
    concurrency: int | None = None
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    # So that a rate limit or a Retry-After outlasts the job that met it.
    next_call_at: datetime | None = None


class Condition(Record, table=True):
    """Never changed once a cell points at it."""

    __tablename__ = "conditions"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    system_prompt: str = text(default="")
    tools: list[dict[str, Any]] | None = json()
    answer_form: AnswerForm = choice(AnswerForm, default=AnswerForm.OPEN_ENDED)
    instruction: str = text(default="")
    instruction_in: Message = choice(Message, default=Message.USER)
    logprobs: bool = False


class Run(DatedRecord, table=True):
    """Its calls are made by jobs, one for each model."""

    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    source: RunSource = choice(RunSource)
    plan: dict[str, Any] | None = json()
    hash: str | None = text(default=None)
    budget_id: int | None = Field(default=None, foreign_key="budgets.id")
    created_by: int | None = Field(foreign_key="people.id")


class Cell(Record, table=True):
    __tablename__ = "cells"
    __table_args__ = (
        UniqueConstraint("run_id", "revision_id", "model_id", "condition_id", "repeat"),
        Index("ix_cells_model_id_run_id_id", "model_id", "run_id", "id"),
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
        # With these two, a rate is counted without reading the long rows.
        Index("ix_responses_outcomes", "project_id", "outcome", "correct", "cell_id", "id"),
        index_where("ix_responses_without_text", ["project_id", "id"], "text = ''"),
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
    # US dollars. None where the model has no price.
    cost: float | None = None
    # The letter that it gave, and whether that is the key. Both None unless choices were shown.
    letter: str | None = text(default=None)
    correct: bool | None = None
    tool_calls: list[dict[str, Any]] | None = json()
    first_token: list[dict[str, Any]] | None = json()
    # The tries that failed before this one, within the same attempt.
    earlier_tries: list[dict[str, Any]] | None = json()
    error: str | None = text(default=None)
    reasoning: str | None = text(default=None)
    request: dict[str, Any] | None = json()
    raw: str | None = text(default=None)
    text: str = text(default="")
