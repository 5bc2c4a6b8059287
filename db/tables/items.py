from sqlalchemy import UniqueConstraint, and_
from sqlmodel import Field, col

from db.enums import Decision, Grade, ItemStatus, Tier
from db.tables.columns import DatedRecord, Record, choice, text


class Triplet(Record, table=True):
    __tablename__ = "triplets"
    __table_args__ = (UniqueConstraint("project_id", "public_id"),)

    project_id: int = Field(foreign_key="projects.id")
    public_id: str = text()


class Item(DatedRecord, table=True):
    __tablename__ = "items"
    __table_args__ = (UniqueConstraint("project_id", "public_id"),)

    project_id: int = Field(foreign_key="projects.id")
    public_id: str = text()
    grade: Grade = choice(Grade)
    status: ItemStatus = choice(ItemStatus)
    revision_number: int = 1
    triplet_id: int | None = Field(default=None, foreign_key="triplets.id", index=True)
    author_id: int | None = Field(default=None, foreign_key="people.id")
    # For an imported item, the name of its file.
    origin: str | None = text(default=None)


class Revision(DatedRecord, table=True):
    __tablename__ = "revisions"
    __table_args__ = (UniqueConstraint("item_id", "number"),)

    item_id: int = Field(foreign_key="items.id")
    number: int
    # None for an item that is known only by its id, from a file of labels.
    prompt: str | None = text()
    tier: Tier | None = choice(Tier)
    category_id: int | None = Field(foreign_key="categories.id")
    rationale: str = text(default="")
    attested_no_ai: bool = False
    author_id: int | None = Field(foreign_key="people.id")


class Review(DatedRecord, table=True):
    __tablename__ = "reviews"

    revision_id: int = Field(foreign_key="revisions.id", index=True)
    reviewer_id: int = Field(foreign_key="people.id")
    decision: Decision = choice(Decision)
    reason: str = text(default="")


CURRENT_REVISION = and_(
    col(Revision.item_id) == Item.id, col(Revision.number) == Item.revision_number
)
