"""Practice responses and hidden checks, as the desk meets them."""

from itertools import islice, takewhile

from sqlmodel import Session, col, select

from core.labeling.order import check_turns, own_order
from core.labeling.seat import Seat
from db.enums import KnownUse
from db.queries import count_rows
from db.tables import Attempt, KnownAnswer


def unseen_answers(db: Session, seat: Seat, use: KnownUse) -> dict[int, int]:
    """Their ids by response. Practice keeps the lead's order, and checks have the person's."""
    unseen = select(KnownAnswer.response_id, KnownAnswer.id).where(
        KnownAnswer.project_id == seat.project_id,
        KnownAnswer.use == use,
        ~col(KnownAnswer.retired),
        seat.may_meet(KnownAnswer.response_id),
    )
    if use is KnownUse.CHECK:
        unseen = unseen.order_by(own_order(col(KnownAnswer.id), seat.person_id))
    return dict(db.exec(unseen.order_by(col(KnownAnswer.id))).all())


def count_labelled(db: Session, seat: Seat) -> int:
    """As the person sees it, hidden checks are labels too."""
    checks = seat.own_attempts().where(col(Attempt.batch_id).is_not(None)).distinct()
    in_project = checks.where(KnownAnswer.project_id == seat.project_id)
    return count_rows(db, seat.own_labels()) + count_rows(db, in_project)


def check_places(
    db: Session, seat: Seat, batch_id: int, *, checks: int, among: int, after: int = 0
) -> list[int]:
    """Where up to so many `checks` hide `among` further responses: the one that each precedes."""
    if not checks:
        return []
    met = after + count_labelled(db, seat) + count_rows(db, seat.own_skips())
    turns = islice(check_turns(seat.person_id, met, seat.batches[batch_id]), checks)
    return list(takewhile(lambda turn: turn < among, turns))
