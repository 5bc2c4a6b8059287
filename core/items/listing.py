"""Items as they stand now."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_role
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, Role, Tier
from db.tables import CURRENT_REVISION, Category, Item, Revision, Triplet


@dataclass(frozen=True)
class ItemView:
    id: str
    revision_id: int
    revision: int
    prompt: str | None
    tier: Tier | None
    category: str | None
    rationale: str
    grade: Grade
    status: ItemStatus
    triplet: str | None


def item_views(
    db: Session, *conditions: ColumnElement[bool] | bool, offset: int = 0, limit: int | None = None
) -> Iterator[ItemView]:
    query: Any = (
        select(Item, Revision, Category.name, Triplet.public_id)
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .outerjoin(Category, col(Category.id) == Revision.category_id)
        .outerjoin(Triplet, col(Triplet.id) == Item.triplet_id)
        .where(*conditions)
        .order_by(col(Item.id))
        .offset(offset)
        .limit(limit)
    )
    for item, revision, category, triplet in db.exec(query.execution_options(yield_per=1000)):
        yield ItemView(
            id=item.public_id,
            revision_id=revision.id,
            revision=revision.number,
            prompt=revision.prompt,
            tier=revision.tier,
            category=category,
            rationale=revision.rationale,
            grade=item.grade,
            status=item.status,
            triplet=triplet,
        )


def list_items(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    *,
    offset: int = 0,
    limit: int | None = None,
) -> Iterator[ItemView]:
    with workspace.read() as db:
        require_role(db, actor, Role.AUTHOR, Role.REVIEWER)
        yield from item_views(db, Item.project_id == project_id, offset=offset, limit=limit)


def count_items(workspace: Workspace, actor: Actor, project_id: int) -> dict[ItemStatus, int]:
    with workspace.read() as db:
        require_role(db, actor, Role.AUTHOR, Role.REVIEWER)
        query = select(Item.status, func.count()).where(Item.project_id == project_id)
        counts = dict(db.exec(query.group_by(Item.status)).all())
        return {status: counts.get(status, 0) for status in ItemStatus}
