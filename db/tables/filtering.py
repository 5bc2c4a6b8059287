from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from db.enums import JudgmentStatus, Ruling, SampleUse
from db.tables.columns import DatedRecord, Record, choice, json, text, unique_where


class Check(Record, table=True):
    """What the first three stages found. Of two duplicates, the one checked later is dropped."""

    __tablename__ = "checks"

    candidate_id: int = Field(foreign_key="candidates.id", unique=True)
    fewest_words: int
    most_words: int
    form_rule: str | None = text()
    form_problem: str | None = text()
    # What the scanner took it for.
    finding: str | None = text()
    # Each holds `item`, the nearest item's public id and its similarity, and `earlier`, such pairs
    # for candidates. What is too far off to matter is left out. `meaning` also names its `model`.
    wording: dict[str, Any] | None = json()
    meaning: dict[str, Any] | None = json()


class Embedding(SQLModel, table=True):
    __tablename__ = "embeddings"

    project_id: int = Field(foreign_key="projects.id", primary_key=True)
    model: str = text(primary_key=True)
    # Of the text, so that one is paid for once.
    digest: str = text(primary_key=True)
    # 16-bit floats, of unit length.
    vector: bytes


class Score(DatedRecord, table=True):
    """What came of asking a model about a candidate. Only `labelled` has the four answers."""

    __tablename__ = "scores"
    __table_args__ = (
        Index(None, "candidate_id"),
        unique_where(
            "ix_scores_one_verdict",
            ["candidate_id", "model_id", "template_id"],
            "status <> 'failed'",
        ),
    )

    candidate_id: int = Field(foreign_key="candidates.id")
    model_id: int = Field(foreign_key="models.id")
    template_id: int = Field(foreign_key="prompt_templates.id")
    status: JudgmentStatus = choice(JudgmentStatus)
    realism: int | None = None
    faithfulness: int | None = None
    answerability: int | None = None
    same_tier: bool | None = None
    # Its rationale, or why it has no answers.
    note: str | None = text(default=None)
    model_version: str | None = text(default=None)
    cost: float | None = None
    request: dict[str, Any] | None = json()
    raw: str | None = text(default=None)


class Triage(DatedRecord, table=True):
    """A person's ruling on a candidate. The latest stands."""

    __tablename__ = "triage"

    candidate_id: int = Field(foreign_key="candidates.id", index=True)
    ruling: Ruling = choice(Ruling)
    reason: str = text()
    # For an edit.
    prompts: list[str] | None = json()
    # The change to its seed that they were shown, if any. A later one flags it again.
    seed_change: str = text()
    person_id: int | None = Field(foreign_key="people.id")
    # Also for someone who ruled in a sheet, and has no account.
    name: str = text()


class Sample(DatedRecord, table=True):
    """A simple random sample of a pool. The latest for each use is the one that counts."""

    __tablename__ = "samples"

    pool_id: int = Field(foreign_key="pools.id", index=True)
    use: SampleUse = choice(SampleUse)
    # Candidates' ids.
    population: list[int] = json(nullable=False)
    drawn: list[int] = json(nullable=False)


class ItemSet(DatedRecord, table=True):
    __tablename__ = "item_sets"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()


class Promotion(DatedRecord, table=True):
    """A pool's kept candidates were made items of a set."""

    __tablename__ = "promotions"

    pool_id: int = Field(foreign_key="pools.id")
    set_id: int = Field(foreign_key="item_sets.id", index=True)
    # The thresholds, the scorers and the funnel at that moment.
    method: dict[str, Any] = json(nullable=False)
    created_by: int | None = Field(foreign_key="people.id")


class Lineage(SQLModel, table=True):
    """Where a bronze item came from."""

    __tablename__ = "lineage"
    __table_args__ = (UniqueConstraint("candidate_id", "position"),)

    item_id: int = Field(foreign_key="items.id", primary_key=True)
    promotion_id: int = Field(foreign_key="promotions.id", index=True)
    candidate_id: int = Field(foreign_key="candidates.id")
    # Its place in a triplet.
    position: int
    seed_revision_id: int | None = Field(foreign_key="revisions.id", index=True)
