from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from db.tables.columns import DatedRecord, Record, json, lines, text, unique_where


class Project(DatedRecord, table=True):
    __tablename__ = "projects"

    name: str = text(unique=True)
    simulated: bool = False
    guidelines: str = text(default="")
    # By tier, where the project has reworded what it means.
    tier_meanings: dict[str, str] | None = json()
    approvals_needed: int = 1
    self_review: bool = False


class RubricVersion(DatedRecord, table=True):
    """A project's rubric is its row with the highest version."""

    __tablename__ = "rubric_versions"
    __table_args__ = (UniqueConstraint("project_id", "version"),)

    project_id: int = Field(foreign_key="projects.id")
    version: int
    definition: dict[str, Any] = json(nullable=False)


class Category(Record, table=True):
    """A merged category stays, since revisions name it, and takes the path of the one it joined.

    So a query that needs an item's category reads or groups by `path`, never by `id` or `name`.
    """

    __tablename__ = "categories"
    __table_args__ = (
        unique_where("uq_categories_path", ["project_id", "path"], "merged_into_id IS NULL"),
    )

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
    parent_id: int | None = Field(default=None, foreign_key="categories.id")
    # "Parent > Name", or the name alone at the top level.
    path: str = text()
    # So that a draft or a sheet from before a change still finds it.
    former_paths: tuple[str, ...] = lines()
    description: str = text(default="")
    target: int | None = None
    merged_into_id: int | None = Field(default=None, foreign_key="categories.id")
