"""Conditions on items that hold for a whole submission: a single item, or a triplet's three."""

from typing import Any

from sqlalchemy import ColumnElement, Select, exists, false
from sqlmodel import col, func, select

from db.enums import RevisionKind
from db.tables import Item, Review, Revision, TierCall

# Equal for the items of one triplet, and different for all others.
SUBMISSION = func.coalesce(Item.triplet_id, -col(Item.id))


def submissions_where(*conditions: ColumnElement[bool] | bool) -> Select[Any]:
    """Those with an item that meets the conditions, for `SUBMISSION.in_`."""
    return select(SUBMISSION).where(*conditions).correlate(None)


def written_by(person_id: int | None) -> ColumnElement[bool]:
    """A person's own work: they wrote or edited some of it. Importing and filing do not count."""
    if person_id is None:
        return false()
    return SUBMISSION.in_(
        submissions_where(
            Revision.item_id == Item.id,
            Revision.author_id == person_id,
            Revision.kind == RevisionKind.WRITTEN,
        )
    )


def tier_called_by(person_id: int | None) -> ColumnElement[bool]:
    """In the item's present round."""
    return (
        exists()
        .where(
            col(TierCall.item_id) == Item.id,
            col(TierCall.round) == Item.round,
            col(TierCall.reviewer_id) == person_id,
        )
        .correlate_except(TierCall)
    )


def reviewed_by(person_id: int | None) -> ColumnElement[bool]:
    """In the item's present round."""
    return SUBMISSION.in_(
        submissions_where(
            Review.reviewer_id == person_id,
            Revision.id == Review.revision_id,
            Revision.item_id == Item.id,
            Review.round == Item.round,
        )
    )
