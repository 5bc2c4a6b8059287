"""Named sets of bronze items.

An item that was kept here is in the set of its `Lineage`. One that came in a release has no
lineage, and its `Provenance` names the set. Whatever asks for an item's set must look at both.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.names import clean_name, folded, pick
from core.workspace import Workspace
from db.enums import Role
from db.tables import Item, ItemSet, Lineage, Promotion, Provenance


def set_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        return set_names_in(db, project_id)


def set_names_in(db: Session, project_id: int) -> list[str]:
    return [each.name for each in _sets(db, project_id)]


def known_sets(db: Session, project_id: int, names: Iterable[str]) -> tuple[str, ...]:
    """As they are spelled in the project."""
    known = {each.id: each.name for each in _sets(db, project_id)}
    ids = {name: id_ for id_, name in known.items()}
    return tuple(dict.fromkeys(known[pick(ids, name, "set")] for name in names))


def in_sets(project_id: int, names: Iterable[str]) -> ColumnElement[bool]:
    names = list(names)
    members = select(Lineage.item_id).join(Promotion).join(ItemSet)
    named = members.where(ItemSet.project_id == project_id, col(ItemSet.name).in_(names))
    from_a_release = select(Provenance.item_id).where(col(Provenance.set).in_(names))
    return col(Item.id).in_(named.union(from_a_release))


def join_sets(query: Any) -> Any:
    """Outer-joins each item's `ItemSet` to a query of items."""
    named = aliased(ItemSet)
    return (
        query.outerjoin(Lineage, col(Lineage.item_id) == Item.id)
        .outerjoin(Promotion, col(Promotion.id) == Lineage.promotion_id)
        .outerjoin(Provenance, col(Provenance.item_id) == Item.id)
        .outerjoin(
            named, (col(named.project_id) == Item.project_id) & (named.name == Provenance.set)
        )
        .outerjoin(ItemSet, col(ItemSet.id) == func.coalesce(Promotion.set_id, named.id))
    )


def ensure_set(db: Session, project_id: int, name: str) -> ItemSet:
    """The caller holds the project's lock."""
    name = clean_name(name, "set's name")
    found = next(
        (each for each in _sets(db, project_id) if folded(each.name) == folded(name)), None
    )
    found = found or ItemSet(project_id=project_id, name=name)
    db.add(found)
    db.flush()
    return found


def _sets(db: Session, project_id: int) -> list[ItemSet]:
    own = select(ItemSet).where(ItemSet.project_id == project_id)
    return list(db.exec(own.order_by(col(ItemSet.id))))
