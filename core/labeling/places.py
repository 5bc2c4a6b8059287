"""Whose labels count toward the number that a batch wants. A file's column fills no place."""

from sqlmodel import Session, col, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from db.enums import Destination, Say
from db.tables import Rater, Shipment


def annotator_raters(db: Session, project_id: int) -> SelectOfScalar[int]:
    """Of all who label at the desk or in Argilla. A query, since one may join at any moment."""
    by_dataset = select(col(Shipment.details)["raters"]).where(
        Shipment.project_id == project_id, Shipment.destination == Destination.ARGILLA
    )
    pulled = {rater_id for raters in db.exec(by_dataset) for rater_id in raters.values()}
    voters = select(Rater.id).where(Rater.project_id == project_id, Rater.say == Say.VOTES)
    return voters.where(or_(col(Rater.person_id).is_not(None), col(Rater.id).in_(sorted(pulled))))
