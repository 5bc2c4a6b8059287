"""Sharing out a batch, so that no response gets too many labels or waits for someone who left."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple

from sqlmodel import Session, col, delete, func, select

from core.labeling.known import unseen_answers
from core.labeling.order import is_check_turn, own_order
from core.labeling.seat import Seat
from db.enums import KnownUse
from db.tables import Attempt, Batch, Draw, Lease, Person, Response
from db.tables.columns import now

# An open desk renews its leases every minute.
LEASE_LASTS = timedelta(minutes=5)
MOST_LEASED = 8


class Opening(NamedTuple):
    """A response that lacks labels, and that this person may be given."""

    response_id: int
    batch_id: int
    wanted: int
    given: int
    leased_to_others: int

    @property
    def is_free(self) -> bool:
        return self.given + self.leased_to_others < self.wanted


def openings(db: Session, seat: Seat, among: Collection[int] | None = None) -> list[Opening]:
    """The oldest batch first, and within it the person's own order."""
    if not seat.batches:
        return []
    given = seat.labels_by(seat.annotators(), Draw.response_id).with_only_columns(func.count())
    leased = select(func.count()).where(
        Lease.response_id == Draw.response_id,
        Lease.person_id != seat.person_id,
        Lease.expires_at > now(),
        col(Lease.known_answer_id).is_(None),
    )
    batch_id = func.min(Draw.batch_id)
    query = (
        select(Draw.response_id, batch_id, func.max(Draw.labels_wanted), given.scalar_subquery())
        .add_columns(leased.scalar_subquery())
        .where(col(Draw.batch_id).in_(seat.batches), seat.may_meet(Draw.response_id))
        .group_by(col(Draw.response_id))
        .order_by(batch_id, own_order(func.min(Draw.shuffle), seat.person_id))
    )
    if among is not None:
        query = query.where(col(Draw.response_id).in_(among))
    found = map(Opening._make, db.connection().execute(query))
    return [opening for opening in found if opening.given < opening.wanted]


def people_at_work(db: Session, seat: Seat) -> int:
    """With this person."""
    others = select(func.count(col(Lease.person_id).distinct())).where(
        col(Lease.batch_id).in_(seat.batches),
        Lease.person_id != seat.person_id,
        Lease.expires_at > now(),
    )
    return 1 + db.exec(others).one()


def own_share(found: Sequence[Opening], at_work: int) -> int:
    """How many of them the person can expect, if all who are at work now go on as fast."""
    free = [each for each in found if each.is_free]
    shares = (
        (each.wanted - each.given) / (max(at_work, each.wanted) - each.given) for each in free
    )
    return ceil(round(sum(shares), 6))


def renew_and_add(db: Session, seat: Seat, found: Sequence[Opening], share: int) -> list[int]:
    """The responses that are the person's now, in order. `found` may be a moment old."""
    # Two tabs of one person take turns, and so do two people who want the same response.
    db.exec(
        select(Person.id).where(Person.id == seat.person_id).with_for_update(key_share=True)
    ).one()
    free = [each.response_id for each in found if each.is_free]
    wanted = {*free[: 3 * MOST_LEASED], *(lease.response_id for lease in _own_leases(db, seat))}
    lock_responses(db, wanted)
    still_free = {each.response_id: each for each in openings(db, seat, wanted) if each.is_free}
    checks = unseen_answers(db, seat, KnownUse.CHECK)
    held, until = [], now() + LEASE_LASTS
    for lease in _own_leases(db, seat):
        if lease.response_id in (checks if lease.known_answer_id else still_free):
            lease.expires_at = until
            held.append(lease.response_id)
        else:
            db.delete(lease)
    db.flush()
    # Near the end, nobody sits on what another could be labelling.
    room = min(MOST_LEASED, max(2, share // 2)) - len(held)
    added = [each for id_, each in still_free.items() if id_ not in held][: max(0, room)]
    # A known answer that the batch still needs is labelled in earnest, and is scored all the same.
    taken = {*held, *(each.response_id for each in found)}
    hidden = {id_: known_id for id_, known_id in checks.items() if id_ not in taken}
    for response_id, batch_id, known_answer_id in _with_checks(db, seat, added, hidden, len(held)):
        lease = Lease(
            response_id=response_id,
            person_id=seat.person_id,
            batch_id=batch_id,
            known_answer_id=known_answer_id,
            expires_at=until,
        )
        db.add(lease)
        held.append(response_id)
    return held


def _with_checks(
    db: Session, seat: Seat, added: list[Opening], checks: dict[int, int], held: int
) -> Iterator[tuple[int, int, int | None]]:
    """Each response with its batch, and for a check its known answer."""
    position = held + (_count_met(db, seat) if checks and added else 0)
    for response_id, batch_id, *_ in added:
        while checks and is_check_turn(seat.person_id, position, seat.batches[batch_id]):
            check = next(iter(checks))
            yield check, batch_id, checks.pop(check)
            position += 1
        yield response_id, batch_id, None
        position += 1


def _count_met(db: Session, seat: Seat) -> int:
    checks = seat.own_attempts().where(col(Attempt.batch_id).is_not(None)).distinct()
    met = (seat.own_labels(), seat.own_skips(), checks)
    return sum(db.exec(select(func.count()).select_from(each.subquery())).one() for each in met)


def _own_leases(db: Session, seat: Seat) -> Sequence[Lease]:
    own = select(Lease).join(Batch).where(Batch.project_id == seat.project_id)
    own = own.where(Lease.person_id == seat.person_id).order_by(col(Lease.id))
    return db.exec(own.execution_options(populate_existing=True)).all()


def lock_responses(db: Session, ids: Collection[int]) -> None:
    """Whoever adds a lease or a label holds the response's lock. All take them in one order."""
    rows = select(Response.id).where(col(Response.id).in_(ids)).order_by(col(Response.id))
    db.exec(rows.with_for_update(key_share=True)).all()


def drop_leases(db: Session, person_id: int, response_ids: Collection[int]) -> None:
    own = col(Lease.person_id) == person_id
    db.exec(delete(Lease).where(own, col(Lease.response_id).in_(response_ids)))
