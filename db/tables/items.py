from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint, and_
from sqlmodel import Field, col

from db.enums import Grade, ItemStatus, RevisionKind, Tier
from db.tables.columns import DatedRecord, Record, choice, json, lines, now, text


class Triplet(Record, table=True):
    __tablename__ = "triplets"
    __table_args__ = (UniqueConstraint("project_id", "public_id"),)

    project_id: int = Field(foreign_key="projects.id")
    public_id: str = text()


class Item(DatedRecord, table=True):
    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("project_id", "public_id"),
        Index(None, "project_id", "status"),
    )

    project_id: int = Field(foreign_key="projects.id")
    public_id: str = text()
    grade: Grade = choice(Grade)
    status: ItemStatus = choice(ItemStatus)
    revision_number: int = 1
    # How often it has been sent to review. Only the reviews of the latest round count.
    round: int = 1
    triplet_id: int | None = Field(default=None, foreign_key="triplets.id", index=True)
    author_id: int | None = Field(default=None, foreign_key="people.id")
    # For an imported item, the name of its file.
    origin: str | None = text(default=None)


class Revision(DatedRecord, table=True):
    __tablename__ = "revisions"
    __table_args__ = (
        UniqueConstraint("item_id", "number"),
        Index(None, "item_id", "author_id", "kind"),
    )

    item_id: int = Field(foreign_key="items.id")
    number: int
    # Random. It names the revision to a reviewer, whom an id would tell its place in a triplet.
    token: str = text(index=True)
    # None for an item that is known only by its id, from a file of labels.
    prompt: str | None = text()
    tier: Tier | None = choice(Tier)
    category_id: int | None = Field(foreign_key="categories.id")
    rationale: str = text(default="")
    expected: str = text(default="")
    sources: tuple[str, ...] = lines()
    tags: tuple[str, ...] = lines()
    reference_answer: str = text(default="")
    choices: tuple[str, ...] = lines()
    # The letter of the right choice.
    key: str = text(default="")
    # Made from the fields above by `core.items.search_text`.
    search_text: str = text(default="")
    kind: RevisionKind = choice(RevisionKind)
    # How it came about, where that was not plain editing.
    note: str = text(default="")
    attested_no_ai: bool = False
    author_id: int | None = Field(foreign_key="people.id")


class Retirement(DatedRecord, table=True):
    """An item was retired, or brought back."""

    __tablename__ = "retirements"

    item_id: int = Field(foreign_key="items.id", index=True)
    old_status: ItemStatus = choice(ItemStatus)
    new_status: ItemStatus = choice(ItemStatus)
    reason: str = text(default="")
    person_id: int | None = Field(foreign_key="people.id")


class Recall(DatedRecord, table=True):
    """A lead sent an accepted item back to review."""

    __tablename__ = "recalls"

    item_id: int = Field(foreign_key="items.id", index=True)
    # The round that it opened.
    round: int
    reason: str = text()
    person_id: int | None = Field(foreign_key="people.id")


class Draft(Record, table=True):
    """What one person has typed and not yet submitted. It is deleted once they have."""

    __tablename__ = "drafts"
    __table_args__ = (UniqueConstraint("project_id", "author_id", "key"),)

    project_id: int = Field(foreign_key="projects.id")
    author_id: int = Field(foreign_key="people.id")
    key: str
    # One for a single item, three for a triplet.
    contents: list[dict[str, Any]] = json(nullable=False)
    # The revisions that it started from. A new item has none.
    base: list[int] = json(nullable=False)
    # Which browser tab saved it, and which of that tab's saves this is.
    tab: str = text(default="")
    version: int = 0
    # For a draft from a sheet, the name of its file.
    origin: str | None = text(default=None)
    saved_at: datetime = Field(default_factory=now)


CURRENT_REVISION = and_(
    col(Revision.item_id) == Item.id, col(Revision.number) == Item.revision_number
)
