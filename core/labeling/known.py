"""Practice responses and hidden checks, as the desk meets them."""

from sqlmodel import Session, col, select

from core.labeling.order import own_order
from core.labeling.seat import Seat
from db.enums import KnownUse
from db.tables import KnownAnswer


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
