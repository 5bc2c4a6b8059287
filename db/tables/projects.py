from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from db.tables.columns import DatedRecord, Record, json, text


class Project(DatedRecord, table=True):
    __tablename__ = "projects"

    name: str = text(unique=True)
    simulated: bool = False


class RubricVersion(DatedRecord, table=True):
    """A project's rubric is its row with the highest version."""

    __tablename__ = "rubric_versions"
    __table_args__ = (UniqueConstraint("project_id", "version"),)

    project_id: int = Field(foreign_key="projects.id")
    version: int
    definition: dict[str, Any] = json(nullable=False)


class Category(Record, table=True):
    __tablename__ = "categories"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: int = Field(foreign_key="projects.id")
    name: str = text()
