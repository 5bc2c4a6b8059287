"""Bronze items are flagged when their seed changes, until a person finds that they still hold."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.errors import Conflict
from core.generation.pools import get_pool
from core.generation.seeds import seed_change, seeds_by_revision, seeds_flag
from core.items.submissions import find_submission
from core.workspace import Workspace
from db.enums import Role, Ruling
from db.queries import in_batches
from db.tables import CURRENT_REVISION, Candidate, Item, Lineage, Revision, Triage


class SeedChange(NamedTuple):
    # Each further change gives another text.
    flag: str
    # The ruling of the person who kept it knowing of this very change.
    seen_in: Triage | None


def seed_changes(
    db: Session, project_id: int, among: Collection[int] | None = None
) -> dict[int, SeedChange]:
    """By item id, for those whose seed is not as it was varied. A triplet's three share theirs."""
    varied = aliased(Revision)
    changed = (
        select(Lineage.candidate_id)
        .join(varied, col(varied.id) == Lineage.seed_revision_id)
        .join(Item, col(Item.id) == varied.item_id)
        .join(Revision, CURRENT_REVISION)
        .where(Item.project_id == project_id, seed_change(varied, Item, Revision).is_not(None))
        .correlate(None)
    )
    if among is not None:
        asked = select(Lineage.candidate_id).where(col(Lineage.item_id).in_(among))
        changed = changed.where(col(Lineage.candidate_id).in_(asked.correlate(None)))
    members = select(Lineage.candidate_id, Lineage.item_id, col(Lineage.seed_revision_id))
    members = members.where(col(Lineage.candidate_id).in_(changed)).order_by(col(Lineage.position))
    families: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for candidate_id, item_id, revision_id in db.exec(members):
        if revision_id:
            families[candidate_id][item_id] = revision_id
    seeds = seeds_by_revision(db, {id_ for family in families.values() for id_ in family.values()})
    keeping, changes = _latest_keeping(db, families), {}
    for candidate_id, family in families.items():
        flag, ruling = seeds_flag(seeds[id_] for id_ in family.values()), keeping.get(candidate_id)
        seen_in = ruling if ruling and ruling.seed_change == flag else None
        changes.update(dict.fromkeys(family, SeedChange(flag, seen_in)))
    return changes


def flagged_ids(db: Session, project_id: int, among: Collection[int] | None = None) -> set[int]:
    return {id_ for id_, each in seed_changes(db, project_id, among).items() if not each.seen_in}


def is_flagged(db: Session, project_id: int) -> ColumnElement[bool]:
    # Written into the query, since they may be more than it can take as parameters.
    ids = sorted(flagged_ids(db, project_id))
    return col(Item.id).in_(bindparam(None, ids, expanding=True, literal_execute=True))


def clear_flag(
    workspace: Workspace, actor: Actor, project_id: int, public_id: str, *, seen: str
) -> None:
    """Keeps its candidate again, as at triage. `seen` is the flag that the person was shown."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.REVIEWER)
        item_id = find_submission(db, actor, project_id, public_id).item_ids[0]
        candidate = db.exec(
            select(Candidate).join(Lineage).where(Lineage.item_id == item_id)
        ).first()
        if candidate is None:
            raise Conflict("This item is not bronze, so it has no seed.")
        get_pool(db, project_id, candidate.pool_id, lock=True)
        change = seed_changes(db, project_id, [item_id]).get(item_id)
        if change is None or change.flag != seen:
            raise Conflict("Its seed changed again while you were looking. Compare the two anew.")
        if change.seen_in:
            return
        earlier = _latest_keeping(db, [candidate.id]).get(candidate.id)
        db.add(
            Triage(
                candidate_id=candidate.id,
                ruling=earlier.ruling if earlier else Ruling.KEEP,
                reason="It still holds",
                prompts=earlier.prompts if earlier else None,
                seed_change=seen,
                person_id=person_id,
                name=actor.name,
            )
        )


def _latest_keeping(db: Session, candidate_ids: Collection[int]) -> dict[int, Triage]:
    keeping = select(Triage).where(Triage.ruling != Ruling.DROP).order_by(col(Triage.id))
    return {
        ruling.candidate_id: ruling
        for some in in_batches(candidate_ids)
        for ruling in db.exec(keeping.where(col(Triage.candidate_id).in_(some)))
    }
