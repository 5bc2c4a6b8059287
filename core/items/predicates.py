"""SQL tests of an item that hold for its whole submission: a single item, or a triplet's three.

Each looks up the item at hand in an index, so it costs little for one item or for a page of them.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import ColumnElement, Select, exists, false
from sqlalchemy.orm import Mapped, aliased
from sqlmodel import col, func, select

from db.enums import RevisionKind
from db.tables import Item, Review, Revision, TierCall

# Equal for the items of one triplet, and different for all others.
SUBMISSION = func.coalesce(Item.triplet_id, -col(Item.id))

# Apart from any table of the query that holds the condition.
_OTHER, _REVISION = aliased(Item), aliased(Revision)
_CALL, _REVIEW = aliased(TierCall), aliased(Review)


def submissions_where(*conditions: ColumnElement[bool] | bool) -> Select[Any]:
    """Those with an item that meets the conditions, for `SUBMISSION.in_`."""
    return select(SUBMISSION).where(*conditions).correlate(None)


def holds_for_any(condition: Callable[[Any], ColumnElement[bool]]) -> ColumnElement[bool]:
    """For the item, or for another of its triplet."""
    siblings = exists().where(col(_OTHER.triplet_id) == Item.triplet_id, col(_OTHER.id) != Item.id)
    return condition(Item) | siblings.where(condition(_OTHER)).correlate_except(_OTHER)


def written_by(person_id: int | None) -> ColumnElement[bool]:
    """A person's own work: they wrote or edited some of it. Importing and filing do not count."""
    if person_id is None:
        return false()
    own = exists().where(
        col(_REVISION.author_id) == person_id, col(_REVISION.kind) == RevisionKind.WRITTEN
    )
    return holds_for_any(
        lambda item: own.where(col(_REVISION.item_id) == item.id).correlate_except(_REVISION)
    )


def tier_called_by(person_id: Mapped[int] | int | None, item: Any = Item) -> ColumnElement[bool]:
    """In the item's present round."""
    own = exists().where(col(_CALL.item_id) == item.id, col(_CALL.reviewer_id) == person_id)
    return own.where(col(_CALL.round) == item.round).correlate_except(_CALL)


def reviewed_by(person_id: int | None) -> ColumnElement[bool]:
    """In the item's present round."""
    reviews = select(func.count()).where(
        col(_REVIEW.revision_id) == _REVISION.id,
        col(_REVIEW.reviewer_id) == person_id,
        col(_REVIEW.round) == Item.round,
    )
    # Nested, since on rows that it has not counted yet PostgreSQL joins by reading every review.
    counts = select(func.sum(reviews.correlate_except(_REVIEW).scalar_subquery()))
    own = counts.where(col(_REVISION.item_id) == Item.id).correlate_except(_REVISION)
    return own.scalar_subquery() > 0
