"""The taxonomy as a lead sees it, and sends it back with a change."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.taxonomy.categories import standing_categories
from core.workspace import Workspace
from db.enums import Role
from db.tables import CURRENT_REVISION, Category, Item, Revision


@dataclass(frozen=True)
class CategoryView:
    id: int
    path: str
    name: str
    parent_id: int | None
    target: int | None
    description: str
    former_paths: tuple[str, ...]
    child_ids: tuple[int, ...]
    # Those filed in it now, of any status, with its children's.
    items: int


def whole_target(own: int | None, children: Iterable[int | None]) -> int | None:
    """A parent's own target, or else the sum of its children's."""
    given = [target for target in children if target is not None]
    return sum(given) if own is None and given else own


def list_categories(workspace: Workspace, actor: Actor, project_id: int) -> list[CategoryView]:
    """Each parent is followed by its children."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        standing = standing_categories(db, project_id)
        counts = _item_counts(db, project_id)
        children = defaultdict(list)
        for category in standing:
            children[category.parent_id].append(category)
        return [
            CategoryView(
                id=category.id,
                path=category.path,
                name=category.name,
                parent_id=category.parent_id,
                target=category.target,
                description=category.description,
                former_paths=category.former_paths,
                child_ids=tuple(child.id for child in children[category.id]),
                items=sum(counts.get(c.path, 0) for c in (category, *children[category.id])),
            )
            for category in standing
        ]


def _item_counts(db: Session, project_id: int) -> dict[str, int]:
    query = select(Category.path, func.count()).select_from(Item).join(Revision, CURRENT_REVISION)
    query = query.join(Category, col(Category.id) == Revision.category_id)
    return dict(db.exec(query.where(Item.project_id == project_id).group_by(Category.path)).all())
