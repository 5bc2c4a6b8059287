"""Retiring items, which keeps them out of new runs and releases, and bringing them back."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlmodel import Session, col, select

from core.accounts.actor import Actor
from core.erasure.marks import ERASED
from core.errors import InvalidInput
from core.items.filing import locked_selection
from core.items.revisions import update_items
from core.items.submissions import with_siblings
from core.projects import get_project
from core.review.tally import tally
from core.workspace import Workspace
from db.enums import ItemStatus
from db.queries import in_batches, insert_rows
from db.tables import CURRENT_REVISION, Item, Retirement, Revision
from db.tables.columns import now

MAX_REASON_LENGTH = 1000

# By item id, its old status and its new one.
_Moves = Mapping[int, tuple[ItemStatus, ItemStatus]]


def retire(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int], reason: str = ""
) -> int:
    """Gives how many items changed."""
    with workspace.transaction() as db:
        whole = locked_selection(db, actor, project_id, item_ids)
        if len(reason.strip()) > MAX_REASON_LENGTH:
            raise InvalidInput(
                f"The reason is too long. Cut it to {MAX_REASON_LENGTH:,} characters."
            )
        return retire_in(db, actor, whole, reason.strip())


def retire_in(db: Session, actor: Actor, item_ids: Collection[int], reason: str) -> int:
    """For whole triplets. The caller holds the project's lock."""
    moves = {
        item_id: (status, ItemStatus.RETIRED)
        for item_id, status in _statuses(db, item_ids).items()
        if status is not ItemStatus.RETIRED
    }
    _record(db, actor, moves, reason)
    return len(moves)


def bring_back(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int]
) -> int:
    """Each gets the status that it had. Gives how many items changed."""
    with workspace.transaction() as db:
        statuses = _statuses(db, locked_selection(db, actor, project_id, item_ids))
        retired = [item_id for item_id, status in statuses.items() if status is ItemStatus.RETIRED]
        earlier = statuses_before_retiring(db, retired)
        # Where nothing is left of a prompt, someone has to write it anew.
        emptied = select(Item.id).join(Revision, CURRENT_REVISION).where(Revision.prompt == ERASED)
        unwritten = with_siblings(db, db.exec(emptied.where(Item.project_id == project_id)).all())
        earlier |= dict.fromkeys(unwritten, ItemStatus.RETURNED)
        moves = {item_id: (ItemStatus.RETIRED, earlier[item_id]) for item_id in retired}
        _record(db, actor, moves, reason="")
        # The project may need fewer approvals than it did when they were retired.
        project = get_project(db, project_id)
        for some in in_batches(retired):
            tally(db, project, col(Item.id).in_(some))
        return len(moves)


def statuses_before_retiring(db: Session, item_ids: Collection[int]) -> dict[int, ItemStatus]:
    """For items that are retired now. One with no record of it would need a review."""
    earlier = dict.fromkeys(item_ids, ItemStatus.IN_REVIEW)
    oldest_first = select(Retirement.item_id, Retirement.old_status).order_by(col(Retirement.id))
    for some in in_batches(item_ids):
        rows = db.exec(oldest_first.where(col(Retirement.item_id).in_(some)))
        earlier.update((item_id, ItemStatus(status)) for item_id, status in rows)
    return earlier


def _statuses(db: Session, item_ids: Collection[int]) -> dict[int, ItemStatus]:
    return {
        item_id: ItemStatus(status)
        for some in in_batches(item_ids)
        for item_id, status in db.exec(select(Item.id, Item.status).where(col(Item.id).in_(some)))
    }


def _record(db: Session, actor: Actor, moves: _Moves, reason: str) -> None:
    shared = {"reason": reason, "person_id": actor.person_id, "created_at": now()}
    rows = []
    by_status = defaultdict(list)
    for item_id, (old, new) in moves.items():
        rows.append({"item_id": item_id, "old_status": old, "new_status": new} | shared)
        by_status[new].append(item_id)
    insert_rows(db, Retirement, rows)
    for status, item_ids in by_status.items():
        update_items(db, item_ids, status=status)
