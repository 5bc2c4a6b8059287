from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from db.tables.columns import DatedRecord, json, text


class Release(DatedRecord, table=True):
    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("project_id", "version"),)

    project_id: int = Field(foreign_key="projects.id")
    version: str
    includes_sensitive: bool
    # What the card states, as it stood when the release was made.
    facts: dict[str, object] = json(nullable=False)
    created_by: int | None = Field(foreign_key="people.id")


class ReleasedRevision(SQLModel, table=True):
    __tablename__ = "released_revisions"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    revision_id: int = Field(foreign_key="revisions.id", primary_key=True)
    # Copied, since a category's name is not part of a revision.
    category: str | None = text()


class ReleasedResponse(SQLModel, table=True):
    __tablename__ = "released_responses"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    response_id: int = Field(foreign_key="responses.id", primary_key=True)
    withheld: bool
    # It answered another wording than the one in the release.
    reworded: bool = False


class ReleasedLabel(SQLModel, table=True):
    __tablename__ = "released_labels"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    label_id: int = Field(foreign_key="labels.id", primary_key=True)
