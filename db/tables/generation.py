from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from db.enums import ReplyStatus, Strategy, Tier
from db.tables.columns import DatedRecord, Record, choice, json, text, unique_where


class PromptTemplate(DatedRecord, table=True):
    """The highest version of a name is the one in use."""

    __tablename__ = "prompt_templates"
    __table_args__ = (UniqueConstraint("project_id", "name", "version"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    version: int
    # None for the text that Demur brings.
    author: str | None = text(default=None)
    text: str = text()


class Pool(DatedRecord, table=True):
    """Candidates that are filtered together."""

    __tablename__ = "pools"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    thresholds: dict[str, Any] | None = json()
    # The scorers, their template and the embedding model, as the filter was last started.
    instruments: dict[str, Any] | None = json()
    # That start's job is the one with this budget.
    budget_id: int | None = Field(default=None, foreign_key="budgets.id")
    # What its candidates were last compared with, to tell when that is out of date.
    compared: dict[str, str] | None = json()


class Generation(DatedRecord, table=True):
    """Its calls are made by the jobs that share its budget, one for each model."""

    __tablename__ = "generations"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    pool_id: int = Field(foreign_key="pools.id", index=True)
    name: str = text()
    plan: dict[str, Any] = json(nullable=False)
    budget_id: int = Field(foreign_key="budgets.id")
    created_by: int | None = Field(foreign_key="people.id")


class Brief(Record, table=True):
    """One thing that a generator is to be asked."""

    __tablename__ = "briefs"

    generation_id: int = Field(foreign_key="generations.id", index=True)
    model_id: int = Field(foreign_key="models.id")
    strategy: Strategy = choice(Strategy)
    template_id: int = Field(foreign_key="prompt_templates.id")
    wanted: int
    # The seed's revisions: one, a triplet's three in the order of their tiers, or none.
    seeds: list[int] = json(nullable=False)
    # None for a triplet, for scenarios, and for a seed that has no tier.
    tier: Tier | None = choice(Tier)
    # From the taxonomy. A variant is in whatever category its seed is.
    category_id: int | None = Field(foreign_key="categories.id")
    scenario: str | None = text()
    # For each scenario wanted, how many questions of each tier are to follow.
    shares: list[dict[str, int]] | None = json()


class Reply(DatedRecord, table=True):
    __tablename__ = "replies"
    __table_args__ = (
        UniqueConstraint("brief_id", "attempt"),
        unique_where("ix_replies_one_answer", ["brief_id"], "status <> 'failed'"),
    )

    brief_id: int = Field(foreign_key="briefs.id")
    attempt: int
    status: ReplyStatus = choice(ReplyStatus)
    # How many of the wanted entries it gave.
    entries: int
    note: str | None = text(default=None)
    model_version: str | None = text(default=None)
    cost: float | None = None
    request: dict[str, Any] | None = json()
    raw: str | None = text(default=None)


class Candidate(Record, table=True):
    """A prompt as its generator wrote it, or a triplet's three."""

    __tablename__ = "candidates"

    pool_id: int = Field(foreign_key="pools.id", index=True)
    # Random, so that sorting by it shuffles.
    public_id: str = text(unique=True)
    brief_id: int = Field(foreign_key="briefs.id", index=True)
    size: int
    prompts: list[str] = json(nullable=False)
