"""Items as they stand now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col

from core.accounts.actor import Actor, require_member
from core.items.blindness import visible_to
from core.items.content import FIELDS, Content
from core.items.sets import in_sets, known_sets
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, Role, Tier
from db.queries import columns, in_batches
from db.tables import CURRENT_REVISION, Category, Item, Revision, Triplet

# A revision's content, for a query that has joined its category.
CONTENT_COLUMNS = {
    field: Category.path if field == "category" else getattr(Revision, field) for field in FIELDS
}
REVISIONS_CATEGORY = col(Category.id) == Revision.category_id


@dataclass(frozen=True, slots=True)
class ItemView:
    id: str
    item_id: int
    revision_id: int
    revision: int
    round: int
    grade: Grade
    status: ItemStatus
    triplet: str | None
    author_id: int | None
    content: Content

    @property
    def prompt(self) -> str | None:
        """None for an item that is known only by its id."""
        return self.content.prompt or None

    @property
    def tier(self) -> Tier | None:
        return self.content.tier

    @property
    def category(self) -> str | None:
        return self.content.category


def content_in(row: Sequence[Any]) -> Content:
    """From a row that ends with `CONTENT_COLUMNS`."""
    prompt, *rest = row[-len(FIELDS) :]
    return Content(prompt or "", *rest)


def item_views(
    db: Session, *conditions: ColumnElement[bool] | bool, offset: int = 0, limit: int | None = None
) -> Iterator[ItemView]:
    query = (
        columns(
            id=Item.public_id,
            item_id=Item.id,
            revision_id=Revision.id,
            revision=Revision.number,
            round=Item.round,
            grade=Item.grade,
            status=Item.status,
            triplet=Triplet.public_id,
            author_id=Item.author_id,
            **CONTENT_COLUMNS,
        )
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .outerjoin(Category, REVISIONS_CATEGORY)
        .outerjoin(Triplet, col(Triplet.id) == Item.triplet_id)
        .where(*conditions)
        .order_by(col(Item.id))
        .offset(offset)
        .limit(limit)
    )
    for row in db.exec(query.execution_options(yield_per=1000)):
        yield ItemView(*row[: -len(FIELDS)], content=content_in(row))  # type: ignore[misc]


def revision_contents(db: Session, revision_ids: Sequence[int]) -> dict[int, Content]:
    """By revision id, whether or not they are still current."""
    query = (
        columns(id=Revision.id, **CONTENT_COLUMNS)
        .select_from(Revision)
        .outerjoin(Category, REVISIONS_CATEGORY)
    )
    return {
        row.id: content_in(row)
        for some in in_batches(revision_ids)
        for row in db.exec(query.where(col(Revision.id).in_(some)))
    }


def list_items(
    workspace: Workspace, actor: Actor, project_id: int, *, sets: Sequence[str] = ()
) -> Iterator[ItemView]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        wanted = (col(Item.project_id) == project_id) & visible_to(db, actor, project_id)
        if sets:
            wanted &= in_sets(project_id, known_sets(db, project_id, sets))
        yield from item_views(db, wanted)
