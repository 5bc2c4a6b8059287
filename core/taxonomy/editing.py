"""A lead's changes to the taxonomy. None of them makes a revision or touches an item.

Each takes categories as the lead saw them, so that nobody's change is overwritten unseen.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import delete
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.project_settings import value_to_keep
from core.projects import get_project
from core.taxonomy.categories import Categories, category_name
from core.taxonomy.fields import checked_description, checked_target
from core.taxonomy.listing import CategoryView
from core.taxonomy.tree import Tree
from core.workspace import Workspace
from db.enums import Role
from db.tables import Brief, Category, Draft, Revision


@dataclass(frozen=True)
class CategoryDetails:
    """What a category's target and description should be."""

    seen: CategoryView
    target: int | None
    description: str


@contextmanager
def _editing(workspace: Workspace, actor: Actor, project_id: int) -> Iterator[tuple[Session, Tree]]:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        yield db, Tree(db, project_id)


def add_category(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    *,
    parent: CategoryView | None = None,
    target: int | None = None,
    description: str = "",
) -> str:
    """Gives its path."""
    with _editing(workspace, actor, project_id) as (db, tree):
        above = tree.standing(parent) if parent else None
        tree.check_room(category_name(name), above)
        category = Categories(db, project_id).add(name, above)
        category.target = checked_target(target)
        category.description = checked_description(description)
        return category.path


def rename_category(
    workspace: Workspace, actor: Actor, project_id: int, seen: CategoryView, name: str
) -> str:
    """Gives its new path."""
    with _editing(workspace, actor, project_id) as (_, tree):
        category = tree.standing(seen)
        what = f"the name of {seen.path}"
        name = value_to_keep(what, seen.name, category_name(name), category.name)
        tree.place(category, name, tree.parent(category))
        return category.path


def move_category(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    seen: CategoryView,
    parent: CategoryView | None,
) -> str:
    """Under another parent, or with None to the top level. Gives its new path."""
    with _editing(workspace, actor, project_id) as (_, tree):
        category = tree.standing(seen)
        above = tree.standing(parent) if parent else None
        wanted = above.id if above else None
        what = f"the place of {seen.path}"
        if value_to_keep(what, seen.parent_id, wanted, category.parent_id) == wanted:
            tree.place(category, category.name, above)
        return category.path


def set_details(
    workspace: Workspace, actor: Actor, project_id: int, changes: Sequence[CategoryDetails]
) -> None:
    """All of them, or none."""
    with _editing(workspace, actor, project_id) as (_, tree):
        for change in changes:
            seen, category = change.seen, tree.standing(change.seen)
            if change.target != seen.target:
                category.target = value_to_keep(
                    f"the target of {seen.path}",
                    seen.target,
                    checked_target(change.target),
                    category.target,
                )
            if change.description != seen.description:
                category.description = value_to_keep(
                    f"the description of {seen.path}",
                    seen.description,
                    checked_description(change.description),
                    category.description,
                )


def merge_categories(
    workspace: Workspace, actor: Actor, project_id: int, source: CategoryView, into: CategoryView
) -> None:
    """`into` gains the source's items, target, description, children and paths."""
    with _editing(workspace, actor, project_id) as (_, tree):
        tree.merge(tree.unchanged(source), tree.unchanged(into))


def delete_category(
    workspace: Workspace, actor: Actor, project_id: int, seen: CategoryView
) -> None:
    """With its children, if no revision or draft names any of them."""
    with _editing(workspace, actor, project_id) as (db, tree):
        category = tree.unchanged(seen)
        standing = [category, *tree.children(category)]
        ids = [row.id for kept in standing for row in (kept, *tree.merged_into(kept))]
        if db.exec(select(Revision.id).where(col(Revision.category_id).in_(ids)).limit(1)).first():
            raise InvalidInput(
                f"Items are or were filed under {seen.path}, and their history names it. "
                "Merge it into another category instead."
            )
        if db.exec(select(Brief.id).where(col(Brief.category_id).in_(ids)).limit(1)).first():
            raise InvalidInput(
                f"Candidates were generated for {seen.path}. Merge it into another one instead."
            )
        if _drafted_in(db, project_id, ids):
            raise InvalidInput(
                f"Someone has a draft under {seen.path}. Merge it into another category instead."
            )
        db.exec(delete(Category).where(col(Category.id).in_(ids)))


def _drafted_in(db: Session, project_id: int, category_ids: list[int]) -> bool:
    drafts = db.exec(select(Draft.contents).where(Draft.project_id == project_id))
    paths = {content.get("category") for contents in drafts for content in contents}
    found = map(Categories(db, project_id).at, filter(None, paths))
    return any(category and category.id in category_ids for category in found)
