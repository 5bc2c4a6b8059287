from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from db.enums import Destination, Pinned
from db.tables.columns import DatedRecord, choice, json, text


class Release(DatedRecord, table=True):
    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("project_id", "version"),)

    project_id: int = Field(foreign_key="projects.id")
    version: str
    includes_sensitive: bool
    # What the card states, as it stood when the release was made. All of it is published.
    facts: dict[str, Any] = json(nullable=False)
    # What its models, runs, conditions, batches and raters are called in its files, by their ids.
    names: dict[str, Any] | None = json()
    # What the lead asked for. It can name accounts, so it is not published.
    choice: dict[str, Any] | None = json()
    # The ids of the waivers that stood when its scan passed. None until one has.
    cleared_with: list[int] | None = json()
    created_by: int | None = Field(foreign_key="people.id")


class ReleasedRevision(SQLModel, table=True):
    __tablename__ = "released_revisions"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    revision_id: int = Field(foreign_key="revisions.id", primary_key=True)
    # Copied, since a category's name is not part of a revision.
    category: str | None = text()
    # The other columns of its row that are not part of a revision, and so could change.
    about: dict[str, Any] | None = json()


class Pin(SQLModel, table=True):
    """The ids of one kind of row that a release holds."""

    __tablename__ = "pins"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    kind: Pinned = choice(Pinned, primary_key=True)
    # Compressed. Writing a row for each would hold up everyone who is labeling.
    ids: bytes


class ReleasedFile(SQLModel, table=True):
    """The card, or a part of the Inspect AI task."""

    __tablename__ = "released_files"

    release_id: int = Field(foreign_key="releases.id", primary_key=True)
    path: str = Field(primary_key=True)
    # Compressed.
    content: bytes


class Waiver(DatedRecord, table=True):
    """A lead lets findings of the scanner leave: those of one value, or all of one rule."""

    __tablename__ = "waivers"

    project_id: int = Field(foreign_key="projects.id", index=True)
    rule: str | None = text()
    value: str | None = text()
    reason: str = text()
    withdrawn: bool = False
    person_id: int | None = Field(foreign_key="people.id")


class Credit(DatedRecord, table=True):
    """The name under which someone chose to appear in releases. The latest stands."""

    __tablename__ = "credits"

    project_id: int = Field(foreign_key="projects.id", index=True)
    # One of the two: an account, or the rater of someone who has none.
    person_id: int | None = Field(foreign_key="people.id")
    rater_id: int | None = Field(foreign_key="raters.id")
    # Empty, for a pseudonym again.
    name: str = text()


class Shipment(DatedRecord, table=True):
    """A release or a batch was sent to another service, which now holds a copy."""

    __tablename__ = "shipments"

    project_id: int = Field(foreign_key="projects.id", index=True)
    destination: Destination = choice(Destination)
    release_id: int | None = Field(default=None, foreign_key="releases.id")
    batch_id: int | None = Field(default=None, foreign_key="batches.id")
    address: str = text()
    details: dict[str, Any] = json(nullable=False)
    person_id: int | None = Field(foreign_key="people.id")


class Provenance(SQLModel, table=True):
    """What the release or the log that an item was imported from says of how it was made."""

    __tablename__ = "provenance"

    item_id: int = Field(foreign_key="items.id", primary_key=True)
    author: str | None = text(default=None)
    set: str | None = text(default=None)
    # A public id. The release may not have held the seed.
    seed_id: str | None = text(default=None)
    seed_revision: int | None = None
    strategy: str | None = text(default=None)
    generator: str | None = text(default=None)
    template_version: int | None = None
    # The public id of an item that stands for all those that are not independent of this one.
    family: str | None = text(default=None)


class WithheldText(SQLModel, table=True):
    """This response had text, which the release that it was imported from withheld."""

    __tablename__ = "withheld_texts"

    response_id: int = Field(foreign_key="responses.id", primary_key=True)
