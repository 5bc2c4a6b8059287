"""A reviewer must not come across a tier that they have yet to give."""

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, col

from core.accounts.actor import Actor, held_roles
from core.items.conditions import holds_for_any, tier_called_by, written_by
from db.enums import ItemStatus, Role
from db.tables import Item


def visible_to(db: Session, actor: Actor, project_id: int) -> ColumnElement[bool]:
    """Leaves out what waits for this reviewer's tier. A lead sees everything."""
    roles = held_roles(db, actor)
    if Role.LEAD in roles or Role.REVIEWER not in roles:
        return true()
    uncalled = holds_for_any(lambda item: ~tier_called_by(actor.person_id, item))
    return (col(Item.status) != ItemStatus.IN_REVIEW) | written_by(actor.person_id) | ~uncalled
