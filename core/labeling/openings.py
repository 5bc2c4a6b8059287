"""The responses of a person's batches that lack labels, and that the person may be given."""

from collections.abc import Collection
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

from sqlalchemy import Float, case, cast
from sqlmodel import Session, col, func, select

from core.labeling.order import own_order
from core.labeling.places import annotator_raters
from core.labeling.seat import Seat
from db.queries import columns
from db.tables import Draw, Lease
from db.tables.columns import now


class Opening(NamedTuple):
    response_id: int
    batch_id: int
    # Else others have leased all the places that it has left.
    is_free: bool


@dataclass(frozen=True)
class Prospect:
    # The first few that are free.
    first: list[Opening]
    # How many the person can expect, if all who are at work now go on as fast.
    share: int
    with_others: int


def openings(db: Session, seat: Seat, among: Collection[int]) -> list[Opening]:
    """The oldest batch first, and within it the person's own order."""
    each = _places(db, seat, col(Draw.response_id).in_(among)).c
    found = select(each.response_id, each.batch_id, _is_free(each)).where(each.given < each.wanted)
    return list(map(Opening._make, db.exec(found.order_by(each.batch_id, each.turn))))


def prospect(db: Session, seat: Seat, first: int) -> Prospect:
    """In one pass and few rows, since the desk asks every few labels."""
    each, at_work = _places(db, seat, True).c, _people_at_work(db, seat)
    takers = case((each.wanted > at_work, each.wanted), else_=at_work) - each.given
    share = case((_is_free(each), cast(each.wanted - each.given, Float) / takers), else_=0.0)
    is_taken = case((_is_free(each), 0), else_=1)
    found: Any = select(each.response_id, each.batch_id, is_taken)
    found = found.add_columns(func.sum(share).over(), func.sum(is_taken).over())
    found = found.where(each.given < each.wanted).order_by(is_taken, each.batch_id, each.turn)
    rows = db.connection().execute(found.limit(first)).all()
    if not rows:
        return Prospect([], 0, 0)
    *_, shares, with_others = rows[0]
    free = [Opening(id_, batch_id, True) for id_, batch_id, taken, *_ in rows if not taken]
    return Prospect(free, ceil(round(shares, 6)), with_others)


def _places(db: Session, seat: Seat, narrowed: Any) -> Any:
    annotators = annotator_raters(db, seat.project_id)
    given = seat.labels_by(annotators, Draw.response_id).with_only_columns(func.count())
    held = select(Lease.response_id).where(col(Lease.known_answer_id).is_(None), *_of_others(seat))
    leases = held.where(Lease.response_id == Draw.response_id).with_only_columns(func.count())
    places = columns(
        response_id=Draw.response_id,
        batch_id=func.min(Draw.batch_id),
        turn=own_order(func.min(Draw.shuffle), seat.person_id),
        wanted=func.max(Draw.labels_wanted),
        given=given.scalar_subquery(),
        # Few are held, and a count for each of the rest would read all leases again.
        leased=case((col(Draw.response_id).in_(held), leases.scalar_subquery()), else_=0),
    ).where(col(Draw.batch_id).in_(seat.batches), seat.may_meet(Draw.response_id), narrowed)
    # Else each use of a count would count again.
    return places.group_by(Draw.response_id).cte().prefix_with("MATERIALIZED")


def _is_free(each: Any) -> Any:
    return each.given + each.leased < each.wanted


def _of_others(seat: Seat) -> tuple[Any, Any]:
    return Lease.person_id != seat.person_id, Lease.expires_at > now()


def _people_at_work(db: Session, seat: Seat) -> int:
    """With this person."""
    others = select(func.count(col(Lease.person_id).distinct())).where(*_of_others(seat))
    return 1 + db.exec(others.where(col(Lease.batch_id).in_(seat.batches))).one()
