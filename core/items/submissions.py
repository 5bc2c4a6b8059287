"""What is written and reviewed as one: a single item, or the three of a triplet."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.errors import Conflict
from core.items.listing import ItemView, item_views
from db.enums import ItemStatus
from db.tables import CURRENT_REVISION, Item, Review, Revision


@dataclass(frozen=True)
class Submission:
    items: tuple[ItemView, ...]
    # Why it was last returned, if it ever was.
    reason: str | None

    @property
    def revision_ids(self) -> tuple[int, ...]:
        return tuple(item.revision_id for item in self.items)


def _with_siblings(item: Item) -> ColumnElement[bool]:
    if item.triplet_id is None:
        return col(Item.id) == item.id
    return col(Item.triplet_id) == item.triplet_id


# Equal for the items of one triplet, and different for all others.
_SUBMISSION = func.coalesce(Item.triplet_id, -col(Item.id))


def count_submissions(db: Session, *conditions: ColumnElement[bool] | bool) -> int:
    return db.exec(select(func.count(_SUBMISSION.distinct())).where(*conditions)).one()


def find_submissions(
    db: Session, *conditions: ColumnElement[bool] | bool, offset: int = 0, limit: int
) -> list[Submission]:
    first_id = func.min(Item.id)
    query = select(first_id).where(*conditions).group_by(_SUBMISSION).order_by(first_id)
    ids = db.exec(query.offset(offset).limit(limit)).all()
    return [_submission(db, db.get_one(Item, item_id)) for item_id in ids]


def _submission(db: Session, item: Item) -> Submission:
    reasons = select(Review.reason).join(Revision).where(Revision.item_id == item.id)
    reason = db.exec(reasons.where(Review.reason != "").order_by(col(Review.id).desc())).first()
    return Submission(tuple(item_views(db, _with_siblings(item))), reason)


def lock_submission(db: Session, revision_ids: Sequence[int], status: ItemStatus) -> list[Item]:
    """Its items, provided that it is still whole and just as the person saw it."""
    seen = db.exec(select(Item).join(Revision).where(col(Revision.id).in_(revision_ids))).first()
    if seen is not None:
        siblings = _with_siblings(seen)
        locking = select(Item).where(siblings).order_by(col(Item.id)).with_for_update()
        items = list(db.exec(locking.execution_options(populate_existing=True)))
        current = db.exec(select(Revision.id).join(Item, CURRENT_REVISION).where(siblings))
        if set(current) == set(revision_ids) and all(item.status == status for item in items):
            return items
    raise Conflict("This changed while you were looking at it, so nothing was saved.")
