"""Sharing out a batch, so that no response gets too many labels or waits for someone who left."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select, update

from core.labeling.known import check_places, unseen_answers
from core.labeling.openings import Opening, Prospect, openings
from core.labeling.seat import Seat
from db.enums import KnownUse
from db.tables import Batch, Lease, Person, Response
from db.tables.columns import now

# An open desk renews its leases every minute.
LEASE_LASTS = timedelta(minutes=5)
MOST_LEASED = 12


def renew_and_add(db: Session, seat: Seat, seen: Prospect) -> list[int]:
    """The responses that are the person's now, in order. What was `seen` may be a moment old."""
    lock_person(db, seat.person_id)
    wanted = {each.response_id for each in seen.first}
    wanted |= {lease.response_id for lease in _own_leases(db, seat)}
    _lock_responses(db, wanted)
    checks = unseen_answers(db, seat, KnownUse.CHECK)
    found = openings(db, seat, {*wanted, *checks})
    still_free = {
        each.response_id: each for each in found if each.is_free and each.response_id in wanted
    }
    held, lost, until = list[int](), list[int](), now() + LEASE_LASTS
    for lease in _own_leases(db, seat):
        stays = lease.response_id in (checks if lease.known_answer_id else still_free)
        (held if stays else lost).append(lease.response_id)
    # By statement, since a closing tab or batch may have deleted any of them by now.
    drop_leases(db, seat.person_id, lost)
    db.connection().execute(
        update(Lease).where(*_of(seat.person_id, held)).values(expires_at=until)
    )
    # Near the end, nobody sits on what another could be labelling.
    room = min(MOST_LEASED, max(2, seen.share // 2)) - len(held)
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
    if not added:
        return
    hidden = iter(checks.items())
    places = check_places(
        db, seat, added[0].batch_id, checks=len(checks), among=len(added), after=held
    )
    for place, (response_id, batch_id, _) in enumerate(added):
        for check, known_answer_id in islice(hidden, places.count(place)):
            yield check, batch_id, known_answer_id
        yield response_id, batch_id, None


def _own_leases(db: Session, seat: Seat) -> Sequence[Lease]:
    own = select(Lease).join(Batch).where(Batch.project_id == seat.project_id)
    own = own.where(Lease.person_id == seat.person_id).order_by(col(Lease.id))
    return db.exec(own.execution_options(populate_existing=True)).all()


def lock_person(db: Session, person_id: int) -> None:
    """Two tabs of one person take turns. It comes before any response's lock."""
    db.exec(select(Person.id).where(Person.id == person_id).with_for_update(key_share=True)).one()


def _lock_responses(db: Session, ids: Collection[int]) -> None:
    """Whoever adds a lease or a label holds the response's lock. All take them in one order."""
    rows = select(Response.id).where(col(Response.id).in_(ids)).order_by(col(Response.id))
    db.exec(rows.with_for_update(key_share=True)).all()


def drop_leases(db: Session, person_id: int, response_ids: Collection[int]) -> None:
    if response_ids:
        db.exec(delete(Lease).where(*_of(person_id, response_ids)))


def _of(person_id: int, response_ids: Collection[int]) -> tuple[ColumnElement[bool], ...]:
    return col(Lease.person_id) == person_id, col(Lease.response_id).in_(response_ids)
