"""A reviewer must not come across a tier that they have yet to give."""

from sqlalchemy import ColumnElement, exists, true
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, held_roles
from core.items.predicates import holds_for_any, tier_called_by, written_by
from db.enums import Grade, ItemStatus, Role
from db.tables import Item, Lineage, Revision

_LINEAGE, _VARIED = aliased(Lineage), aliased(Revision)


def visible_to(db: Session, actor: Actor, project_id: int) -> ColumnElement[bool]:
    """Leaves out what waits for this reviewer's tier, and its variants. A lead sees everything."""
    roles = held_roles(db, actor)
    if Role.LEAD in roles or Role.REVIEWER not in roles:
        return true()
    return ~waits_for(actor.person_id) & ~seed_waits_for(actor.person_id)


def waits_for(reviewer_id: int | None) -> ColumnElement[bool]:
    uncalled = holds_for_any(lambda item: ~tier_called_by(reviewer_id, item))
    return (col(Item.status) == ItemStatus.IN_REVIEW) & ~written_by(reviewer_id) & uncalled


def seed_waits_for(reviewer_id: int | None) -> ColumnElement[bool]:
    """A variant has its seed's tier."""
    # Inside this query, `Item` is the seed.
    seed = select(Item.id).where(Item.id == _VARIED.item_id, waits_for(reviewer_id))
    varied = exists().where(
        col(_LINEAGE.item_id) == Item.id,
        col(_VARIED.id) == _LINEAGE.seed_revision_id,
        seed.correlate(_VARIED).exists(),
    )
    return (col(Item.grade) == Grade.BRONZE) & varied.correlate_except(_LINEAGE, _VARIED)
