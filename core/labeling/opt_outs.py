"""A person may decline to see responses to sensitive tiers."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, false
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor, require_person
from core.errors import InvalidInput
from core.items.tiers import SENSITIVE_TIERS
from core.workspace import Workspace
from db.enums import Role, Tier
from db.tables import Cell, Lease, OptOut, Response, Revision

_response, _cell, _asked, _any = (
    aliased(Response),
    aliased(Cell),
    aliased(Revision),
    aliased(Revision),
)


def in_tiers(response_id: Any, tiers: Collection[Tier]) -> ColumnElement[bool]:
    """Any revision of its item counts, so that changing a tier exposes nobody."""
    if not tiers:
        return false()
    return (
        select(_any.id)
        .select_from(_response)
        .join(_cell, col(_cell.id) == _response.cell_id)
        .join(_asked, col(_asked.id) == _cell.revision_id)
        .join(_any, col(_any.item_id) == _asked.item_id)
        .where(_response.id == response_id, col(_any.tier).in_(tiers))
        .exists()
    )


def tiers_declined(db: Session, person_id: int) -> list[Tier]:
    return sorted(map(Tier, db.exec(select(OptOut.tier).where(OptOut.person_id == person_id))))


def own_opt_outs(workspace: Workspace, actor: Actor) -> list[Tier]:
    with workspace.read() as db:
        return tiers_declined(db, require_person(db, actor, None, Role.ANNOTATOR))


def opt_out(workspace: Workspace, actor: Actor, tiers: Collection[Tier]) -> None:
    """Of these tiers and no others. What was leased to the person is free at once."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, None, Role.ANNOTATOR)
        if not set(tiers) <= set(SENSITIVE_TIERS):
            raise InvalidInput(f"Only these tiers can be left out: {', '.join(SENSITIVE_TIERS)}.")
        db.exec(delete(OptOut).where(col(OptOut.person_id) == person_id))
        db.exec(delete(Lease).where(col(Lease.person_id) == person_id))
        db.add_all(OptOut(person_id=person_id, tier=tier) for tier in set(tiers))
