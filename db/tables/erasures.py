from typing import Any

from sqlmodel import Field, SQLModel

from db.tables.columns import DatedRecord, json, text


class Erasure(DatedRecord, table=True):
    """That a text was erased. It holds neither the text nor a hash of it."""

    __tablename__ = "erasures"

    person_id: int | None = Field(foreign_key="people.id")
    reason: str = text()
    # Each entry of these has a `project_id`, which is None for what concerns the whole workspace.
    places: list[dict[str, Any]] = json(nullable=False)
    notes: list[dict[str, Any]] = json(nullable=False)
    copies: list[dict[str, Any]] = json(nullable=False)
    # The database's files have been rewritten since, so their free space does not hold it either.
    compacted: bool = False


class Withdrawal(SQLModel, table=True):
    """The release held a text that was erased, and cannot be built again."""

    __tablename__ = "withdrawals"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    erasure_id: int = Field(foreign_key="erasures.id")
